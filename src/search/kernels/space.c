#include "search/kernels/space.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ENUMERATED = 20000, TRIES_PER_DRAW = 100, JUMPS = 400 };

sp_pool sp_pool_of(const sp_space *space, uint64_t seed) {
    sp_pool pool = {.space = space,
                    .index = {.item_size = sizeof(sp_values), .key_size = sizeof(sp_values)},
                    .random = seed};
    for (size_t i = 0; i < space->axis_count; i++) {
        pool.leads[i] = i;
        for (size_t j = 0; j < space->axis_count; j++)
            if (strcmp(space->axes[i].same_as, space->axes[j].name) == 0)
                pool.leads[i] = j;
    }
    return pool;
}

void sp_pool_free(sp_pool *pool) {
    sp_index_free(&pool->index);
    free(pool->members);
    pool->members = NULL;
}

sp_status sp_pool_put(sp_pool *pool, const sp_values *values, size_t *number, sp_error *error) {
    sp_values *grown = sp_index_obtain(&pool->index, pool->members, values, number);
    if (!grown)
        return sp_fail_memory(error);
    pool->members = grown;
    return SP_OK;
}

static sp_status offer(sp_pool *pool, sp_values values, sp_error *error) {
    for (size_t i = 0; i < pool->space->axis_count; i++)
        values.of[i] = values.of[pool->leads[i]];
    return pool->space->valid(pool->space, &values)
               ? sp_pool_put(pool, &values, &(size_t){0}, error)
               : SP_OK;
}

static size_t nearest(const sp_axis *axis, uint32_t value) {
    size_t best = 0;
    for (size_t i = 1; i < axis->count; i++)
        if (fabs((double)axis->values[i] - value) < fabs((double)axis->values[best] - value))
            best = i;
    return best;
}

sp_status sp_pool_put_nearest(sp_pool *pool, const sp_values *values, sp_error *error) {
    sp_values moved = {{0}};
    for (size_t i = 0; i < pool->space->axis_count; i++) {
        const sp_axis *axis = &pool->space->axes[i];
        moved.of[i] = axis->values[nearest(axis, values->of[i])];
    }
    return offer(pool, moved, error);
}

static sp_status enumerate(sp_pool *pool, size_t combinations, sp_error *error) {
    const sp_space *space = pool->space;
    for (size_t combination = 0; combination < combinations; combination++) {
        sp_values values = {{0}};
        for (size_t i = 0, rest = combination; i < space->axis_count;
             rest /= space->axes[i++].count)
            values.of[i] = space->axes[i].values[rest % space->axes[i].count];
        SP_TRY(offer(pool, values, error));
    }
    pool->whole = true;
    return SP_OK;
}

static sp_status draw_listed(sp_pool *pool, size_t count, sp_error *error) {
    const sp_space *space = pool->space;
    pool->whole = space->listed_count <= pool->index.count + 2 * count;
    for (size_t i = 0; i < (pool->whole ? space->listed_count : count); i++) {
        size_t at = pool->whole ? i : sp_random_below(&pool->random, (uint32_t)space->listed_count);
        SP_TRY(sp_pool_put(pool, &space->listed[at], &(size_t){0}, error));
    }
    return SP_OK;
}

sp_status sp_pool_draw(sp_pool *pool, size_t count, sp_error *error) {
    const sp_space *space = pool->space;
    if (pool->whole)
        return SP_OK;
    if (space->listed)
        return draw_listed(pool, count, error);
    double combinations = 1;
    for (size_t i = 0; i < space->axis_count; i++)
        combinations *= (double)space->axes[i].count;
    if (combinations <= MOST_ENUMERATED)
        return enumerate(pool, (size_t)combinations, error);
    size_t wanted = pool->index.count + count;
    for (size_t tries = 0; tries < TRIES_PER_DRAW * count && pool->index.count < wanted; tries++) {
        sp_values values = {{0}};
        for (size_t i = 0; i < space->axis_count; i++)
            values.of[i] =
                space->axes[i]
                    .values[sp_random_below(&pool->random, (uint32_t)space->axes[i].count)];
        SP_TRY(offer(pool, values, error));
    }
    return SP_OK;
}

/* Picks a parameter at random, and moves it to the next value above or below. */
static void nudge(sp_pool *pool, sp_values *values) {
    const sp_space *space = pool->space;
    size_t choices[SP_PARAMETERS_MAX];
    uint32_t count = 0;
    for (size_t i = 0; i < space->axis_count; i++)
        if (space->axes[i].count > 1)
            choices[count++] = i;
    if (count == 0)
        return;
    size_t i = choices[sp_random_below(&pool->random, count)];
    const sp_axis *axis = &space->axes[i];
    size_t at = nearest(axis, values->of[i]);
    bool up = at == 0 || (at + 1 < axis->count && sp_random_below(&pool->random, 2));
    values->of[i] = axis->values[up ? at + 1 : at - 1];
}

sp_status sp_pool_surround(sp_pool *pool, size_t member, sp_error *error) {
    const sp_space *space = pool->space;
    if (pool->whole)
        return SP_OK;
    /* The member's values need not be on the axes: the parameters in force can be any. */
    sp_values centre = pool->members[member];
    for (size_t i = 0; i < space->axis_count; i++)
        centre.of[i] = space->axes[i].values[nearest(&space->axes[i], centre.of[i])];
    for (size_t i = 0; i < space->axis_count; i++) {
        sp_values values = centre;
        for (size_t at = 0; at < space->axes[i].count; at++) {
            values.of[i] = space->axes[i].values[at];
            SP_TRY(offer(pool, values, error));
        }
    }
    for (size_t jump = 0; jump < JUMPS; jump++) {
        sp_values values = centre;
        for (size_t steps = 0; steps < 2 + jump % 3; steps++)
            nudge(pool, &values);
        SP_TRY(offer(pool, values, error));
    }
    return SP_OK;
}
