/* Running one variant on one call, with the launcher of runtime/path.h. */
#ifndef SP_RUNTIME_LAUNCHER_H
#define SP_RUNTIME_LAUNCHER_H

#include "runtime/call.h"
#include "runtime/scratch.h"

/* The caller fills in the first part. The thread is in the variant's lane. */
typedef struct sp_launch {
    sp_launcher launcher;
    const sp_variant *variant;
    const sp_live_call *call;
    cl_device_id device;
    int (*dispatch)(void *runner, const sp_call_arguments *inner);
    void *runner;

    sp_queue queue; /* without a context until a step needs it */
    sp_loan *loan;
    cl_event last, next; /* of the last step and the current one, if anything needs them */
} sp_launch;

/* After SP_FORWARDED, the caller returns the loan if there is one. */
SP_LINKAGE sp_made sp_launch_variant(sp_launch *launch);

#endif
