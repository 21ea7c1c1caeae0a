/* How the times of one run differ from those of another.
 *
 * Each side's time is the least of as many samples as the side with fewer has, averaged over all
 * ways to draw them. A path's ratio is a clipped geometric mean over its calls, and its standard
 * error comes from their scatter. A path is slower if that ratio exceeds the tolerance, and either
 * of two things holds.
 *
 * The path has slowed, and the other path, which was timed in turns with it, has mostly not. Load
 * on the machine would slow both.
 *
 * Or the path has slowed by 2.8 standard errors, where the error includes the drift that the
 * machine showed within the runs.
 *
 * A single call raises the alarm only if it takes 2.5 times as long, and three samples on each side
 * agree. */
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
