#include "search/workloads/planner.h"

#include <math.h>
#include <stdlib.h>

/* A kernel with a smaller share of the time cannot repay its search. */
static const double LEAST_SHARE = 0.04;
/* Where each part ends at the latest, as a share of the time limit. */
static const double KERNELS_END = 0.7, SURFACE_END = 0.85, PATHS_END = 0.88;
/* The work after the searches is mostly compiling, and so is measured in a search's batches of
 * candidates. These many go to the winner's checks and the surface, to comparing, and to verifying
 * each routine. */
static const double FOR_SURFACE = 0.75, FOR_COMPARING = 0.5, FOR_ROUTINE = 0.25;
/* That work also makes the program's calls about this often, which counts if they are long. */
static const double PASSES_AT_END = 4;
/* A step's last candidates end by this share of its time, and then the best are timed again. */
static const double EXPLORING = 0.8;

static double moment(const sp_schedule *schedule, double share) {
    double limit_ms = schedule->seconds * 1e3,
           free_ms = fmax(limit_ms - PASSES_AT_END * schedule->calls_ms, limit_ms / 2);
    return limit_ms > 0 ? schedule->started_ms + share * free_ms : 0;
}

sp_status sp_planner_open(const sp_plan *given, const sp_workload *workload, sp_schedule *schedule,
                          sp_job *job, sp_planner **planner, sp_error *error) {
    sp_planner *a = *planner = calloc(1, sizeof *a);
    if (!a)
        return sp_fail_memory(error);
    a->given = given;
    a->plan = *given;
    a->plan.count = 0;
    a->schedule = schedule;
    a->weighing.job = job;
    if (!(a->plan.steps = calloc(given->count + 1, sizeof *a->plan.steps)))
        return sp_fail_memory(error);
    return sp_weighing_open(&a->weighing, workload, error);
}

/* What the step is likely to gain: the kernel's share of the time, times its family's budget, which
 * is larger where the parameters matter more. It is 0 for a step that is not worth running. */
static double promise_of(const sp_planner *planner, const sp_step *step) {
    if (!step->known)
        return 0;
    double share = planner->stakes.shares[sp_kernel_index(step->known)];
    return share < LEAST_SHARE ? 0 : share * step->known->budget;
}

/* The weight by which the steps share the time. A search gains most with its first candidates, so
 * twice the promise does not earn twice the time. */
static double claim_of(const sp_planner *planner, const sp_step *step) {
    double promise = promise_of(planner, step);
    return promise > 0 ? sqrt(promise * step->known->compile_s) : 0;
}

static double batches_at_end(const sp_planner *planner) {
    return FOR_COMPARING + FOR_ROUTINE * __builtin_popcountll(planner->weighing.job->only_for);
}

/* Makes it the job's allowance. It expects steps as long as those of the one before. */
static void allow(sp_planner *planner, sp_allowance *allowance, double until_ms, double reserved) {
    sp_job *job = planner->weighing.job;
    if (allowance->until_ms == 0)
        *allowance = (sp_allowance){until_ms, reserved, moment(planner->schedule, 1),
                                    .step_ms = job->allowance ? job->allowance->step_ms : 0};
    job->allowance = allowance;
}

static void allow_time(sp_planner *planner, size_t at) {
    sp_allowance *allowance = &planner->schedule->steps[at];
    double claims = 0, now = sp_clock_ms(), end = moment(planner->schedule, KERNELS_END);
    for (size_t i = 0; i < planner->given->count; i++)
        claims += planner->settled[i] ? 0 : claim_of(planner, &planner->given->steps[i]);
    double share = EXPLORING * claim_of(planner, &planner->given->steps[at]) / claims;
    allow(planner, allowance, end > 0 ? now + share * (end - now) : 0,
          FOR_SURFACE + batches_at_end(planner));
}

/* A user's plan keeps its order. Otherwise the most promising step goes first: once that kernel is
 * tuned, another path may be too far behind to need a search. Returns SP_ABSENT if none is left. */
static size_t choose_step(const sp_planner *planner) {
    size_t chosen = SP_ABSENT;
    double most = 0;
    for (size_t i = 0; i < planner->given->count; i++) {
        double promise = planner->settled[i] ? 0 : promise_of(planner, &planner->given->steps[i]);
        if (promise > 0 && !planner->given->named_kernels)
            return i;
        if (promise > most) {
            most = promise;
            chosen = i;
        }
    }
    return chosen;
}

static void settle(sp_planner *planner, size_t at) {
    for (size_t i = planner->given->named_kernels ? at : 0; i <= at; i++)
        planner->settled[i] = true;
}

sp_status sp_planner_next(sp_planner *planner, const sp_settings *settings, sp_error *error) {
    sp_job *job = planner->weighing.job;
    bool first = planner->schedule->calls_ms == 0;
    SP_TRY(sp_weighing_update(&planner->weighing, settings, &planner->stakes, error));
    for (size_t i = 0; first && i < planner->weighing.timed; i++)
        planner->schedule->calls_ms +=
            isfinite(planner->weighing.timings[i].ms) ? planner->weighing.timings[i].ms : 0;
    for (size_t at; (at = choose_step(planner)) != SP_ABSENT;) {
        const sp_step *given = &planner->given->steps[at];
        allow_time(planner, at);
        settle(planner, at);
        if (!sp_allowance_permits(job->allowance, 0)) {
            sp_note(job->sampler.listener, "no time is left for %s; raise --time-limit",
                    given->known->name);
            continue;
        }
        sp_step *step = &planner->plan.steps[planner->plan.count++];
        *step = *given;
        step->problems = (sp_workload){0};
        step->grid = (sp_sweep){0};
        step->by_gflops = false;
        /* A program uses few kernels, so each can have a longer search. */
        step->budget *= planner->given->named_kernels ? 3 : 1;
        return sp_stake_problems(&planner->stakes.of[sp_kernel_index(step->known)], &step->problems,
                                 error);
    }
    return SP_OK;
}

/* The sweep's T and surface are for the calls that the program makes with other inputs. They go
 * into the workload's section, since a profile has one section for its paths. */
static sp_status sweep_then_time(sp_planner *planner, const sp_workload *workload,
                                 sp_sweep_job sweep, sp_error *error) {
    sp_job *job = planner->weighing.job;
    sp_problem pattern = {.precision = job->precision, .batch = 1};
    sp_search_options options = job->search;
    size_t before = job->sections.count;
    sweep.patterns = &pattern;
    sweep.count = 1;
    sweep.modelled = job->only_for;
    job->search.effort = SP_QUICK;
    sp_status status = sp_job_sweep(job, &sweep, error);
    job->search = options;
    sp_section swept = {0};
    const sp_variants *in_force = job->variants;
    if (job->sections.count > before) {
        swept = job->sections.sections[--job->sections.count];
        job->variants = &swept.extras.variants;
        job->previous = job->threshold;
        job->keeps_previous = true;
    }
    if (status == SP_OK)
        status = sp_job_workload(job, workload, error);
    job->variants = in_force;
    if (job->sections.count > before) {
        sp_extras *extras = &job->sections.sections[before].extras;
        extras->surface = swept.extras.surface;
        swept.extras.surface = NULL;
        sp_status added = sp_variants_add_all(&extras->variants, &swept.extras.variants, error);
        status = added == SP_OK ? status : added;
    }
    sp_section_free(&swept);
    return status;
}

sp_status sp_planner_paths(sp_planner *planner, const sp_workload *workload,
                           const sp_sweep_job *sweep, sp_error *error) {
    sp_job *job = planner->weighing.job;
    if (planner->given->tunes_trsv && planner->stakes.shares[SP_TRSV_INDEX] >= LEAST_SHARE)
        SP_TRY(sp_job_trsv(job, &planner->stakes.of[SP_TRSV_INDEX].calls->problem, error));
    if (!sp_workload_switches(workload, job->precision))
        return SP_OK;
    sp_schedule *schedule = planner->schedule;
    allow(planner, &schedule->surface, moment(schedule, SURFACE_END), batches_at_end(planner));
    bool sweeps = !job->keeps_previous && sweep->grid && sweep->grid->count && !sweep->cubes_only &&
                  sp_allowance_permits(job->allowance, 0);
    double last_ms = moment(schedule, 1) - batches_at_end(planner) * job->allowance->step_ms;
    job->allowance = NULL;
    allow(planner, &schedule->paths,
          schedule->seconds > 0 ? fmin(moment(schedule, PATHS_END), last_ms) : 0, 0);
    if (sweeps)
        return sweep_then_time(planner, workload, *sweep, error);
    return sp_job_workload(job, workload, error);
}

void sp_planner_close(sp_planner *planner) {
    if (planner)
        sp_plan_free(&planner->plan);
    free(planner);
}
