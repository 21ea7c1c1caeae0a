#include "runtime/launcher.h"

#include "runtime/kernels.h"
#include "runtime/lanes.h"

static bool sp_launch_is_ready(sp_launch *l) {
    sp_queue *q = &l->queue;
    cl_command_queue_properties properties = 0;
    if (q->context || l->launcher.status)
        return !l->launcher.status;
    q->id = *l->call->given->gemm.queue;
    q->device = l->device;
    __typeof__(clGetCommandQueueInfo) *ask = SP_LOADED(clGetCommandQueueInfo);
    ask(q->id, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    l->launcher.status =
        ask(q->id, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&q->context, NULL);
    q->in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    return !l->launcher.status;
}

/* What the next step must wait for. An in-order queue sees to that by itself. */
static cl_event sp_step_before(const sp_launch *l) {
    return l->queue.in_order ? NULL : l->last;
}

/* Where the next step is to leave its event. */
static cl_event *sp_step_event(sp_launch *l) {
    l->next = NULL;
    return l->call->given->gemm.event || l->loan || !l->queue.in_order ? &l->next : NULL;
}

/* Starts a step that takes no wait list, as CLBlast's calls do not. */
static bool sp_step_begins(sp_launch *l) {
    if (sp_launch_is_ready(l) && sp_step_before(l))
        l->launcher.status =
            SP_LOADED(clEnqueueBarrierWithWaitList)(l->queue.id, 1, &l->last, NULL);
    return !l->launcher.status;
}

/* With beta = 0 the call does not read its output, and so can start again at any point. */
static void sp_step_ends(sp_launch *l, int status, bool writes_output) {
    l->launcher.status = status;
    if (status)
        return;
    l->launcher.changed |= writes_output && !l->call->shape.beta_zero;
    if (l->last)
        SP_LOADED(clReleaseEvent)(l->last);
    l->last = l->next;
}

/* Only plain GEMM lets us give CLBlast its buffer, and a path without CLBlast uses its own. */
static sp_buffer sp_launcher_borrow(sp_launcher *launcher, size_t bytes, const void *data,
                                    size_t stock_bytes) {
    sp_launch *l = (sp_launch *)launcher;
    bool keeps = l->call->shape.key.routine == SP_GEMM || l->variant->path->uses == SP_OUR_KERNELS;
    if (sp_launch_is_ready(l) &&
        !(l->loan = sp_loan_take(&l->queue, bytes, data, stock_bytes, keeps)))
        launcher->status = SP_NO_LOAN;
    return l->loan ? l->loan->buffer : NULL;
}

static void sp_make_step(sp_launch *l, const sp_call_arguments *call, bool is_inner) {
    if (!sp_step_begins(l))
        return;
    sp_call_arguments x = *call;
    x.gemm.queue = &l->queue.id;
    x.gemm.event = sp_step_event(l);
    sp_this_thread()->nested_calls++;
    int status = is_inner ? l->dispatch(l->runner, &x) : sp_call_clblast(&x);
    sp_this_thread()->nested_calls--;
    sp_step_ends(l, status, true);
}

static void sp_launcher_clblast(sp_launcher *launcher, const sp_call_arguments *call) {
    sp_make_step((sp_launch *)launcher, call, false);
}

static void sp_launcher_inner(sp_launcher *launcher, const sp_call_arguments *call) {
    sp_make_step((sp_launch *)launcher, call, true);
}

static void sp_launcher_launch(sp_launcher *launcher, const sp_kernel_call *call) {
    sp_launch *l = (sp_launch *)launcher;
    if (SP_TUNED_USES >> SP_OUR_KERNELS & 1 && sp_launch_is_ready(l))
        sp_step_ends(l,
                     sp_kernel_launch(&l->queue, l->call->shape.precision, l->variant, call,
                                      sp_step_before(l), sp_step_event(l)),
                     call->writes_output);
}

/* Leaves the gaps between the lines as they are. */
static void sp_launcher_clear(sp_launcher *launcher, const sp_view *c) {
    /* This is never written. It is not const, since it would then take up room in the
     * executable. */
    static char zeros[1 << 18];
    sp_launch *l = (sp_launch *)launcher;
    if (!(SP_TUNED_USES >> SP_GEMV & 1))
        return;
    size_t size = sp_precision_size(l->call->shape.precision), lines = sp_line_count(c),
           bytes = sp_line_length(c) * size, pitch = c->ld * size;
    if (pitch == bytes) {
        bytes *= lines;
        lines = 1;
    }
    /* A fill is one run of bytes, so many short lines are written from the host instead. */
    bool fills = lines == 1 || lines <= sp_line_length(c) || bytes > sizeof zeros;
    size_t most = fills ? 1 : sizeof zeros / bytes;
    for (size_t line = 0; line < lines && sp_step_begins(l); line += most) {
        size_t start = c->offset * size + line * pitch,
               origin[3] = {start % pitch, start / pitch, 0}, corner[3] = {0, 0, 0},
               region[3] = {bytes, lines - line < most ? lines - line : most, 1};
        cl_event *event = sp_step_event(l);
        sp_step_ends(l,
                     fills ? SP_LOADED(clEnqueueFillBuffer)(l->queue.id, c->buffer, zeros, size,
                                                            start, bytes, 0, NULL, event)
                           : SP_LOADED(clEnqueueWriteBufferRect)(l->queue.id, c->buffer, CL_FALSE,
                                                                 origin, corner, region, pitch, 0,
                                                                 bytes, 0, zeros, 0, NULL, event),
                     true);
    }
}

SP_LINKAGE sp_made sp_launch_variant(sp_launch *l) {
    const sp_launcher launcher = {sp_launcher_borrow,
                                  sp_launcher_clblast,
                                  sp_launcher_inner,
                                  sp_launcher_launch,
                                  sp_launcher_clear,
                                  0,
                                  false};
    l->launcher = launcher;
    sp_made made = l->variant->path->run(l->variant, l->call, &l->launcher);
    if (made == SP_FORWARDED) {
        if (l->loan)
            sp_loan_drop_buffer(l->loan);
        return made;
    }
    /* Whatever makes the call instead must come after the steps that were taken. */
    if (made != SP_DONE && sp_step_before(l))
        SP_LOADED(clEnqueueBarrierWithWaitList)(l->queue.id, 1, &l->last, NULL);
    if (l->loan)
        sp_loan_return(l->loan, made == SP_DONE ? l->last : NULL);
    l->loan = NULL;
    if (made == SP_DONE && l->call->given->gemm.event)
        *l->call->given->gemm.event = l->last;
    else if (l->last)
        SP_LOADED(clReleaseEvent)(l->last);
    return made;
}
