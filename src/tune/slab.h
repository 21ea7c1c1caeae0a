/* A cheap stand-in for a pair of large cubes, where the indirect path has long been winning. */
#ifndef SP_TUNE_SLAB_H
#define SP_TUNE_SLAB_H

#include "model/sweep.h"
#include "tune/sampler.h"

/* Whether the sizes below that one let a slab stand in for it, and that would save much. A cube
 * that would outlast `limit_ms`, unless that is 0, is left to become the ceiling. */
bool sp_slab_suits(const sp_sweep *sweep, size_t at, double limit_ms);
/* Adds a slab of that size to the sweep. With `last` it also checks a result of the full size.
 * `agrees` is false if the cube must be timed after all. */
sp_status sp_slab_take(sp_sweep *sweep, size_t at, bool last, const sp_path paths[SP_PATHS],
                       sp_sampler *sampler, bool *agrees, sp_error *error);

#endif
