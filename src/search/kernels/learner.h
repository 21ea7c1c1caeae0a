/* The search for a kernel's parameters. It proposes configurations, and the caller reports their
 * times. */
#ifndef SP_SEARCH_KERNELS_LEARNER_H
#define SP_SEARCH_KERNELS_LEARNER_H

#include "numeric/process.h"
#include "search/kernels/space.h"

/* A configuration that won on other devices, and its weight. It need not lie in the space. */
typedef struct sp_precedent {
    sp_values values;
    double weight;
} sp_precedent;

typedef struct sp_learner {
    sp_pool pool;
    struct sp_prospect *prospects; /* one for each member of the pool */
    size_t described;
    struct sp_landmark *landmarks; /* one for each precedent */
    size_t landmark_count;
    double prior_mean, prior_deviation;
    sp_process process;
    struct sp_trial {
        size_t member;
        double ms; /* NaN until it is told, and infinite for a failure */
    } * trials;
    size_t next_fit;
} sp_learner;

/* It borrows the space. The caller must close the learner, even after a failure. */
sp_status sp_learner_open(sp_learner *learner, const sp_space *space,
                          const sp_precedent *precedents, size_t count, uint64_t seed,
                          sp_error *error);
void sp_learner_close(sp_learner *learner);

/* Proposes the most promising configuration that is left. The caller may ask for several before it
 * reports any time. */
sp_status sp_learner_propose(sp_learner *learner, sp_values *values, bool *found, sp_error *error);
/* Reports the time of a configuration, or replaces an earlier report. The configuration need not
 * have been proposed. */
sp_status sp_learner_tell(sp_learner *learner, const sp_values *values, double ms, sp_error *error);

#endif
