#include "measure/device/worker.h"

#include <errno.h>
#include <string.h>

enum { POLL_MS = 50, QUESTION_TIMEOUT_S = 60 };

static bool is_running(const sp_worker *worker) {
    return worker->child.process != 0;
}

void sp_worker_stop(sp_worker *worker) {
    if (is_running(worker))
        sp_os_child_end(&worker->child, NULL, 0);
}

sp_status sp_worker_send(sp_worker *worker, const sp_worker_order *order, sp_error *error) {
    if (!is_running(worker) && !sp_os_child_start(&worker->child, SP_WORKER_ARGUMENT))
        return sp_fail(error, SP_FAILED, "cannot start a worker: %s", strerror(errno));
    sp_order_frame frame = {sizeof frame, *order};
    worker->timed_out = false;
    worker->discarded = 0;
    /* If the worker has died, receiving says how. */
    sp_os_child_write(&worker->child, &frame, sizeof frame);
    return SP_OK;
}

/* Counting naps, not reading the clock, so that a suspended run does not look like a hang. */
static sp_status await(sp_worker *worker, double timeout_s, const sp_listener *listener,
                       sp_reply_frame *frame, bool *whole, sp_error *error) {
    size_t received = 0;
    for (long naps = 0, count = 0; count >= 0 && received < sizeof *frame;) {
        count = sp_os_child_read(&worker->child, (char *)frame + received, sizeof *frame - received,
                                 POLL_MS);
        received += count > 0 ? (size_t)count : 0;
        if (count != 0)
            continue;
        SP_TRY(sp_poll(listener, error));
        worker->timed_out = (double)++naps * POLL_MS > timeout_s * 1e3;
        if (worker->timed_out)
            return sp_fail(error, SP_FAILED, "hang: timed out after %g s without an answer",
                           timeout_s);
    }
    *whole = received == sizeof *frame && frame->size == sizeof *frame;
    return SP_OK;
}

sp_status sp_worker_receive(sp_worker *worker, double timeout_s, const sp_listener *listener,
                            sp_worker_reply *reply, sp_error *error) {
    sp_reply_frame frame;
    bool whole = false;
    sp_status status = await(worker, timeout_s, listener, &frame, &whole, error);
    if (whole) {
        *reply = frame.reply;
        return SP_OK;
    }
    char how[128];
    sp_os_child_end(&worker->child, status == SP_OK ? how : NULL, sizeof how);
    SP_TRY(status);
    SP_TRY(sp_poll(listener, error));
    return sp_fail(error, SP_FAILED, "crash: the worker %s", how);
}

bool sp_worker_has_ended_order(sp_worker *worker, int ms) {
    sp_reply_frame frame;
    long count = sp_os_child_read(&worker->child, &frame, sizeof frame - worker->discarded, ms);
    if (count < 0)
        sp_worker_stop(worker);
    return count < 0 || (worker->discarded += (size_t)count) == sizeof frame;
}

sp_status sp_worker_ask(sp_worker *worker, const sp_worker_order *order,
                        const sp_listener *listener, sp_worker_reply *reply, sp_error *error) {
    SP_TRY(sp_worker_send(worker, order, error));
    SP_TRY(sp_worker_receive(worker, QUESTION_TIMEOUT_S, listener, reply, error));
    return reply->status == SP_OK ? SP_OK
                                  : sp_fail(error, reply->status, "%s", reply->error.message);
}
