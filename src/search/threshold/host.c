/* Finds the size from which the device is faster than the host. That is the same search as for T,
 * with OpenBLAS in place of the direct path and the tuned device in place of the indirect one. */
#include "search/job.h"

/* Sets `*from` to 0 if the device never wins. */
static sp_status compare(sp_job *job, sp_sweep *sweep, bool transfers, uint32_t *from,
                         sp_error *error) {
    sp_path paths[SP_PATHS] = {[SP_DIRECT] = {.engine = SP_ON_HOST, .settings = &sp_no_settings},
                               [SP_INDIRECT] =
                                   sp_path_clblast(job->threshold, &job->setup.overrides)};
    paths[SP_INDIRECT].transfers = transfers;
    sp_score score = {0};
    sp_search_report report;
    sp_status status = sp_search_run(sweep, paths, &job->search, &job->sampler, &report, error);
    if (status == SP_OK)
        status = sp_score_sweep(sweep, job->search.objective, &score, error);
    bool worth = status == SP_OK && score.found && score.chosen < sweep->count &&
                 sweep->points[score.chosen].faster == SP_INDIRECT;
    *from = worth ? sweep->points[score.chosen].size : 0;
    sp_score_free(&score);
    return status;
}

sp_status sp_job_host(sp_job *job, sp_sweep_result *result, sp_error *error) {
    sp_host_comparison *host = &result->host;
    host->impossible = job->precision == SP_HALF;
    for (size_t i = 0; i < SP_COUNT(host->sweeps) && !host->impossible; i++) {
        host->started++;
        SP_TRY(sp_sweep_like(&host->sweeps[i], &result->sweep, error));
        SP_TRY(compare(job, &host->sweeps[i], i == 1, &host->device_from[i], error));
    }
    host->complete = !host->impossible;
    return SP_OK;
}
