/* Which T to have in force for each call of a running program, given what overrides cost. */
#ifndef SP_MODEL_DISPATCH_H
#define SP_MODEL_DISPATCH_H

#include "model/policy.h"

typedef struct sp_dispatch {
    const sp_policy *policy;
    bool started;
    uint32_t resting; /* the T that calls follow unless leaving it pays */
    double override_ms;
    double credit_ms;
    /* The time that each path would have saved on the latest calls in a row, and how much it must
     * still save to pay for loading its program. */
    double streak_ms[SP_PATHS], unpaid_compile_ms[SP_PATHS];
} sp_dispatch;

sp_dispatch sp_dispatch_start(const sp_policy *policy);
/* The T for this call, whose route the policy gave. */
uint32_t sp_dispatch_next(sp_dispatch *dispatch, uint32_t in_force, const sp_problem *problem,
                          const sp_route *route);

#endif
