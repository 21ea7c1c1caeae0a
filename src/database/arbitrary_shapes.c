#include "database/arbitrary_shapes.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_VOLUME = 2e4, MUCH_SLOWER = 1.25;
enum { PREDICTED_SHAPES = 1000 };

sp_shape_range sp_shape_range_around(uint32_t threshold) {
    /* The T that means "never indirect" must not be taken for a size. */
    double size = fmin(threshold, 16384);
    return (sp_shape_range){fmax(4096, 4 * size), fmax(3e8, pow(2 * size, 3))};
}

sp_problem sp_shape_draw(sp_shape_range range, uint32_t precision, uint64_t *random) {
    sp_problem problem = {.precision = precision, .batch = 1};
    for (double volume = 0; volume <= LEAST_VOLUME || volume >= range.volume;) {
        for (sp_field field = SP_F_M; field <= SP_F_K; field++)
            sp_problem_set(&problem, field,
                           (uint32_t)lround(exp(sp_random_between(random, 0, log(range.side)))));
        volume = (double)problem.m * problem.n * problem.k;
    }
    return problem;
}

typedef struct prediction {
    uint32_t direct_from; /* the least T that sends the shape direct */
    double ms[SP_PATHS];
} prediction;

static double ms_under(const prediction *p, uint32_t threshold) {
    return p->ms[threshold >= p->direct_from ? SP_DIRECT : SP_INDIRECT];
}

static sp_threshold_cost cost_of(const prediction *all, uint32_t threshold, uint32_t of_stock) {
    sp_threshold_cost cost = {threshold, 0, 0};
    for (const prediction *p = all; p < all + PREDICTED_SHAPES; p++) {
        double ms = ms_under(p, threshold);
        cost.regret += (ms / fmin(p->ms[SP_DIRECT], p->ms[SP_INDIRECT]) - 1) / PREDICTED_SHAPES;
        cost.slowed += ms > MUCH_SLOWER * ms_under(p, of_stock) ? 1.0 / PREDICTED_SHAPES : 0;
    }
    return cost;
}

sp_threshold_costs sp_threshold_costs_of(const sp_surface *surface, uint32_t tuned) {
    uint32_t of_stock = surface->of_stock;
    sp_shape_range range = sp_shape_range_around(tuned > of_stock ? tuned : of_stock);
    prediction all[PREDICTED_SHAPES];
    uint64_t random = 1;
    for (prediction *p = all; p < all + PREDICTED_SHAPES; p++) {
        sp_problem problem = sp_shape_draw(range, SP_SINGLE, &random);
        p->direct_from = sp_problem_direct_from(&problem);
        for (int path = 0; path < SP_PATHS; path++)
            p->ms[path] = fmax(sp_surface_ms(surface, &problem, path), 1e-9);
    }
    sp_threshold_costs costs = {
        cost_of(all, of_stock, of_stock), cost_of(all, tuned, of_stock), {0}};
    costs.best = costs.tuned;
    for (const prediction *p = all; p < all + PREDICTED_SHAPES; p++) {
        sp_threshold_cost cost = cost_of(all, p->direct_from, of_stock);
        if (cost.threshold >= surface->low && cost.threshold <= surface->high &&
            cost.regret < costs.best.regret)
            costs.best = cost;
    }
    return costs;
}
