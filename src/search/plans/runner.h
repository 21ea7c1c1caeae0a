/* What running a plan and previewing it have in common. The functions are in search/plans/run.c. */
#ifndef SP_SEARCH_PLANS_RUNNER_H
#define SP_SEARCH_PLANS_RUNNER_H

#include "base/part.h"
#include "search/kernels/race.h"

typedef struct sp_runner {
    const sp_plan *plan;
    sp_job *job;
    sp_race races[SP_PLAN_STEPS];
    size_t done;  /* the steps before the current one */
    sp_part part; /* the current step's share of the progress */
} sp_runner;

typedef sp_status sp_race_use(sp_runner *runner, sp_race *race, const sp_entry_sources *sources,
                              sp_error *error);

/* Enters the current step's first candidates into its race, and hands that to `use`. */
sp_status sp_runner_race(sp_runner *runner, sp_race_use *use, sp_error *error);
/* Finds the paths of a step's calls. Without `measures` it only says which calls are left out. */
sp_status sp_runner_workload(sp_runner *runner, const sp_step *step, bool measures,
                             sp_error *error);
/* Returns the status, after naming the current step in the message of a failure. */
sp_status sp_runner_finish(const sp_runner *runner, sp_status status, sp_error *error);

bool sp_steps_share_kernel(const sp_step *a, const sp_step *b);
/* Fails with the rules that rejected the step's candidates. */
sp_status sp_fail_no_candidate(const sp_step_result *field, sp_error *error);

#endif
