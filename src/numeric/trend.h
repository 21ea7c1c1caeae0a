/* Where the paths cross, if that is above the sizes that were timed. */
#ifndef SP_NUMERIC_TREND_H
#define SP_NUMERIC_TREND_H

#include "measure/sweep.h"

/* The indirect path's time over the direct one's is `limit` + `copies` / size. */
typedef struct sp_trend {
    double limit, copies;
    uint32_t largest; /* the last size timed; 0 if there is none */
} sp_trend;

/* Fits the upper sizes of the sweeps, which have been estimated. */
sp_trend sp_trend_fit(const sp_sweep *const *sweeps, size_t count);
double sp_trend_log_ratio(const sp_trend *trend, uint32_t size);
/* Infinite if the direct path stays ahead. */
double sp_trend_crossing(const sp_trend *trend);

#endif
