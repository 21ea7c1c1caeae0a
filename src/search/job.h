/* A job tunes one precision through any timer. It knows nothing of OpenCL, files or terminals. */
#ifndef SP_SEARCH_JOB_H
#define SP_SEARCH_JOB_H

#include "database/db.h"
#include "search/allowance.h"
#include "search/result.h"
#include "search/threshold/search.h"

enum { SP_CANDIDATES_MAX = 12 };

/* What the search of our paths' parameters has found in another precision. */
typedef struct sp_guide {
    uint32_t precision;
    sp_variants variants;
} sp_guide;

typedef struct sp_job {
    sp_sampler sampler;
    sp_search_options search;
    const sp_device_info *info; /* NULL without a device */
    uint32_t precision;

    /* The configuration that it starts from. A plan replaces the setup's overrides. */
    sp_setup setup;
    const sp_setup *earlier; /* with the results that a plan does not start from; may be NULL */
    bool shared;             /* other programs will get the result too */
    sp_routine_set only_for; /* the routines of the program that it is for; 0 for all */
    uint32_t previous;       /* the T in force; 0 without a device */
    bool keeps_previous;     /* a sweep found that T, so a workload leaves it to other calls */
    /* The failures and the bounds that T must avoid. The timer adds failures as the job goes on.
     * Either pointer may be NULL. */
    const sp_failures *failures;
    const sp_bounds *limits;
    /* Parameters of Xgemm and XgemmDirect that a surface tries as alternatives. */
    sp_parameters candidates[SP_CANDIDATES_MAX];
    size_t candidate_count;
    const sp_variants *variants; /* in force; may be NULL */
    const sp_policy *policy;     /* in force; may be NULL */
    sp_variants offered;         /* by the steps of a plan, to be timed beside the others */
    const sp_guide *guide;       /* may be NULL */
    /* Whether work that is cut short gives a section too. Work that was finished always does. */
    bool keeps_unfinished;
    sp_inner *inner; /* how the timer dispatches inner calls, which new models of GEMM change */
    sp_allowance *allowance; /* of the search or the workload that runs next; may be NULL */

    /* What the job found. One that is cut short still fills these in, as far as it got. */
    sp_results results;
    sp_db sections;     /* for the database */
    sp_db single_size;  /* for CLBlast's file of one shape, which the database does not take */
    uint32_t threshold; /* the T to apply; 0 if there is none */
    bool no_safe_choice;
    bool left_unfinished; /* a best so far got no section */
    bool out_of_reach;    /* there is no choice because no size could be timed */
} sp_job;

typedef struct sp_sweep_job {
    const sp_sweep *grid;
    uint32_t from, to, step; /* as the database records them */
    const sp_problem *patterns;
    size_t count;
    bool host;
    bool open; /* nobody chose the grid, so T may leave it and sizes that do not fit are left out */
    bool cubes_only;         /* it learns no surface */
    bool first_look;         /* its surface is a quick one, which a later job is to replace */
    sp_routine_set modelled; /* the routines that get models beside those of the patterns */
} sp_sweep_job;

/* Makes a list of sizes the grid. It is recorded as the range from the list's first size to its
 * last. */
void sp_sweep_job_use(sp_sweep_job *what, const sp_sweep *grid);

/* Sweeps each pattern, and finds the one T for all. */
sp_status sp_job_sweep(sp_job *job, const sp_sweep_job *what, sp_error *error);
/* Scores a table without measuring. It takes ownership of the table, even after a failure. */
sp_status sp_job_score(sp_job *job, sp_sweep *table, sp_error *error);
/* Times both paths of each call that has two and is in the job's precision, in the workload's
 * order. */
sp_status sp_job_workload(sp_job *job, const sp_workload *workload, sp_error *error);
sp_status sp_job_trsv(sp_job *job, const sp_problem *pattern, sp_error *error);
void sp_job_free(sp_job *job);

/* For the jobs themselves. */
/* A search of its kernels seldom makes one of CLBlast's paths faster than by this factor. */
extern const double sp_most_gained[SP_CLBLAST_PATHS];
/* Appends a result with the members that all kinds have. Returns NULL if memory runs out. */
sp_result *sp_job_result(sp_job *job, sp_result_kind kind, const sp_problem *pattern);
/* Adds the cost of the samples since `before` to the result, and records whether the work
 * finished. */
void sp_job_close(const sp_job *job, sp_result *result, const sp_sampler *before, sp_status status);
/* The values of T that the failures so far allow. */
sp_bounds sp_job_bounds(const sp_job *job);
/* Starts a section for a kernel's results in the job's precision. */
sp_section sp_job_section(const sp_job *job, const sp_kernel *kernel);
/* Whether work that ended so is to give a section. */
bool sp_job_keeps(sp_job *job, sp_status status);
/* Adds the section if `status` is SP_OK, and frees it otherwise. */
sp_status sp_job_keep(sp_db *sections, sp_section *section, sp_status status, sp_error *error);

/* In search/threshold/off_grid_job.c: the first size at which the pattern does not fit the device's
 * memory. */
uint32_t sp_job_memory_ceiling(const sp_job *job, const sp_problem *pattern);
/* Moves the joint choice of `count` sweeps off their grid, where that is better. */
sp_status sp_job_leave_grid(sp_job *job, sp_result *first, size_t count, sp_score *joint,
                            sp_error *error);
/* In search/threshold/trsm.c: the time of a call under a T, from its series on the two paths. It is
 * infinite if the call takes a path that failed. */
double sp_time_under(const sp_series *series, const sp_problem *problem, uint32_t threshold);
/* Scores the candidates again, for a routine that applies T to its inner products. */
void sp_rescore_trsm(const sp_sweep *sweep, sp_objective objective, sp_score *score);
/* In search/threshold/host.c: from which size the device, under the job's T, beats OpenBLAS. */
sp_status sp_job_host(sp_job *job, sp_sweep_result *result, sp_error *error);
/* In search/surface/surface.c: learns the routines' models after `count` sweeps, if those went far
 * enough. If it is interrupted, the result has the routines that were finished. */
sp_status sp_job_surface(sp_job *job, sp_result *first, size_t count, sp_routine_set routines,
                         sp_error *error);
/* In search/surface/field.c: starts an empty set with the variants that the job has from CLBlast's
 * paths, from its plan and from earlier tunings. */
sp_status sp_job_field(sp_job *job, sp_variants *field, sp_error *error);
/* Adds the paths with our kernels that have one of the routines and no variant yet. Their
 * parameters are searched on calls of up to `volume` multiplications, unless that is 0. */
sp_status sp_job_widen_field(sp_job *job, sp_routine_set routines, double volume,
                             sp_variants *field, sp_error *error);
/* Whether one of those is worth timing on the routine. */
bool sp_job_may_time(const sp_job *job, const sp_variant *variant, uint32_t routine);
/* In search/workloads/variants.c: times a call on the field, once it has been timed on the two
 * paths between which T chooses, and fills in its choice. Each variant gets `least` to `most`
 * samples. */
sp_status sp_job_time_variants(sp_job *job, const sp_variants *field, sp_shape *shape, size_t least,
                               size_t most, sp_error *error);

#endif
