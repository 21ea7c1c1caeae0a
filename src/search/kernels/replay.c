/* The kernel search over a table of measured times, for judging the search itself. */
#include "base/text.h"
#include "search/kernels/race.h"
#include "search/kernels/spaces.h"
#include "search/plans/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static sp_status record(sp_race *race, const sp_values *values, double ms, sp_error *error) {
    sp_step_result *field = race->field;
    sp_parameters parameters = field->names;
    memcpy(parameters.values, values->of, sizeof parameters.values);
    SP_TRY(sp_race_add(race, &parameters, error));
    sp_candidate *candidate = &field->candidates[field->count - 1];
    if (!(candidate->series = calloc(1, sizeof *candidate->series)))
        return sp_fail_memory(error);
    field->valid++;
    candidate->fate = isinf(ms) ? SP_FAILED_TO_RUN : SP_RACING;
    return sp_series_add(candidate->series, isinf(ms) ? SP_BROKE : SP_PASSED, ms, "", error);
}

static sp_status replay(sp_race *race, sp_family_space *space, const sp_space_table *table,
                        sp_job *job, sp_error *error) {
    SP_TRY(sp_family_space_of_table(space, table, error));
    SP_TRY(sp_family_space_learn(space, false, job->search.seed, error));
    while (race->field->count < race->expected) {
        sp_values values;
        bool found;
        SP_TRY(sp_poll(job->sampler.listener, error));
        SP_TRY(sp_learner_propose(&space->learner, &values, &found, error));
        if (!found)
            break;
        double ms = table->ms[sp_index_find(&table->index, table->rows, &values)];
        SP_TRY(record(race, &values, ms, error));
        SP_TRY(sp_learner_tell(&space->learner, &values, ms, error));
    }
    return SP_OK;
}

sp_status sp_plan_replay(const sp_step *step, const sp_space_table *table, sp_job *job,
                         sp_error *error) {
    sp_result *result = sp_job_result(job, SP_STEP_RESULT, &step->problems.calls->problem);
    if (!result)
        return sp_fail_memory(error);
    sp_step_result *field = &result->step;
    *field = (sp_step_result){.number = 1,
                              .names = table->names,
                              .searched = true,
                              .named_kernel = true,
                              .problems = calloc(1, sizeof *field->problems),
                              .lines = calloc(1, sizeof *field->lines)};
    sp_text_copy(field->name, sizeof field->name, step->name);
    sp_family_space *space = calloc(1, sizeof *space);
    sp_race race = {step, field, sp_step_budget(step, &job->search)};
    sp_status status = space && field->problems && field->lines ? SP_OK : sp_fail_memory(error);
    if (status == SP_OK) {
        field->problems[field->problem_count++] = step->problems.calls[0];
        status = replay(&race, space, table, job, error);
        sp_learner_close(&space->learner);
    }
    free(space);
    result->complete = status == SP_OK;
    if (status == SP_OK || status == SP_INTERRUPTED)
        SP_TRY(sp_race_declare_leader(&race, error));
    return status == SP_OK && field->winner_count == 0
               ? sp_fail(error, SP_FAILED, "every configuration that was tried has failed")
               : status;
}
