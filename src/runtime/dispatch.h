/* Making a call on its variant. A route wraps each of CLBlast's routines like this:
 *
 *     sp_dispatch d;
 *     if (sp_dispatch_begin(&d, runner, &arguments))
 *         do
 *             d.status = the_routine(...);
 *         while (sp_dispatch_again(&d));
 *     return d.status;
 *
 * Nothing here takes a lock. */
#ifndef SP_RUNTIME_DISPATCH_H
#define SP_RUNTIME_DISPATCH_H

#include "runtime/call.h"
#include "runtime/sites.h"

/* The choice for a call that is made now. One that has an `answer` needs no buffers. */
SP_LINKAGE sp_decision sp_runner_choose(sp_runner *runner, const sp_call_arguments *arguments);

/* Whether a call that reaches a route now is ours, or one that the route has seen already. Such a
 * call goes straight to CLBlast. */
SP_LINKAGE bool sp_dispatch_is_nested(void);
/* Runs the call's variant. `runner` may be NULL. Returns true if the call is to go on to CLBlast,
 * in the lane that the thread is now in. */
SP_LINKAGE bool sp_dispatch_begin(sp_dispatch *dispatch, sp_runner *runner,
                                  const sp_call_arguments *arguments);
/* Leaves the lane. Returns true if the variant has failed before it changed the output, and stock
 * CLBlast is to make the call. */
SP_LINKAGE bool sp_dispatch_again(sp_dispatch *dispatch);

/* Dispatches a call that sp_call_clblast can make, and returns its status. */
SP_LINKAGE int sp_runner_call(void *runner, const sp_call_arguments *arguments);
/* Makes such a call on one variant and no other, and returns its status. That is SP_NOT_TAKEN if
 * the variant is not valid for it. With a lane of NULL, the variant is the table's and gets its
 * own.
 */
enum { SP_NOT_TAKEN = -3001 };
SP_LINKAGE int sp_runner_call_on(sp_runner *runner, const sp_variant *variant, const sp_lane *lane,
                                 const sp_call_arguments *arguments);

/* Releases all that the runtime holds of OpenCL's, as CLBlastClearCache does for CLBlast. */
SP_LINKAGE void sp_clear_caches(void);

#endif
