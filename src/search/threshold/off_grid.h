/* Looking for T past the ends of the grid, and between its sizes. */
#ifndef SP_SEARCH_THRESHOLD_OFF_GRID_H
#define SP_SEARCH_THRESHOLD_OFF_GRID_H

#include "measure/sampler.h"
#include "search/threshold/score.h"

/* The kinds of call that share T. Each has the sweep that was searched, and an empty sweep that
 * receives the new sizes. */
typedef struct sp_off_grid_search {
    const sp_sweep **grids;
    sp_sweep **others;
    size_t count;
    const sp_path *paths;
    const sp_search_options *options;
    uint32_t ceiling; /* the first size that does not fit in memory */
} sp_off_grid_search;

/* Starts from the score's choice, and sets its off-grid T if that is better. */
sp_status sp_off_grid_run(const sp_off_grid_search *what, sp_sampler *sampler, sp_score *score,
                          sp_error *error);

#endif
