/* Candidate i sends the sizes before it down the direct path and the rest down the indirect one.
 *
 * `misclassified` and `score` are CLBlast's, which leave the candidate's own size out of the count.
 * The choice goes by the count and not by the score, whose tie-break outweighs real
 * misclassifications on grids of hundreds of sizes. Counting treats a near tie like a threefold
 * loss; `regret`, the mean share of time lost, does not. Running sums make all of it linear. */
#include "search/threshold/score.h"

#include "numeric/estimate.h"

#include <math.h>
#include <stdlib.h>

static double loss(const sp_point *point, int path) {
    return expm1(fmax(path == SP_INDIRECT ? point->log_ratio : -point->log_ratio, 0));
}

static bool failed(const sp_point *point, int path) {
    return point->series[path].outcome >= SP_BROKE;
}

static void score_candidates(const sp_sweep *sweep, sp_scored *candidates) {
    size_t count = sweep->count;
    sp_scored below = {0}, above = {0};
    for (size_t i = 0; i <= count; i++) {
        candidates[i] = below;
        if (i == count)
            break;
        const sp_point *point = &sweep->points[i];
        candidates[i].value = point->size;
        below.misclassified += point->faster == SP_INDIRECT;
        below.regret += loss(point, SP_DIRECT) / (double)count;
        below.unsafe |= failed(point, SP_DIRECT);
    }
    candidates[count].value = SP_THRESHOLD_MAX;
    for (size_t i = count; i-- > 0;) {
        const sp_point *point = &sweep->points[i];
        above.regret += loss(point, SP_INDIRECT) / (double)count;
        above.unsafe |= failed(point, SP_INDIRECT);
        candidates[i].misclassified += above.misclassified;
        candidates[i].regret += above.regret;
        candidates[i].unsafe |= above.unsafe;
        above.misclassified += point->faster == SP_DIRECT;
    }
}

void sp_score_choose(sp_score *score, sp_objective objective) {
    const sp_scored *best = NULL;
    for (size_t i = 0; i <= score->sizes; i++) {
        sp_scored *candidate = &score->candidates[i];
        double share =
            score->sizes > 1 ? (double)candidate->misclassified / (double)(score->sizes - 1) : 0;
        candidate->score = 100 * share * share + (double)(score->sizes - i) / 1000;
        if (candidate->unsafe || (best && i == score->sizes))
            continue;
        if (!best ||
            (objective == SP_LEAST_REGRET ? candidate->regret <= best->regret + 1e-12
                                          : candidate->misclassified <= best->misclassified))
            best = candidate;
    }
    score->found = best && score->measured;
    score->low = score->high = score->chosen = best ? (size_t)(best - score->candidates) : 0;
}

bool sp_score_restrict(sp_score *score, sp_bounds bounds, sp_objective objective) {
    bool barred = false;
    for (size_t i = 0; i <= score->sizes; i++) {
        sp_scored *candidate = &score->candidates[i];
        barred |= !candidate->unsafe && !sp_bounds_allow(bounds, candidate->value);
        candidate->unsafe |= !sp_bounds_allow(bounds, candidate->value);
    }
    if (score->found && score->candidates[score->chosen].unsafe)
        sp_score_choose(score, objective);
    while (score->low < score->chosen && score->candidates[score->low].unsafe)
        score->low++;
    while (score->high > score->chosen && score->candidates[score->high].unsafe)
        score->high--;
    return barred;
}

void sp_margin_add(sp_margin *margin, double value, double standard_error, double shared) {
    margin->sum += value;
    margin->variance += standard_error * standard_error;
    if (shared > 0) {
        margin->open_gap += shared;
    } else {
        margin->variance += margin->open_gap * margin->open_gap;
        margin->open_gap = 0;
    }
}

double sp_margin_deviation(const sp_margin *margin) {
    return sqrt(margin->variance + margin->open_gap * margin->open_gap);
}

/* Walks from the chosen candidate in one direction, and returns the last one that lies within two
 * standard errors of it. */
static size_t reach(const sp_sweep *sweep, const sp_score *score, bool up) {
    sp_margin margin = {0};
    size_t at = score->chosen;
    while (up ? at + 1 < sweep->count : at > 0) {
        size_t next = up ? at + 1 : at - 1;
        const sp_point *point = &sweep->points[up ? at : next];
        sp_margin_add(&margin, point->log_ratio, point->standard_error, point->shared);
        if (score->candidates[next].unsafe || fabs(margin.sum) > 2 * sp_margin_deviation(&margin))
            break;
        at = next;
    }
    return at;
}

sp_status sp_score_sweep(sp_sweep *sweep, sp_objective objective, sp_score *score,
                         sp_error *error) {
    if (sweep->count == 0)
        return sp_fail(error, SP_BAD_INPUT, "there are no sizes to score");
    if (!score->candidates)
        score->candidates = calloc(sweep->count + 1, sizeof *score->candidates);
    if (!score->candidates)
        return sp_fail_memory(error);
    score->sizes = sweep->count;
    score->off_grid = (sp_off_grid){0};
    SP_TRY(sp_sweep_estimate(sweep, error));
    score_candidates(sweep, score->candidates);
    score->measured = sp_sweep_measured(sweep) > 0;
    sp_score_choose(score, objective);
    score->low = reach(sweep, score, false);
    score->high = reach(sweep, score, true);
    bool wins[SP_PATHS] = {false, false};
    for (size_t i = 0; i < sweep->count; i++)
        if (sweep->points[i].faster >= 0)
            wins[sweep->points[i].faster] = true;
    score->verdict = !wins[SP_INDIRECT] ? SP_ALWAYS_DIRECT
                     : !wins[SP_DIRECT] ? SP_ALWAYS_INDIRECT
                                        : SP_CROSSOVER;
    return SP_OK;
}

sp_status sp_score_join(const sp_score *const *parts, size_t count, sp_objective objective,
                        sp_score *joint, sp_error *error) {
    *joint = *parts[0];
    joint->candidates = calloc(joint->sizes + 1, sizeof *joint->candidates);
    if (!joint->candidates)
        return sp_fail_memory(error);
    bool measured = true;
    for (size_t part = 0; part < count; part++) {
        measured &= parts[part]->measured;
        if (parts[part]->verdict != joint->verdict)
            joint->verdict = SP_CROSSOVER;
        for (size_t i = 0; i <= joint->sizes; i++) {
            const sp_scored *own = &parts[part]->candidates[i];
            joint->candidates[i].value = own->value;
            joint->candidates[i].misclassified += own->misclassified;
            joint->candidates[i].regret += own->regret / (double)count;
            joint->candidates[i].unsafe |= own->unsafe;
        }
    }
    joint->measured = measured;
    sp_score_choose(joint, objective);
    /* The joint scores keep the scale of a single sweep, because the database's defaults add up the
     * scores of several devices. */
    for (size_t i = 0; i <= joint->sizes; i++) {
        double tie_break = (double)(joint->sizes - i) / 1000;
        joint->candidates[i].score =
            (joint->candidates[i].score - tie_break) / (double)(count * count) + tie_break;
    }
    return SP_OK;
}
