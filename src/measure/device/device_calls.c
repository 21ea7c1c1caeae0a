#include "measure/device/device_calls.h"

#include "base/clock.h"
#include "clblast/library/loader.h"
#include "routine.h"

#include <math.h>
#include <string.h>

static sp_status finish(sp_device_timer *t, cl_int code, cl_event event, sp_error *error) {
    /* Compiling is over by now, so a call that fails from here on has run on the device. */
    double launched = sp_clock_ms();
    if (code == CL_SUCCESS)
        code = SP_LOADED(clFinish)(t->device->queue);
    /* A kernel that died reports it in its event. */
    if (code == CL_SUCCESS && event)
        code = SP_LOADED(clWaitForEvents)(1, &event);
    if (event)
        SP_LOADED(clReleaseEvent)(event);
    t->last_code = code;
    t->failed_after_ms = code == CL_SUCCESS ? 0 : sp_clock_ms() - launched;
    return sp_device_check(code, "the call", error);
}

/* A variant that does not take a warming call leaves it to CLBlast. */
static cl_int enqueue(sp_device_timer *t, const sp_path *path, const sp_operands *operands,
                      const sp_buffers *buffers, cl_event *event) {
    cl_command_queue queue = t->device->queue;
    cl_int code = path->engine == SP_ON_VARIANT
                      ? sp_device_call_on(&t->runner, &t->variant, sp_this_thread()->lane, operands,
                                          buffers->inner, queue, event)
                      : SP_NOT_TAKEN;
    if (code == SP_NOT_TAKEN && (path->engine != SP_ON_VARIANT || buffers == &t->spare))
        code = sp_device_call(operands, buffers->inner, queue, event);
    return code;
}

static sp_status call_device(sp_device_timer *t, const sp_path *path, sp_error *error) {
    cl_command_queue queue = t->device->queue;
    cl_event event = NULL;
    cl_int code =
        path->engine == SP_ON_USER_KERNEL
            ? sp_user_kernel_call(&t->own, &t->operands.problem, &t->buffers, queue, &event)
            : enqueue(t, path, &t->operands, &t->buffers, &event);
    return finish(t, code, event, error);
}

static void stop_clock(sp_device_calls *c, double start_ms, double *ms) {
    *ms = fmax(sp_clock_ms() - start_ms, 1e-6);
    c->total_ms += *ms;
}

static sp_status refresh(sp_calls *calls, sp_error *error) {
    const sp_device_calls *c = (const sp_device_calls *)calls;
    sp_device_timer *t = c->timer;
    if (c->request->path.engine == SP_ON_HOST)
        memcpy(t->scratch, t->operands.matrices[SP_C].data, sp_operands_bytes(&t->operands, SP_C));
    else if (!c->request->path.transfers)
        SP_TRY(sp_buffers_write(&t->buffers, t->device, &t->operands, SP_C, error));
    return SP_OK;
}

static sp_status keep(sp_calls *calls, sp_error *error) {
    const sp_device_calls *c = (const sp_device_calls *)calls;
    sp_device_timer *t = c->timer;
    if (c->request->path.engine == SP_ON_HOST)
        return SP_OK;
    return sp_buffers_read(&t->buffers, t->device, &t->operands, SP_C, t->scratch, error);
}

/* Only the call, and the transfers if the path has them, are on the clock. */
static sp_status call_own(sp_calls *calls, double *ms, sp_error *error) {
    sp_device_calls *c = (sp_device_calls *)calls;
    sp_device_timer *t = c->timer;
    const sp_path *path = &c->request->path;
    double start = sp_clock_ms();
    if (path->transfers)
        SP_TRY(sp_buffers_write(&t->buffers, t->device, &t->operands, SP_A, error));
    if (path->engine == SP_ON_HOST)
        sp_host_call(&t->operands, t->scratch);
    else
        SP_TRY(call_device(t, path, error));
    if (path->transfers)
        SP_TRY(keep(calls, error));
    stop_clock(c, start, ms);
    return SP_OK;
}

/* Like CLBlast's tuners, it leaves the buffers as they come. */
static sp_status reserve_spare(sp_device_timer *t, const sp_operands *shapes, sp_error *error) {
    size_t bytes = 0;
    for (int i = 0; i < SP_OPERANDS; i++)
        bytes = sp_operands_bytes(shapes, i) > bytes ? sp_operands_bytes(shapes, i) : bytes;
    if (bytes <= t->spare_bytes)
        return SP_OK;
    sp_buffers_release(&t->spare);
    t->spare_bytes = 0;
    for (int i = 0; i < SP_OPERANDS; i++) {
        cl_int code;
        t->spare.whole[i] = t->spare.inner[i] =
            SP_LOADED(clCreateBuffer)(t->device->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
        SP_TRY(sp_device_check(code, "allocating an operand", error));
    }
    t->spare_bytes = bytes;
    return SP_OK;
}

static sp_status call_other(sp_calls *calls, const sp_problem *problem, double *ms,
                            sp_error *error) {
    sp_device_calls *c = (sp_device_calls *)calls;
    sp_device_timer *t = c->timer;
    sp_operands shapes;
    sp_operands_lay_out(&shapes, problem);
    SP_TRY(reserve_spare(t, &shapes, error));
    cl_event event = NULL;
    double start = sp_clock_ms();
    cl_int code = enqueue(t, &c->request->path, &shapes, &t->spare, &event);
    SP_TRY(finish(t, code, event, error));
    stop_clock(c, start, ms);
    return SP_OK;
}

static double now_ms(sp_calls *calls) {
    (void)calls;
    return sp_clock_ms();
}

sp_device_calls sp_device_calls_for(sp_device_timer *timer, const sp_request *request) {
    return (sp_device_calls){{refresh, call_own, keep, call_other, now_ms}, timer, request, 0};
}
