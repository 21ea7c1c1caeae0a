#include "base/text.h"
#include "cli/commands.h"
#include "cli/live.h"
#include "cli/selection.h"
#include "cli/terminal.h"
#include "db/lookup.h"
#include "formats/json.h"
#include "job/cases.h"
#include "job/job.h"

#include <math.h>
#include <string.h>

typedef struct validation {
    const arguments *args;
    selection chosen;
    sp_problem single; /* of --case */
    uint32_t seed, max_size;
    sp_supervisor supervisor;
    sp_db db;
    cJSON *grid, *failures;
    size_t wrong, failed;
} validation;

static void add_failure(validation *v, const sp_request *request, const char *path,
                        const sp_sample *sample) {
    char text[SP_PROBLEM_TEXT], repeat[PATH_MAX + 2 * SP_PROBLEM_TEXT];
    sp_problem_format(&request->problem, text);
    const sp_device_info *info = &v->supervisor.info;
    sp_text_format(repeat, sizeof repeat,
                   "switchpoint validate --platform %u --device %u --case %s", info->platform_index,
                   info->device_index, text);
    const char *db = v->args->values[OPT_DB];
    if (db) {
        sp_text_append(repeat, sizeof repeat, " --db '");
        for (; *db; db++)
            sp_text_append(repeat, sizeof repeat, *db == '\'' ? "'\\'%c" : "%c", *db);
        sp_text_append(repeat, sizeof repeat, "'");
    }
    const char *const members[][2] = {{"case", text},
                                      {"path", path},
                                      {"outcome", sp_outcome_names[sample->outcome]},
                                      {"cause", sample->cause},
                                      {"command", repeat}};
    cJSON *failure = sp_json_append(v->failures);
    for (size_t i = 0; i < SP_COUNT(members); i++)
        cJSON_AddStringToObject(failure, members[i][0], members[i][1]);
    *(sample->outcome == SP_WRONG ? &v->wrong : &v->failed) += 1;
}

static sp_status check_cases(validation *v, const sp_workload *cases, const char *settings,
                             sp_error *error) {
    const sp_problem *first = &cases->calls->problem;
    sp_path paths[SP_PATHS];
    sp_path_pair(paths, settings);
    int path_count = sp_routines[first->routine].switches ? SP_PATHS : 1;
    if (path_count == 1)
        paths[0] = sp_path_clblast(0, settings);
    const char *const *names = path_count == 1 ? (const char *[]){"only"} : sp_path_names;
    double worst[SP_PATHS] = {0}, failures[SP_PATHS] = {0};
    for (size_t i = 0; i < cases->count; i++) {
        char label[SP_PROBLEM_TEXT];
        sp_problem_label(&cases->calls[i].problem, true, label);
        sp_progress(&terminal, label, (double)i / (double)cases->count);
        for (int path = 0; path < path_count; path++) {
            sp_request request = {cases->calls[i].problem, paths[path], SP_CHECK};
            sp_sample sample;
            SP_TRY(sp_poll(&terminal, error));
            SP_TRY(v->supervisor.timer.sample(&v->supervisor.timer, &request, &sample, error));
            worst[path] = fmax(worst[path], sample.error_ratio);
            failures[path] += sample.outcome != SP_PASSED;
            if (sample.outcome != SP_PASSED)
                add_failure(v, &request, names[path], &sample);
        }
    }
    for (int path = 0; path < path_count; path++) {
        cJSON *cell = sp_json_append(v->grid);
        cJSON_AddStringToObject(cell, "routine", sp_routine_names[first->routine]);
        cJSON_AddStringToObject(cell, "precision", sp_precision_names[first->precision]);
        cJSON_AddStringToObject(cell, "path", names[path]);
        cJSON_AddNumberToObject(cell, "cases", (double)cases->count);
        cJSON_AddNumberToObject(cell, "failures", failures[path]);
        sp_json_add_rounded(cell, "worst_ratio", worst[path], 3);
        cJSON_AddNumberToObject(cell, "bound", sp_precisions[first->precision].bound);
    }
    return SP_OK;
}

static sp_status check_routine(validation *v, const sp_problem *pattern,
                               const sp_case_options *options, const char *settings,
                               sp_error *error) {
    sp_workload cases = {0};
    sp_status status = v->args->values[OPT_CASE] ? sp_workload_add(&cases, &v->single, 1, error)
                                                 : sp_cases_make(pattern, options, &cases, error);
    for (size_t i = 0; i < cases.count && status == SP_OK; i++)
        status = sp_job_check_memory(&v->supervisor.info, &cases.calls[i].problem, error);
    if (status == SP_OK)
        status = check_cases(v, &cases, settings, error);
    sp_workload_free(&cases);
    return status;
}

static sp_status check_precision(validation *v, uint32_t precision, sp_error *error) {
    const sp_device_info *info = &v->supervisor.info;
    sp_device_key device = sp_device_key_of(&info->identity);
    sp_settings settings;
    sp_parameters found;
    SP_TRY(live_settings(&v->db, info, precision, &settings, error));
    /* The solvers' kernels, as `run` would set them. */
    for (size_t i = SP_GEMM_KERNELS; i < SP_KERNELS; i++) {
        bool solves = sp_words_find((const char *[]){"TrsvRoutine", "Invert", "Xgemv", "XgemvFast",
                                                     "XgemvFastRot", NULL},
                                    sp_kernels[i].name) >= 0;
        if (solves && sp_db_measured(&v->db, &device, &sp_kernels[i], precision, &found))
            SP_TRY(sp_settings_put(&settings, &found, error));
    }
    char text[SP_SETTINGS_TEXT];
    sp_settings_format(&settings, text);
    sp_case_options options = {.batch = v->chosen.batch,
                               .threshold = info->threshold[precision],
                               .seed = v->seed,
                               .max_size = v->max_size};
    memcpy(options.allowed, v->chosen.values, sizeof options.allowed);
    if (sp_db_measured(&v->db, &device, sp_kernel_find(SP_SWITCH_KERNEL), precision, &found))
        options.threshold = sp_parameters_get(&found, SP_SWITCH_PARAMETER);
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
        sp_problem pattern = {.routine = routine, .precision = precision};
        if (selection_has(&v->chosen, SP_F_ROUTINE, routine) && sp_problem_exists(&pattern))
            SP_TRY(check_routine(v, &pattern, &options, text, error));
    }
    return SP_OK;
}

static void print_validation(const validation *v) {
    const cJSON *item;
    printf("%-21s %-9s %-8s %5s %11s %5s  %s\n", "routine", "precision", "path", "cases",
           "worst ratio", "bound", "result");
    cJSON_ArrayForEach(item, v->grid) {
        printf("%-21s %-9s %-8s %5.0f %11.3g %5.0f  ", sp_json_text(item, "routine"),
               sp_json_text(item, "precision"), sp_json_text(item, "path"),
               sp_json_number(item, "cases"), sp_json_number(item, "worst_ratio"),
               sp_json_number(item, "bound"));
        if (sp_json_number(item, "failures") > 0)
            printf("%.0f FAILED\n", sp_json_number(item, "failures"));
        else
            puts("ok");
    }
    cJSON_ArrayForEach(item, v->failures)
        printf("\n%s path: %s\n  %s\n", sp_json_text(item, "path"), sp_json_text(item, "cause"),
               sp_json_text(item, "command"));
}

static sp_status parse(validation *v, sp_error *error) {
    const arguments *args = v->args;
    SP_TRY(option_excludes(args, OPT_CASE,
                           (option[]){OPT_ROUTINE, OPT_PRECISION, OPT_BATCH, OPT_LAYOUT, OPT_TRANSA,
                                      OPT_TRANSB, OPT_SIDE, OPT_UPLO, OPT_DIAG, OPT_SEED, OPT_END},
                           error));
    SP_TRY(selection_parse_checked(args, &v->chosen, error));
    SP_TRY(option_count(args, OPT_SEED, 0, UINT32_MAX, &v->seed, error));
    SP_TRY(option_count(args, OPT_MAX_SIZE, 1, SP_DIMENSION_MAX, &v->max_size, error));
    if (!args->values[OPT_CASE])
        return SP_OK;
    SP_TRY(sp_problem_parse(args->values[OPT_CASE], &v->single, error));
    v->chosen.values[SP_F_ROUTINE] = 1U << v->single.routine;
    v->chosen.values[SP_F_PRECISION] = 1U << v->single.precision;
    return sp_problem_exists(&v->single)
               ? SP_OK
               : sp_fail(error, SP_BAD_INPUT, "CLBlast has no such routine in that precision");
}

sp_status command_validate(const arguments *args, sp_error *error) {
    validation v = {.args = args, .seed = 1};
    SP_TRY(parse(&v, error));
    terminal_watch(0);
    SP_TRY(live_open(args, &v.supervisor, error));
    cJSON *document = document_create();
    live_device_json(cJSON_AddObjectToObject(document, "device"), &v.supervisor.info);
    v.grid = cJSON_AddArrayToObject(document, "results");
    v.failures = cJSON_AddArrayToObject(document, "failures");
    sp_status status = selection_fit(&v.chosen, &v.supervisor.info, error);
    if (status == SP_OK)
        status = database_load(args, NULL, &v.db, error);
    for (uint32_t precision = 0; precision < SP_PRECISIONS && status == SP_OK; precision++)
        if (selection_has(&v.chosen, SP_F_PRECISION, precision))
            status = check_precision(&v, precision, error);
    terminal_end_progress();
    cJSON_AddBoolToObject(document, "complete", status == SP_OK);
    cJSON_AddBoolToObject(document, "passed", status == SP_OK && !v.wrong && !v.failed);
    if (status == SP_OK || status == SP_INTERRUPTED || cJSON_GetArraySize(v.grid)) {
        if (!args->values[OPT_JSON])
            print_validation(&v);
        else if (sp_json_print(stdout, document, error) != SP_OK)
            status = SP_FAILED;
    }
    if (status == SP_OK && (v.wrong || v.failed))
        status = sp_fail(error, SP_WRONG_RESULT, "%zu checks gave a wrong result and %zu gave none",
                         v.wrong, v.failed);
    cJSON_Delete(document);
    sp_db_free(&v.db);
    sp_supervisor_close(&v.supervisor);
    return status;
}
