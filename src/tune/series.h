/* The samples of one problem on one path, and taking more of them. */
#ifndef SP_TUNE_SERIES_H
#define SP_TUNE_SERIES_H

#include "model/timer.h"

typedef struct sp_series {
    double *ms; /* NaN for a sample that failed */
    size_t count, good;
    /* A series stands for its least time: noise only ever adds. */
    double least, most;
    sp_outcome outcome; /* the worst so far */
    char *cause;
} sp_series;

sp_status sp_series_add(sp_series *series, sp_outcome outcome, double ms, const char *cause,
                        sp_error *error);
/* Whether the path may be chosen: it has a time and no sample spoke against it. */
bool sp_series_usable(const sp_series *series);
void sp_series_free(sp_series *series);

/* Where samples come from, and what they have cost. */
typedef struct sp_sampler {
    sp_timer *timer;
    const sp_listener *listener;
    double device_ms;
    size_t failed, wrong;
} sp_sampler;

/* Adds a sample, checking the first one's result. A series that has failed is left alone. */
sp_status sp_sampler_take(sp_sampler *sampler, const sp_problem *problem, const sp_path *path,
                          sp_series *series, sp_error *error);
/* Adds a sample of each path, swapping their order every time so that drift hits both alike. */
sp_status sp_sampler_take_pair(sp_sampler *sampler, const sp_problem *problem,
                               const sp_path paths[SP_PATHS], sp_series series[SP_PATHS],
                               sp_error *error);
/* Takes `least` pairs, then up to `most` until the spread of the samples cannot explain the gap. */
sp_status sp_sampler_compare(sp_sampler *sampler, const sp_problem *problem,
                             const sp_path paths[SP_PATHS], sp_series series[SP_PATHS],
                             size_t least, size_t most, sp_error *error);

/* The faster usable path, indirect on a tie as in CLBlast, or -1 if neither is usable. */
int sp_pair_faster(const sp_series series[SP_PATHS]);

#endif
