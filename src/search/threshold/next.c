/* Chooses the size at which the search times both paths next. The first rule that applies decides.
 *
 * Outlier: the slower path's time at some size is far above that of its neighbours. Time it again,
 * since it may be the faster path after all.
 *
 * Edge: a path fails at one size and works at another. Bisect between them.
 *
 * Top: the direct path still wins at the largest size that was timed. Try a larger one.
 *
 * Bracket: the sizes on either side of the best T must be timed, and not only inferred.
 *
 * Rival: another candidate T may be better, given the standard errors of the sizes between the two.
 * Time the size that reduces that uncertainty most for its cost. Two candidates that nearly tie
 * could take any number of samples, so a choice that costs under a point of regret is left open. */
#include "search/threshold/next.h"

#include "base/array.h"

#include <math.h>

static const double OUTLIER = 1.6;
/* A fixed cost that is added for timing any size, as a share of the cost of the largest size. It
 * keeps the search from spending many samples on tiny sizes for no gain. */
static const double CHEAPEST = 0.1;
/* A result has not settled while choosing wrongly is expected to add more regret than this. */
static const double UNSETTLED = 0.01;

static size_t pairs_at(const sp_point *point) {
    return point->series[SP_DIRECT].count;
}

static bool can_sample(const sp_point *point, const sp_next_limits *limits) {
    return !sp_point_measured(point) ||
           (sp_point_timed(point) && pairs_at(point) < limits->most_pairs);
}

/* An upper estimate of a size's time on one path, from its timed neighbours. Either neighbour may
 * be NULL. Either may also be an outlier, so the lower of the two estimates is used. */
static double trend(const sp_point *low, const sp_point *point, const sp_point *high, int path) {
    /* Small sizes are mostly overhead, so we only know that they take no longer than larger
     * ones. */
    if (!low)
        return high ? high->series[path].least / OUTLIER : HUGE_VAL;
    double growth = (double)point->size / low->size, power = 3;
    if (high)
        power = fmin(power, log(high->series[path].least / low->series[path].least) /
                                log((double)high->size / low->size));
    return low->series[path].least * pow(growth, power);
}

static size_t find_outlier(const sp_sweep *sweep, const sp_next_limits *limits) {
    const sp_point *low = NULL, *point = NULL;
    for (size_t i = 0; i <= sweep->count; i++) {
        const sp_point *high = i < sweep->count ? &sweep->points[i] : NULL;
        if (high && !sp_point_timed(high))
            continue;
        if (point && pairs_at(point) < (high ? 3U : 2U) && can_sample(point, limits)) {
            int loser = 1 - point->faster;
            double excess = log(point->series[loser].least / trend(low, point, high, loser));
            if (excess > log(OUTLIER) &&
                fabs(point->log_ratio) - excess < 2 * point->standard_error)
                return (size_t)(point - sweep->points);
        }
        low = point;
        point = high;
    }
    return SP_ABSENT;
}

static bool fails_alike(const sp_point *a, const sp_point *b) {
    return sp_series_usable(&a->series[SP_DIRECT]) == sp_series_usable(&b->series[SP_DIRECT]) &&
           sp_series_usable(&a->series[SP_INDIRECT]) == sp_series_usable(&b->series[SP_INDIRECT]);
}

static size_t find_edge(const sp_sweep *sweep) {
    size_t low = 0;
    for (size_t i = 1; i < sweep->count; i++) {
        if (!sp_point_measured(&sweep->points[i]))
            continue;
        if (i > low + 1 && !fails_alike(&sweep->points[low], &sweep->points[i]))
            return (low + i) / 2;
        low = i;
    }
    return SP_ABSENT;
}

/* The index after that of the last measured size. */
static size_t probed(const sp_sweep *sweep) {
    size_t end = sweep->count;
    while (end > 1 && !sp_point_measured(&sweep->points[end - 1]))
        end--;
    return end;
}

static size_t find_top(const sp_sweep *sweep) {
    size_t end = probed(sweep);
    if (end == sweep->count || sweep->points[end - 1].faster == SP_INDIRECT)
        return SP_ABSENT;
    return end + end / 3 < sweep->count ? end + end / 3 : sweep->count - 1;
}

static size_t find_bracket(const sp_sweep *sweep, const sp_score *score,
                           const sp_next_limits *limits) {
    if (score->chosen == 0 || score->chosen == sweep->count)
        return SP_ABSENT;
    const sp_point *sides = &sweep->points[score->chosen - 1];
    if (sides[0].faster == sides[1].faster)
        return SP_ABSENT;
    for (size_t i = 0; i < 2; i++)
        if (!sp_point_measured(&sides[i]))
            return score->chosen - 1 + i;
    /* These two sizes get more samples only if they are small beside the largest size. */
    bool cheap = 2 * sides[1].size < sweep->points[sweep->count - 1].size || sweep->count < 8;
    for (size_t i = 0; cheap && i < 2; i++) {
        bool close = fabs(sides[i].log_ratio) < 2 * sides[i].standard_error;
        if (can_sample(&sides[i], limits) &&
            pairs_at(&sides[i]) < (close ? 2 * limits->close_pairs : 1))
            return score->chosen - 1 + i;
    }
    return SP_ABSENT;
}

/* The chance that a normal variable lies this many deviations above its mean. */
static double tail(double deviations) {
    return erfc(deviations / M_SQRT2) / 2;
}

/* A margin is the estimated difference between two candidates. This is the time that we expect to
 * lose by trusting its sign, given its standard deviation. */
static double expected_loss(const sp_margin *margin) {
    double deviation = sp_margin_deviation(margin);
    if (deviation <= 0)
        return 0;
    double z = fabs(margin->sum) / deviation;
    return deviation * (exp(-z * z / 2) / sqrt(2 * M_PI) - z * tail(z));
}

/* The same where T is chosen by the number of misclassified sizes: the chance that the true counts
 * favour the other candidate, times the difference in time between the two. */
static double expected_miscount(const sp_margin *votes, const sp_margin *time) {
    double deviation = sp_margin_deviation(votes);
    return deviation > 0 ? tail(fabs(votes->sum) / deviation) * fabs(time->sum) : 0;
}

/* How much variance one more sample of both paths removes, divided by its cost. */
static double yield(const sp_point *point, double gap_so_far) {
    double variance = point->standard_error * point->standard_error;
    if (sp_point_measured(point))
        variance /= (double)pairs_at(point) + 1;
    else
        variance += point->shared * gap_so_far;
    return variance / pow(point->size, 3);
}

typedef struct rival {
    double loss;
    size_t at; /* the size to sample, or SP_ABSENT if all between the two are used up */
} rival;

/* Compares the chosen T with each candidate above it, or below it. `worst` gets the largest
 * expected loss to any of them, and `open` the candidate for which another sample is most worth its
 * cost. */
static void find_rivals(const sp_sweep *sweep, const sp_score *score, const sp_next_limits *limits,
                        bool up, rival *open, double *worst) {
    sp_margin time = {0}, votes = {0};
    size_t best = SP_ABSENT, end = limits->trusts_trend ? probed(sweep) : sweep->count;
    double best_yield = 0;
    for (size_t at = score->chosen; up ? at < end : at > 0; at = up ? at + 1 : at - 1) {
        if (score->candidates[up ? at + 1 : at - 1].unsafe)
            break;
        const sp_point *point = &sweep->points[up ? at : at - 1];
        double factor = exp(fabs(point->log_ratio));
        sp_margin_add(&time, copysign(factor - 1, point->log_ratio), factor * point->standard_error,
                      factor * point->shared);
        double spread = hypot(point->standard_error, point->shared);
        double flip = spread > 0 ? tail(fabs(point->log_ratio) / spread) : 0;
        double vote_doubt = spread > 0 ? 2 * sqrt(flip * (1 - flip)) / spread : 0;
        sp_margin_add(&votes, point->faster == SP_DIRECT ? 1 : -1,
                      vote_doubt * point->standard_error, vote_doubt * point->shared);
        double gain = yield(point, time.open_gap) * (0.05 + flip);
        if (can_sample(point, limits) && gain > best_yield) {
            best_yield = gain;
            best = (size_t)(point - sweep->points);
        }
        double loss = expected_loss(&time);
        if (limits->objective == SP_FEWEST_MISCLASSIFIED)
            loss = fmax(loss, expected_miscount(&votes, &time));
        loss /= (double)sweep->count;
        *worst = fmax(*worst, loss);
        double at_stake = (fabs(time.sum) + sp_margin_deviation(&time)) / (double)sweep->count;
        if (best == SP_ABSENT || at_stake < UNSETTLED)
            continue;
        /* An expensive sample must promise more than a cheap one. */
        double cost =
            pow((double)sweep->points[best].size / sweep->points[sweep->count - 1].size, 3);
        loss /= CHEAPEST + cost;
        if (loss > open->loss)
            *open = (rival){loss, best};
    }
}

sp_next sp_next_choose(const sp_sweep *sweep, const sp_score *score, const sp_next_limits *limits) {
    if (!score->found)
        return (sp_next){true, false, 0, "no T avoids the failures"};
    size_t at;
    if ((at = find_outlier(sweep, limits)) != SP_ABSENT)
        return (sp_next){.at = at, .rule = "outlier"};
    if ((at = find_edge(sweep)) != SP_ABSENT)
        return (sp_next){.at = at, .rule = "edge"};
    if ((at = find_top(sweep)) != SP_ABSENT)
        return (sp_next){.at = at, .rule = "top"};
    if ((at = find_bracket(sweep, score, limits)) != SP_ABSENT)
        return (sp_next){.at = at, .rule = "bracket"};
    rival open = {0, SP_ABSENT};
    double worst = 0;
    find_rivals(sweep, score, limits, false, &open, &worst);
    find_rivals(sweep, score, limits, true, &open, &worst);
    if (open.loss > limits->tolerance)
        return (sp_next){.at = open.at, .rule = "rival"};
    if (worst > UNSETTLED)
        return (sp_next){
            true, false, 0,
            "more samples were not allowed or too dear, with a rival T still plausible"};
    return (sp_next){true, true, 0, "no other T is likely to be better by enough to matter"};
}
