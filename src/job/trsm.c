/* TRSM applies T to its inner products, which shrink as the solve goes on. One call can therefore
 * take both paths, and a size has as many times as there are ways to split its products. Each split
 * that some candidate makes is timed for real at every measured size. A candidate misclassifies a
 * size where it is slower than the best split by more than the noise. */
#include "formats/json.h"
#include "job/job.h"

#include <math.h>
#include <stdlib.h>

/* Infinite if the split failed. */
static sp_status time_split(sp_job *job, const sp_problem *problem, const sp_point *point,
                            uint32_t threshold, double *ms, cJSON *splits, sp_error *error) {
    double share = sp_problem_indirect_share(problem, threshold);
    const sp_series *extreme = &point->series[share > 0 ? SP_INDIRECT : SP_DIRECT];
    if (share == 0 || share == 1 || !sp_point_timed(point)) {
        *ms = sp_series_usable(extreme) && (share == 0 || share == 1) ? extreme->least : HUGE_VAL;
        return SP_OK;
    }
    sp_path path = sp_path_clblast(threshold, job->settings);
    sp_series series = {0};
    sp_status status = SP_OK;
    for (size_t run = 0; run < extreme->count && status == SP_OK; run++)
        status = sp_sampler_take(&job->sampler, problem, &path, &series, error);
    *ms = sp_series_usable(&series) ? series.least : HUGE_VAL;
    cJSON *split = sp_json_append(splits);
    cJSON_AddNumberToObject(split, "size", point->size);
    cJSON_AddNumberToObject(split, "value", threshold);
    sp_json_add_rounded(split, "indirect_share", share, 4);
    sp_result_series(split, "split", &series, sp_problem_flops(problem));
    sp_series_free(&series);
    return status;
}

static sp_status score_point(sp_job *job, const sp_sweep *sweep, const sp_point *point,
                             sp_score *score, double *ms, cJSON *splits, sp_error *error) {
    sp_problem problem = sp_problem_square(&sweep->pattern, point->size);
    double best = HUGE_VAL, last_share = -1;
    for (size_t i = 0; i <= score->sizes; i++) {
        double share = sp_problem_indirect_share(&problem, score->candidates[i].value);
        if (i > 0 && share == last_share)
            ms[i] = ms[i - 1];
        else
            SP_TRY(time_split(job, &problem, point, score->candidates[i].value, &ms[i], splits,
                              error));
        last_share = share;
        best = fmin(best, ms[i]);
    }
    double measured = (double)sp_sweep_measured(sweep);
    for (size_t i = 0; i <= score->sizes; i++) {
        sp_candidate *candidate = &score->candidates[i];
        candidate->unsafe |= isinf(ms[i]);
        candidate->misclassified += ms[i] > best * exp(2 * point->doubt);
        if (!isinf(ms[i]))
            candidate->regret += (ms[i] / best - 1) / measured;
    }
    return SP_OK;
}

sp_status sp_job_rescore_trsm(sp_job *job, const sp_sweep *sweep, sp_score *score, cJSON *result,
                              sp_error *error) {
    double *ms = calloc(score->sizes + 1, sizeof *ms);
    if (!ms)
        return sp_fail_memory(error);
    for (size_t i = 0; i <= score->sizes; i++)
        score->candidates[i] = (sp_candidate){.value = score->candidates[i].value};
    cJSON *splits = cJSON_AddArrayToObject(result, "splits");
    sp_status status = SP_OK;
    for (size_t i = 0; i < sweep->count && status == SP_OK; i++) {
        sp_progress(job->sampler.listener, "trsm under each candidate",
                    pow((double)i / (double)sweep->count, 4));
        if (sp_point_measured(&sweep->points[i]))
            status = score_point(job, sweep, &sweep->points[i], score, ms, splits, error);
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
