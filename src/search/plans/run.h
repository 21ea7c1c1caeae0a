/* Running a plan. */
#ifndef SP_SEARCH_PLANS_RUN_H
#define SP_SEARCH_PLANS_RUN_H

#include "search/job.h"
#include "search/plan.h"
#include "search/space_table.h"
#include "search/workloads/planner.h"

/* The plan starts from the job's setup, and puts its winners there. */
sp_status sp_plan_run(const sp_plan *plan, sp_job *job, const sp_sweep_job *sweep, sp_error *error);
/* The same for a workload: the steps whose kernels matter to its calls run on those calls, within
 * the schedule, and then each call gets its path. */
sp_status sp_plan_run_for(const sp_plan *plan, const sp_workload *workload, sp_schedule *schedule,
                          sp_job *job, const sp_sweep_job *sweep, sp_error *error);
/* Counts candidates and estimates the time, into a result for each step. Fails as the plan would.
 */
sp_status sp_plan_preview(const sp_plan *plan, sp_job *job, sp_error *error);

/* In search/plans/kernels.c. A search for each kernel of the bit set that the precision has. With
 * `hurried`, the kernels that gain most come first. The caller must free the plan, even after a
 * failure. */
sp_status sp_plan_for_kernels(unsigned kernels, uint32_t precision, bool hurried, sp_plan *plan,
                              sp_error *error);
/* Marks a plan as one for a profile. Fails if it has a user's own kernel, since no program launches
 * that. */
sp_status sp_plan_for_profile(sp_plan *plan, sp_error *error);
/* In search/kernels/replay.c. Runs the step's search over the table, and needs no device. */
sp_status sp_plan_replay(const sp_step *step, const sp_space_table *table, sp_job *job,
                         sp_error *error);
/* In search/plans/estimate.c. The seconds that the first so many steps take, and then verifying. */
double sp_plan_estimate_s(const sp_plan *plan, size_t steps, const sp_job *job);
double sp_plan_verifying_s(const sp_plan *plan);

#endif
