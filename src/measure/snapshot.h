/* All the samples of one run, by case. A case is one call on one path with one set of kernel
 * parameters. */
#ifndef SP_MEASURE_SNAPSHOT_H
#define SP_MEASURE_SNAPSHOT_H

#include "base/array.h"
#include "measure/sweep.h"

typedef struct sp_case {
    uint64_t key;
    sp_problem problem;
    char path[SP_PATH_NAME];
    char *settings;
    sp_series series; /* a check that passed adds nothing to it */
} sp_case;

/* A zeroed struct is empty. */
typedef struct sp_snapshot {
    sp_case *cases;
    size_t count;
    sp_index index;
} sp_snapshot;

/* A sample that passed counts as a check if its time is 0. */
sp_status sp_snapshot_add(sp_snapshot *snapshot, const sp_problem *problem, const char *path,
                          const char *settings, const sp_sample *sample, sp_error *error);
sp_status sp_snapshot_add_sweep(sp_snapshot *snapshot, const sp_sweep *sweep, sp_error *error);
/* The case of `other` with the same call, path and parameters as `own`, or NULL. Where each run has
 * only one case of that call and path, the two match whatever their parameters are. */
const sp_case *sp_snapshot_match(const sp_snapshot *snapshot, const sp_case *own,
                                 const sp_snapshot *other);
/* The cubes that have both paths. It is left empty unless they are all of one kind of call. */
sp_status sp_snapshot_sweep(const sp_snapshot *snapshot, sp_sweep *sweep, sp_error *error);
void sp_snapshot_free(sp_snapshot *snapshot);

#endif
