/* How long an open-ended piece of work may go on.
 *
 * A job runs again over its stored samples when verifying finds a failure, and must then get as far
 * as before although the time has passed. So an allowance remembers how far the work got. */
#ifndef SP_JOB_ALLOWANCE_H
#define SP_JOB_ALLOWANCE_H

#include "base/clock.h"

#include <stdbool.h>
#include <stddef.h>

/* A zeroed struct sets no limit. */
typedef struct sp_allowance {
    double until_ms; /* on sp_clock_ms */
    size_t reached;
    bool spent;
} sp_allowance;

/* Whether the work may go on after `done` steps. NULL allows everything. */
static inline bool sp_allowance_permits(sp_allowance *allowance, size_t done) {
    if (!allowance || allowance->until_ms == 0 || done < allowance->reached)
        return true;
    allowance->spent |= sp_clock_ms() > allowance->until_ms;
    if (!allowance->spent)
        allowance->reached = done + 1;
    return !allowance->spent;
}

#endif
