/* How long an open-ended piece of work may go on.
 *
 * A job runs again over its stored samples when verifying finds a failure, and must then get as far
 * as before although the time has passed. So an allowance remembers how far the work got. */
#ifndef SP_SEARCH_ALLOWANCE_H
#define SP_SEARCH_ALLOWANCE_H

#include "base/clock.h"

#include <stdbool.h>
#include <stddef.h>

/* A zeroed struct sets no limit. Moments are on sp_clock_ms. */
typedef struct sp_allowance {
    double until_ms; /* no step starts that is expected to end later */
    /* What follows the work takes as long as `reserved` of its steps, and must be over by `end_ms`.
     * A slow compiler or a busy machine lengthens both alike. */
    double reserved, end_ms;
    double step_ms, granted_ms;
    size_t reached;
    bool spent;
} sp_allowance;

/* Whether the work may go on after `done` steps. NULL allows everything. */
static inline bool sp_allowance_permits_at(sp_allowance *a, size_t done, double now_ms) {
    if (!a || a->until_ms == 0 || done < a->reached)
        return true;
    double last_ms = now_ms - a->granted_ms;
    if (a->reached && !a->spent)
        a->step_ms = a->step_ms > 0 ? (a->step_ms + last_ms) / 2 : last_ms;
    a->granted_ms = now_ms;
    a->spent |=
        now_ms + a->step_ms > a->until_ms || now_ms + (1 + a->reserved) * a->step_ms > a->end_ms;
    if (!a->spent)
        a->reached = done + 1;
    return !a->spent;
}

static inline bool sp_allowance_permits(sp_allowance *allowance, size_t done) {
    return sp_allowance_permits_at(allowance, done, sp_clock_ms());
}

#endif
