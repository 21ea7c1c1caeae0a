/* The search for the switch point.
 *
 * Time grows as the cube of the size. So the first third of a sweep costs a hundredth of the whole,
 * and one pair of samples at the largest size costs an eighth. A pair is one sample of each path.
 * The search has three steps:
 *
 * First, it measures the cheap sizes twice, which shows the noise and the roughness of the curve.
 *
 * Second, it measures a few larger sizes once, up to the last. We call them the ladder. They have
 * different remainders by the tile sizes, so a sawtooth cannot hide between them. Where the
 * indirect path has won for a long stretch, a cheaper call (search/threshold/proxy.c) stands in for
 * the largest ones.
 *
 * Third, it takes the pair that search/threshold/next.c finds most useful, and repeats that until
 * no pair is worth its time.
 *
 *
 * A size whose call would take longer than --call-limit becomes the ceiling, and the search goes on
 * as if the sweep ended below it.
 *
 * The search misses a narrow band of sizes that favours the other path, if that band lies between
 * two sizes of the ladder and shows at no measured size. Only an exhaustive sweep finds such a
 * band.
 *
 * Every decision depends on the samples alone, and never on a clock. That lets the store resume a
 * run: given the same samples, the search makes the same requests. */
#include "search/threshold/search.h"

#include "base/text.h"
#include "numeric/estimate.h"
#include "search/threshold/next.h"
#include "search/threshold/proxy.h"

#include <math.h>

/* The sizes in this table are fractions of the sweep's largest size. */
static const struct effort {
    double cheap;
    double ladder[5];
    double tolerance; /* the expected loss of regret that is worth a pair at the largest size */
    size_t runs;
} efforts[] = {
    [SP_QUICK] = {0.20, {0.29, 0.39, 0.55}, 0.03, 6},
    [SP_NORMAL] = {0.26, {0.35, 0.45, 0.68, 1}, 0.005, SP_DEFAULT_RUNS},
};

static const double TINY = 0.1, PROXIES_FROM = 0.5;
/* The search plans its calls to take at most this fraction of --call-limit. */
static const double HEADROOM = 0.9;
enum { TINY_PAIRS = 6, MOST_CHEAP_SIZES = 16, PAIRS_BETWEEN_REFERENCES = 4 };
static const double DISTURBING_DRIFT = 0.5, DISTURBING_NOISE = 0.25;

typedef struct search {
    sp_sweep *sweep;
    const sp_path *paths;
    const sp_search_options *options;
    sp_sampler *sampler;
    sp_search_report *report;
    sp_score score;
    size_t reference, pairs;
    bool proxies_agree;    /* the last rung was a proxy, on which the indirect path won */
    double spent, planned; /* in cubes of sizes, for the progress bar alone */
} search;

static double cube(const search *s, size_t at) {
    return pow(s->sweep->points[at].size, 3);
}

/* Hides the sizes from `size` on until the search ends. Sizes that have samples stay. */
static void lower_ceiling(search *s, double size) {
    sp_sweep *sweep = s->sweep;
    while (sweep->count && sweep->points[sweep->count - 1].size >= size &&
           !sp_point_measured(&sweep->points[sweep->count - 1]))
        sweep->ceiling = sweep->points[--sweep->count].size;
}

/* Lowers the ceiling if the size at `at` is predicted to take too long. It predicts only from a
 * timed size that is at least half as large, since much smaller calls run less efficiently. */
static void foresee_ceiling(search *s, size_t at) {
    const sp_point *point = &s->sweep->points[at], *below = point;
    while (below > s->sweep->points && !sp_point_timed(below))
        below--;
    if (s->options->limit_ms == 0 || below == point || !sp_point_timed(below) ||
        2 * below->size < point->size)
        return;
    double ms = fmax(below->series[SP_DIRECT].least, below->series[SP_INDIRECT].least);
    double size = below->size * cbrt(HEADROOM * s->options->limit_ms / ms);
    if (size <= point->size)
        lower_ceiling(s, size);
}

/* Makes a size that took too long the ceiling. If a larger size has been measured, the size stays
 * in the sweep, and its other path counts as the faster one. */
static void note_ceiling(search *s, size_t at) {
    sp_point *point = &s->sweep->points[at];
    for (size_t above = at + 1; above < s->sweep->count; above++)
        if (sp_point_measured(&s->sweep->points[above]))
            return;
    double excess = 1;
    for (int path = 0; path < SP_PATHS; path++) {
        excess = fmax(excess, point->series[path].excess);
        sp_series_free(&point->series[path]);
    }
    lower_ceiling(s, point->size * cbrt(HEADROOM / excess));
}

/* Takes one sample of each path, unless the size turns out to lie above the ceiling. */
static sp_status take(search *s, size_t at, sp_error *error) {
    if (at < s->sweep->count)
        foresee_ceiling(s, at);
    if (at >= s->sweep->count)
        return SP_OK;
    sp_problem problem = sp_problem_square(&s->sweep->pattern, s->sweep->points[at].size);
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(&problem, true, label);
    sp_progress(s->sampler->listener, label,
                s->spent / fmax(s->planned, s->spent + 2 * cube(s, at)));
    s->spent += cube(s, at);
    sp_status status = sp_sampler_compare(s->sampler, &problem, s->paths,
                                          s->sweep->points[at].series, 1, 1, error);
    if (sp_point_out_of_reach(&s->sweep->points[at]))
        note_ceiling(s, at);
    return status;
}

static size_t pairs_at(const search *s, size_t at) {
    return s->sweep->points[at].series[SP_DIRECT].count;
}

static size_t most_pairs(const search *s) {
    if (s->options->runs)
        return s->options->runs;
    return efforts[s->options->effort].runs * (s->report->disturbed ? 2 : 1);
}

/* How much the machine's speed has changed at this size. Only a change that lasts for two pairs
 * counts, since one slow pair may be an outlier. */
static double drift_of(const sp_point *point) {
    const sp_series *direct = &point->series[SP_DIRECT], *indirect = &point->series[SP_INDIRECT];
    double low = HUGE_VAL, high = 0;
    for (size_t i = 1; sp_point_timed(point) && i < direct->count && i < indirect->count; i++) {
        double level =
            fmin(direct->ms[i - 1], direct->ms[i]) + fmin(indirect->ms[i - 1], indirect->ms[i]);
        low = fmin(low, level);
        high = fmax(high, level);
    }
    return high > 0 ? high / low - 1 : 0;
}

/* Takes a pair, and now and then one of the reference size, to see whether the machine changed. */
static sp_status take_and_watch(search *s, size_t at, sp_error *error) {
    SP_TRY(take(s, at, error));
    bool capped = s->options->runs && pairs_at(s, s->reference) >= s->options->runs;
    if (++s->pairs % PAIRS_BETWEEN_REFERENCES == 0 && !capped)
        SP_TRY(take(s, s->reference, error));
    s->report->drift = drift_of(&s->sweep->points[s->reference]);
    return SP_OK;
}

static size_t nearest(const sp_sweep *sweep, double share) {
    double size = share * sweep->points[sweep->count - 1].size;
    size_t at = 0;
    while (at + 1 < sweep->count &&
           sweep->points[at + 1].size - size < size - sweep->points[at].size)
        at++;
    return at;
}

static sp_status take_rung(search *s, const double *rung, size_t at, sp_error *error) {
    bool doubted = s->sweep->proxy_count && !s->proxies_agree;
    s->proxies_agree = false;
    if (s->options->proxies && *rung > PROXIES_FROM && !doubted &&
        sp_proxy_suits(s->sweep, at, HEADROOM * s->options->limit_ms))
        SP_TRY(sp_proxy_take(s->sweep, at, rung[1] == 0, s->paths, s->sampler, &s->proxies_agree,
                             error));
    if (!s->proxies_agree)
        return take_and_watch(s, at, error);
    s->spent += cube(s, at);
    return SP_OK;
}

static sp_status survey(search *s, const struct effort *effort, sp_error *error) {
    size_t last_cheap = nearest(s->sweep, effort->cheap);
    /* The stride is odd, so that the sampled sizes of a fine grid have different remainders. */
    size_t stride = (last_cheap / MOST_CHEAP_SIZES) | 1;
    s->reference = last_cheap / stride / 2 * stride;
    s->planned = 0;
    for (size_t rung = 0; effort->ladder[rung] > 0; rung++)
        s->planned += 1.3 * cube(s, nearest(s->sweep, effort->ladder[rung]));
    /* The smallest sizes are the noisiest and cost next to nothing, so they get more rounds. */
    size_t last_tiny = nearest(s->sweep, TINY);
    size_t rounds = s->options->steady ? 2 : TINY_PAIRS, full_rounds = s->options->steady ? 1 : 2;
    for (size_t round = 0; round < rounds && round < most_pairs(s); round++)
        for (size_t at = 0; at <= (round < full_rounds ? last_cheap : last_tiny); at += stride)
            SP_TRY(take(s, at, error));
    for (size_t rung = 0; effort->ladder[rung] > 0 && s->sweep->count;) {
        size_t at = nearest(s->sweep, effort->ladder[rung]), count = s->sweep->count;
        if (pairs_at(s, at) == 0)
            SP_TRY(take_rung(s, &effort->ladder[rung], at, error));
        /* If the ceiling has dropped, this step of the ladder now means a smaller size, and is
         * tried again. */
        rung += s->sweep->count == count;
    }
    return SP_OK;
}

static sp_status refine(search *s, const struct effort *effort, sp_error *error) {
    while (s->sweep->count) {
        SP_TRY(sp_score_sweep(s->sweep, s->options->objective, &s->score, error));
        s->report->disturbed |=
            s->report->drift > DISTURBING_DRIFT || s->sweep->noise > DISTURBING_NOISE;
        sp_next_limits limits = {s->options->objective, effort->tolerance, most_pairs(s),
                                 s->report->disturbed ? 4 : 2,
                                 s->options->effort == SP_QUICK || s->proxies_agree};
        sp_next next = sp_next_choose(s->sweep, &s->score, &limits);
        s->report->stopped = next.rule;
        s->report->settled = next.settled;
        if (next.done)
            return SP_OK;
        SP_TRY(take_and_watch(s, next.at, error));
    }
    return SP_OK;
}

static sp_status exhaust(search *s, sp_error *error) {
    size_t runs = s->options->runs ? s->options->runs : SP_DEFAULT_RUNS;
    for (size_t at = 0; at < s->sweep->count; at++)
        s->planned += (double)runs * cube(s, at);
    for (size_t at = 0; at < s->sweep->count; at++)
        for (size_t pair = 0; pair < runs; pair++)
            SP_TRY(take(s, at, error));
    SP_TRY(sp_sweep_estimate(s->sweep, error));
    s->report->stopped = "every size was measured";
    s->report->disturbed = s->sweep->noise > DISTURBING_NOISE;
    s->report->settled = !s->report->disturbed;
    return SP_OK;
}

sp_status sp_search_run(sp_sweep *sweep, const sp_path paths[SP_PATHS],
                        const sp_search_options *options, sp_sampler *sampler,
                        sp_search_report *report, sp_error *error) {
    search s = {
        .sweep = sweep, .paths = paths, .options = options, .sampler = sampler, .report = report};
    *report = (sp_search_report){0};
    size_t count = sweep->count;
    if (sweep->ceiling)
        lower_ceiling(&s, sweep->ceiling);
    sp_status status = SP_OK;
    if (options->effort == SP_EXHAUSTIVE) {
        status = exhaust(&s, error);
    } else if (sweep->count) {
        status = survey(&s, &efforts[options->effort], error);
        if (status == SP_OK)
            status = refine(&s, &efforts[options->effort], error);
    }
    if (sweep->count == 0)
        report->stopped = "every size was out of reach";
    sweep->count = count;
    if (status != SP_OK) {
        report->stopped = "it was cut short";
        report->settled = false;
    }
    sp_score_free(&s.score);
    return status;
}
