/* The stage between a search and the database. It resolves the configuration that saving would
 * give, and runs calls of odd sizes under it:
 *
 *   - for a new kernel, every routine that launches it, or in a profile those that the program
 *     calls;
 *   - for a new T, GEMM and the routines that were timed. SYMM, HEMM, TRMM and TRSM go through
 *     GEMM's own code, and each routine costs a compile. The batched GEMMs have their own code, so
 *     they are added where a known fault is near;
 *   - for each variant that the job has timed, its path's examples of each routine that it takes;
 *   - the recorded calls of a program, as it made them, on the variants that they will take;
 *   - a long sum for each of those routines and paths, and the program's own longest;
 *   - every call that was wrong with other parameters, and a longer one of the same width as a
 *     thin call that is wrong with these.
 *
 * Whatever fails goes on record through the guard. The configuration is safe if the record, old
 * and new, holds nothing against it. */
#include "pipeline/stages.h"
#include "verify/verifier.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ON_RECORD = 64, MOST_STRETCHED = 3, LARGEST_STRETCH = 1024, MOST_RECORDED = 1000 };

typedef struct checks {
    sp_stages *stages;
    const sp_policy *policy;
    sp_verifier list;
} checks;

static void count(sp_verification *v, const sp_problem *problem, const sp_sample *sample) {
    v->calls++;
    v->routines |= sample->outcome == SP_PASSED ? SP_ROUTINE(problem->routine) : 0;
    v->failed += sample->outcome != SP_PASSED;
}

static sp_status add_for_threshold(checks *c, const sp_results *results, sp_error *error) {
    sp_tiling tiling = sp_setup_tiling(c->list.setup, c->list.on.settings);
    bool risk = sp_tiling_any_fault(&tiling) || !sp_setup_find(c->list.setup, SP_XGEMM);
    for (int path = 0; path < SP_PATHS; path++) {
        bool has_gemm = false;
        for (const sp_result *result = results->first; result; result = result->next) {
            sp_problem timed = result->kind == SP_WORKLOAD_RESULT && result->workload.count
                                   ? result->workload.shapes->call.problem
                                   : result->pattern;
            if (result->kind != SP_SWEEP_RESULT && result->kind != SP_WORKLOAD_RESULT)
                continue;
            has_gemm |= timed.routine == SP_GEMM;
            SP_TRY(sp_verifier_add_odd(&c->list, timed, path, error));
        }
        if (!has_gemm)
            SP_TRY(sp_verifier_add_odd(&c->list, (sp_problem){.routine = SP_GEMM}, path, error));
        for (uint32_t routine = SP_GEMM_BATCHED; risk && routine <= SP_GEMM_STRIDED; routine++)
            SP_TRY(sp_verifier_add_odd(&c->list, (sp_problem){.routine = routine}, path, error));
    }
    return SP_OK;
}

/* Returns -1 for a call that stays on stock CLBlast. */
static int way_of(const checks *c, const sp_problem *problem) {
    const sp_variant *variant = sp_policy_assign(c->policy, problem).decision.variant;
    return problem->precision != c->stages->precision || sp_variant_is_stock(variant)
               ? -1
               : SP_FIRST_VARIANT + (int)(variant - c->policy->variants.items);
}

static sp_status add_recorded(checks *c, sp_verification *v, sp_error *error) {
    const sp_workload *recorded = c->stages->recorded;
    for (size_t i = 0; recorded && i < recorded->count && v->exact < MOST_RECORDED; i++) {
        sp_problem problem = recorded->calls[i].problem;
        int way = way_of(c, &problem);
        way = way < 0 ? sp_policy_assign(c->policy, &problem).path : way;
        size_t before = c->list.calls[way].count;
        problem.guard = 1;
        if (problem.precision == c->stages->precision)
            SP_TRY(sp_verifier_add(&c->list, &problem, way, error));
        v->exact += c->list.calls[way].count - before;
    }
    return SP_OK;
}

/* Of each routine's calls on each variant, the one with the longest sums. */
static sp_status add_longest_sums(checks *c, sp_error *error) {
    const sp_workload *calls = c->stages->workload;
    const sp_problem *longest[SP_ROUTINES][SP_WAYS] = {0};
    for (size_t i = 0; calls && i < calls->count; i++) {
        const sp_problem *problem = &calls->calls[i].problem;
        int way = way_of(c, problem);
        const sp_problem **known = way < 0 ? NULL : &longest[problem->routine][way];
        if (known && (!*known || sp_problem_terms(problem) > sp_problem_terms(*known)))
            *known = problem;
    }
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
        for (int way = 0; way < SP_WAYS; way++)
            if (longest[routine][way])
                SP_TRY(sp_verifier_add_sum(&c->list, longest[routine][way], way, error));
    return SP_OK;
}

/* The routines of which the section gives some calls to one of its variants. */
static sp_routine_set routines_given(const sp_extras *extras, size_t variant) {
    sp_routine_set routines = 0;
    for (size_t i = 0; i < extras->variants.model_count; i++)
        if (extras->variants.models[i].variant == variant && extras->variants.models[i].margin > 0)
            routines |= extras->variants.models[i].routines;
    uint32_t id = sp_variant_id(&extras->variants.items[variant]);
    for (size_t i = 0; i < extras->shape_count; i++)
        if (sp_choice_winner(&extras->shapes[i]) && sp_choice_winner(&extras->shapes[i])->id == id)
            routines |= SP_ROUTINE(extras->shapes[i].problem.routine);
    return sp_variant_is_stock(&extras->variants.items[variant]) ? 0 : routines;
}

static sp_status add_for_variants(checks *c, const sp_extras *extras, sp_error *error) {
    for (size_t i = 0; i < extras->variants.count; i++) {
        size_t at =
            sp_variants_find(&c->policy->variants, sp_variant_id(&extras->variants.items[i]));
        sp_routine_set routines = at == SP_ABSENT ? 0 : routines_given(extras, i);
        for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
            if (routines & SP_ROUTINE(routine))
                SP_TRY(sp_verifier_add_for_variant(&c->list, at, routine, error));
    }
    return SP_OK;
}

static bool gives_calls_to_failed(const sp_job *job) {
    bool gives = false;
    for (size_t i = 0; i < job->sections.count; i++) {
        const sp_extras *extras = &job->sections.sections[i].extras;
        for (size_t j = 0; j < extras->variants.count; j++)
            gives |= routines_given(extras, j) &&
                     sp_failures_rule_out(job->failures, &extras->variants.items[j], &job->setup,
                                          SP_BROKE);
    }
    return gives;
}

/* Keeps the shortest side, and lengthens the others up to the volume. Returns false for a cube, or
 * if that would change little. */
static bool stretch(sp_problem *problem, double volume) {
    uint32_t *sides[] = {&problem->m, &problem->n, &problem->k}, *shortest = sides[0];
    double factor = sqrt(volume / ((double)problem->m * problem->n * problem->k));
    if (factor < 1.1 || (problem->m == problem->n && problem->n == problem->k))
        return false;
    for (size_t i = 1; i < SP_COUNT(sides); i++)
        shortest = *sides[i] < *shortest ? sides[i] : shortest;
    for (size_t i = 0; i < SP_COUNT(sides); i++)
        if (sides[i] != shortest)
            *sides[i] = (uint32_t)(*sides[i] * factor);
    problem->batch = 1;
    return true;
}

/* T knows volumes alone, and a fault may go by one side. Then a T just above the wrong call would
 * still send many like it down that path, which the library's own T does not. */
static sp_status add_from_record(checks *c, uint32_t threshold, unsigned kernels, sp_error *error) {
    const sp_failures *failures = &c->stages->known.failures;
    uint32_t stock_threshold = c->stages->info->threshold[c->stages->precision];
    size_t repeated = 0, stretched = 0;
    for (size_t i = failures->count; i-- > 0;) {
        const sp_failure *failure = &failures->items[i];
        sp_problem problem = failure->problem;
        bool reached = (threshold && sp_routines[problem.routine].switches) ||
                       (kernels & sp_kernels_reaching(problem.routine, failure->path));
        if (failure->outcome != SP_WRONG || !reached || failure->values)
            continue;
        if (!sp_failure_applies(failure, c->list.setup, c->list.on.settings)) {
            if (repeated++ < MOST_ON_RECORD)
                SP_TRY(sp_verifier_add(&c->list, &problem, failure->path, error));
        } else if (threshold && threshold < stock_threshold && failure->path == SP_INDIRECT &&
                   sp_routines[problem.routine].structure == SP_GENERAL &&
                   stretched < MOST_STRETCHED &&
                   stretch(&problem, pow(fmin(stock_threshold - 1, LARGEST_STRETCH), 3))) {
            stretched++;
            SP_TRY(sp_verifier_add(&c->list, &problem, SP_INDIRECT, error));
        }
    }
    return SP_OK;
}

static sp_status run(sp_verifier *list, sp_sampler *sampler, sp_verification *v, sp_error *error) {
    for (size_t left; (left = sp_verifier_left(list));) {
        sp_problem problem;
        sp_sample sample;
        sp_progress(sampler->listener, "verifying", (double)v->calls / (double)(v->calls + left));
        SP_TRY(sp_verifier_next(list, sampler, &problem, &sample, error));
        count(v, &problem, &sample);
    }
    return SP_OK;
}

static sp_status check(checks *c, sp_job *job, unsigned kernels, sp_verification *v,
                       sp_error *error) {
    c->stages->guard.setup = c->list.setup;
    SP_TRY(sp_verifier_add_for_kernels(&c->list, kernels, error));
    if (job->threshold)
        SP_TRY(add_for_threshold(c, &job->results, error));
    for (size_t i = 0; i < job->sections.count; i++)
        SP_TRY(add_for_variants(c, &job->sections.sections[i].extras, error));
    SP_TRY(add_recorded(c, v, error));
    SP_TRY(add_longest_sums(c, error));
    if (kernels)
        SP_TRY(sp_verifier_compile(&c->list, job->sampler.timer, error));
    SP_TRY(run(&c->list, &job->sampler, v, error));
    SP_TRY(add_from_record(c, job->threshold, kernels, error));
    return run(&c->list, &job->sampler, v, error);
}

static bool is_suspect(const sp_failures *failures, const sp_failure *failure,
                       const sp_setup *setup, unsigned new) {
    return (failure->outcome == SP_WRONG ? failure->overridden : failure->overridden & new) &&
           sp_failure_applies(failure, setup, &setup->overrides) &&
           sp_failures_blame_kernels(failures, failure, setup);
}

sp_status sp_stages_blame(sp_stages *s, const sp_setup *setup, unsigned new, sp_error *error) {
    const sp_failures *failures = &s->known.failures;
    sp_setup *bare = malloc(sizeof *bare);
    if (!bare)
        return sp_fail_memory(error);
    *bare = *setup;
    bare->overrides.count = bare->fallback.count = 0;
    const sp_setup *before = s->guard.setup;
    s->guard.setup = bare;
    sp_sampler quiet = {.timer = &s->guard.timer};
    sp_status status = SP_OK;
    for (size_t i = 0; i < failures->count && status == SP_OK; i++) {
        if (!is_suspect(failures, &failures->items[i], setup, new))
            continue;
        sp_problem problem = failures->items[i].problem;
        sp_path path = sp_path_of(failures->items[i].path, &sp_no_settings);
        sp_sample sample;
        status = sp_sampler_check(&quiet, &problem, &path, &sample, error);
    }
    s->guard.setup = before;
    free(bare);
    return status;
}

/* What the known sections give in the target, with the proposed ones if there are any. It
 * replaces `configuration`. */
static sp_status resolve(const sp_stages *s, const sp_db *proposed, sp_target target,
                         sp_configuration *configuration, sp_error *error) {
    sp_db db;
    sp_configuration_free(configuration);
    sp_status status = sp_db_select(&s->known, &(sp_db_filter){.precision = -1}, &db, error);
    if (status == SP_OK && proposed)
        status = sp_db_add_measured(&db, proposed, error);
    if (status == SP_OK)
        status = sp_db_merge(&db, error);
    if (status == SP_OK)
        status = sp_db_resolve(&db, &target, NULL, configuration, error);
    sp_db_free(&db);
    return status;
}

static bool thresholds_allowed(const sp_job *job, sp_bounds bounds) {
    bool allowed = !job->threshold || sp_bounds_allow(bounds, job->threshold);
    for (size_t i = 0; i < job->sections.count; i++) {
        const sp_section *section = &job->sections.sections[i];
        const sp_surface *surface = section->extras.surface;
        if (sp_section_is_switch(section))
            allowed &= sp_bounds_allow(bounds, sp_section_threshold(section));
        if (surface)
            allowed &= surface->low >= bounds.low && surface->high <= bounds.high;
    }
    return allowed;
}

/* `proposed` is what saving would give if nothing were on record, and `scratch` is room for
 * another. */
static sp_status verify(checks *c, sp_job *job, const sp_target *start, const sp_setup *start_setup,
                        sp_configuration *proposed, sp_configuration *scratch, sp_verification *v,
                        sp_error *error) {
    sp_stages *s = c->stages;
    const sp_failures *failures = &s->known.failures;
    unsigned kernels = sp_db_kernels(&job->sections) & ~(1U << SP_SWITCH_INDEX);
    sp_target applying = sp_stages_applying(s), trusting = applying;
    trusting.trusting = true;
    SP_TRY(resolve(s, &job->sections, trusting, proposed, error));
    SP_TRY(sp_stages_blame(s, &job->setup, kernels, error));
    SP_TRY(sp_stages_blame(s, &proposed->setup, kernels, error));
    SP_TRY(resolve(s, &job->sections, applying, scratch, error));
    v->setup = scratch->setup;
    c->policy = &scratch->policy;
    c->list.variants = &scratch->policy.variants;
    c->list.uncalled = scratch->uncalled;
    if (job->sections.count)
        SP_TRY(check(c, job, kernels, v, error));
    SP_TRY(sp_stages_blame(s, &v->setup, kernels, error));

    v->kernels_to_blame = (sp_setup_changes(&proposed->setup, &v->setup) & kernels) != 0;
    for (size_t i = 0; i < failures->count; i++)
        v->kernels_to_blame |= is_suspect(failures, &failures->items[i], &v->setup, kernels);
    /* The search must not have run on parameters that have been withdrawn since. */
    SP_TRY(resolve(s, NULL, *start, scratch, error));
    v->kernels_to_blame |= sp_setup_changes(start_setup, &scratch->setup) != 0;
    v->bounds = sp_failures_bounds(failures, &v->setup);
    v->safe = !v->kernels_to_blame && !gives_calls_to_failed(job) &&
              thresholds_allowed(job, sp_bounds_meet(v->bounds, sp_job_bounds(job)));
    return SP_OK;
}

sp_status sp_stages_verify(sp_stages *s, sp_job *job, const sp_target *start,
                           const sp_setup *start_setup, sp_verification *v, sp_error *error) {
    sp_configuration *both = calloc(2, sizeof *both);
    if (!both)
        return sp_fail_memory(error);
    v->safe = v->kernels_to_blame = false;
    v->calls = v->failed = v->exact = 0;
    v->routines = 0;
    checks c = {
        s, .list = {s->info, s->precision, .on.settings = &v->setup.overrides, .setup = &v->setup}};
    sp_status status = verify(&c, job, start, start_setup, &both[0], &both[1], v, error);
    sp_verifier_free(&c.list);
    sp_configuration_free(&both[0]);
    sp_configuration_free(&both[1]);
    free(both);
    return status;
}
