/* Estimates of the faster path at every size of a sweep, measured or not. */
#ifndef SP_NUMERIC_ESTIMATE_H
#define SP_NUMERIC_ESTIMATE_H

#include "measure/sweep.h"

sp_status sp_sweep_estimate(sp_sweep *sweep, sp_error *error);
/* Makes the estimate for one measured size, given the noise of a sample. */
void sp_point_estimate(sp_point *point, double noise);

#endif
