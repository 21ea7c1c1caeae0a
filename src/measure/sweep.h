/* Both paths over a list of square sizes, and what the samples say of every size. */
#ifndef SP_MEASURE_SWEEP_H
#define SP_MEASURE_SWEEP_H

#include "measure/series.h"

enum { SP_SWEEP_MAX = 10000, SP_DEFAULT_FROM = 64, SP_DEFAULT_TO = 2048, SP_DEFAULT_STEP = 64 };

typedef struct sp_point {
    uint32_t size;
    sp_series series[SP_PATHS];
    /* Set by numeric/estimate.c. At a skipped size they are inferred from its neighbours. */
    int faster;            /* a path, or -1 where both failed */
    double log_ratio;      /* log(indirect time / direct time) */
    double standard_error; /* the part of its error that is this size's own */
    double shared;         /* the part that all skipped sizes of one gap share */
} sp_point;

/* A call with one short side, which stands in for a large cube. */
typedef struct sp_proxy {
    sp_problem problem;
    sp_series series[SP_PATHS];
} sp_proxy;

enum { SP_PROXIES_MAX = 8 };

typedef struct sp_sweep {
    sp_problem pattern;
    sp_point *points; /* by rising size */
    size_t count;
    double noise;     /* the relative standard deviation of one sample */
    uint32_t ceiling; /* this size and all above were out of reach; 0 if none was */
    sp_proxy proxies[SP_PROXIES_MAX];
    size_t proxy_count;
} sp_sweep;

/* Appends a size, larger than those before it. */
sp_status sp_sweep_add(sp_sweep *sweep, uint32_t size, sp_error *error);
/* Adds a size in its place. Returns NULL if memory runs out. */
sp_point *sp_sweep_insert(sp_sweep *sweep, uint32_t size);
/* from, from + step, ... below to. */
sp_status sp_sweep_grid(sp_sweep *sweep, uint32_t from, uint32_t to, uint32_t step,
                        sp_error *error);
/* The same sizes without the samples. */
sp_status sp_sweep_like(sp_sweep *sweep, const sp_sweep *model, sp_error *error);
void sp_sweep_free(sp_sweep *sweep);

/* Whether both paths were tried there. */
bool sp_point_measured(const sp_point *point);
/* Whether both have a time that counts. */
bool sp_point_timed(const sp_point *point);
/* Whether either path was out of reach there. */
bool sp_point_out_of_reach(const sp_point *point);
size_t sp_sweep_measured(const sp_sweep *sweep);

#endif
