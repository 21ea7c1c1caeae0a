/* Running a plan for a workload: which steps run, on which calls, and for how long. */
#ifndef SP_SEARCH_WORKLOADS_PLANNER_H
#define SP_SEARCH_WORKLOADS_PLANNER_H

#include "search/workloads/weighing.h"

/* It outlives the rounds of one tuning. A zeroed struct sets no time limit. */
typedef struct sp_schedule {
    double started_ms, seconds;
    double calls_ms; /* of the program's calls, each once on every path */
    sp_allowance steps[SP_PLAN_STEPS], surface, paths;
} sp_schedule;

typedef struct sp_planner {
    const sp_plan *given;
    bool settled[SP_PLAN_STEPS]; /* its steps that have been taken, or left out for good */
    sp_plan plan;                /* the steps that were taken, with the workload's calls */
    sp_schedule *schedule;
    sp_weighing weighing;
    sp_stakes stakes;
} sp_planner;

/* The caller must close it, even after a failure. */
sp_status sp_planner_open(const sp_plan *given, const sp_workload *workload, sp_schedule *schedule,
                          sp_job *job, sp_planner **planner, sp_error *error);
/* Appends the next kernel's step that is worth running under these parameters to the plan, and sets
 * the job's allowance for it. Appends nothing if none is left. */
sp_status sp_planner_next(sp_planner *planner, const sp_settings *settings, sp_error *error);
/* After the kernels: TRSV's block if it matters, the switch surface if the kernels have made the
 * device's useless, and the path of each of the workload's calls. */
sp_status sp_planner_paths(sp_planner *planner, const sp_workload *workload,
                           const sp_sweep_job *sweep, sp_error *error);
void sp_planner_close(sp_planner *planner);

#endif
