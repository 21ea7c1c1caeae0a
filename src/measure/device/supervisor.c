#include "measure/device/supervisor.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/text.h"
#include "clblast/kernels.h"
#include "measure/watchdog.h"
#include "os/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COMPILERS = 8, NAP_MS = 5 };
static const double COMPILE_S = 300, CALL_S = 30, SLOWDOWN = 20;

static sp_worker_order order_of(const sp_supervisor *s, sp_order kind, const sp_request *request) {
    sp_worker_order order = {.kind = kind,
                             .platform = s->info.platform_index,
                             .device = s->info.device_index,
                             .request = *request,
                             .settings = *request->path.settings,
                             .inner = s->backend.inner[request->problem.precision]};
    if (request->path.source)
        sp_text_copy(order.source, sizeof order.source, request->path.source);
    return order;
}

/* CLBlast cannot undo an override. Where its own parameters cannot be read and set again, only a
 * new process has them. A call that is made as a program's needs a worker of its own too, since a
 * driver places its threads when it starts. */
static void restart_if_tainted(sp_supervisor *s, const sp_request *request) {
    uint32_t precision = request->problem.precision;
    unsigned wanted = sp_settings_kernels(request->path.settings),
             *overridden = &s->overridden[precision];
    if ((sp_path_ships(&request->path) && (*overridden & ~wanted & ~s->readable[precision])) ||
        request->as_program != s->as_program)
        sp_worker_stop(&s->worker);
    s->as_program = request->as_program;
    if (!s->worker.child.process) {
        memset(s->overridden, 0, sizeof s->overridden);
        s->programs = 0;
    }
    *overridden |= wanted;
}

static bool may_compile(sp_supervisor *s, const sp_request *request) {
    uint64_t key = sp_path_program(&request->path, &request->problem);
    for (size_t i = 0; i < s->programs && i < SP_PROGRAMS_REMEMBERED; i++)
        if (s->compiled[i] == key)
            return false;
    s->compiled[s->programs++ % SP_PROGRAMS_REMEMBERED] = key;
    return true;
}

/* It is 0 until a call has been timed that is near enough in size to predict by. */
static double expected_ms(const sp_supervisor *s, const sp_request *request) {
    double flops = sp_problem_flops(&request->problem);
    const struct sp_speed *speed = &s->speeds[request->path.threshold == 0];
    return flops < 16 * speed->flops ? flops * speed->ms_per_flop : 0;
}

static double timeout_of(sp_supervisor *s, const sp_request *request) {
    if (s->timeout_s > 0)
        return s->timeout_s;
    /* No less than 1 GFLOPS would take, which also covers the reference on a slow host. */
    double slowest = fmax(s->speeds[SP_DIRECT].ms_per_flop, s->speeds[SP_INDIRECT].ms_per_flop);
    double expected_s = sp_problem_flops(&request->problem) * fmax(slowest / 1e3, 1e-9);
    return ceil((may_compile(s, request) ? COMPILE_S : CALL_S) + SLOWDOWN * expected_s);
}

static sp_status take_sample(sp_timer *timer, const sp_request *request, sp_sample *sample,
                             sp_error *error) {
    sp_supervisor *s = (sp_supervisor *)timer;
    restart_if_tainted(s, request);
    sp_worker_order order = order_of(s, SP_ORDER_SAMPLE, request);
    SP_TRY(sp_worker_send(&s->worker, &order, error));
    sp_worker_reply reply;
    sp_error cause;
    double timeout_s = timeout_of(s, request);
    sp_status status = sp_worker_receive(&s->worker, timeout_s, s->listener, &reply, &cause);
    if (status == SP_INTERRUPTED)
        return sp_fail(error, status, "%s", cause.message);
    if (status != SP_OK) {
        *sample = (sp_sample){.outcome = SP_BROKE,
                              .waited_ms = s->worker.timed_out ? timeout_s * 1e3 : 0};
        sp_text_copy(sample->cause, sizeof sample->cause, cause.message);
        sp_watchdog_judge_loss(sample, &s->info, expected_ms(s, request));
        return SP_OK;
    }
    if (reply.status != SP_OK)
        return sp_fail(error, SP_FAILED, "%s", reply.error.message);
    *sample = reply.sample;
    /* After an error, a driver's context is not to be trusted. */
    bool refused = sample->outcome == SP_OUT_OF_REACH && sample->waited_ms > 0;
    if (sample->outcome == SP_BROKE || (sample->outcome == SP_OUT_OF_REACH && !refused))
        sp_worker_stop(&s->worker);
    double flops = sp_problem_flops(&request->problem);
    struct sp_speed *speed = &s->speeds[request->path.threshold == 0];
    if (sample->outcome == SP_PASSED && request->purpose != SP_CHECK &&
        request->path.engine == SP_ON_CLBLAST && flops >= speed->flops)
        *speed = (struct sp_speed){flops, sample->ms / flops};
    return SP_OK;
}

typedef struct compiler {
    sp_worker worker;
    uint64_t program; /* of its latest request */
    double since_ms;  /* 0 while it is idle */
} compiler;

/* A worker stays with its program, and otherwise starts one that no other worker has. Two that
 * share a program would both build it. Returns SP_ABSENT if no request is left. */
static size_t next_for(const compiler *all, const compiler *c, const sp_request *requests,
                       const bool *given, size_t count) {
    size_t next = SP_ABSENT;
    int best = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t program = sp_path_program(&requests[i].path, &requests[i].problem);
        int rank = 2;
        for (const compiler *other = all; other < all + MOST_COMPILERS; other++)
            rank = other->program == program ? 1 : rank;
        rank = given[i] ? 0 : c->program == program ? 3 : rank;
        next = rank > best ? i : next;
        best = rank > best ? rank : best;
    }
    return next;
}

static sp_status keep_busy(sp_supervisor *s, compiler *all, size_t width,
                           const sp_request *requests, bool *given, size_t count, sp_error *error) {
    double limit_ms = 1e3 * (s->timeout_s > 0 ? s->timeout_s : COMPILE_S);
    for (bool busy = true; busy;) {
        busy = false;
        SP_TRY(sp_poll(s->listener, error));
        for (compiler *c = all; c < all + width; c++) {
            if (c->since_ms > 0 && sp_clock_ms() - c->since_ms > limit_ms)
                sp_worker_stop(&c->worker);
            if (!c->worker.child.process ||
                (c->since_ms > 0 && sp_worker_has_ended_order(&c->worker, NAP_MS)))
                c->since_ms = 0;
            size_t i = c->since_ms > 0 ? SP_ABSENT : next_for(all, c, requests, given, count);
            if (i != SP_ABSENT) {
                sp_worker_order order = order_of(s, SP_ORDER_SAMPLE, &requests[i]);
                order.request.purpose = SP_CHECK;
                order.only_compiles = given[i] = true;
                c->program = sp_path_program(&requests[i].path, &requests[i].problem);
                c->since_ms = sp_clock_ms();
                SP_TRY(sp_worker_send(&c->worker, &order, error));
            }
            busy |= c->since_ms > 0;
        }
    }
    return SP_OK;
}

/* Runs the requests in workers of their own, side by side, to fill the driver's disk cache. Their
 * outcomes do not matter: a request that fails will fail again when it is timed. */
static sp_status compile_ahead(sp_timer *timer, const sp_request *requests, size_t count,
                               sp_error *error) {
    sp_supervisor *s = (sp_supervisor *)timer;
    size_t width = (size_t)fmin(sp_os_cores(), MOST_COMPILERS);
    bool caches =
        strstr(s->info.platform_version, "PoCL") || strcmp(s->info.identity.vendor, "NVIDIA") == 0;
    if (!caches || width < 2 || count < 2)
        return SP_OK;
    compiler all[MOST_COMPILERS] = {0};
    bool *given = calloc(count, sizeof *given);
    sp_status status =
        given ? keep_busy(s, all, width, requests, given, count, error) : sp_fail_memory(error);
    for (size_t i = 0; i < width; i++)
        sp_worker_stop(&all[i].worker);
    free(given);
    return status;
}

static sp_status read_stock(sp_backend *backend, uint32_t precision, sp_settings *stock_settings,
                            sp_error *error) {
    sp_supervisor *s = (sp_supervisor *)backend;
    sp_request request = {.problem.precision = precision, .path.settings = &sp_no_settings};
    sp_worker_order order = order_of(s, SP_ORDER_READ, &request);
    sp_worker_reply reply;
    SP_TRY(sp_worker_ask(&s->worker, &order, s->listener, &reply, error));
    *stock_settings = reply.stock_settings;
    s->readable[precision] = sp_settings_kernels(stock_settings);
    return SP_OK;
}

static sp_status apply(sp_backend *backend, uint32_t precision, const sp_path *path,
                       sp_error *error) {
    sp_supervisor *s = (sp_supervisor *)backend;
    sp_request request = {.problem.precision = precision, .path = *path};
    restart_if_tainted(s, &request);
    sp_worker_order order = order_of(s, SP_ORDER_APPLY, &request);
    sp_worker_reply reply;
    return sp_worker_ask(&s->worker, &order, NULL, &reply, error);
}

sp_status sp_supervisor_open(sp_supervisor *supervisor, uint32_t platform, uint32_t device,
                             double timeout_s, const sp_listener *listener, sp_error *error) {
    *supervisor = (sp_supervisor){.backend = {{take_sample, compile_ahead},
                                              &supervisor->info,
                                              read_stock,
                                              apply,
                                              .compiles = true},
                                  .listener = listener,
                                  .timeout_s = timeout_s};
    sp_worker_order order = {.kind = SP_ORDER_DESCRIBE, .platform = platform, .device = device};
    sp_worker_reply reply;
    sp_status status = sp_worker_ask(&supervisor->worker, &order, listener, &reply, error);
    if (status == SP_OK)
        supervisor->info = reply.info;
    else
        sp_supervisor_close(supervisor);
    return status;
}

void sp_supervisor_close(sp_supervisor *supervisor) {
    sp_worker_stop(&supervisor->worker);
}
