#include "report/workload_json.h"

#include "base/text.h"
#include "input/workload_cells.h"

enum { OMISSIONS_IN_NOTES = 40, PERCENT_TEXT = 24 };

void sp_traits_json(const sp_problem *problem, cJSON *object) {
    unsigned traits = sp_problem_traits(problem);
    if (traits & SP_BETA_ZERO)
        cJSON_AddNumberToObject(object, sp_workload_columns[SP_COLUMN_BETA].name, 0);
    if (traits & SP_HAS_OFFSETS)
        cJSON_AddTrueToObject(object, sp_workload_columns[SP_COLUMN_OFFSETS].name);
    if (traits & SP_PADDED_LD)
        cJSON_AddTrueToObject(object, sp_workload_columns[SP_COLUMN_PADDED].name);
}

void sp_workload_calls_json(const sp_workload *workload, cJSON *document) {
    cJSON *calls = cJSON_AddArrayToObject(document, "calls");
    for (size_t i = 0; i < workload->count; i++) {
        const sp_problem *problem = &workload->calls[i].problem;
        cJSON *item = sp_json_append(calls);
        for (sp_field field = 0; field <= SP_F_DIAG; field++) {
            uint32_t value = sp_problem_get(problem, field);
            if (field == SP_F_BATCH)
                cJSON_AddNumberToObject(item, "count", (double)workload->calls[i].count);
            if (!sp_field_words[field])
                cJSON_AddNumberToObject(item, sp_field_names[field], value);
            else if (field < SP_F_SIDE || sp_problem_uses(problem, field))
                cJSON_AddStringToObject(item, sp_field_names[field], sp_field_words[field][value]);
        }
        sp_traits_json(problem, item);
    }
}

static double flops_left_out(const sp_workload *workload) {
    double flops = 0;
    for (size_t i = 0; i < SP_COUNT(workload->left_out.flops); i++)
        flops += workload->left_out.flops[i];
    return flops;
}

static double all_flops(const sp_workload *workload) {
    double flops = flops_left_out(workload);
    for (size_t i = 0; i < workload->count; i++)
        flops += sp_call_flops(&workload->calls[i]);
    return flops;
}

/* The share is never exactly 0 or 100%, so it must not be rounded to either. */
static const char *percent(double share, char text[PERCENT_TEXT]) {
    sp_text_format(text, PERCENT_TEXT, "%.1f%%", 100 * share);
    return share > 0.999 ? "over 99.9%" : share < 0.001 ? "under 0.1%" : text;
}

void sp_workload_explain(const sp_workload *workload, const sp_listener *out) {
    for (size_t i = 0; i < workload->note_count; i++)
        sp_note(out, "%s", workload->notes[i]);
    size_t count = workload->left_out.count;
    double flops = all_flops(workload);
    char share[PERCENT_TEXT];
    for (size_t i = 0; i < count && i < OMISSIONS_IN_NOTES; i++) {
        const sp_omission *omission = &workload->left_out.named[i];
        char place[32] = "";
        if (omission->line)
            sp_text_format(place, sizeof place, " on line %zu", omission->line);
        sp_note(out, "Left out %s%s, with %s of the workload's arithmetic: %s.", omission->label,
                place, percent(omission->flops / flops, share), omission->reason);
    }
    if (count > 1)
        sp_note(out, "In all, %zu calls with %s of the workload's arithmetic are left out.%s",
                count, percent(flops_left_out(workload) / flops, share),
                count > OMISSIONS_IN_NOTES ? " --json names more of them." : "");
}

static void append_note(void *notes, const char *text) {
    cJSON_AddItemToArray(notes, cJSON_CreateString(text));
}

void sp_workload_notes_json(const sp_workload *workload, cJSON *document) {
    cJSON *notes = cJSON_AddArrayToObject(document, "notes"),
          *left_out = cJSON_AddArrayToObject(document, "left_out");
    sp_workload_explain(workload, &(sp_listener){.note = append_note, .context = notes});
    double flops = all_flops(workload);
    for (size_t i = 0; i < workload->left_out.count && i < SP_OMISSIONS_NAMED; i++) {
        const sp_omission *omission = &workload->left_out.named[i];
        cJSON *item = sp_json_append(left_out);
        cJSON_AddStringToObject(item, "label", omission->label);
        if (omission->line)
            cJSON_AddNumberToObject(item, "line", (double)omission->line);
        cJSON_AddStringToObject(item, "reason", omission->reason);
        sp_json_add_rounded(item, "share", omission->flops / flops, 9);
    }
    sp_json_add_rounded(document, "left_out_share", flops_left_out(workload) / flops, 9);
}
