/* The stage that follows saving, so that a program's first run is as fast as its later ones. A
 * driver knows a program by its source, which has the parameters of a whole group of kernels, and
 * it may compile each kernel only at its first launch. So we launch the kernels with just the
 * parameters of each variant. Most are in the driver's cache by now, and cost a small call. */
#include "pipeline/stages.h"

#include <stdlib.h>

enum { MOST_CALLS = 200, MOST_REQUESTS = MOST_CALLS + 400, WHOLE = 128, ODD = 67 };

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

/* The direct path has a kernel for each pair of transposes. The indirect path copies or transposes,
 * with or without padding, and GEMV has its fast kernels for whole blocks in either layout. */
static void add_kernels(list *l, uint32_t routine, const sp_variant *variant) {
    bool general = routine <= SP_GEMM_STRIDED;
    for (uint32_t i = 0; i < 4; i++) {
        bool direct = variant->path == SP_DIRECT && general;
        uint32_t side = direct || i / 2 ? ODD
                        : sp_group_of(routine) == SP_GEMM_GROUP && variant->path != SP_GEMV
                            ? WHOLE
                            : 4 * WHOLE;
        sp_problem problem = {.routine = routine,
                              .precision = l->stages->precision,
                              .m = side,
                              .n = variant->path == SP_GEMV ? 1 : side,
                              .k = side,
                              .batch = 2,
                              .layout = direct ? SP_ROW_MAJOR : i % 2,
                              .transa = direct ? i % 2 : SP_PLAIN,
                              .transb = direct ? i / 2 : SP_PLAIN};
        add(l, problem, variant);
    }
}

static bool serves(const sp_variant *variant, uint32_t routine) {
    if (variant->path == SP_GEMV)
        return routine == SP_GEMM;
    return variant->group == sp_group_of(routine) &&
           (routine == SP_TRSM ? variant->path == SP_BY_THRESHOLD
                               : variant->path == SP_INDIRECT ||
                                     (variant->path == SP_DIRECT && sp_switches(routine)));
}

static void add_routine(list *l, uint32_t routine) {
    const sp_policy *policy = &l->configuration.policy;
    if (!sp_switches(routine)) {
        sp_problem odd = sp_case_odd(&(sp_problem){routine, .precision = l->stages->precision});
        add(l, odd, sp_policy_route(policy, &odd).decision.variant);
        return;
    }
    unsigned paths = 0;
    for (const sp_variant *v = policy->variants; v < policy->variants + policy->table.variant_count;
         v++) {
        /* Only the batched GEMMs can take a second variant of a path. */
        if (serves(v, routine) && (!(paths >> v->path & 1) || sp_is_batched_gemm(routine)))
            add_kernels(l, routine, v);
        paths |= (unsigned)serves(v, routine) << v->path;
    }
}

/* A wrong result goes on record. After any failure, the rest is left to the program. */
static sp_status launch(const list *l, sp_stages *s, const sp_listener *listener, sp_tuning *tuning,
                        sp_error *error) {
    sp_timer *timer = &s->pipeline->backend->timer;
    sp_sample sample = {0};
    for (size_t i = 0; i < l->count && sample.outcome == SP_PASSED; i++) {
        sp_progress(listener, "compiling what a program will launch", 0);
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
    sp_situation applying = sp_stages_applying(s);
    sp_status status = sp_db_resolve(&s->pipeline->db, &applying, NULL, &l->configuration, error);
    const sp_workload *calls = request->recorded ? request->recorded : request->workload;
    for (size_t i = 0; status == SP_OK && calls && i < calls->count && l->count < MOST_CALLS; i++) {
        const sp_problem *problem = &calls->calls[i].problem;
        if (problem->precision == s->precision && request->plan)
            add(l, *problem, sp_policy_route(&l->configuration.policy, problem).decision.variant);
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
