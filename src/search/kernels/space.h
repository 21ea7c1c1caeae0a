/* The configurations that a kernel search may try, and the pool of those that it is weighing. A
 * space can have millions, so the pool starts as a random sample and grows around the leaders. */
#ifndef SP_SEARCH_KERNELS_SPACE_H
#define SP_SEARCH_KERNELS_SPACE_H

#include "search/plan.h"
#include "search/space_table.h"

enum { SP_TRAITS = 6 };

typedef struct sp_space sp_space;
struct sp_space {
    sp_axis axes[SP_PARAMETERS_MAX]; /* in the order of their names, with rising values */
    size_t axis_count;
    bool (*valid)(const sp_space *space, const sp_values *values);
    /* Fills in quantities that follow from the values and bear on the speed, as logarithms to base
     * 2. Returns the relative cost of trying the configuration. */
    double (*traits)(const sp_space *space, const sp_values *values, float traits[SP_TRAITS]);
    /* All that is valid, where that is known; else NULL. */
    const sp_values *listed;
    size_t listed_count;
};

typedef struct sp_pool {
    const sp_space *space;
    sp_values *members;
    sp_index index;                  /* has the count */
    size_t leads[SP_PARAMETERS_MAX]; /* the axis whose value each takes, which may be itself */
    uint64_t random;
    bool whole; /* it has every valid configuration */
} sp_pool;

sp_pool sp_pool_of(const sp_space *space, uint64_t seed);
void sp_pool_free(sp_pool *pool);
/* Adds the configuration, valid or not, and gives its number. */
sp_status sp_pool_put(sp_pool *pool, const sp_values *values, size_t *number, sp_error *error);
/* Moves each value to the nearest on its axis, and adds the result if it is valid. */
sp_status sp_pool_put_nearest(sp_pool *pool, const sp_values *values, sp_error *error);
/* Adds about `count` random configurations, or all of a space that is small. */
sp_status sp_pool_draw(sp_pool *pool, size_t count, sp_error *error);
/* Adds those that differ from a member in one value, and some that are two to four steps away. */
sp_status sp_pool_surround(sp_pool *pool, size_t member, sp_error *error);

#endif
