/* TRSM applies T to its inner products, which shrink as the solve goes on. One call can therefore
 * take both paths. Its time is taken to lie between those of the two paths, by the share of its
 * work that each gets. A candidate misclassifies a size where it is slower than the faster path by
 * more than the noise. */
#include "search/job.h"

#include <math.h>

double sp_time_under(const sp_series *series, const sp_problem *problem, uint32_t threshold) {
    double share = sp_problem_indirect_share(problem, threshold), ms = 0;
    for (int path = 0; path < SP_PATHS; path++) {
        double weight = path == SP_INDIRECT ? share : 1 - share;
        if (weight > 0)
            ms += sp_series_usable(&series[path]) ? weight * series[path].least : HUGE_VAL;
    }
    return ms;
}

static void score_point(const sp_sweep *sweep, const sp_point *point, sp_score *score) {
    sp_problem problem = sp_problem_square(&sweep->pattern, point->size);
    double best = HUGE_VAL, measured = (double)sp_sweep_measured(sweep);
    for (size_t i = 0; i <= score->sizes; i++)
        best = fmin(best, sp_time_under(point->series, &problem, score->candidates[i].value));
    for (sp_scored *candidate = score->candidates; candidate <= score->candidates + score->sizes;
         candidate++) {
        double ms = sp_time_under(point->series, &problem, candidate->value);
        candidate->unsafe |= isinf(ms);
        candidate->misclassified += ms > best * exp(2 * point->standard_error);
        if (!isinf(ms))
            candidate->regret += (ms / best - 1) / measured;
    }
}

void sp_rescore_trsm(const sp_sweep *sweep, sp_objective objective, sp_score *score) {
    for (size_t i = 0; i <= score->sizes; i++)
        score->candidates[i] = (sp_scored){.value = score->candidates[i].value};
    for (size_t i = 0; i < sweep->count; i++)
        if (sp_point_measured(&sweep->points[i]))
            score_point(sweep, &sweep->points[i], score);
    sp_score_choose(score, objective);
    size_t misclassified = score->candidates[score->chosen].misclassified;
    while (score->low > 0 && score->candidates[score->low - 1].misclassified <= misclassified)
        score->low--;
    while (score->high + 1 < score->sizes &&
           score->candidates[score->high + 1].misclassified <= misclassified)
        score->high++;
}
