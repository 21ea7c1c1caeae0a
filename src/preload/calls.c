#include "base/clock.h"
#include "preload/preload.h"

static uint32_t index_of(int value, int first, uint32_t count) {
    return value > first && (uint32_t)(value - first) < count ? (uint32_t)(value - first) : 0;
}

/* False for sizes that no workload can hold. */
static bool to_problem(const preload_call *call, sp_problem *problem) {
    *problem = (sp_problem){
        .routine = call->routine,
        .precision = call->precision,
        .m = (uint32_t)call->m,
        .n = (uint32_t)call->n,
        .k = (uint32_t)call->k,
        .batch = (uint32_t)call->batch,
        .layout = index_of(call->layout, CLBlastLayoutRowMajor, 2),
        .transa = index_of(call->transa, CLBlastTransposeNo, 3),
        .transb = index_of(call->transb, CLBlastTransposeNo, 3),
        .side = index_of(call->side, CLBlastSideLeft, 2),
        .uplo = index_of(call->uplo, CLBlastTriangleUpper, 2),
        .diag = index_of(call->diag, CLBlastDiagonalNonUnit, 2),
    };
    sp_problem_normalize(problem);
    return problem->m && problem->n && problem->k && call->m <= SP_DIMENSION_MAX &&
           call->n <= SP_DIMENSION_MAX && call->k <= SP_DIMENSION_MAX &&
           call->batch <= SP_DIMENSION_MAX;
}

/* Returns with the lock held until the call has been enqueued, so that no override meets it. */
static void steer(preload_switch *s, cl_device_id device, const sp_problem *problem, bool pinned) {
    const sp_policy *policy = &s->configuration->policy;
    sp_route route = sp_policy_route(policy, problem);
    bool on_fallback = route.uses_fallback;
    pthread_rwlock_rdlock(&s->lock);
    pthread_mutex_lock(&s->deciding);
    /* A temporary buffer must meet the same path as the question for its size did. */
    uint32_t wanted = !pinned ? sp_dispatch_next(&s->dispatch, s->in_force, problem, &route)
                      : route.reason >= SP_OTHER_PATH_FAILED ? route.threshold
                                                             : route.home;
    pthread_mutex_unlock(&s->deciding);
    if (wanted == s->in_force && on_fallback == s->on_fallback)
        return;
    pthread_rwlock_unlock(&s->lock);
    pthread_rwlock_wrlock(&s->lock);
    if (!s->active)
        return;
    bool timed = wanted != s->in_force && on_fallback == s->on_fallback;
    double start = sp_clock_ms();
    preload_switch_set(s, device, problem->precision, wanted, on_fallback);
    if (timed)
        s->dispatch.override_ms += (sp_clock_ms() - start - s->dispatch.override_ms) / 4;
}

void preload_enter(preload_call *call, const void *next, const cl_command_queue *queue) {
    cl_device_id id;
    bool outermost = preload_depth++ == 0;
    /* One copy's C interface can be bound to another copy's C++ interface. */
    if (next && !outermost)
        preload_serves(next);
    if (!next || !outermost || !preload_admit(next) || !queue || !*queue ||
        !preload_queue_device(*queue, &id))
        return;
    preload_device *device = preload_device_ready(id, 1U << call->precision);
    sp_problem problem;
    if (!device || !device->switches[call->precision].active)
        return;
    /* Sizes past our limit cannot be judged, so they get what is right for any call. */
    if (!to_problem(call, &problem))
        problem.m = problem.n = problem.k = SP_DIMENSION_MAX - 1;
    call->held = &device->switches[call->precision];
    steer(call->held, id, &problem, call->pinned);
}

int preload_leave(preload_call *call, int status) {
    if (call->held)
        pthread_rwlock_unlock(&call->held->lock);
    sp_problem problem;
    if (--preload_depth == 0 && status == CLBlastSuccess && !call->only_asks &&
        sp_routines[call->routine].switches && preload_is_recording() && to_problem(call, &problem))
        preload_record(&problem);
    return status;
}
