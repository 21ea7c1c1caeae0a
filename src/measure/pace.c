/* A GPU lowers its clocks within tens of milliseconds of going idle, and raises them under load,
 * smoothly or in a governor's steps. So before a time counts, the device is kept busy for as long
 * as it has been idle, up to the length of its ramp, and then for as long as its times still fall.
 *
 * A short call does that itself: it is repeated back to back, and the least time is the sample. A
 * long call is made once, after slices of it. A slice is the same call with smaller sizes that have
 * the same remainders by 256, so it launches the same kernels. Its time also predicts that of the
 * whole call, which is not made if it would outlast the limit.
 *
 * This fails where a governor waits longer than the ramp that is assumed at first, with no sign of
 * rising. A CPU is the host, which is never idle, so it gets one untimed call at most. */
#include "measure/pace.h"

#include "base/array.h"
#include "base/text.h"

#include <math.h>

/* Below this, a call costs too little to think about. */
static const double CHEAP_FLOPS = 4e7;
static const double SHORT_MS = 12, SLICE_MS = 6;
static const double FIRST_RAMP_MS = 60, LONGEST_RAMP_MS = 1000;
/* A time below this share of the last level is a fall. */
static const double FALL = 0.96;
/* Calls are repeated up to this count while they take less than this time together. */
enum { MOST_REPEATS = 10, PERIOD = 256 };
static const double REPEATS_MS = 2;

typedef struct sampling {
    sp_pace *pace;
    sp_calls *calls;
    const sp_request *request;
    struct sp_rate *rate;
    double busy_ms;
} sampling;

sp_pace sp_pace_start(bool idles) {
    return (sp_pace){.idles = idles, .ramp_ms = FIRST_RAMP_MS, .ended_ms = -HUGE_VAL};
}

static struct sp_rate *rate_of(sp_pace *pace, const sp_request *request) {
    const sp_path *path = &request->path;
    uint64_t parts[] = {request->problem.routine, request->problem.precision, path->threshold,
                        path->source_hash, sp_settings_hash(path->settings)};
    uint64_t program = sp_hash(SP_HASH_START, parts, sizeof parts);
    for (size_t i = 0; i < SP_RATES_REMEMBERED; i++)
        if (pace->rates[i].program == program)
            return &pace->rates[i];
    struct sp_rate *rate = &pace->rates[pace->rate_count++ % SP_RATES_REMEMBERED];
    *rate = (struct sp_rate){.program = program};
    return rate;
}

/* Larger calls are more efficient, so this is too high for them. It is 0 before the first call. */
static double predict(const struct sp_rate *rate, const sp_problem *problem) {
    return rate->flops > 0 ? rate->ms * sp_problem_flops(problem) / rate->flops : 0;
}

static void learn(struct sp_rate *rate, const sp_problem *problem, double ms) {
    double flops = sp_problem_flops(problem);
    if (flops < rate->flops)
        return;
    rate->ms = flops > rate->flops ? ms : fmin(rate->ms, ms);
    rate->flops = flops;
}

/* With no problem, it makes the whole call on fresh input. */
static sp_status call(sampling *s, const sp_problem *problem, double *ms, sp_error *error) {
    sp_pace *pace = s->pace;
    pace->expected_ms = predict(s->rate, problem ? problem : &s->request->problem);
    SP_TRY(problem ? s->calls->bare(s->calls, problem, ms, error)
                   : s->calls->whole(s->calls, ms, error));
    /* A call that takes far too long has compiled, and the device was idle meanwhile. */
    double worked = *ms > SHORT_MS && *ms > 8 * pace->expected_ms ? 0 : *ms;
    double now = s->calls->now_ms(s->calls), idle = fmax(now - worked - pace->ended_ms, 0);
    pace->owed_ms = fmax(fmin(pace->owed_ms + idle, pace->ramp_ms) - worked, 0);
    pace->ended_ms = now;
    s->busy_ms += *ms;
    return SP_OK;
}

/* Repeats a call until the device is warm, and lowers `*least` to its best time. */
static sp_status keep_busy(sampling *s, const sp_problem *problem, double *least, sp_error *error) {
    sp_pace *pace = s->pace;
    double busy = 0, fell_at = 0, level = *least, cold = *least;
    for (int count = 0; busy < LONGEST_RAMP_MS; count++) {
        bool cheap = count < MOST_REPEATS && busy < REPEATS_MS;
        if (!cheap && pace->owed_ms == 0 && busy >= 1.5 * fell_at)
            break;
        double ms;
        SP_TRY(call(s, problem, &ms, error));
        busy += ms;
        *least = fmin(*least, ms);
        /* One slow call may be an outlier, or the first of its kernels. */
        cold = count < 2 ? *least : cold;
        if (ms < FALL * level) {
            fell_at = isinf(level) ? 0 : busy;
            level = ms;
        }
    }
    if (*least < 0.8 * cold)
        pace->ramp_ms = fmax(pace->ramp_ms, fell_at);
    return SP_OK;
}

/* The largest slice within the flops, or else the smallest that there is. */
static sp_problem slice_of(const sp_problem *whole, double flops) {
    sp_problem slice = *whole;
    while (sp_problem_flops(&slice) > flops) {
        sp_field longest = SP_F_M;
        for (sp_field field = SP_F_N; field <= SP_F_K; field++)
            if (sp_problem_uses(&slice, field) &&
                sp_problem_get(&slice, field) > sp_problem_get(&slice, longest))
                longest = field;
        uint32_t size = sp_problem_get(&slice, longest);
        if (size > PERIOD + PERIOD / 4)
            sp_problem_set(&slice, longest, size - PERIOD * (1 + size / (8 * PERIOD)));
        else if (slice.batch > 1)
            slice.batch /= 2;
        else
            break;
        sp_problem_normalize(&slice);
    }
    return slice;
}

static bool is_short(const sampling *s) {
    const sp_problem *problem = &s->request->problem;
    return s->rate->flops > 0 ? predict(s->rate, problem) < SHORT_MS
                              : sp_problem_flops(problem) < CHEAP_FLOPS;
}

/* Runs ever larger slices until one is long enough to load the device and to predict by. */
static sp_status run_slices(sampling *s, bool *first, sp_error *error) {
    const sp_problem *whole = &s->request->problem;
    sp_problem slice = {0};
    double least = HUGE_VAL, done = 0;
    while (!is_short(s) && (done == 0 || least < SLICE_MS / 3)) {
        double fitting = s->rate->flops > 0 ? s->rate->flops * SLICE_MS / s->rate->ms : CHEAP_FLOPS;
        sp_problem next = slice_of(whole, fitting);
        double flops = sp_problem_flops(&next);
        if (flops <= done || flops == sp_problem_flops(whole))
            break;
        slice = next;
        done = flops;
        if (*first)
            SP_TRY(call(s, &slice, &least, error));
        *first = false;
        SP_TRY(call(s, &slice, &least, error));
        learn(s->rate, &slice, least);
    }
    if (done == 0 || is_short(s) || !s->pace->idles)
        return SP_OK;
    SP_TRY(keep_busy(s, &slice, &least, error));
    learn(s->rate, &slice, least);
    return SP_OK;
}

static sp_status time_calls(sampling *s, bool first, double *least, sp_error *error) {
    const sp_request *request = s->request;
    const sp_problem *problem = &request->problem;
    bool idles = s->pace->idles;
    double untimed = HUGE_VAL;
    if (idles && request->path.transfers && is_short(s))
        SP_TRY(keep_busy(s, problem, &untimed, error));
    else if (idles ? first && !is_short(s) : first || sp_problem_flops(problem) < CHEAP_FLOPS)
        SP_TRY(call(s, NULL, &untimed, error));
    /* Fresh input takes time in which a GPU idles, and only a check needs it. */
    bool fresh = !idles || request->purpose != SP_TIME || request->path.transfers;
    SP_TRY(call(s, fresh ? NULL : problem, least, error));
    if (request->purpose != SP_TIME && request->path.engine != SP_ON_HOST)
        SP_TRY(s->calls->keep(s->calls, error));
    bool again = is_short(s) || *least < SHORT_MS || s->pace->owed_ms > *least / 4;
    if (idles && !request->path.transfers && again)
        SP_TRY(keep_busy(s, problem, least, error));
    learn(s->rate, problem, *least);
    return SP_OK;
}

sp_status sp_pace_sample(sp_pace *pace, sp_calls *calls, const sp_request *request, bool first,
                         sp_sample *sample, sp_error *error) {
    sampling s = {pace, calls, request, rate_of(pace, request), 0};
    if (request->purpose == SP_CHECK) {
        SP_TRY(call(&s, NULL, &sample->ms, error));
        return calls->keep(calls, error);
    }
    /* An own kernel may need sizes that a slice does not have. */
    if (request->path.engine == SP_ON_CLBLAST && (pace->idles || request->limit_ms > 0))
        SP_TRY(run_slices(&s, &first, error));
    double expected = predict(s.rate, &request->problem);
    if (request->limit_ms > 0 && expected > request->limit_ms) {
        sample->outcome = SP_OUT_OF_REACH;
        sample->ms = expected;
        sample->waited_ms = request->limit_ms;
        sp_text_format(sample->cause, sizeof sample->cause,
                       "the call would take about %.2g s, and --call-limit is %.3g s",
                       expected / 1e3, request->limit_ms / 1e3);
        return SP_OK;
    }
    SP_TRY(time_calls(&s, first, &sample->ms, error));
    sample->warmup_ms = s.busy_ms - sample->ms;
    return SP_OK;
}
