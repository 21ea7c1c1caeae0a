/* A cheaper call that stands in for a large cube, where the indirect path has won at the sizes
 * below. */
#ifndef SP_SEARCH_THRESHOLD_PROXY_H
#define SP_SEARCH_THRESHOLD_PROXY_H

#include "measure/sampler.h"
#include "measure/sweep.h"

/* Whether a proxy may replace the cube at `at`, and would save much time. A cube that would take
 * longer than `limit_ms` is not replaced, so that it becomes the ceiling. A limit of 0 means
 * none. */
bool sp_proxy_suits(const sp_sweep *sweep, size_t at, double limit_ms);
/* Adds a proxy of that size to the sweep. With `last` it also checks a result of the full size.
 * `agrees` is false if the cube must be timed after all. */
sp_status sp_proxy_take(sp_sweep *sweep, size_t at, bool last, const sp_path paths[SP_PATHS],
                        sp_sampler *sampler, bool *agrees, sp_error *error);

#endif
