/* The calls of one routine that the learner may time. */
#ifndef SP_SEARCH_SURFACE_RANGE_H
#define SP_SEARCH_SURFACE_RANGE_H

#include "clblast/device.h"
#include "database/arbitrary_shapes.h"

/* A seeded call in any layout and with any traits. Most have sides within the range. Some have one
 * side that is far longer, and a batch has up to 10,000 items. */
sp_problem sp_range_draw(const sp_problem *pattern, sp_shape_range range, uint64_t *random);

/* How many corners the routine's range has. */
unsigned sp_range_corners(const sp_problem *pattern);
/* A call in which some sizes are as large as the range allows, and the others are small. With each
 * step of `smaller`, the large ones shrink by a fifth. */
sp_problem sp_range_corner(const sp_problem *pattern, sp_shape_range range, unsigned corner,
                           unsigned smaller);

/* The host's work on a sample of the call, in ms. */
double sp_range_host_ms(const sp_problem *problem);

#endif
