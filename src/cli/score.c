#include "cli/commands.h"
#include "cli/print.h"
#include "cli/selection.h"
#include "cli/terminal.h"
#include "formats/timing_table.h"
#include "job/job.h"

static double total_ms(const sp_sweep *sweep) {
    double ms = 0;
    for (size_t i = 0; i < sweep->count; i++)
        for (int path = 0; path < SP_PATHS; path++)
            for (size_t n = 0; n < sweep->points[i].series[path].count; n++)
                if (sweep->points[i].series[path].ms[n] > 0)
                    ms += sweep->points[i].series[path].ms[n];
    return ms;
}

static sp_status report(const arguments *args, const sp_sweep *sweep, const sp_score *score,
                        sp_objective objective, sp_error *error) {
    cJSON *document = document_create();
    sp_job job = {.results = cJSON_AddArrayToObject(document, "results")};
    cJSON *result = sp_job_result(&job, "sweep", &sweep->pattern, SP_SWITCH_PARAMETER);
    sp_result_sweep(result, sweep, score, 0);
    cJSON_AddStringToObject(result, "objective", sp_objective_names[objective]);
    sp_sampler table = {.device_ms = total_ms(sweep)};
    for (size_t i = 0; i < sweep->count; i++)
        for (int path = 0; path < SP_PATHS; path++)
            table.failed += !sp_series_usable(&sweep->points[i].series[path]);
    sp_result_close(result, &table, &job.sampler, SP_OK);
    if (args->values[OPT_JSON])
        return document_print(document, error);
    print_result(result);
    cJSON_Delete(document);
    return SP_OK;
}

sp_status command_score(const arguments *args, sp_error *error) {
    uint32_t objective = SP_FEWEST_MISCLASSIFIED;
    sp_problem pattern;
    SP_TRY(option_word(args, OPT_OBJECTIVE, sp_objective_names, &objective, error));
    SP_TRY(selection_single(args, &pattern, error));
    sp_sweep sweep;
    sp_score score = {0};
    sp_status status = sp_timing_table_read(args->operands[0], &sweep, error);
    sweep.pattern = pattern;
    if (status == SP_OK)
        status = sp_score_sweep(&sweep, objective, &score, error);
    if (status == SP_OK)
        status = report(args, &sweep, &score, objective, error);
    if (status == SP_OK && !score.found)
        status = sp_fail(error, SP_FAILED, "%s: no T avoids all of the table's failed samples",
                         args->operands[0]);
    sp_score_free(&score);
    sp_sweep_free(&sweep);
    return status;
}
