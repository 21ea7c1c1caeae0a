/* How the times of one run differ from those of another; docs/comparing.md has the method. */
#ifndef SP_NUMERIC_CHANGE_H
#define SP_NUMERIC_CHANGE_H

#include "measure/snapshot.h"

#define SP_DEFAULT_TOLERANCE 0.1

/* The new time over the old one, with its 95% confidence interval. */
typedef struct sp_ratio {
    double value, low, high;
    int verdict; /* 1 if slower beyond the noise and the tolerance, -1 if faster, else 0 */
} sp_ratio;

typedef struct sp_case_change {
    const sp_case *old, *new;
    sp_ratio ratio;
    double old_ms, new_ms; /* the least time of equally many samples on each side */
    double log_ratio;
    size_t samples; /* on the side that has fewer */
    size_t path;    /* its number in `paths` */
} sp_case_change;

/* All the cases of one routine and precision on one path. */
typedef struct sp_path_change {
    const sp_case *first;
    size_t cases;
    sp_ratio ratio;
} sp_path_change;

/* It points into the snapshots. */
typedef struct sp_change {
    sp_case_change *cases; /* those that both runs timed */
    size_t count;
    sp_path_change *paths;
    size_t path_count;
    double noise; /* the relative standard deviation of one sample */
    bool slower;  /* some case or path is */
} sp_change;

/* `tolerance` is a fraction. The caller must free the change, even after a failure. */
sp_status sp_change_find(const sp_snapshot *old, const sp_snapshot *new, double tolerance,
                         sp_change *change, sp_error *error);
void sp_change_free(sp_change *change);

#endif
