/* The stage that follows the saving of a profile: what the program gains. */
#include "model/condense.h"
#include "pipeline/stages.h"

#include <math.h>
#include <stdlib.h>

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
    sp_configuration_free(c);
    free(c);
    return status;
}
