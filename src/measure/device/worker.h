/* A child process that does all the OpenCL work, so that a driver's crash or hang ends there.
 * It is this same executable, started again. Orders and replies go through pipes, each in a frame
 * that starts with its size. */
#ifndef SP_MEASURE_DEVICE_WORKER_H
#define SP_MEASURE_DEVICE_WORKER_H

#include "clblast/device.h"
#include "clblast/library/drivers.h"
#include "measure/timer.h"
#include "os/child.h"

#include <limits.h>

typedef enum sp_order {
    SP_ORDER_COUNT,
    SP_ORDER_DESCRIBE,
    SP_ORDER_READ,
    SP_ORDER_SAMPLE,
    SP_ORDER_APPLY
} sp_order;

typedef struct sp_worker_order {
    sp_order kind;
    uint32_t platform, device;
    bool only_compiles; /* this worker takes no times, and nobody reads its messages */
    sp_request request; /* to read or to apply, only the problem's precision counts */
    /* What the request's path points to. */
    sp_settings settings;
    char source[PATH_MAX];
    sp_inner inner;
} sp_worker_order;

typedef struct sp_worker_reply {
    sp_status status;
    sp_error error;
    union {
        struct {
            uint32_t platforms, devices;
            sp_drivers drivers;
        } count;
        sp_device_info info;
        sp_settings stock_settings;
        sp_sample sample;
    };
} sp_worker_reply;

typedef struct sp_order_frame {
    uint64_t size;
    sp_worker_order order;
} sp_order_frame;

typedef struct sp_reply_frame {
    uint64_t size;
    sp_worker_reply reply;
} sp_reply_frame;

typedef struct sp_worker {
    sp_os_child child; /* without a process when none is running */
    bool timed_out;    /* how the last one ended */
    size_t discarded;  /* the bytes so far of a reply that nobody needs */
} sp_worker;

/* Starts the worker if need be. */
sp_status sp_worker_send(sp_worker *worker, const sp_worker_order *order, sp_error *error);
/* SP_FAILED, with the cause, if the worker died or took too long. After any failure it is gone. */
sp_status sp_worker_receive(sp_worker *worker, double timeout_s, const sp_listener *listener,
                            sp_worker_reply *reply, sp_error *error);
/* Waits so long for a reply, and discards it. Returns true once the worker has replied or died. */
bool sp_worker_has_ended_order(sp_worker *worker, int ms);
/* Sends and receives, and passes on the reply's own status. */
sp_status sp_worker_ask(sp_worker *worker, const sp_worker_order *order,
                        const sp_listener *listener, sp_worker_reply *reply, sp_error *error);
void sp_worker_stop(sp_worker *worker);

/* The child's side, in measure/device/worker_loop.c. A program that starts workers calls this when
 * its one argument is SP_WORKER_ARGUMENT. */
#define SP_WORKER_ARGUMENT "--as-worker"
_Noreturn void sp_worker_serve(void);

#endif
