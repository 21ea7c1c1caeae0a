/* A job tunes one precision through any timer. It knows nothing of OpenCL, files or terminals. */
#ifndef SP_JOB_JOB_H
#define SP_JOB_JOB_H

#include "db/db.h"
#include "model/workload.h"
#include "tune/search.h"

enum { SP_OUTPUT_FORMAT = 1, SP_DEFAULT_FROM = 64, SP_DEFAULT_TO = 2048, SP_DEFAULT_STEP = 64 };

typedef struct sp_job {
    sp_sampler sampler;
    sp_search_options search;
    const sp_device_info *info; /* NULL without a device */
    uint32_t precision;
    char settings[SP_SETTINGS_TEXT]; /* the kernel parameters in force */

    /* What the job found. One that is cut short still fills these in, as far as it got. */
    cJSON *results;     /* the array that each result is appended to */
    cJSON *joint;       /* ... and each T shared by several */
    cJSON *files;       /* an object from file name to contents, of the tables for --out */
    sp_db sections;     /* for the database */
    uint32_t threshold; /* the T to apply */
    bool has_threshold;
    bool no_safe_choice;
} sp_job;

typedef struct sp_sweep_job {
    const sp_sweep *grid;
    uint32_t from, to, step; /* as the database records them */
    const sp_problem *patterns;
    size_t count;
    bool host;
} sp_sweep_job;

/* Takes a list of sizes as the grid, recording it as the range that starts and ends alike. */
void sp_sweep_job_use(sp_sweep_job *what, const sp_sweep *grid);

/* Sweeps each pattern, and finds the one T for all. */
sp_status sp_job_sweep(sp_job *job, const sp_sweep_job *what, sp_error *error);
/* Times both paths of the calls in the job's precision, in the workload's order. */
sp_status sp_job_workload(sp_job *job, const sp_workload *workload, sp_error *error);
sp_status sp_job_trsv(sp_job *job, const sp_problem *pattern, sp_error *error);
/* Adds dates and provenance to the sections. `measured` is NULL for a job that did not finish. */
void sp_job_stamp(sp_job *job, const char *measured);
void sp_job_free(sp_job *job);
sp_status sp_job_check_memory(const sp_device_info *info, const sp_problem *problem,
                              sp_error *error);

/* For the jobs themselves. */
/* Appends a result with the members that all kinds have. */
cJSON *sp_job_result(sp_job *job, const char *kind, const sp_problem *pattern,
                     const char *parameter);
/* Adds a sentence to the result's "notes". */
SP_PRINTF(2) void sp_result_note(cJSON *result, const char *format, ...);
/* Adds "<path>_ms" and the like, or the failure. */
void sp_result_series(cJSON *object, const char *path, const sp_series *series, double flops);
/* Adds what the samples since `before` cost, and whether the work ran to its end. */
void sp_result_close(cJSON *result, const sp_sampler *sampler, const sp_sampler *before,
                     sp_status status);
/* To the three decimals of CLBlast's files. */
double sp_job_round(double time);
/* Adds a one-parameter row to a section, with the time so rounded. */
sp_status sp_job_row(sp_section *section, const char *name, uint32_t value, double time,
                     sp_error *error);

/* In job/sweep_result.c: candidates, sizes, verdict and gain. */
void sp_result_sweep(cJSON *result, const sp_sweep *sweep, const sp_score *score,
                     uint32_t previous);
void sp_result_candidates(cJSON *result, const sp_score *score);
/* In job/trsm.c: rescores the candidates from TRSM calls timed under each of them. */
sp_status sp_job_rescore_trsm(sp_job *job, const sp_sweep *sweep, sp_score *score, cJSON *result,
                              sp_error *error);
/* In job/host.c: from which size the device, under the job's T, beats OpenBLAS. */
sp_status sp_job_host(sp_job *job, const sp_sweep *sweep, cJSON *result, cJSON *for_database,
                      sp_error *error);
/* In job/skinny.c: warns if the new T slows skinny shapes down. */
sp_status sp_job_skinny(sp_job *job, const sp_problem *pattern, cJSON *result, sp_error *error);

#endif
