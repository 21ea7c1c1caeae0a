/* The timer at the top of the stack. It gives each call the parameters that `run` would give it
 * and the limit on its time, and puts every failure on record, so that no search can forget one. */
#ifndef SP_MEASURE_GUARD_H
#define SP_MEASURE_GUARD_H

#include "measure/failures.h"

typedef struct sp_guard {
    sp_timer timer;
    sp_timer *inner;
    const sp_device_info *info;
    const sp_setup *setup;
    sp_failures *failures;
    double limit_ms; /* on a timed call; 0 for none. A watchdog's kill lowers it. */
    bool one_size;   /* of all requests */
} sp_guard;

/* Set `inner` and `setup` before the first sample. */
sp_guard sp_guard_for(const sp_device_info *info, sp_failures *failures);
/* The known fault that the call meets on that path under the setup, its fallback included. */
sp_fault sp_guard_fault(const sp_setup *setup, const sp_problem *problem, int path);

#endif
