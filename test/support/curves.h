/* Synthetic timing curves, for testing and benchmarking the search alone. */
#ifndef SP_TEST_SUPPORT_CURVES_H
#define SP_TEST_SUPPORT_CURVES_H

#include "search/threshold/search.h"

typedef enum curve_kind {
    CURVE_CROSSOVER,
    CURVE_NOWHERE,
    CURVE_SAWTOOTH,
    CURVE_TWO_CROSSINGS,
    CURVE_KINDS
} curve_kind;
extern const char *const curve_names[CURVE_KINDS];

typedef struct curve_trial {
    /* Regret on the noiseless curve, in points above that of the T that the objective picks
     * there, and above the least of any T. */
    double excess, excess_over_least;
    double cost; /* device time over that of 11 runs of every size */
} curve_trial;

/* Replays one seeded curve on the default grid, with 10% noise and 5% outliers of 3 times. */
curve_trial curve_replay(curve_kind kind, uint64_t seed, const sp_search_options *options);

/* Searches a seeded curve with that noise, and times its cases again as `tune --like` does, with
 * one path `slowdown` times as long. Returns whether `compare` calls the second run slower. */
bool curve_pair_alarms(uint64_t seed, double slowdown);

#endif
