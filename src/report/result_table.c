#include "report/result_table.h"

#include "base/formats/csv.h"
#include "base/text.h"
#include "input/timing_table.h"

#include <ctype.h>
#include <math.h>

/* A table's name has only the fields that differ between the sweeps. */
static void name_sweep(const sp_result *result, const sp_results *all, char name[SP_TABLE_NAME]) {
    sp_problem named = {.routine = result->pattern.routine, .precision = result->pattern.precision};
    for (const sp_result *other = all->first; other; other = other->next)
        if (other != result && other->kind == SP_SWEEP_RESULT &&
            other->pattern.routine == named.routine)
            named = result->pattern;
    sp_problem_label(&named, false, name);
    for (char *c = name; *c; c++)
        if (*c == '=')
            *c = '-';
}

bool sp_result_table_name(const sp_result *result, const sp_results *all,
                          char name[SP_TABLE_NAME]) {
    if (result->kind == SP_SWEEP_RESULT && sp_sweep_measured(&result->sweep.sweep))
        name_sweep(result, all, name);
    else if (result->kind == SP_STEP_RESULT && sp_result_started(result))
        sp_text_format(name, SP_TABLE_NAME, "step%zu_%s_%s", result->step.number, result->step.name,
                       sp_precision_names[result->pattern.precision]);
    else
        return false;
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '-')
            *c = '_';
    return sp_text_append(name, SP_TABLE_NAME, ".csv");
}

static void write_candidate(FILE *out, const sp_step_result *step, const sp_candidate *e) {
    sp_settings settings;
    char text[SP_SETTINGS_TEXT], name[SP_SETTINGS_TEXT + 16];
    sp_candidate_settings(step, e, &settings);
    sp_settings_format(&settings, text);
    sp_text_format(name, sizeof name, "%s%s%s", e->is_stock ? "untouched" : "",
                   e->is_stock && *text ? "; " : "", text);
    sp_csv_write_text(out, name);
    fprintf(out, ",%s,", sp_fate_names[e->fate]);
    if (!isinf(sp_candidate_score(step, e, 0)))
        fprintf(out, "%.4f", sp_candidate_figure(step, e));
    for (size_t p = step->problem_count; p-- > 0;) {
        fputc(',', out);
        if (sp_series_usable(&e->series[p]))
            fprintf(out, "%.4f", e->series[p].least);
    }
    fputc(',', out);
    sp_csv_write_text(out, e->cause ? e->cause : "");
    fputc('\n', out);
}

/* A timing table that someone typed has other numbers of decimals. */
bool sp_result_table_is_ours(const char *text) {
    if (!sp_starts_with(text, SP_TIMING_HEADER))
        return sp_starts_with(text, "candidate,outcome,");
    const char *point = strchr(text, '.');
    return point && strspn(point + 1, "0123456789") == 6;
}

void sp_result_table_write(FILE *out, const sp_result *result) {
    if (result->kind == SP_SWEEP_RESULT) {
        sp_timing_table_write(out, &result->sweep.sweep);
        return;
    }
    const sp_step_result *step = &result->step;
    fprintf(out, "candidate,outcome,%s", step->by_gflops ? "gflops" : "total_ms");
    for (size_t p = step->problem_count; p-- > 0;) {
        char label[SP_PROBLEM_TEXT];
        sp_problem_label(&step->problems[p].problem, true, label);
        fprintf(out, ",%s ms", label);
    }
    fputs(",cause\n", out);
    for (size_t i = 0; i < step->count && step->candidates[i].series; i++)
        write_candidate(out, step, &step->candidates[i]);
}
