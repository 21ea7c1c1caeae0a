/* Counting a plan's candidates and checking its sizes, without a call on the device. */
#include "search/plans/run.h"
#include "search/plans/runner.h"

/* The first valid candidate of each group stands in for its winner. */
static sp_status preview_race(sp_runner *r, sp_race *race, const sp_entry_sources *sources,
                              sp_error *error) {
    (void)sources;
    if (race->field->searched)
        SP_TRY(sp_race_count_search(race, r->job, error));
    sp_step_result *field = race->field;
    field->previewed = true;
    field->estimated_s =
        sp_step_estimate_s(race->step, field->searched ? field->valid : field->count, r->job->info);
    for (size_t i = 0; i < r->done; i++)
        field->uncertain |= sp_steps_share_kernel(r->races[i].step, race->step);
    if (field->valid == 0 && !field->uncertain)
        return sp_fail_no_candidate(field, error);
    for (sp_candidate *e = field->candidates; e < field->candidates + field->count; e++) {
        bool decided = e->is_stock && field->count > 1;
        for (size_t w = 0; w < field->winner_count; w++)
            decided |= field->winners[w]->group == e->group;
        if (!decided)
            SP_TRY(sp_race_declare(race, e, error));
    }
    return SP_OK;
}

static sp_status preview_step(sp_runner *r, sp_error *error) {
    const sp_step *step = &r->plan->steps[r->done];
    r->races[r->done].step = step;
    for (size_t p = 0; p < step->problems.count; p++)
        SP_TRY(sp_device_check_memory(r->job->info, &step->problems.calls[p].problem, error));
    if (sp_step_is_switch(step)) {
        if (!step->grid.count)
            return sp_runner_workload(r, step, false, error);
        sp_problem largest = sp_problem_square(&(sp_problem){.precision = r->job->precision},
                                               step->grid.points[step->grid.count - 1].size);
        return sp_device_check_memory(r->job->info, &largest, error);
    }
    return sp_runner_race(r, preview_race, error);
}

sp_status sp_plan_preview(const sp_plan *plan, sp_job *job, sp_error *error) {
    sp_runner r = {.plan = plan, .job = job};
    sp_status status = SP_OK;
    while (status == SP_OK && r.done < plan->count) {
        status = preview_step(&r, error);
        r.done += status == SP_OK;
    }
    return sp_runner_finish(&r, status, error);
}
