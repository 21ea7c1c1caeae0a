/* Arbitrary shapes, as a stand-in for the calls of programs that we do not know. */
#ifndef SP_DATABASE_ARBITRARY_SHAPES_H
#define SP_DATABASE_ARBITRARY_SHAPES_H

#include "database/surface.h"

/* Each side is log-uniform from 1 to `side`, and m n k lies between 20,000 and `volume`. */
typedef struct sp_shape_range {
    double side, volume;
} sp_shape_range;

/* Sides up to 4096 and volumes up to 3e8, or more where a T lies beyond half of that. */
sp_shape_range sp_shape_range_around(uint32_t threshold);
/* A row-major GEMM without transposes. */
sp_problem sp_shape_draw(sp_shape_range range, uint32_t precision, uint64_t *random);

/* What one T does to such shapes, as the surface predicts it. */
typedef struct sp_threshold_cost {
    uint32_t threshold;
    double regret; /* the mean share of time lost to the faster GEMM path */
    double slowed; /* the share of the shapes that are over 1.25 times slower than untuned */
} sp_threshold_cost;

/* For CLBlast's own T, the one tuned on cubes, and the one of least regret within the surface's
 * bounds. */
typedef struct sp_threshold_costs {
    sp_threshold_cost of_stock, tuned, best;
} sp_threshold_costs;

sp_threshold_costs sp_threshold_costs_of(const sp_surface *surface, uint32_t tuned);

#endif
