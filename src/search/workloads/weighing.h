/* How much of a program's time each kernel takes, and on which of its calls. */
#ifndef SP_SEARCH_WORKLOADS_WEIGHING_H
#define SP_SEARCH_WORKLOADS_WEIGHING_H

#include "search/job.h"
#include "search/plan.h"

enum { SP_WEIGHED_CALLS = 12, SP_WEIGHED_TIMINGS = 512 };

/* It starts as zeros, with `job` set, and holds nothing to release. */
typedef struct sp_weighing {
    sp_job *job;
    sp_call calls[SP_WEIGHED_CALLS]; /* that stand for the workload */
    size_t count;
    struct sp_weighing_timing {
        uint64_t key;
        double ms;
    } timings[SP_WEIGHED_TIMINGS];
    size_t timed;
} sp_weighing;

/* What each of CLBlast's kernels is worth to the program. */
typedef struct sp_stakes {
    double shares[SP_KERNELS]; /* of the program's time in CLBlast */
    struct sp_stake {
        sp_call calls[SP_OPERANDS * SP_WEIGHED_CALLS]; /* that launch it, with their times */
        size_t count;
    } of[SP_KERNELS];
} sp_stakes;

sp_status sp_weighing_open(sp_weighing *weighing, const sp_workload *workload, sp_error *error);
/* Times the calls on each of their paths under the parameters, as far as it has not done so yet. */
sp_status sp_weighing_update(sp_weighing *weighing, const sp_settings *settings, sp_stakes *stakes,
                             sp_error *error);
/* A few calls on which to time the kernel's candidates, heaviest first. */
sp_status sp_stake_problems(const struct sp_stake *stake, sp_workload *problems, sp_error *error);

#endif
