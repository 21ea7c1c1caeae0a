/* Running a plan. */
#ifndef SP_PLAN_PLAN_H
#define SP_PLAN_PLAN_H

#include "job/job.h"
#include "model/plan.h"

/* The job's setup is where the plan starts, and takes its winners. */
sp_status sp_plan_run(const sp_plan *plan, sp_job *job, const sp_sweep_job *sweep, sp_error *error);
/* Counts candidates and estimates the time, into a result for each step. Fails as the plan would.
 */
sp_status sp_plan_preview(const sp_plan *plan, sp_job *job, sp_error *error);

#endif
