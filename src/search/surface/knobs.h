/* The search for the parameters of a path that has kernels of its own. */
#ifndef SP_SEARCH_SURFACE_KNOBS_H
#define SP_SEARCH_SURFACE_KNOBS_H

#include "search/job.h"

/* Sets of values for one path's parameters. */
enum { SP_KNOBS_MAX = 2 * SP_VALUES + 1 };
typedef struct sp_knobs {
    uint32_t values[SP_KNOBS_MAX][SP_VALUES];
    size_t count;
} sp_knobs;

/* Gives the values that are worth a model: none if the path does not suit the device, and otherwise
 * the fastest on its typical calls, and on a GPU the other starts. The calls are cut down to
 * `volume` multiplications. If that is 0, nothing is timed and the first start stands. A path
 * without typical calls keeps all its starts.
 */
sp_status sp_job_search_path(sp_job *job, const sp_path_kind *path, double volume, sp_knobs *kept,
                             sp_error *error);

#endif
