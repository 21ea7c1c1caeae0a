/* The stage that follows saving, so that a program's first run is as fast as its later ones. It
 * makes the examples of each variant's path through the timer, which checks them and survives a
 * crash. Most kernels are in the driver's cache by now. */
#include "pipeline/stages.h"

#include <stdlib.h>

enum { MOST_CALLS = 200, MOST_REQUESTS = MOST_CALLS + 400 };

typedef struct list {
    const sp_stages *stages;
    sp_configuration configuration;
    sp_settings settings[SP_VARIANTS_MAX];
    sp_request requests[MOST_REQUESTS];
    size_t count;
} list;

static void add(list *l, const sp_problem *problem, const sp_variant *variant) {
    const sp_policy *policy = &l->configuration.policy;
    if (sp_variant_is_stock(variant) || l->count == MOST_REQUESTS || !sp_problem_exists(problem) ||
        sp_fault_unavoidable(problem) || !sp_variant_takes(variant, problem, &policy->stock) ||
        sp_device_check_memory(l->stages->info, problem, NULL) != SP_OK)
        return;
    l->requests[l->count++] =
        (sp_request){*problem,
                     sp_variant_path(variant, problem, policy->stock.threshold,
                                     &l->settings[variant - policy->table.variants]),
                     .purpose = SP_CHECK};
}

static void add_examples(list *l, sp_routine_set routines) {
    const sp_dispatch_table *table = &l->configuration.policy.table;
    for (size_t i = 0; i < table->variant_count; i++) {
        sp_routine_set taken = routines & sp_routines_taken(table, i);
        sp_call_key key;
        for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
            for (unsigned n = 0;
                 taken >> routine & 1 && sp_example_of(table->variants[i].path, routine, n, &key);
                 n++) {
                sp_problem problem = sp_problem_of_key(&key, l->stages->precision);
                add(l, &problem, &table->variants[i]);
            }
        }
    }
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
        sp_failure failure = sp_failure_of(s->info, &s->stock_settings, &l->requests[i], &sample);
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
        add(l, problem, sp_policy_assign(&l->configuration.policy, problem).decision.variant);
    }
    if (status == SP_OK && !calls)
        add_examples(l, tuning->verified_routines);
    if (status == SP_OK)
        status = launch(l, s, listener, tuning, error);
    sp_configuration_free(&l->configuration);
    free(l);
    return status;
}
