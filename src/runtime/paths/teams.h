/* The host's side of the forms for GPUs, in which a team of work-items computes a task. product.cl
 * describes the teams. */
#ifndef SP_RUNTIME_PATHS_TEAMS_H
#define SP_RUNTIME_PATHS_TEAMS_H

#include "kernels/runs.h"
#include "runtime/paths/product.h"

#define SP_SOURCE_FOR_GPU SP_PRODUCT_SOURCE, SP_KERNEL_RUNS

/* Every path with such a form has LANES, GROUP_M and GROUP_N as its first parameters. */
enum { SP_LANES, SP_GROUP_M, SP_GROUP_N };
// clang-format off
#define SP_FORM_PARAMETERS \
    SP_LANES_PARAMETER, {"GROUP_M", 5, {0, 2, 4, 8, 16}}, {"GROUP_N", 6, {0, 2, 4, 8, 16, 32}}
// clang-format on

/* A part of k must be this long to repay its share of the second launch. The parts' sums get at
 * most so many elements of memory. */
enum { SP_LEAST_PART = 256, SP_MOST_SUMS = 1 << 20 };

/* It is 0 for a CPU's form. */
static inline int64_t sp_team_of(const uint32_t *v) {
    return (int64_t)v[SP_GROUP_M] * v[SP_GROUP_N];
}

/* Whether a work-group of the variant fits, if each task needs so much local memory. Zeros offer
 * anything. */
SP_SMALL static inline bool sp_team_fits(const uint32_t *v, int64_t task_bytes, uint32_t precision,
                                         const sp_resources *offers) {
    int64_t group = sp_group_size(sp_team_of(v));
    return (!offers->group || (group <= offers->group && group <= offers->sides[0])) &&
           (!offers->local_bytes ||
            sp_group_memory(sp_team_of(v), task_bytes, precision) <= offers->local_bytes);
}

/* Gives each team a tile of C. Where there are too few tiles for `tasks`, it cuts the k of a single
 * product as well, at multiples of `step`. */
SP_SMALL static inline void sp_tile_product(sp_product *p, int64_t rows, int64_t columns,
                                            int64_t step, int64_t tasks) {
    const int64_t m = p->sizes[SP_OVER_M], n = p->sizes[SP_OVER_N], k = p->sizes[SP_OVER_K],
                  limits[] = {tasks / (sp_pieces(m, rows) * sp_pieces(n, columns)),
                              k / SP_LEAST_PART, SP_MOST_SUMS / (m * n)};
    int64_t parts = p->sizes[SP_OVER_BATCH] > 1 ? 1 : tasks;
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        parts = limits[i] < parts ? limits[i] : parts;
    p->task[SP_OVER_M] = rows;
    p->task[SP_OVER_N] = p->block = columns;
    p->task[SP_OVER_K] = p->slab = parts > 1 ? sp_pieces(k, parts * step) * step : k;
    p->task[SP_OVER_BATCH] = 1;
}

/* The sizes of a product that has no launch, for its cost. */
static inline void sp_size_product(sp_product *p, const sp_call_key *key,
                                   const sp_product_form *form) {
    const int64_t sizes[SP_SIZES] = {form->m, form->n, key->k, key->batch};
    memcpy(p->sizes, sizes, sizeof sizes);
}

/* The terms of a product that has been tiled, if the device works on so many tasks at once. */
SP_SMALL static inline void sp_team_terms(const sp_product *p, const sp_product_form *form,
                                          const uint32_t *v, int64_t at_once, double *terms) {
    const int64_t team = sp_team_of(v);
    double pieces[SP_SIZES], tasks = 1;
    for (int i = 0; i < SP_SIZES; i++)
        tasks *= pieces[i] = (double)sp_pieces(p->sizes[i], p->task[i]);
    const double m = form->m, n = form->n, k = (double)p->sizes[SP_OVER_K],
                 batch = pieces[SP_OVER_BATCH], parts = pieces[SP_OVER_K], depth = (double)p->slab,
                 rows = (double)p->task[SP_OVER_M], columns = (double)p->block,
                 teams = (double)sp_group_size(team) / (double)team;
    terms[0] = 1;
    terms[1] = parts > 1;
    terms[2] = tasks * rows * columns * depth;
    terms[3] = depth;
    terms[4 + form->by_rows[SP_A]] = batch * m * k * pieces[SP_OVER_N];
    terms[6 + form->by_rows[SP_B]] = batch * k * n * pieces[SP_OVER_M];
    terms[8] = batch * m * n;
    terms[9] = (parts - 1) * m * n;
    terms[10] = parts - 1;
    terms[11] = sp_beyond_caches(batch * (m + n) * k);
    terms[12] = sp_beyond_caches(batch * m * n);
    terms[13] = batch * m * n * k;
    terms[14] = columns * depth;
    terms[15] = (double)sp_pieces((int64_t)tasks, at_once) * columns * depth;
    sp_wave_terms(tasks / teams, columns * depth, terms);
}

#endif
