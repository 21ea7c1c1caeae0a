/* T depends only on the product m n k, so moving it also changes the path of skinny shapes of the
 * same volume. This times a few of them, just above the lower of the new T and the library's, to
 * show whether they get slower. */
#include "search/job.h"

#include <math.h>

static const double DEAR_VOLUME = 512.0 * 512 * 512;

static sp_status compare(sp_job *job, sp_shape *shape, sp_error *error) {
    const sp_problem *problem = &shape->call.problem;
    sp_path paths[SP_PATHS];
    sp_path_pair(paths, &job->setup.overrides);
    bool dear = (double)problem->m * problem->n * problem->k > DEAR_VOLUME;
    size_t pairs = job->search.effort == SP_QUICK || dear ? 1 : 2;
    return sp_sampler_compare(&job->sampler, problem, paths, shape->series, pairs, pairs, error);
}

sp_status sp_job_skinny(sp_job *job, sp_sweep_result *result, sp_error *error) {
    uint32_t library = job->info->threshold[job->precision];
    double volume = pow(fmin(library, job->threshold), 3);
    uint32_t side = (uint32_t)ceil(sqrt(volume / 8192));
    const uint32_t shapes[SP_SKINNY_SHAPES][3] = {
        {side, side, 8192},
        {2048, (uint32_t)ceil(volume / 2048 / 1024), 1024},
        {512, 512, (uint32_t)ceil(volume / 512 / 512)}};
    result->tried_skinny = true;
    for (size_t i = 0; i < SP_SKINNY_SHAPES; i++) {
        sp_problem problem = result->sweep.pattern;
        problem.m = shapes[i][0];
        problem.n = shapes[i][1];
        problem.k = shapes[i][2];
        sp_problem_normalize(&problem);
        int path = sp_path_taken(job->threshold, &problem);
        bool skinny =
            4 * fmin(problem.n, problem.k) <= fmax(problem.m, problem.k) && problem.k <= 8192;
        if (!skinny || path == sp_path_taken(library, &problem))
            continue;
        result->skinny_paths[result->skinny_count] = path;
        sp_shape *shape = &result->skinny[result->skinny_count++];
        shape->call.problem = problem;
        SP_TRY(compare(job, shape, error));
    }
    return SP_OK;
}
