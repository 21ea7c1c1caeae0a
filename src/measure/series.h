/* The samples of one problem on one path. */
#ifndef SP_MEASURE_SERIES_H
#define SP_MEASURE_SERIES_H

#include "measure/timer.h"

typedef struct sp_series {
    double *ms; /* NaN for a sample that failed */
    size_t count, good;
    /* A series stands for its least time: noise only ever adds. */
    double least, most;
    sp_outcome outcome; /* the worst so far */
    sp_trouble trouble;
    double excess; /* out of reach: how many times too long the call is; 0 if that is not why */
    char *cause;
} sp_series;

/* A series that has a time keeps it when a later sample is out of reach. */
sp_status sp_series_add(sp_series *series, sp_outcome outcome, double ms, const char *cause,
                        sp_error *error);
/* Whether the path may be chosen: it has a time and no sample spoke against it. */
bool sp_series_usable(const sp_series *series);
void sp_series_free(sp_series *series);

/* The faster usable path, indirect on a tie as in CLBlast, or -1 if neither is usable. */
int sp_pair_faster(const sp_series series[SP_PATHS]);

#endif
