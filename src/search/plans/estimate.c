/* How long a plan takes from a cold kernel cache, roughly: for --dry-run and the progress line. */
#include "clblast/family/family.h"
#include "search/kernels/race.h"
#include "search/plans/run.h"

#include <math.h>

/* Seconds to compile a user's kernel, to find T and the surface, and to verify one routine. */
static const double USER_COMPILE_S = 0.5, SWITCH_S = 15, VERIFY_S = 2;
static const double FLOPS_PER_CYCLE = 2;

double sp_step_estimate_s(const sp_step *step, size_t candidates, const sp_device_info *info) {
    double flops = 0,
           rate = fmax(FLOPS_PER_CYCLE * info->compute_units * info->clock_mhz * 1e6, 1e9);
    for (size_t p = 0; p < step->problems.count; p++)
        flops += sp_problem_flops(&step->problems.calls[p].problem);
    const sp_kernel *family = step->known;
    bool on_gemm = family && step->problems.calls->problem.routine == SP_GEMM;
    double compile_s =
        family ? fmax(family->compile_s, on_gemm ? sp_family_xgemm.compile_s : 0) : USER_COMPILE_S;
    /* With its warm-up and a share of the later rounds, a candidate runs about three times. */
    return (double)candidates * (compile_s + 3 * flops / rate);
}

double sp_plan_estimate_s(const sp_plan *plan, size_t steps, const sp_job *job) {
    double seconds = 0;
    for (const sp_step *step = plan->steps; step < plan->steps + steps; step++)
        seconds += sp_step_is_switch(step)
                       ? SWITCH_S
                       : sp_step_estimate_s(step,
                                            step->budget ? sp_step_budget(step, &job->search)
                                                         : sp_step_combinations(step),
                                            job->info);
    return seconds;
}

double sp_plan_verifying_s(const sp_plan *plan) {
    sp_routine_set routines = 0;
    for (const sp_step *step = plan->steps; step < plan->steps + plan->count; step++)
        for (int path = 0; step->known && path < SP_CLBLAST_PATHS; path++)
            routines |= step->known->reaches[path];
    return VERIFY_S * __builtin_popcountll(routines);
}
