#include "base/clock.h"
#include "preload/preload.h"

static uint32_t index_of(int value, int first, uint32_t count) {
    return value > first && (uint32_t)(value - first) < count ? (uint32_t)(value - first) : 0;
}

static unsigned traits_of(const preload_call *call, const sp_problem *p) {
    bool general = sp_routines[p->routine].structure == SP_GENERAL,
         by_rows = p->layout == SP_ROW_MAJOR;
    size_t c_line = by_rows ? p->n : p->m,
           a_line = general && by_rows != (p->transa == SP_PLAIN) ? p->m : p->k,
           b_line = !general                             ? c_line
                    : by_rows == (p->transb == SP_PLAIN) ? p->n
                                                         : p->k;
    return (call->beta && sp_scalar_is_zero(p->precision, call->beta) ? SP_BETA_ZERO : 0) |
           (call->a.offset || call->b.offset || call->c.offset ? SP_HAS_OFFSETS : 0) |
           (call->a.ld > a_line || call->b.ld > b_line || call->c.ld > c_line ? SP_PADDED_LD : 0);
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
    sp_problem_set_traits(problem, traits_of(call, problem));
    return problem->m && problem->n && problem->k && call->m <= SP_DIMENSION_MAX &&
           call->n <= SP_DIMENSION_MAX && call->k <= SP_DIMENSION_MAX &&
           call->batch <= SP_DIMENSION_MAX;
}

/* The T under which a temporary buffer's size is asked for. */
static uint32_t buffer_threshold(const sp_route *route) {
    return route->reason >= SP_OTHER_PATH_FAILED ? route->threshold : route->home;
}

static void hold_alone(preload_switch *s) {
    pthread_rwlock_unlock(&s->lock);
    pthread_rwlock_wrlock(&s->lock);
}

/* CLBlast's first call with new parameters is not safe beside another, and a program that has
 * warmed up on one thread does not expect more first calls. */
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
    uint32_t wanted = call->only_asks ? buffer_threshold(route) : route->threshold;
    bool direct = sp_path_takes_all(wanted, problem, SP_DIRECT),
         on_fallback = direct ? s->on_fallback : route->uses_fallback;
    /* A buffer that was sized for the direct path is too small, and CLBlast makes its own. */
    if (!direct && sp_path_takes_all(buffer_threshold(route), problem, SP_DIRECT))
        call->buffer = NULL;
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
    /* A temporary buffer must meet the same path as the question for its size did. */
    uint32_t wanted = call->buffer || call->only_asks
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

static bool compute_as_gemv(preload_call *call, cl_command_queue *queue) {
    sp_gemm_call gemm = {call->precision, call->layout, call->transa, call->transb, call->m,
                         call->n,         call->k,      call->alpha,  call->beta,   call->a,
                         call->b,         call->c,      queue,        call->event};
    CLBlastStatusCode code;
    call_first_alone(call->held, &call->held->called, SP_ROUTINES);
    call->done = sp_gemm_as_gemv(preload_gemv(), &gemm, &code);
    call->status = code;
    return call->done;
}

void preload_enter(preload_call *call, const void *next, cl_command_queue *queue) {
    cl_device_id id;
    bool outermost = preload_depth++ == 0;
    call->done = !next;
    call->status = CLBlastNotImplemented;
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
    preload_switch *s = &device->switches[call->precision];
    sp_route route = sp_policy_route(&s->configuration->policy, &problem);
    /* The lock is held until the call has been enqueued, so that no override meets it. */
    call->held = s;
    pthread_rwlock_rdlock(&s->lock);
    if (route.gemv && !call->only_asks && compute_as_gemv(call, queue))
        return;
    preload_programs_for(id);
    if (!s->has_lanes || !steer_by_lane(call, id, &problem, &route))
        steer_by_override(call, id, &problem, &route);
}

int preload_leave(preload_call *call, int status) {
    if (call->held) {
        preload_lane_take(NULL);
        preload_programs_for(NULL);
        pthread_rwlock_unlock(&call->held->lock);
    }
    sp_problem problem;
    if (--preload_depth == 0 && status == CLBlastSuccess && !call->only_asks &&
        sp_routines[call->routine].switches && preload_is_recording() && to_problem(call, &problem))
        preload_record(&problem);
    return status;
}
