/* Learning the switch surface from a few dozen timed shapes. */
#ifndef SP_SEARCH_SURFACE_SURFACE_SEARCH_H
#define SP_SEARCH_SURFACE_SURFACE_SEARCH_H

#include "measure/sampler.h"
#include "search/surface/shape_model.h"

typedef struct sp_surface_search {
    const sp_search_options *options;
    const sp_settings *settings;
    const sp_device_info *info;
    uint32_t precision, tuned;
    uint32_t largest; /* no shape has more volume than a cube of this size */
    uint32_t batched; /* a batched routine to time too, or SP_GEMM for none */
    /* It comes with the tile sizes and the sweep's times, and the search adds its own. */
    sp_shape_model *model;
} sp_surface_search;

/* The caller sets the untuned T and the bounds in the result's rule. The result keeps the shapes
 * that were timed, even after a failure. */
sp_status sp_surface_search_run(const sp_surface_search *what, sp_sampler *sampler,
                                sp_surface_result *result, sp_error *error);

#endif
