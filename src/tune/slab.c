/* Large sizes are probed for two things: a second crossing, which comes when an operand outgrows a
 * cache, and a fault that needs large operands. Neither needs all three sides to be large. A slab
 * keeps m and k and cuts n short, so A has its full size and every row of C its full depth. Its
 * copies weigh more than the cube's, so where the indirect path wins on the slab, it has room to
 * spare on the cube. A second, shallow call has a C of the full size.
 *
 * This misses what needs B, or all three operands, to be large at once. */
#include "tune/slab.h"

#include <math.h>

enum { SLAB_WIDTH = 192, SHALLOW_DEPTH = 16 };
/* By how much the indirect path must have won at the last two sizes. */
static const double CLEAR_WIN = 1.1;
/* Below this time for the pair of cubes, the host's work on the operands would eat the saving. */
static const double DEAR_MS = 150;

bool sp_slab_suits(const sp_sweep *sweep, size_t at, double limit_ms) {
    uint32_t size = sweep->points[at].size;
    if (sp_routines[sweep->pattern.routine].structure != SP_GENERAL || size < 4 * SLAB_WIDTH ||
        sweep->slab_count + 2 > SP_SLABS_MAX)
        return false;
    size_t wins = 0;
    for (size_t below = at; below-- > 0 && wins < 2;) {
        const sp_point *point = &sweep->points[below];
        if (!sp_point_measured(point))
            continue;
        double direct = point->series[SP_DIRECT].least, indirect = point->series[SP_INDIRECT].least;
        double growth = pow((double)size / point->size, 3);
        if (!sp_point_timed(point) || direct < CLEAR_WIN * indirect)
            return false;
        if (wins == 0 && ((direct + indirect) * growth < DEAR_MS ||
                          (limit_ms > 0 && direct * growth > limit_ms)))
            return false;
        wins++;
    }
    return wins == 2;
}

static sp_slab *add_slab(sp_sweep *sweep, size_t at, sp_field short_side, uint32_t length) {
    sp_slab *slab = &sweep->slabs[sweep->slab_count++];
    slab->problem = sp_problem_square(&sweep->pattern, sweep->points[at].size);
    sp_problem_set(&slab->problem, short_side, length);
    return slab;
}

static bool worked(const sp_slab *slab) {
    return sp_series_usable(&slab->series[SP_DIRECT]) &&
           sp_series_usable(&slab->series[SP_INDIRECT]);
}

sp_status sp_slab_take(sp_sweep *sweep, size_t at, bool last, const sp_path paths[SP_PATHS],
                       sp_sampler *sampler, bool *agrees, sp_error *error) {
    sp_slab *slab = add_slab(sweep, at, SP_F_N, SLAB_WIDTH);
    *agrees = false;
    /* One slow sample is no reason to pay for the cube. */
    for (int pairs = 0; pairs < 2 && !*agrees; pairs++) {
        SP_TRY(sp_sampler_take_pair(sampler, &slab->problem, paths, slab->series, error));
        *agrees = worked(slab) && sp_pair_faster(slab->series) == SP_INDIRECT;
    }
    if (!*agrees || !last)
        return SP_OK;
    slab = add_slab(sweep, at, SP_F_K, SHALLOW_DEPTH);
    SP_TRY(sp_sampler_take_pair(sampler, &slab->problem, paths, slab->series, error));
    *agrees = worked(slab);
    return SP_OK;
}
