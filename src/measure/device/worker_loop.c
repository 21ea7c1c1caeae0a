/* What runs inside the worker. It releases nothing: its end is always a kill. */
#include "clblast/library/library.h"
#include "clblast/library/override.h"
#include "measure/device/device_timer.h"
#include "measure/device/worker.h"
#include "os/system.h"

#include <stdlib.h>

/* PoCL's threads sleep between kernels, and the system often wakes two of them on one core. That
 * doubles a time at random. Threads that are pinned to their cores give in every sample what
 * unpinned ones give in their best. PoCL reads this variable when it starts, and does not look
 * which cores the process may use. */
static void pin_threads(void) {
    if (!sp_os_variable("POCL_AFFINITY") && sp_os_may_use_all_cores())
        sp_os_set_variable("POCL_AFFINITY", "1");
}

static void begin(const sp_worker_order *first) {
    if (first->only_compiles)
        sp_os_child_mute();
    else if (!first->request.as_program)
        pin_threads();
    sp_drivers_adopt();
}

static sp_status obey(const sp_worker_order *order, sp_device *device, sp_device_timer *timer,
                      sp_worker_reply *reply) {
    SP_TRY(sp_libraries_load(&reply->error));
    if (order->kind == SP_ORDER_COUNT) {
        reply->count.platforms = sp_platform_count();
        reply->count.devices = sp_device_count(order->platform);
        sp_drivers_check(&reply->count.drivers);
        return SP_OK;
    }
    if (!device->queue)
        SP_TRY(sp_device_open(device, order->platform, order->device, &reply->error));
    sp_backend *backend = &timer->backend;
    sp_request request = order->request;
    request.path.settings = &order->settings;
    request.path.source = order->source;
    backend->inner[request.problem.precision] = order->inner;
    if (order->kind == SP_ORDER_SAMPLE)
        return backend->timer.sample(&backend->timer, &request, &reply->sample, &reply->error);
    if (order->kind == SP_ORDER_READ)
        return backend->read(backend, request.problem.precision, &reply->stock_settings,
                             &reply->error);
    if (order->kind == SP_ORDER_APPLY)
        return backend->apply(backend, request.problem.precision, &request.path, &reply->error);
    sp_clblast_build(sp_clblast_address(), &device->info);
    reply->info = device->info;
    return SP_OK;
}

static bool receive(const sp_os_child *parent, sp_order_frame *frame) {
    for (size_t received = 0; received < sizeof *frame;) {
        long count =
            sp_os_child_read(parent, (char *)frame + received, sizeof *frame - received, -1);
        received += count > 0 ? (size_t)count : 0;
        /* A parent of another version has other frames. */
        if (count < 0 || (received >= sizeof frame->size && frame->size != sizeof *frame))
            return false;
    }
    return true;
}

_Noreturn void sp_worker_serve(void) {
    sp_os_child parent = sp_os_child_begin();
    sp_device device = {0};
    sp_device_timer timer;
    sp_pauses_catch_stops();
    sp_device_timer_open(&timer, &device);
    sp_order_frame asked;
    for (bool first = true; receive(&parent, &asked); first = false) {
        if (first)
            begin(&asked.order);
        sp_reply_frame answer = {.size = sizeof answer};
        answer.reply.status = obey(&asked.order, &device, &timer, &answer.reply);
        sp_os_child_write(&parent, &answer, sizeof answer);
    }
    _Exit(0);
}
