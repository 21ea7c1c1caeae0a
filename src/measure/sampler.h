/* Taking samples through a timer, and counting what they cost. */
#ifndef SP_MEASURE_SAMPLER_H
#define SP_MEASURE_SAMPLER_H

#include "measure/series.h"

typedef struct sp_sampler {
    sp_timer *timer;
    const sp_listener *listener;
    /* Running out of host memory normally ends the work. If this is set, it only fails the
     * sample. */
    bool tolerant;
    bool optional, as_program; /* of the requests that it makes */
    double device_ms;
    bool compiled; /* a sample has waited long for the driver, whose cache is therefore cold */
    size_t failed, wrong;
} sp_sampler;

/* Adds a sample, checking the first one's result. A series that has failed is left alone. */
sp_status sp_sampler_take(sp_sampler *sampler, const sp_problem *problem, const sp_path *path,
                          sp_series *series, sp_error *error);
/* Checks one call's result without timing it. */
sp_status sp_sampler_check(sp_sampler *sampler, const sp_problem *problem, const sp_path *path,
                           sp_sample *sample, sp_error *error);

/* One of the variants that are timed side by side. */
typedef struct sp_rival {
    sp_problem problem;
    sp_path path;
    sp_series *series;   /* NULL leaves it out */
    sp_sampler *sampler; /* NULL for the common one */
} sp_rival;

typedef struct sp_stopping_rule {
    size_t most; /* rounds */
    /* Asked after each round. It may be NULL. */
    bool (*is_decided)(const sp_rival *rivals, size_t rounds, void *context);
    void *context;
} sp_stopping_rule;

/* Samples the rivals in rounds. The first round goes from the last rival to the first, and each
 * other round turns back, so that drift hits all alike. */
sp_status sp_sampler_rounds(sp_sampler *sampler, const sp_rival *rivals, size_t count,
                            sp_stopping_rule rule, sp_error *error);
/* Samples both paths `least` times. It goes on up to `most` times while the spread of the samples
 * could explain the difference between the paths. */
sp_status sp_sampler_compare(sp_sampler *sampler, const sp_problem *problem,
                             const sp_path paths[SP_PATHS], sp_series series[SP_PATHS],
                             size_t least, size_t most, sp_error *error);

#endif
