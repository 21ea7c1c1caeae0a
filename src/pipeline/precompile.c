/* The stage that follows saving, so that a program's first run is as fast as its later ones. It
 * makes the small calls of runtime/compile.h through the timer, which checks them and survives a
 * crash. Most kernels are in the driver's cache by now. */
#include "pipeline/stages.h"
#include "runtime/compile.h"

#include <stdlib.h>

enum { MOST_CALLS = 200, MOST_REQUESTS = MOST_CALLS + 400 };

typedef struct list {
    const sp_stages *stages;
    sp_configuration configuration;
    sp_settings settings[SP_VARIANTS_MAX];
    sp_request requests[MOST_REQUESTS];
    size_t count;
} list;

/* A call that would meet a known fault is left out. */
static void add(list *l, sp_problem problem, const sp_variant *variant) {
    const sp_policy *policy = &l->configuration.policy;
    sp_problem_normalize(&problem);
    if (!variant || l->count == MOST_REQUESTS || !sp_problem_exists(&problem) ||
        sp_device_check_memory(l->stages->info, &problem, NULL) != SP_OK)
        return;
    sp_route route = sp_policy_route_on(policy, variant, &problem);
    sp_path path = sp_route_path(&route, &l->settings[variant - policy->variants]);
    sp_tiling tiling = sp_setup_tiling(&l->configuration.setup, path.settings);
    if (!sp_fault_of(&tiling, &problem, route.path))
        l->requests[l->count++] = (sp_request){problem, path, .purpose = SP_CHECK};
}

static void add_kernels(list *l, uint32_t routine, const sp_variant *variant) {
    for (uint32_t i = 0; i < SP_SMALL_CALLS; i++) {
        sp_call_key key = sp_small_call(routine, variant->path, i);
        add(l,
            (sp_problem){.routine = routine,
                         .precision = l->stages->precision,
                         .m = key.m,
                         .n = key.n,
                         .k = key.k,
                         .batch = key.batch,
                         .layout = key.layout,
                         .transa = key.transa,
                         .transb = key.transb},
            variant);
    }
}

static void add_routine(list *l, uint32_t routine) {
    const sp_policy *policy = &l->configuration.policy;
    if (!sp_switches(routine)) {
        sp_problem odd = sp_case_odd(&(sp_problem){routine, .precision = l->stages->precision});
        add(l, odd, sp_policy_route(policy, &odd).decision.variant);
        return;
    }
    for (size_t i = 0; i < policy->table.variant_count; i++)
        if (sp_variants_for(&policy->table, routine) >> i & 1)
            add_kernels(l, routine, &policy->variants[i]);
}

/* A wrong result goes on record. After any failure, the rest is left to the program. */
static sp_status launch(const list *l, sp_stages *s, const sp_listener *listener, sp_tuning *tuning,
                        sp_error *error) {
    sp_timer *timer = &s->pipeline->backend->timer;
    sp_sample sample = {0};
    for (size_t i = 0; i < l->count && sample.outcome == SP_PASSED; i++) {
        sp_progress(listener, "compiling what a program will launch", (double)i / (double)l->count);
        SP_TRY(sp_poll(listener, error));
        SP_TRY(timer->sample(timer, &l->requests[i], &sample, error));
        if (sample.outcome != SP_WRONG)
            continue;
        sp_failure failure = sp_failure_of(s->info, &s->library, &l->requests[i], &sample);
        char label[SP_PROBLEM_TEXT];
        sp_problem_label(&failure.problem, true, label);
        sp_note(listener, "%s, %s path: WRONG RESULT: %s", label, sp_path_names[failure.path],
                sample.cause);
        tuning->wrong = true;
        SP_TRY(sp_failures_add(&s->known.failures, &failure, error));
        sp_stages_commit_failures(s);
    }
    return SP_OK;
}

sp_status sp_stages_precompile(sp_stages *s, const sp_tune_request *request,
                               const sp_listener *listener, sp_tuning *tuning, sp_error *error) {
    list *l = calloc(1, sizeof *l);
    if (!l)
        return sp_fail_memory(error);
    l->stages = s;
    sp_target applying = sp_stages_applying(s);
    sp_status status = sp_db_resolve(&s->pipeline->db, &applying, NULL, &l->configuration, error);
    const sp_workload *calls = request->recorded ? request->recorded : request->workload;
    for (size_t i = 0; status == SP_OK && calls && i < calls->count && l->count < MOST_CALLS; i++) {
        const sp_problem *problem = &calls->calls[i].problem;
        if (problem->precision != s->precision || !request->plan)
            continue;
        sp_route route = sp_policy_route(&l->configuration.policy, problem);
        add(l, route.made, route.decision.variant);
    }
    for (uint32_t routine = 0; status == SP_OK && !calls && routine < SP_ROUTINES; routine++)
        if (tuning->verified_routines >> routine & 1)
            add_routine(l, routine);
    /* The calls of a workload without a plan have been timed as a program will make them. But the
     * GEMV path was timed without TRSV's block size, which is in the same program. */
    const sp_policy *policy = &l->configuration.policy;
    for (size_t i = 0; calls && !request->plan && i < policy->table.variant_count; i++)
        if (policy->variants[i].path == SP_GEMV)
            add_kernels(l, SP_GEMM, &policy->variants[i]);
    if (status == SP_OK)
        status = launch(l, s, listener, tuning, error);
    sp_configuration_free(&l->configuration);
    free(l);
    return status;
}
