/* The table that ends a tuning of kernels: calls under CLBlast's own parameters and under the new
 * configuration. A winner's own times flatter it, since it was chosen for them. So these are taken
 * anew, in turns, and never come from the store. Each is a median, so that one lucky call decides
 * nothing. */
#include "pipeline/stages.h"

#include <stdlib.h>

enum { ROUNDS = 9, LEAST_ROUNDS = 3 };
/* A long call needs fewer rounds. */
static const double ENOUGH_MS = 600;

static const sp_problem shown[] = {
    {.routine = SP_GEMM, .m = 1000, .n = 1000, .k = 1000},
    {.routine = SP_GEMM, .m = 100, .n = 100, .k = 100},
    {.routine = SP_SYRK, .m = 512, .k = 512},
    {.routine = SP_TRSM, .m = 256, .n = 256},
    {.routine = SP_OMATCOPY, .m = 1024, .n = 1024},
    {.routine = SP_OMATCOPY, .m = 1024, .n = 1024, .transa = SP_TRANSPOSED},
    {.routine = SP_GEMV_ROUTINE, .m = 2048, .k = 2048},
    {.routine = SP_GEMV_ROUTINE, .m = 2048, .k = 2048, .layout = SP_COLUMN_MAJOR},
    {.routine = SP_GEMV_ROUTINE, .m = 1000, .k = 1000},
    {.routine = SP_TRSV, .m = 1024},
    {.routine = SP_GER, .m = 1024, .n = 1024},
    {.routine = SP_AXPY, .n = 4194304},
    {.routine = SP_DOT, .n = 2097152},
    {.routine = SP_CONVGEMM, .m = 64, .n = 32, .k = 32, .batch = 4},
};
_Static_assert(SP_COUNT(shown) <= SP_MOST_COMPARED, "the result has room for them");

typedef struct side {
    sp_setup setup;
    sp_guard guard;
    uint32_t threshold;
    const sp_policy *policy; /* NULL if T alone chooses the path */
    sp_settings routed;
} side;

static sp_path path_of(side *s, const sp_problem *problem) {
    if (s->policy) {
        sp_route route = sp_policy_route(s->policy, problem);
        return sp_route_path(&route, &s->routed);
    }
    return sp_path_clblast(sp_routines[problem->routine].switches ? s->threshold : 0,
                           &s->setup.overrides);
}

static sp_status compare(side sides[2], struct sp_comparison *row, sp_tuning *tuning,
                         const sp_listener *listener, sp_error *error) {
    sp_series series[2] = {{0}};
    sp_status status = SP_OK;
    for (size_t turn = 0; turn < (size_t)2 * ROUNDS && status == SP_OK; turn++) {
        size_t i = (turn + turn / 2) % 2;
        if (sides[1].policy && turn % 2 == 0 && turn / 2 >= LEAST_ROUNDS &&
            series[0].least * (double)series[0].count > ENOUGH_MS)
            break;
        sp_sampler sampler = {.timer = &sides[i].guard.timer,
                              .listener = listener,
                              .tolerant = true,
                              .as_program = sides[1].policy != NULL};
        sp_path path = path_of(&sides[i], &row->problem);
        if (!sp_guard_fault(&sides[i].setup, &row->problem, sp_path_index(&path, &row->problem)))
            status = sp_sampler_take(&sampler, &row->problem, &path, &series[i], error);
        tuning->wrong |= sampler.wrong > 0;
    }
    for (size_t i = 0; i < 2; i++) {
        row->ms[i] = sp_series_usable(&series[i]) && series[i].good == series[i].count
                         ? sp_median(series[i].ms, series[i].count)
                         : 0;
        sp_series_free(&series[i]);
    }
    return status;
}

static sp_status compare_all(const sp_stages *s, side sides[2], unsigned kernels, sp_tuning *tuning,
                             const sp_listener *listener, sp_error *error) {
    sp_request stock[SP_COUNT(shown)];
    size_t count = 0;
    for (size_t i = 0; i < SP_COUNT(shown); i++) {
        sp_problem problem = shown[i];
        problem.precision = s->precision;
        sp_problem_normalize(&problem);
        unsigned reaching = sp_kernels_reaching(problem.routine, SP_DIRECT) |
                            sp_kernels_reaching(problem.routine, SP_INDIRECT);
        if (kernels & reaching && sp_problem_exists(&problem) &&
            sp_device_check_memory(s->info, &problem, NULL) == SP_OK)
            stock[count++] = (sp_request){problem, path_of(sides, &problem), .purpose = SP_CHECK};
    }
    /* A check is not held to the limit on one call, so it is made only where there is none. */
    if (sides->guard.limit_ms == 0)
        SP_TRY(sides->guard.timer.prepare(&sides->guard.timer, stock, count, error));
    for (size_t i = 0; i < count; i++) {
        struct sp_comparison *row = &tuning->comparisons[i];
        sp_progress(listener, "stock against tuned", (double)i / (double)count);
        row->problem = stock[i].problem;
        SP_TRY(compare(sides, row, tuning, listener, error));
        tuning->comparison_count++;
    }
    return SP_OK;
}

/* The first side is CLBlast as it comes. Returns NULL if memory runs out. */
static side *make_sides(const sp_stages *s, const sp_setup *setup, sp_timer *timer) {
    side *sides = calloc(2, sizeof *sides);
    for (size_t i = 0; sides && i < 2; i++) {
        sides[i] = (side){*setup, s->guard, .threshold = s->info->threshold[s->precision]};
        sides[i].guard.setup = &sides[i].setup;
        sides[i].guard.inner = timer;
    }
    if (sides)
        sides[0].setup.overrides.count = sides[0].setup.fallback.count = 0;
    return sides;
}

sp_status sp_stages_compare(sp_stages *s, const sp_setup *setup, unsigned kernels, sp_timer *timer,
                            const sp_listener *listener, sp_tuning *tuning, sp_error *error) {
    side *sides = make_sides(s, setup, timer);
    if (!sides)
        return sp_fail_memory(error);
    sides[1].threshold = tuning->threshold ? tuning->threshold : s->saved.policy.threshold;
    sp_status status = compare_all(s, sides, kernels, tuning, listener, error);
    free(sides);
    return status;
}

sp_status sp_stages_compare_calls(sp_stages *s, const sp_configuration *configuration,
                                  const sp_call *calls, size_t count, sp_timer *timer,
                                  const sp_listener *listener, sp_tuning *tuning, sp_error *error) {
    side *sides = make_sides(s, &configuration->setup, timer);
    if (!sides)
        return sp_fail_memory(error);
    sides[1].policy = &configuration->policy;
    sp_status status = SP_OK;
    for (size_t i = 0; i < count && status == SP_OK; i++) {
        sp_progress(listener, "stock against tuned", 0.6 + 0.4 * (double)i / (double)count);
        tuning->comparisons[i].problem = calls[i].problem;
        status = compare(sides, &tuning->comparisons[i], tuning, listener, error);
        tuning->comparison_count += status == SP_OK;
    }
    free(sides);
    return status;
}
