/* Raising a GPU's clocks before a time is taken. */
#ifndef SP_MEASURE_DEVICE_WARMING_H
#define SP_MEASURE_DEVICE_WARMING_H

#include "measure/device/calls.h"

/* A square call of one routine and path that keeps the device busy. It is zeroed until one has been
 * found. */
typedef struct sp_load {
    sp_problem problem;
    double best_ms;
} sp_load;

/* What has been seen of the device's clocks. Start with a zeroed struct. */
typedef struct sp_clocks {
    double patience_ms; /* how long under load they may stay level and still rise */
    double ramp_ms;     /* the longest that they took to rise */
    double warm_at_ms;
} sp_clocks;

/* Finds the load for calls like the pattern. Without `clocks`, the device needs no warming. */
sp_status sp_load_find(sp_load *load, sp_clocks *clocks, const sp_problem *pattern, sp_calls *calls,
                       sp_error *error);
/* Repeats the load until it is as fast as it has ever been. */
sp_status sp_load_warm(sp_load *load, sp_clocks *clocks, sp_calls *calls, sp_error *error);
/* How long a call must be repeated to warm the device, where no load can be used. That is at most
 * as long as the device has been idle. */
double sp_clocks_owed_ms(const sp_clocks *clocks, sp_calls *calls);

#endif
