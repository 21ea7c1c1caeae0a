/* The stages that follow the saving of a profile: what the program gains, and compiling what it
 * will launch. */
#include "model/condense.h"
#include "pipeline/stages.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_WARMED = 200 };

/* A call keeps the time that was recorded for it, and gains as the nearest compared call does. Only
 * the comparison's ratio is used, since the machine's speed may have changed since the recording.
 */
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

/* The first call of each routine compiles its program, and those compile side by side. The samples
 * themselves are of no use. */
static sp_status make_calls(sp_timer *timer, const sp_request *requests, size_t count,
                            sp_error *error) {
    sp_request firsts[SP_ROUTINES] = {0};
    sp_routine_set seen = 0;
    size_t kinds = 0;
    for (size_t i = 0; i < count; i++) {
        sp_routine_set routine = SP_ROUTINE(
            requests[i].path.engine == SP_ON_GEMV ? SP_GEMV_ROUTINE : requests[i].problem.routine);
        if (!(seen & routine))
            firsts[kinds++] = requests[i];
        seen |= routine;
    }
    SP_TRY(timer->prepare(timer, firsts, kinds, error));
    sp_sample sample;
    for (size_t i = 0; i < count; i++)
        SP_TRY(timer->sample(timer, &requests[i], &sample, error));
    return SP_OK;
}

/* The driver's cache knows a program by its source, which has the parameters of all its kernels. So
 * each call gets just those that `run` will have in force for it. */
static sp_status warm(sp_stages *s, const sp_configuration *c, const sp_workload *calls,
                      sp_error *error) {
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
            .purpose = SP_CHECK, .as_program = true};
    }
    if (status == SP_OK)
        status = make_calls(&s->pipeline->backend->timer, requests, count, error);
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
    /* Only the worker compiles ahead. The C API's own process does not build what `run` would. */
    if (status == SP_OK && tuning->saved && s->pipeline->backend->timer.prepare) {
        sp_progress(listener, "compiling what the program will launch", 0);
        status = warm(s, c, request->recorded ? request->recorded : request->workload, error);
    }
    if (status == SP_OK)
        status = sp_stages_compare_calls(s, c, calls, count, timer, listener, tuning, error);
    add_totals(request->workload, tuning);
    sp_configuration_free(c);
    free(c);
    return status;
}
