#include "search/kernels/calls.h"

#include "clblast/faults.h"

#include <string.h>

sp_status sp_step_calls(const sp_step *step, const sp_listener *listener, sp_workload *calls,
                        sp_error *error) {
    const sp_workload *all = &step->problems;
    sp_error cause = {""};
    *calls = (sp_workload){0};
    memcpy(calls->left_out.flops, all->left_out.flops, sizeof calls->left_out.flops);
    for (size_t i = 0; i < all->count; i++) {
        const sp_call *call = &all->calls[i];
        if (sp_fault_check_tunable(&call->problem, &cause) == SP_OK)
            SP_TRY(sp_workload_add(calls, &call->problem, call->count, error));
        else
            calls->left_out.flops[call->problem.precision] += sp_call_flops(call);
    }
    if (calls->count == all->count)
        return SP_OK;
    if (!calls->count)
        return sp_fail(error, SP_BAD_INPUT, "no call is left to tune: %s", cause.message);
    sp_note(listener, "Left out %zu of the %zu calls of the step %s: %s.",
            all->count - calls->count, all->count, step->name, cause.message);
    return SP_OK;
}
