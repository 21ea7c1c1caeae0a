/* The stages that follow the saving of a profile: what the program gains, and compiling what it
 * will launch. */
#include "model/condense.h"
#include "pipeline/stages.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_WARMED = 200 };

/* A call that was recorded keeps its own time, and gains as the nearest compared call does. */
static void add_totals(const sp_workload *workload, sp_tuning *tuning) {
    for (const sp_call *call = workload->calls; call < workload->calls + workload->count; call++) {
        const struct sp_comparison *nearest = NULL;
        double least = HUGE_VAL;
        for (size_t i = 0; i < tuning->comparison_count; i++) {
            const struct sp_comparison *row = &tuning->comparisons[i];
            double distance = sp_problem_distance(&call->problem, &row->problem);
            if (call->problem.precision == tuning->precision && row->ms[0] > 0 && row->ms[1] > 0 &&
                distance < least) {
                least = distance;
                nearest = row;
            }
        }
        if (!nearest)
            continue;
        bool related = nearest->problem.routine == call->problem.routine;
        double scale = sp_problem_flops(&call->problem) / sp_problem_flops(&nearest->problem),
               ms = (call->ms > 0 ? call->ms : scale * nearest->ms[0]) * (double)call->count;
        tuning->total_ms[0] += ms;
        tuning->total_ms[1] += related ? ms * nearest->ms[1] / nearest->ms[0] : ms;
    }
}

/* The driver's cache knows a program by its source, which has the parameters of all its kernels. So
 * each call gets just those that `run` will have in force for it. */
static sp_status warm(sp_stages *s, const sp_configuration *c, const sp_workload *calls,
                      sp_error *error) {
    sp_backend *backend = s->pipeline->backend;
    sp_request *requests = calloc(MOST_WARMED, sizeof *requests);
    sp_settings *at_start = malloc(sizeof *at_start);
    sp_status status = requests && at_start ? SP_OK : sp_fail_memory(error);
    size_t count = 0;
    if (status == SP_OK) {
        sp_configuration_overrides(c, at_start);
        sp_settings_remove(at_start, SP_SWITCH_KERNEL);
    }
    for (size_t i = 0; status == SP_OK && i < calls->count && count < MOST_WARMED; i++) {
        const sp_problem *problem = &calls->calls[i].problem;
        if (problem->precision != s->precision ||
            sp_device_check_memory(s->info, problem, NULL) != SP_OK)
            continue;
        sp_problem kind = sp_problem_kind(problem);
        sp_route route = sp_policy_route(&c->policy, &kind);
        bool fastest = sp_route_best_path(&route, &kind) == SP_INDIRECT && !route.uses_fallback;
        requests[count++] = (sp_request){
            *problem, sp_route_path(&route, &kind, fastest ? &c->setup.overrides : at_start),
            .purpose = SP_CHECK};
    }
    if (status == SP_OK)
        status = backend->warm(backend, requests, count, error);
    free(requests);
    free(at_start);
    return status;
}

sp_status sp_stages_serve_program(sp_stages *s, const sp_tune_request *request, sp_timer *timer,
                                  const sp_listener *listener, sp_tuning *tuning, sp_error *error) {
    sp_situation applying = sp_stages_applying(s);
    sp_configuration *c = calloc(1, sizeof *c);
    if (!c)
        return sp_fail_memory(error);
    sp_call calls[SP_MOST_COMPARED];
    size_t count = sp_workload_condense(request->workload, s->precision, SP_MOST_COMPARED, calls);
    sp_status status = sp_db_resolve(&s->pipeline->db, &applying, NULL, c, error);
    if (status == SP_OK)
        status = sp_stages_compare_calls(s, c, calls, count, timer, listener, tuning, error);
    add_totals(request->workload, tuning);
    if (status == SP_OK && tuning->saved && s->pipeline->backend->warm) {
        sp_progress(listener, "compiling what the program will launch", 1);
        status = warm(s, c, request->recorded ? request->recorded : request->workload, error);
    }
    sp_configuration_free(c);
    free(c);
    return status;
}
