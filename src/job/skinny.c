/* T goes by m n k alone, so moving it also reroutes skinny shapes of the same volume. A few of
 * them, just above the lower of the two thresholds, show whether that hurts. */
#include "formats/json.h"
#include "job/job.h"

#include <math.h>

static const double MUCH_SLOWER = 1.25, DEAR_VOLUME = 512.0 * 512 * 512;

static sp_status compare(sp_job *job, const sp_problem *problem, int new_path, cJSON *result,
                         sp_error *error) {
    sp_path paths[SP_PATHS];
    sp_path_pair(paths, job->settings);
    sp_series series[SP_PATHS] = {{0}};
    size_t pairs =
        job->search.effort == SP_QUICK || (double)problem->m * problem->n * problem->k > DEAR_VOLUME
            ? 1
            : 2;
    sp_status status =
        sp_sampler_compare(&job->sampler, problem, paths, series, pairs, pairs, error);
    cJSON *item = sp_json_append(sp_json_get(result, "skinny"));
    for (sp_field field = SP_F_M; field <= SP_F_K; field++)
        cJSON_AddNumberToObject(item, sp_field_names[field], sp_problem_get(problem, field));
    for (int path = 0; path < SP_PATHS; path++)
        sp_result_series(item, sp_path_names[path], &series[path], sp_problem_flops(problem));
    if (series[new_path].outcome != SP_PASSED)
        sp_result_note(result,
                       "Warning: the new T sends the skinny shape %ux%ux%u down a path that failed "
                       "there. Run 'switchpoint validate'.",
                       problem->m, problem->n, problem->k);
    double slowdown = sp_series_usable(&series[0]) && sp_series_usable(&series[1])
                          ? series[new_path].least / series[1 - new_path].least
                          : 0;
    if (slowdown > MUCH_SLOWER)
        sp_result_note(
            result,
            "Warning: the new T makes the skinny shape %ux%ux%u %.1f times slower. If your program "
            "has such shapes, use 'switchpoint record' and 'tune --workload'.",
            problem->m, problem->n, problem->k, slowdown);
    for (int path = 0; path < SP_PATHS; path++)
        sp_series_free(&series[path]);
    return status;
}

sp_status sp_job_skinny(sp_job *job, const sp_problem *pattern, cJSON *result, sp_error *error) {
    uint32_t previous = job->info->threshold[job->precision];
    double volume = pow(fmin(previous, job->threshold), 3);
    uint32_t side = (uint32_t)ceil(sqrt(volume / 8192));
    const uint32_t shapes[][3] = {{side, side, 8192},
                                  {2048, (uint32_t)ceil(volume / 2048 / 1024), 1024},
                                  {512, 512, (uint32_t)ceil(volume / 512 / 512)}};
    cJSON_AddArrayToObject(result, "skinny");
    for (size_t i = 0; i < SP_COUNT(shapes); i++) {
        sp_problem problem = *pattern;
        problem.m = shapes[i][0];
        problem.n = shapes[i][1];
        problem.k = shapes[i][2];
        sp_problem_normalize(&problem);
        double share = sp_problem_indirect_share(&problem, job->threshold);
        bool skinny =
            4 * fmin(problem.n, problem.k) <= fmax(problem.m, problem.k) && problem.k <= 8192;
        if (skinny && share != sp_problem_indirect_share(&problem, previous))
            SP_TRY(compare(job, &problem, share > 0 ? SP_INDIRECT : SP_DIRECT, result, error));
    }
    return SP_OK;
}
