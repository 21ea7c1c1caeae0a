/* The three cost models while they are being learnt, and the choice of the next shape to time. */
#ifndef SP_SEARCH_SURFACE_SHAPE_MODEL_H
#define SP_SEARCH_SURFACE_SHAPE_MODEL_H

#include "clblast/device.h"
#include "database/arbitrary_shapes.h"
#include "numeric/fit.h"
#include "search/result.h"

enum { SP_POOL_SHAPES = 400, SP_OBSERVATIONS_MAX = 320 };

/* It is too large for the stack. Start with a zeroed struct, and set the tiles. */
typedef struct sp_shape_model {
    switchpoint_tiles tiles;
    /* The paths of each shape were timed together. A path that was not timed has a time of 0. */
    sp_observation observations[SP_OBSERVATIONS_MAX][SP_ALL_PATHS];
    size_t count;
    sp_fit fits[SP_ALL_PATHS];
    /* The shapes that may be timed. */
    struct sp_pooled {
        sp_problem problem;
        double terms[SP_ALL_PATHS][SP_TERMS];
        bool taken;
    } pool[SP_POOL_SHAPES];
    size_t pool_count;
} sp_shape_model;

/* Draws seeded calls of every layout, transpose and trait that fit the device. Those of `batched`
 * are among them, unless it is SP_GEMM. */
void sp_shape_model_fill_pool(sp_shape_model *model, sp_shape_range range, uint32_t precision,
                              uint32_t batched, const sp_device_info *info);
/* Adds the usable series of the first `paths` paths. */
void sp_shape_model_observe(sp_shape_model *model, const sp_problem *problem,
                            const sp_series *series, int paths);
void sp_shape_model_fit(sp_shape_model *model);
double sp_shape_model_predict(const sp_shape_model *model, const sp_problem *problem, int path);
/* The wall time of one sample of both GEMM paths, the host's work included. */
double sp_shape_model_cost(const sp_shape_model *model, const sp_problem *problem);
/* The shape whose timing would tell most about which GEMM path is faster, for its cost. Returns
 * NULL if none is left. */
struct sp_pooled *sp_shape_model_next(sp_shape_model *model);
/* The same for GEMV's time, among the shapes with at most so many rows or columns. */
struct sp_pooled *sp_shape_model_next_gemv(sp_shape_model *model, uint32_t most_calls);

#endif
