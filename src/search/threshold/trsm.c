/* TRSM applies T to its inner products, which shrink as the solve goes on. One call can therefore
 * take both paths, and a size has as many times as there are ways to split its products. Each split
 * that some candidate makes is timed for real at every measured size. A candidate misclassifies a
 * size where it is slower than the best split by more than the noise. */
#include "base/array.h"
#include "search/job.h"

#include <math.h>
#include <stdlib.h>

/* Infinite if the split failed. */
static sp_status time_split(sp_job *job, const sp_problem *problem, const sp_point *point,
                            uint32_t threshold, double *ms, sp_sweep_result *result,
                            sp_error *error) {
    double share = sp_problem_indirect_share(problem, threshold);
    const sp_series *extreme = &point->series[share > 0 ? SP_INDIRECT : SP_DIRECT];
    if (share == 0 || share == 1 || !sp_point_timed(point)) {
        *ms = sp_series_usable(extreme) && (share == 0 || share == 1) ? extreme->least : HUGE_VAL;
        return SP_OK;
    }
    SP_GROW(result->splits, result->split_count, error);
    sp_split *split = &result->splits[result->split_count++];
    *split = (sp_split){.size = point->size, .threshold = threshold, .indirect_share = share};
    sp_path path = sp_path_clblast(threshold, &job->setup.overrides);
    SP_TRY(sp_sampler_rounds(&job->sampler, &(sp_rival){*problem, path, &split->series, NULL}, 1,
                             (sp_stopping_rule){.most = extreme->count}, error));
    *ms = sp_series_usable(&split->series) ? split->series.least : HUGE_VAL;
    if (split->series.outcome == SP_OUT_OF_REACH)
        *ms = fmax(point->series[SP_DIRECT].least, point->series[SP_INDIRECT].least);
    return SP_OK;
}

static sp_status score_point(sp_job *job, sp_sweep_result *result, const sp_point *point,
                             double *ms, sp_error *error) {
    const sp_sweep *sweep = &result->sweep;
    sp_score *score = &result->score;
    sp_problem problem = sp_problem_square(&sweep->pattern, point->size);
    double best = HUGE_VAL, last_share = -1;
    for (size_t i = 0; i <= score->sizes; i++) {
        double share = sp_problem_indirect_share(&problem, score->candidates[i].value);
        if (i > 0 && share == last_share)
            ms[i] = ms[i - 1];
        else
            SP_TRY(time_split(job, &problem, point, score->candidates[i].value, &ms[i], result,
                              error));
        last_share = share;
        best = fmin(best, ms[i]);
    }
    double measured = (double)sp_sweep_measured(sweep);
    for (size_t i = 0; i <= score->sizes; i++) {
        sp_scored *candidate = &score->candidates[i];
        candidate->unsafe |= isinf(ms[i]);
        candidate->misclassified += ms[i] > best * exp(2 * point->standard_error);
        if (!isinf(ms[i]))
            candidate->regret += (ms[i] / best - 1) / measured;
    }
    return SP_OK;
}

sp_status sp_job_rescore_trsm(sp_job *job, sp_sweep_result *result, sp_error *error) {
    const sp_sweep *sweep = &result->sweep;
    sp_score *score = &result->score;
    double *ms = calloc(score->sizes + 1, sizeof *ms);
    if (!ms)
        return sp_fail_memory(error);
    for (size_t i = 0; i <= score->sizes; i++)
        score->candidates[i] = (sp_scored){.value = score->candidates[i].value};
    result->timed_splits = true;
    sp_status status = SP_OK;
    for (size_t i = 0; i < sweep->count && status == SP_OK; i++) {
        sp_progress(job->sampler.listener, "trsm under each candidate",
                    pow((double)i / (double)sweep->count, 4));
        if (sp_point_measured(&sweep->points[i]))
            status = score_point(job, result, &sweep->points[i], ms, error);
    }
    free(ms);
    sp_score_choose(score, job->search.objective);
    size_t misclassified = score->candidates[score->chosen].misclassified;
    while (score->low > 0 && score->candidates[score->low - 1].misclassified <= misclassified)
        score->low--;
    while (score->high + 1 < score->sizes &&
           score->candidates[score->high + 1].misclassified <= misclassified)
        score->high++;
    return status;
}
