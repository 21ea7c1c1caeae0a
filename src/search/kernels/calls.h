/* The calls on which a step is timed. */
#ifndef SP_SEARCH_KERNELS_CALLS_H
#define SP_SEARCH_KERNELS_CALLS_H

#include "search/plan.h"

/* Copies the step's calls in their order, without those that CLBlast always computes wrongly, of
 * which the listener hears. Fails if that is all of them. The caller must free `calls`, even after
 * a failure. */
sp_status sp_step_calls(const sp_step *step, const sp_listener *listener, sp_workload *calls,
                        sp_error *error);

#endif
