/* A proxy is a cheaper call that stands in for a large cube.
 *
 * Large sizes are timed to find two things: a second crossing, which comes when an operand outgrows
 * a cache, and a fault that needs large operands. Neither needs all three sides to be large. A
 * proxy keeps m and k and makes n small, so A has its full size and each element of C its full sum.
 * Copying takes a larger share of a proxy's time than of the cube's. So if the indirect path keeps
 * up on the proxy, it does at least as well on the cube. A second call, with a small k, checks a C
 * of the full size.
 *
 * This misses an effect that needs B, or all three operands, to be large at once. */
#include "search/threshold/proxy.h"

#include <math.h>

enum { PROXY_WIDTH = 192, SHALLOW_DEPTH = 16, LAST_SIZES = 3, MOST_PAIRS = 3 };
/* A proxy is used only if the indirect path leads by this factor, on average, at the last measured
 * sizes. At any one of them, or on the proxy, it may trail by the same factor, which noise and
 * copying can explain. */
static const double CLEAR = 1.1;
/* If both paths take less than this on the cube, a proxy saves nothing, because preparing the
 * operands takes most of the time. */
static const double DEAR_MS = 150;

static bool worked(const sp_series *series) {
    return sp_series_usable(&series[SP_DIRECT]) && sp_series_usable(&series[SP_INDIRECT]);
}

static bool keeps_up(const sp_series *series) {
    return worked(series) && series[SP_INDIRECT].least <= CLEAR * series[SP_DIRECT].least;
}

bool sp_proxy_suits(const sp_sweep *sweep, size_t at, double limit_ms) {
    uint32_t size = sweep->points[at].size;
    if (sp_routines[sweep->pattern.routine].structure != SP_GENERAL || size < 4 * PROXY_WIDTH ||
        sweep->proxy_count + 2 > SP_PROXIES_MAX)
        return false;
    size_t seen = 0;
    double lead = 1;
    for (size_t below = at; below-- > 0 && seen < LAST_SIZES;) {
        const sp_point *point = &sweep->points[below];
        if (!sp_point_measured(point))
            continue;
        if (!keeps_up(point->series))
            return false;
        double direct = point->series[SP_DIRECT].least, indirect = point->series[SP_INDIRECT].least;
        double growth = pow((double)size / point->size, 3);
        if (seen++ == 0 && ((direct + indirect) * growth < DEAR_MS ||
                            (limit_ms > 0 && direct * growth > limit_ms)))
            return false;
        lead *= direct / indirect / CLEAR;
    }
    return seen == LAST_SIZES && lead >= 1;
}

static sp_proxy *add_proxy(sp_sweep *sweep, size_t at, sp_field short_side, uint32_t length) {
    sp_proxy *proxy = &sweep->proxies[sweep->proxy_count++];
    proxy->problem = sp_problem_square(&sweep->pattern, sweep->points[at].size);
    sp_problem_set(&proxy->problem, short_side, length);
    return proxy;
}

sp_status sp_proxy_take(sp_sweep *sweep, size_t at, bool last, const sp_path paths[SP_PATHS],
                        sp_sampler *sampler, bool *agrees, sp_error *error) {
    sp_proxy *proxy = add_proxy(sweep, at, SP_F_N, PROXY_WIDTH);
    *agrees = false;
    /* One slow sample is no reason to pay for the cube. */
    for (int pairs = 0; pairs < MOST_PAIRS && !*agrees; pairs++) {
        SP_TRY(sp_sampler_compare(sampler, &proxy->problem, paths, proxy->series, 1, 1, error));
        *agrees = keeps_up(proxy->series);
    }
    if (!*agrees || !last)
        return SP_OK;
    proxy = add_proxy(sweep, at, SP_F_K, SHALLOW_DEPTH);
    SP_TRY(sp_sampler_compare(sampler, &proxy->problem, paths, proxy->series, 1, 1, error));
    *agrees = worked(proxy->series);
    return SP_OK;
}
