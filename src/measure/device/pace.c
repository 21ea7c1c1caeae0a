/* On a GPU, a sample follows a warming. A short call is then repeated back to back, and its least
 * time counts. A long call is made once. A CPU is the host, which is never idle, so it gets a
 * second call only if that is cheap or the first may have compiled.
 *
 * The indirect path allocates a temporary buffer in each call. A GPU's driver hands back the last
 * one for nothing, but takes long over one of another size, and most programs alternate between
 * sizes. So a call of another size goes between the repeats.
 *
 * A call's time is predicted from the largest call of its routine and path so far, or else from the
 * load that warms the device. Larger calls are more efficient, so that errs on the long side. */
#include "measure/device/pace.h"

#include "base/array.h"
#include "base/text.h"

#include <math.h>

/* Below this, a call costs too little to think about. */
static const double CHEAP_FLOPS = 4e7;
/* A short call is made twice, and then up to this often while that takes less than this time. */
static const double SHORT_MS = 10, REPEATS_MS = 2;
/* A program's calls are timed for this long. */
static const double STRETCH_MS = 25;
enum { MOST_REPEATS = 10, PERIOD = 256 };

typedef struct sampling {
    sp_pace *pace;
    sp_calls *calls;
    const sp_request *request;
    struct sp_paced *program;
    double least;
} sampling;

static struct sp_paced *program_of(sp_pace *pace, const sp_request *request) {
    uint64_t key = sp_path_program(&request->path, &request->problem);
    for (size_t i = 0; i < SP_PROGRAMS_PACED; i++)
        if (pace->programs[i].key == key)
            return &pace->programs[i];
    struct sp_paced *program = &pace->programs[pace->program_count++ % SP_PROGRAMS_PACED];
    *program = (struct sp_paced){.key = key};
    return program;
}

static void learn(struct sp_paced *program, const sp_problem *problem, double ms) {
    double flops = sp_problem_flops(problem);
    if (flops < program->flops)
        return;
    program->ms = flops > program->flops ? ms : fmin(program->ms, ms);
    program->flops = flops;
}

/* A user's kernel may need sizes that another call does not have, and a square call of level 1 or 2
 * is no load. */
static bool may_make_others(const sampling *s) {
    return sp_path_ships(&s->request->path) && !s->request->alone &&
           sp_problem_is_blocked(&s->request->problem);
}

static sp_status predict(sampling *s, sp_error *error) {
    struct sp_paced *program = s->program;
    sp_pace *pace = s->pace;
    if (may_make_others(s) && program->load.best_ms == 0 &&
        (pace->idles || s->request->limit_ms > 0)) {
        SP_TRY(sp_load_find(&program->load, pace->idles ? &pace->clocks : NULL,
                            &s->request->problem, s->calls, error));
        learn(program, &program->load.problem, program->load.best_ms);
    }
    if (program->flops > 0)
        pace->expected_ms = program->ms * sp_problem_flops(&s->request->problem) / program->flops;
    return SP_OK;
}

/* A long call follows the load, which has another size. A variant of plain GEMM borrows its buffer.
 */
static bool alternates(const sampling *s) {
    const sp_request *r = s->request;
    return s->pace->idles && !r->one_size && r->purpose != SP_CHECK && may_make_others(s) &&
           sp_path_index(&r->path, &r->problem) == SP_INDIRECT &&
           (r->path.engine == SP_ON_CLBLAST || r->problem.routine != SP_GEMM) &&
           fmin(s->pace->expected_ms, s->least) < SHORT_MS;
}

/* Its longest side differs by whole tiles, so it launches the same kernels. */
static sp_status call_another_size(sampling *s, sp_error *error) {
    sp_problem other = s->request->problem;
    sp_field longest = SP_F_M;
    double ms;
    for (sp_field field = SP_F_N; field <= SP_F_K; field++)
        longest = sp_problem_get(&other, field) > sp_problem_get(&other, longest) ? field : longest;
    uint32_t side = sp_problem_get(&other, longest);
    sp_problem_set(&other, longest, side > PERIOD ? side - PERIOD : side + PERIOD);
    sp_problem_normalize(&other);
    return s->calls->other(s->calls, &other, &ms, error);
}

static sp_status call(sampling *s, double *ms, sp_error *error) {
    if (alternates(s))
        SP_TRY(call_another_size(s, error));
    SP_TRY(s->calls->own(s->calls, ms, error));
    s->least = fmin(s->least, *ms);
    return SP_OK;
}

static sp_status warm(sampling *s, sp_error *error) {
    if (!s->pace->idles || !may_make_others(s))
        return SP_OK;
    return sp_load_warm(&s->program->load, &s->pace->clocks, s->calls, error);
}

/* Without a load, the call has to warm the device itself. */
static sp_status repeat(sampling *s, sp_error *error) {
    sp_clocks *clocks = &s->pace->clocks;
    double busy = 0, owed = may_make_others(s) ? 0 : sp_clocks_owed_ms(clocks, s->calls);
    SP_TRY(warm(s, error));
    for (int count = 0; count < 2 || busy < owed || (count < MOST_REPEATS && busy < REPEATS_MS);
         count++) {
        double ms;
        SP_TRY(call(s, &ms, error));
        busy += ms;
    }
    if (owed > 0)
        clocks->warm_at_ms = s->calls->now_ms(s->calls);
    return SP_OK;
}

/* The call on fresh input, whose output is kept if it is to be checked. */
static sp_status call_afresh(sampling *s, bool warms, sp_error *error) {
    const sp_request *request = s->request;
    double ms;
    SP_TRY(s->calls->refresh(s->calls, error));
    if (warms)
        SP_TRY(warm(s, error));
    SP_TRY(call(s, &ms, error));
    return request->purpose == SP_TIME ? SP_OK : s->calls->keep(s->calls, error);
}

/* A call with the same remainders by 256 launches the same kernels. */
static sp_status launch_first(sampling *s, sp_error *error) {
    sp_problem small = s->request->problem;
    double ms;
    if (!may_make_others(s) || !s->pace->idles)
        return call(s, &ms, error);
    for (sp_field field = SP_F_M; field <= SP_F_K; field++)
        sp_problem_set(&small, field, (sp_problem_get(&small, field) - 1) % PERIOD + 1);
    small.batch = 1;
    sp_problem_normalize(&small);
    return s->calls->other(s->calls, &small, &ms, error);
}

static sp_status time_calls(sampling *s, bool first, sp_error *error) {
    bool idles = s->pace->idles;
    double expected = s->pace->expected_ms;
    if (idles && expected > 0 && expected < SHORT_MS) {
        SP_TRY(repeat(s, error));
        return s->request->purpose == SP_TIME ? SP_OK : call_afresh(s, false, error);
    }
    if (first || (!idles && sp_problem_flops(&s->request->problem) < CHEAP_FLOPS)) {
        SP_TRY(s->calls->refresh(s->calls, error));
        SP_TRY(launch_first(s, error));
    }
    SP_TRY(call_afresh(s, true, error));
    return idles && s->least < SHORT_MS ? repeat(s, error) : SP_OK;
}

/* A program pays for its slow calls as well as for its fast ones, so its time is the mean. */
static sp_status time_stretch(sampling *s, sp_error *error) {
    double busy = 0, count = 0;
    while (busy < STRETCH_MS) {
        double ms;
        SP_TRY(call(s, &ms, error));
        busy += ms;
        count++;
    }
    s->least = busy / count;
    return SP_OK;
}

sp_status sp_pace_sample(sp_pace *pace, sp_calls *calls, const sp_request *request, bool first,
                         sp_sample *sample, sp_error *error) {
    sampling s = {pace, calls, request, program_of(pace, request), HUGE_VAL};
    bool only_checks = request->purpose == SP_CHECK;
    pace->expected_ms = 0;
    if (!only_checks ||
        (request->limit_ms > 0 && sp_problem_flops(&request->problem) >= CHEAP_FLOPS))
        SP_TRY(predict(&s, error));
    if (request->limit_ms > 0 && pace->expected_ms > request->limit_ms) {
        sample->outcome = SP_OUT_OF_REACH;
        sample->ms = pace->expected_ms;
        sample->waited_ms = request->limit_ms;
        sp_text_format(sample->cause, sizeof sample->cause,
                       "the call would take about %.2g s, and --call-limit is %.3g s",
                       sample->ms / 1e3, request->limit_ms / 1e3);
        return SP_OK;
    }
    if (only_checks) {
        SP_TRY(call_afresh(&s, false, error));
        sample->ms = s.least;
        return SP_OK;
    }
    SP_TRY(time_calls(&s, first, error));
    learn(s.program, &request->problem, s.least);
    if (request->as_program && s.least < STRETCH_MS)
        SP_TRY(time_stretch(&s, error));
    sample->ms = s.least;
    return SP_OK;
}
