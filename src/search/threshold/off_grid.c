/* The grid's choice leaves three cases open:
 *
 *   - the direct path wins at the last size. Larger sizes are timed, where the trend expects the
 *     crossing, until the indirect path wins or a call no longer fits in memory or in time. In that
 *     case T is where the trend crosses;
 *   - the indirect path wins at the first size. The size is halved until it does not;
 *   - the paths cross between two sizes. That gap is narrowed while enough time is at stake in it,
 *     and the samples can tell the paths apart.
 *
 * The first two end in the third. With several kinds of call, the mean of their ratios decides. */
#include "search/threshold/off_grid.h"

#include "numeric/estimate.h"
#include "numeric/trend.h"

#include <math.h>
#include <stdlib.h>

static const struct effort {
    double pair_ms; /* the most that one pair past the grid may be predicted to take */
    double stake;   /* the loss at T times the share of T that it spans, below which a gap stays */
    size_t pairs;
} efforts[] = {[SP_QUICK] = {4e3, 0.05, 2},
               [SP_NORMAL] = {20e3, 0.015, 4},
               [SP_EXHAUSTIVE] = {120e3, 0.005, 10}};

/* The trend is extrapolated to at most the first of these times the last timed size. No size above
 * the second is timed. */
static const double BELIEVED = 4, LARGEST = 16384;
/* A size whose two calls take less than this gets at least two samples. */
static const double CHEAP_MS = 20;

/* The estimate at one size, averaged over the kinds of call. */
typedef struct reading {
    uint32_t size;
    bool timed, failed;
    double log_ratio, standard_error;
    double call_ms, pair_ms; /* of the slowest call, and of one pair of every kind */
} reading;

typedef struct search {
    const sp_off_grid_search *what;
    const struct effort *effort;
    sp_sampler *sampler;
    sp_off_grid found;
} search;

static void add_point(reading *r, const sp_point *point, size_t parts) {
    const sp_series *direct = &point->series[SP_DIRECT], *indirect = &point->series[SP_INDIRECT];
    r->timed &= sp_point_timed(point);
    for (int path = 0; path < SP_PATHS; path++) {
        const sp_series *series = &point->series[path];
        r->failed |= series->outcome != SP_PASSED && series->excess == 0;
    }
    r->log_ratio += point->log_ratio / (double)parts;
    r->standard_error =
        hypot(r->standard_error, hypot(point->standard_error, point->shared) / (double)parts);
    r->call_ms = fmax(r->call_ms, fmax(direct->least, indirect->least));
    r->pair_ms += direct->least + indirect->least;
}

static reading read_grid(const search *s, size_t at) {
    reading r = {.size = s->what->grids[0]->points[at].size, .timed = true};
    for (size_t i = 0; i < s->what->count; i++)
        add_point(&r, &s->what->grids[i]->points[at], s->what->count);
    return r;
}

static sp_status take_pair(search *s, size_t part, reading *r, sp_error *error) {
    sp_sweep *sweep = s->what->others[part];
    sp_point *point = sweep->points;
    while (point < sweep->points + sweep->count && point->size != r->size)
        point++;
    if (point == sweep->points + sweep->count && !(point = sp_sweep_insert(sweep, r->size)))
        return sp_fail_memory(error);
    sp_problem problem = sp_problem_square(&sweep->pattern, r->size);
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(&problem, true, label);
    sp_progress(s->sampler->listener, label, 1);
    const sp_sweep *grid = s->what->grids[part];
    s->sampler->optional = r->size > grid->points[grid->count - 1].size;
    sp_status status =
        sp_sampler_compare(s->sampler, &problem, s->what->paths, point->series, 1, 1, error);
    s->sampler->optional = false;
    sp_point_estimate(point, grid->noise);
    add_point(r, point, s->what->count);
    return status;
}

/* Samples both paths until one is clearly faster, or until more samples would cost too much. */
static sp_status read_size(search *s, uint32_t size, reading *r, sp_error *error) {
    const sp_search_options *options = s->what->options;
    size_t most = options->runs ? options->runs : s->effort->pairs;
    for (size_t pairs = 1;; pairs++) {
        *r = (reading){.size = size, .timed = true};
        for (size_t part = 0; part < s->what->count && r->timed; part++)
            SP_TRY(take_pair(s, part, r, error));
        bool cheap = r->pair_ms < CHEAP_MS * (double)s->what->count;
        bool enough = pairs > 1 || !cheap || options->steady;
        if (!r->timed || pairs >= most || (enough && fabs(r->log_ratio) > 2 * r->standard_error) ||
            (!cheap && 2 * pairs >= most))
            return SP_OK;
    }
}

/* The sizes that we try are multiples of this. Like the grid's step, it is a small power of two. */
static uint32_t quantum(double size) {
    return (uint32_t)fmax(exp2(floor(log2(size)) - 4), 1);
}

/* Narrows the gap between `low`, where the direct path is at least as fast, and `high`, where the
 * indirect path is. */
static sp_status narrow(search *s, reading low, reading high, sp_error *error) {
    for (;;) {
        s->found = (sp_off_grid){high.size, high.size, high.size, 0};
        double gain = -high.log_ratio, gap = high.size - low.size;
        double share = gain / (gain + fmax(low.log_ratio, 0));
        if (gain <= 2 * high.standard_error ||
            expm1(gain) * share * gap / high.size < s->effort->stake)
            return SP_OK;
        uint32_t unit = quantum(high.size);
        double planner = high.size - gap * fmin(fmax(share, 0.3), 0.7);
        uint32_t size = (uint32_t)lround(planner / unit) * unit;
        if (size <= low.size || size >= high.size)
            return SP_OK;
        reading middle;
        SP_TRY(read_size(s, size, &middle, error));
        if (!middle.timed)
            return SP_OK;
        if (fabs(middle.log_ratio) > middle.standard_error) {
            *(middle.log_ratio > 0 ? &low : &high) = middle;
            continue;
        }
        /* The paths tie at this size. T moves here only if the tie differs clearly from the result
         * at `high`. */
        s->found.low = size;
        if (gain > 2 * hypot(high.standard_error, middle.standard_error))
            s->found.value = size;
        return SP_OK;
    }
}

static sp_status descend(search *s, reading high, sp_error *error) {
    while (high.size > 1) {
        reading low;
        s->found = (sp_off_grid){high.size, high.size, high.size, 0};
        SP_TRY(read_size(s, high.size / 2, &low, error));
        if (!low.timed)
            return SP_OK;
        if (low.log_ratio > -low.standard_error)
            return narrow(s, low, high, error);
        high = low;
    }
    s->found = (sp_off_grid){1, 1, 1, 0};
    return SP_OK;
}

static sp_status fit(const search *s, sp_trend *trend, sp_error *error) {
    size_t count = s->what->count;
    const sp_sweep **sweeps = calloc(2 * count, sizeof(const sp_sweep *));
    if (!sweeps)
        return sp_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        sweeps[2 * i] = s->what->grids[i];
        sweeps[2 * i + 1] = s->what->others[i];
    }
    *trend = sp_trend_fit(sweeps, 2 * count);
    free(sweeps);
    return SP_OK;
}

/* The next size to time above `low`, or 0 if none is within memory and time. */
static uint32_t next_above(const search *s, const reading *low, double crossing) {
    double limit_ms = s->what->options->limit_ms;
    double room = s->effort->pair_ms * (double)s->what->count / low->pair_ms;
    if (limit_ms > 0)
        room = fmin(room, 0.9 * limit_ms / low->call_ms);
    double most = fmin(fmin(low->size * cbrt(room), s->what->ceiling - 1), LARGEST);
    double planner = fmin(fmin(fmax(1.05 * crossing, 1.15 * low->size), 2.0 * low->size), most);
    /* A multiple of 128 can be slow because of cache conflicts, so an odd multiple of 64 is
     * taken. */
    uint32_t size = planner < 128 ? 0 : ((uint32_t)(planner / 64 - 1) | 1) * 64;
    return size >= 1.1 * low->size ? size : 0;
}

static sp_status climb(search *s, reading low, sp_error *error) {
    uint32_t last = low.size;
    double most = SP_THRESHOLD_MAX;
    sp_trend trend;
    for (bool reachable = low.timed;;) {
        SP_TRY(fit(s, &trend, error));
        uint32_t size = reachable ? next_above(s, &low, sp_trend_crossing(&trend)) : 0;
        if (!size)
            break;
        reading high;
        SP_TRY(read_size(s, size, &high, error));
        if (high.timed && high.log_ratio <= 0)
            return narrow(s, low, high, error);
        reachable = high.timed;
        /* If a path failed at this size, T stops here, so that larger calls keep the path that the
         * grid gave them. */
        most = high.failed ? low.size + 1 : most;
        low = high.timed ? high : low;
    }
    double believed = fmin(BELIEVED * trend.largest, most);
    double crossing = fmax(fmin(sp_trend_crossing(&trend), believed), trend.largest + 1);
    if (crossing > last)
        s->found = (sp_off_grid){(uint32_t)crossing, (uint32_t)fmax(last, trend.largest),
                                 (uint32_t)fmax(believed, crossing), trend.largest};
    return SP_OK;
}

static sp_status search_from(search *s, size_t chosen, size_t sizes, sp_error *error) {
    reading here = read_grid(s, chosen);
    if (here.failed)
        return SP_OK;
    if (here.log_ratio > 0)
        return chosen + 1 == sizes ? climb(s, here, error) : SP_OK;
    if (chosen == 0)
        return descend(s, here, error);
    reading below = read_grid(s, chosen - 1);
    bool known = s->what->count > 1 || (here.timed && below.timed);
    return known && !below.failed && below.log_ratio > 0 ? narrow(s, below, here, error) : SP_OK;
}

sp_status sp_off_grid_run(const sp_off_grid_search *what, sp_sampler *sampler, sp_score *score,
                          sp_error *error) {
    if (!score->found || score->chosen == score->sizes || what->count == 0)
        return SP_OK;
    search s = {what, &efforts[what->options->effort], sampler, {0}};
    sp_status status = search_from(&s, score->chosen, score->sizes, error);
    if (s.found.value && s.found.value != score->candidates[score->chosen].value)
        score->off_grid = s.found;
    return status;
}
