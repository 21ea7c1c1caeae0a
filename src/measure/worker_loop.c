/* What runs inside the worker. It releases nothing: its end is always a kill. */
#include "device/library.h"
#include "device/override.h"
#include "device/shared_source.h"
#include "measure/device_timer.h"
#include "measure/worker.h"

#include <errno.h>
#include <sys/socket.h>

static sp_status obey(const sp_worker_order *order, sp_device *device, sp_device_timer *timer,
                      sp_worker_reply *reply) {
    if (order->kind == SP_ORDER_COUNT) {
        reply->count.platforms = sp_platform_count();
        reply->count.devices = sp_device_count(order->platform);
        sp_drivers_check(&reply->count.drivers);
        return SP_OK;
    }
    if (!device->queue)
        SP_TRY(sp_device_open(device, order->platform, order->device, &reply->error));
    sp_fetches_binaries = order->as_program;
    sp_backend *backend = &timer->backend;
    sp_request request = order->request;
    request.path.settings = &order->settings;
    request.path.source = order->source;
    if (order->kind == SP_ORDER_SAMPLE)
        return backend->timer.sample(&backend->timer, &request, &reply->sample, &reply->error);
    if (order->kind == SP_ORDER_READ)
        return backend->read(backend, request.problem.precision, &reply->library, &reply->error);
    if (order->kind == SP_ORDER_APPLY)
        return backend->apply(backend, request.problem.precision, &request.path, &reply->error);
    sp_clblast_build(sp_clblast_address(), &device->info);
    reply->info = device->info;
    return SP_OK;
}

void sp_worker_serve(int socket) {
    sp_device device = {0};
    sp_device_timer timer;
    sp_device_timer_open(&timer, &device);
    for (;;) {
        sp_worker_order order;
        ssize_t size = recv(socket, &order, sizeof order, 0);
        if (size < 0 && errno == EINTR)
            continue;
        if (size != (ssize_t)sizeof order)
            return;
        sp_worker_reply reply = {0};
        reply.status = obey(&order, &device, &timer, &reply);
        send(socket, &reply, sizeof reply, MSG_NOSIGNAL);
    }
}
