#include "verify/verifier.h"

#include "measure/guard.h"
#include "runtime/choose.h"
#include "workload/cases.h"

static const sp_variant *variant_of(const sp_verifier *v, int way) {
    return way < SP_FIRST_VARIANT ? NULL : &v->variants->items[way - SP_FIRST_VARIANT];
}

static sp_path path_of(const sp_verifier *v, int way, const sp_problem *problem,
                       sp_settings *settings) {
    if (variant_of(v, way))
        return sp_variant_path(variant_of(v, way), problem, v->info->threshold[v->precision],
                               settings);
    return v->on.engine == SP_ON_USER_KERNEL ? v->on : sp_path_of(way, v->on.settings);
}

static bool takes(const sp_verifier *v, int way, const sp_problem *problem) {
    if (!variant_of(v, way))
        return !(v->uncalled & SP_ROUTINE(problem->routine)) &&
               !(v->setup && sp_guard_fault(v->setup, problem, way));
    sp_stock stock = sp_stock_of(v->setup, v->info->threshold[v->precision], v->info);
    return sp_variant_takes(variant_of(v, way), problem, &stock) && !sp_fault_unavoidable(problem);
}

sp_status sp_verifier_add(sp_verifier *v, const sp_problem *problem, int path, sp_error *error) {
    bool runs = sp_problem_exists(problem) && takes(v, path, problem) &&
                sp_device_check_memory(v->info, problem, NULL) == SP_OK;
    return runs ? sp_workload_add(&v->calls[path], problem, 1, error) : SP_OK;
}

sp_status sp_verifier_add_sum(sp_verifier *v, const sp_problem *call, int path, sp_error *error) {
    sp_problem sum;
    return sp_case_sum_of(call, &sum) ? sp_verifier_add(v, &sum, path, error) : SP_OK;
}

/* With beta = 0, C starts as NaN, which GEMV by itself would keep. */
static sp_status add_narrow(sp_verifier *v, sp_problem odd, sp_error *error) {
    sp_problem by_columns = odd, by_rows = odd;
    by_columns.n = by_rows.m = 2;
    by_columns.beta = SP_ZERO;
    SP_TRY(sp_verifier_add(v, &by_columns, SP_GEMV, error));
    return sp_verifier_add(v, &by_rows, SP_GEMV, error);
}

sp_status sp_verifier_add_odd(sp_verifier *v, sp_problem pattern, int path, sp_error *error) {
    pattern.precision = v->precision;
    sp_problem odd = sp_case_odd(&pattern), sum;
    if (sp_case_long_sum(&pattern, &sum))
        SP_TRY(sp_verifier_add(v, &sum, path, error));
    if (path == SP_GEMV)
        return add_narrow(v, odd, error);
    SP_TRY(sp_verifier_add(v, &odd, path, error));
    if (sp_problem_exists(&odd) && !(v->uncalled & SP_ROUTINE(odd.routine)))
        SP_TRY(sp_cases_make_round(&odd, 0, &v->calls[path], error));
    /* With GEMMK = 1, a batched call with an odd k runs on the fallback, so the tuned kernel would
     * go unchecked. Add a call with k = 128, which it does run. */
    if (!v->setup || odd.batch == 1 || path == SP_DIRECT)
        return SP_OK;
    sp_tiling tiling = sp_setup_tiling(v->setup, v->on.settings);
    sp_problem deeper = odd;
    deeper.k = 128;
    return sp_tiling_fault(&tiling, &odd) ? sp_verifier_add(v, &deeper, path, error) : SP_OK;
}

/* With beta = 0, C starts as NaN. */
sp_status sp_verifier_add_for_variant(sp_verifier *v, size_t variant, uint32_t routine,
                                      sp_error *error) {
    int way = SP_FIRST_VARIANT + (int)variant;
    sp_problem pattern = {routine, .precision = v->precision}, odd = sp_case_odd(&pattern), sum;
    sp_call_key key;
    if (sp_case_long_sum(&pattern, &sum))
        SP_TRY(sp_verifier_add(v, &sum, way, error));
    SP_TRY(sp_verifier_add(v, &odd, way, error));
    for (unsigned i = 0; sp_example_of(variant_of(v, way)->path, routine, i, &key); i++) {
        sp_problem example = sp_problem_of_key(&key, v->precision);
        example.alpha = SP_OTHER;
        example.beta = i % 2 ? SP_ZERO : SP_OTHER;
        example.guard = 1;
        sp_problem_normalize(&example);
        if (!takes(v, way, &example)) {
            example.alpha = SP_ONE;
            example.beta = SP_ZERO;
            sp_problem_normalize(&example);
        }
        SP_TRY(sp_verifier_add(v, &example, way, error));
    }
    return SP_OK;
}

sp_status sp_verifier_add_for_kernels(sp_verifier *v, unsigned kernels, sp_error *error) {
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
        /* The two triangles have a kernel each. */
        sp_problem pattern = {.routine = routine, .uplo = routine % 2 ? SP_LOWER : SP_UPPER};
        for (int path = 0; path < SP_CLBLAST_PATHS; path++)
            if (kernels & sp_kernels_reaching(routine, path))
                SP_TRY(sp_verifier_add_odd(v, pattern, path, error));
    }
    return SP_OK;
}

/* The first call of each routine and path compiles its program. */
sp_status sp_verifier_compile(const sp_verifier *v, sp_timer *timer, sp_error *error) {
    sp_request requests[SP_CLBLAST_PATHS * SP_ROUTINES];
    size_t count = 0;
    for (int path = 0; path < SP_CLBLAST_PATHS; path++) {
        sp_routine_set seen = 0;
        for (size_t i = 0; i < v->calls[path].count; i++) {
            const sp_problem *problem = &v->calls[path].calls[i].problem;
            if (!(seen & SP_ROUTINE(problem->routine)))
                requests[count++] =
                    (sp_request){*problem, sp_path_of(path, v->on.settings), .purpose = SP_CHECK};
            seen |= SP_ROUTINE(problem->routine);
        }
    }
    return timer->prepare(timer, requests, count, error);
}

size_t sp_verifier_left(const sp_verifier *v) {
    size_t left = 0;
    for (int way = 0; way < SP_WAYS; way++)
        left += v->calls[way].count - v->done[way];
    return left;
}

sp_status sp_verifier_next(sp_verifier *v, sp_sampler *sampler, sp_problem *problem,
                           sp_sample *sample, sp_error *error) {
    int way = 0;
    while (way + 1 < SP_WAYS && v->done[way] == v->calls[way].count)
        way++;
    *problem = v->calls[way].calls[v->done[way]++].problem;
    sp_settings settings;
    sp_path on = path_of(v, way, problem, &settings);
    return sp_sampler_check(sampler, problem, &on, sample, error);
}

void sp_verifier_free(sp_verifier *v) {
    for (int way = 0; way < SP_WAYS; way++)
        sp_workload_free(&v->calls[way]);
}
