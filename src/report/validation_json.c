/* A validation as JSON. */
#include "base/text.h"
#include "report/result_json.h"

static const char *path_name(uint32_t routine, int path) {
    return sp_routines[routine].switches || path >= SP_PATHS ? sp_path_names[path] : "only";
}

static void add_cell(cJSON *item, const struct sp_validation_cell *cell) {
    cJSON_AddStringToObject(item, "routine", sp_routine_names[cell->routine]);
    cJSON_AddStringToObject(item, "precision", sp_precision_names[cell->precision]);
    cJSON_AddStringToObject(item, "path", path_name(cell->routine, cell->path));
    cJSON_AddNumberToObject(item, "cases", (double)cell->cases);
    cJSON_AddNumberToObject(item, "failures", (double)cell->failures);
    cJSON_AddNumberToObject(item, "too_long", (double)cell->too_long);
    cJSON_AddNumberToObject(item, "on_fallback", (double)cell->on_fallback);
    sp_json_add_rounded(item, "worst_ratio", cell->worst_ratio, 3);
    cJSON_AddNumberToObject(item, "bound", sp_precisions[cell->precision].bound);
    cJSON *faults = cJSON_AddArrayToObject(item, "known_faults");
    for (sp_fault fault = 0; fault < SP_FAULTS; fault++)
        if (cell->known_faults >> fault & 1)
            cJSON_AddItemToArray(faults, cJSON_CreateString(sp_fault_texts[fault]));
}

static void add_failure(cJSON *item, const struct sp_validation_failure *failure,
                        const sp_device_info *info, const char *options) {
    char text[SP_PROBLEM_TEXT];
    sp_problem_format(&failure->problem, text);
    const char *const members[][2] = {{"case", text},
                                      {"path", path_name(failure->problem.routine, failure->path)},
                                      {"outcome", sp_outcome_names[failure->sample.outcome]},
                                      {"cause", failure->sample.cause}};
    sp_json_add_texts(item, members, SP_COUNT(members));
    sp_json_put_text(item, "command", "switchpoint validate --platform %u --device %u --case %s%s",
                     info->platform_index, info->device_index, text, options);
    if (failure->fault)
        cJSON_AddStringToObject(item, "known_fault", sp_fault_texts[failure->fault]);
    cJSON_AddNumberToObject(item, "group", (double)failure->group);
}

static void add_group(cJSON *item, const sp_validation *v, const sp_failure_group *group,
                      const sp_device_info *info, const char *options) {
    const struct sp_validation_failure *smallest = &v->failures[group->smallest];
    const sp_problem *problem = &smallest->problem;
    const char *const members[][2] = {{"routine", sp_routine_names[problem->routine]},
                                      {"precision", sp_precision_names[problem->precision]},
                                      {"path", path_name(problem->routine, smallest->path)},
                                      {"symptom", sp_symptom_names[group->symptom]}};
    sp_json_add_texts(item, members, SP_COUNT(members));
    cJSON_AddNumberToObject(item, "count", (double)group->count);
    cJSON *shared = cJSON_AddObjectToObject(item, "shared");
    for (sp_field field = 0; field < SP_FIELDS; field++) {
        uint32_t value = sp_problem_get(problem, field);
        if (!(group->shared >> field & 1))
            continue;
        if (sp_field_words[field])
            cJSON_AddStringToObject(shared, sp_field_names[field], sp_field_words[field][value]);
        else
            cJSON_AddNumberToObject(shared, sp_field_names[field], value);
    }
    cJSON_AddNumberToObject(item, "alike", (double)group->alike);
    if (smallest->fault)
        cJSON_AddStringToObject(item, "known_fault", sp_fault_texts[smallest->fault]);
    add_failure(cJSON_AddObjectToObject(item, "smallest"), smallest, info, options);
}

static void add_setup(cJSON *item, const sp_setup *setup) {
    char text[SP_SETTINGS_TEXT];
    sp_settings_format(&setup->overrides, text);
    cJSON_AddStringToObject(item, "kernel_parameters", text);
    sp_settings_format(&setup->stock_settings, text);
    cJSON_AddStringToObject(item, "library_parameters", text);
    sp_parameters_format(&setup->fallback, text);
    if (*text)
        cJSON_AddStringToObject(item, "fallback", text);
}

void sp_validation_json(const sp_validation *v, const sp_device_info *info, const char *options,
                        cJSON *document) {
    sp_device_json(info, cJSON_AddObjectToObject(document, "device"));
    cJSON *cells = cJSON_AddArrayToObject(document, "results"),
          *gemv_cells = cJSON_AddArrayToObject(document, "gemv_results"),
          *failures = cJSON_AddArrayToObject(document, "failures"),
          *groups = cJSON_AddArrayToObject(document, "groups"),
          *parameters = cJSON_AddObjectToObject(document, "parameters");
    for (size_t i = 0; i < v->cell_count; i++)
        add_cell(sp_json_append(v->cells[i].path == SP_GEMV ? gemv_cells : cells), &v->cells[i]);
    for (size_t i = 0; i < v->wrong + v->failed; i++)
        add_failure(sp_json_append(failures), &v->failures[i], info, options);
    for (size_t i = 0; i < v->group_count; i++)
        add_group(sp_json_append(groups), v, &v->groups[i], info, options);
    for (size_t i = 0; i < SP_PRECISIONS; i++)
        if (v->setups[i])
            add_setup(cJSON_AddObjectToObject(parameters, sp_precision_names[i]), v->setups[i]);
    cJSON_AddBoolToObject(document, "complete", v->complete);
    cJSON_AddBoolToObject(document, "passed", v->complete && !v->wrong && !v->failed);
}
