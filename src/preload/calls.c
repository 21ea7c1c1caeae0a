#include "base/clock.h"
#include "preload/preload.h"

/* The T to use when the program asks for the size of a temporary buffer. */
static uint32_t buffer_threshold(const sp_route *route) {
    return route->reason >= SP_OTHER_PATH_FAILED ? route->threshold : route->home;
}

static void hold_alone(preload_switch *s) {
    pthread_rwlock_unlock(&s->lock);
    pthread_rwlock_wrlock(&s->lock);
}

/* CLBlast's first call with new parameters is not thread-safe. A program may have made its first
 * calls on one thread for that reason, and does not expect our parameters to cause more. So we make
 * each such call under the write lock. */
static void call_first_alone(preload_switch *s, unsigned *called, uint32_t routine) {
    if (*called >> routine & 1)
        return;
    hold_alone(s);
    *called |= 1U << routine;
}

/* Returns false if the call must be steered by overrides after all. */
static bool steer_by_lane(preload_call *call, cl_device_id device, const sp_problem *problem,
                          const sp_route *route) {
    preload_switch *s = call->held;
    uint32_t wanted = call->given.only_asks ? buffer_threshold(route) : route->threshold;
    bool direct = sp_path_takes_all(wanted, problem, SP_DIRECT),
         on_fallback = direct ? s->on_fallback : route->uses_fallback;
    /* A buffer that was sized for the direct path is too small, and CLBlast makes its own. */
    if (call->given.temporary && !direct &&
        sp_path_takes_all(buffer_threshold(route), problem, SP_DIRECT))
        *call->given.temporary = NULL;
    if (on_fallback == s->on_fallback && sp_path_routes_alike(wanted, s->in_force, problem)) {
        call_first_alone(s, &s->called, problem->routine);
        return true;
    }
    if (direct || sp_path_takes_all(wanted, problem, SP_INDIRECT))
        wanted = sp_path_threshold(direct ? SP_DIRECT : SP_INDIRECT);
    preload_lane *lane = preload_lane_find(s, wanted, on_fallback);
    if (!lane) {
        hold_alone(s);
        lane = s->active ? preload_lane_open(s, device, problem->precision, wanted, on_fallback)
                         : NULL;
    }
    if (lane)
        call_first_alone(s, &lane->called, problem->routine);
    preload_lane_take(lane);
    return lane != NULL;
}

static void steer_by_override(preload_call *call, cl_device_id device, const sp_problem *problem,
                              const sp_route *route) {
    preload_switch *s = call->held;
    bool on_fallback = route->uses_fallback;
    pthread_mutex_lock(&s->deciding);
    /* A call with a temporary buffer must take the path for which the buffer's size was
     * computed. */
    uint32_t wanted = (call->given.temporary && *call->given.temporary) || call->given.only_asks
                          ? buffer_threshold(route)
                          : sp_dispatch_next(&s->dispatch, s->in_force, problem, route);
    pthread_mutex_unlock(&s->deciding);
    if (wanted == s->in_force && on_fallback == s->on_fallback)
        return;
    hold_alone(s);
    if (!s->active)
        return;
    bool timed = wanted != s->in_force && on_fallback == s->on_fallback;
    double start = sp_clock_ms();
    preload_switch_set(s, device, problem->precision, wanted, on_fallback);
    if (timed)
        s->dispatch.override_ms += (sp_clock_ms() - start - s->dispatch.override_ms) / 4;
}

static bool compute_as_gemv(preload_call *call) {
    CLBlastStatusCode code;
    call_first_alone(call->held, &call->held->called, SP_GEMV_ROUTINE);
    call->done = sp_gemm_as_gemv(preload_gemv(), &call->given.gemm, &code);
    call->status = code;
    return call->done;
}

static void steer(preload_call *call, preload_device *device) {
    preload_switch *s = &device->switches[call->given.gemm.precision];
    bool tiled = sp_kernels[SP_XGEMM_INDEX].reaches[SP_INDIRECT] & SP_ROUTINE(call->given.routine);
    if (!s->active || !tiled || call->given.likeness != SP_SAME)
        return;
    sp_problem problem;
    sp_call_problem(&call->given, &problem);
    sp_route route = sp_policy_route(&s->configuration->policy, &problem);
    /* The lock is held until the call has been enqueued, so that no override happens during it. */
    call->held = s;
    pthread_rwlock_rdlock(&s->lock);
    if (route.gemv && !call->given.only_asks && compute_as_gemv(call))
        return;
    preload_programs_for(device->id);
    if (!s->has_lanes || !steer_by_lane(call, device->id, &problem, &route))
        steer_by_override(call, device->id, &problem, &route);
}

void preload_enter(preload_call *call, const void *next) {
    cl_device_id id;
    cl_command_queue *queue = call->given.gemm.queue;
    bool outermost = preload_depth++ == 0;
    call->done = !next;
    call->status = CLBlastNotImplemented;
    /* One copy's C interface can be bound to another copy's C++ interface. */
    if (next && !outermost)
        preload_serves(next);
    if (!next || !outermost)
        return;
    preload_device *device =
        preload_admit(next) && queue && *queue && preload_queue_device(*queue, &id)
            ? preload_device_ready(id, 1U << call->given.gemm.precision)
            : NULL;
    if (preload_is_recording())
        preload_record_start(call, next, device ? &device->info : NULL);
    if (device)
        steer(call, device);
}

int preload_leave(preload_call *call, int status) {
    if (call->held) {
        preload_lane_take(NULL);
        preload_programs_for(NULL);
        pthread_rwlock_unlock(&call->held->lock);
    }
    if (call->recorded)
        preload_record_end(call, status == CLBlastSuccess);
    preload_depth--;
    return status;
}
