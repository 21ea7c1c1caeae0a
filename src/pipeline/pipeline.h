/* The one way from a request to a result, behind every command and the C API:
 *
 *     resolve -> measure -> verify -> commit -> compare -> write
 *
 * Nothing reaches the database around it. Each stage has a file; pipeline/stages.h joins them. */
#ifndef SP_PIPELINE_PIPELINE_H
#define SP_PIPELINE_PIPELINE_H

#include "database/profile.h"
#include "measure/snapshot.h"
#include "measure/store/store.h"
#include "search/job.h"
#include "search/outcome.h"
#include "search/plan.h"
#include "search/space_table.h"
#include "verify/validation.h"
#include "workload/cases.h"

#include <stdio.h>

/* The caller fills in the first part. It borrows all that it is given. */
typedef struct sp_pipeline {
    sp_backend *backend; /* NULL to replay a table */
    const sp_listener *listener;
    const char *database; /* NULL for none */
    const char *store;    /* NULL keeps the samples in memory */
    const char *folder;   /* whose tuner files go over the database's parameters; may be NULL */
    const char *input;    /* a file that the request came from, never to be replaced; may be NULL */
    /* The profile that goes over the device's results, and takes what is tuned; may be NULL. */
    const sp_profile_label *profile;
    bool saves; /* whether the database may change */

    sp_db db; /* the device's part of the database, with what has been tuned so far */
    sp_store samples;
    FILE *lock; /* on the device; NULL until it is taken */
    /* What a tuning leaves to the next ones of the same command. */
    sp_guide guide;
    struct sp_so_far {
        long long run;
        uint32_t previous; /* the T that a first look replaced; else 0 */
        sp_total totals[SP_ROUTINES];
        sp_routine_set listed;
    } so_far[SP_PRECISIONS];
} sp_pipeline;

/* Loads the database, and creates no file. The caller must close the pipeline, even after a
 * failure. */
sp_status sp_pipeline_open(sp_pipeline *pipeline, sp_error *error);
/* Puts a profile over what the pipeline has, and has it take all that is tuned from now on. */
sp_status sp_pipeline_enter(sp_pipeline *pipeline, const sp_profile_label *profile,
                            sp_error *error);
/* Opens the store, and waits until no other run is measuring the device. Tuning needs this. */
sp_status sp_pipeline_reserve(sp_pipeline *pipeline, sp_error *error);
void sp_pipeline_close(sp_pipeline *pipeline);

/* One precision. With a plan it runs that, on the workload's calls if there is one; else with a
 * workload it finds the paths of those calls; else it sweeps the patterns, the last of which may be
 * TRSV's. */
typedef struct sp_tune_request {
    uint32_t precision;
    sp_search_options search;
    sp_sweep_job sweep;
    const sp_workload *workload;
    const sp_workload *recorded; /* its calls as the program made them, to verify; may be NULL */
    double seconds;              /* that a plan for a workload is to take; 0 for no limit */
    const sp_plan *plan;
    const sp_space_table *space; /* to replay the search of the plan's first step */
    bool fresh;                  /* measures again, and checks the wrong results on record again */
    /* When the listener will interrupt it, on sp_clock_ms; 0 for never. What is finished by then is
     * still verified and saved. */
    double deadline_ms;
    bool save_incomplete;    /* so is the best so far, after any interruption */
    bool refuse_after_wrong; /* applies and saves no result if any path was wrong */
    double timeout_s;        /* the backend's limit on a sample; 0 if that scales */
} sp_tune_request;

/* What the command line and the C API both choose. Zero and NULL stand for the defaults. */
typedef struct sp_tune_choices {
    const char *effort, *objective;
    uint32_t from, to, step, runs;
    double call_limit_ms;
} sp_tune_choices;

/* Starts a request. It borrows `grid`, which the caller fills if the request needs one. */
sp_status sp_tune_request_begin(const sp_tune_choices *choices, sp_sweep *grid,
                                sp_tune_request *request, sp_error *error);

typedef struct sp_tuned {
    sp_tuning tuning;
    /* Empty unless the result was verified. */
    sp_db sections, single_size;
    bool header_only;   /* of all the files, only the header is written */
    bool posts_kernels; /* the kernels get files like those of CLBlast's tuners */
} sp_tuned;

/* Refuses what the device cannot do, before anything is measured. With `preview`, a plan's steps
 * are counted into it, and the listener hears where the parameters come from. */
sp_status sp_pipeline_check(sp_pipeline *pipeline, const sp_tune_request *request,
                            sp_tuned *preview, sp_error *error);
/* What is in force in one precision. */
typedef struct sp_standing {
    sp_routine_set modelled; /* the routines with models that are up to date */
    bool incomplete;         /* those are from a first look, or from work that was cut short */
    unsigned kernels;        /* the bit set of CLBlast's kernels that have tuned parameters */
} sp_standing;
sp_status sp_pipeline_standing(sp_pipeline *pipeline, uint32_t precision, sp_standing *standing,
                               sp_error *error);
/* Whatever the status, the result has all that was found, and the caller frees it. */
sp_status sp_pipeline_tune(sp_pipeline *pipeline, const sp_tune_request *request, sp_tuned *tuned,
                           sp_error *error);
/* The same search over the times of the request's grid or space. It verifies and saves nothing. */
sp_status sp_pipeline_replay(sp_pipeline *pipeline, const sp_tune_request *request, sp_tuned *tuned,
                             sp_error *error);
/* Writes the tables, CLBlast's files and the header. Each file's path goes to `files` as a note. */
sp_status sp_pipeline_write(const sp_pipeline *pipeline, const sp_tuned *tuned, const char *folder,
                            const sp_listener *files, sp_error *error);
void sp_tuned_free(sp_tuned *tuned);

typedef struct sp_validate_request {
    uint32_t precision;
    sp_routine_set routines;
    sp_case_options cases;
    const sp_problem *single; /* the only case, or NULL */
    double limit_ms;          /* on one call; 0 for the device's default */
} sp_validate_request;

/* Adds one precision to the validation, and puts its wrong results on record. */
sp_status sp_pipeline_validate(sp_pipeline *pipeline, const sp_validate_request *request,
                               sp_validation *validation, sp_error *error);
/* Stores a whole validation as a run that started at `started`, and gives its number. If it cannot,
 * it tells the listener and gives 0. */
long long sp_pipeline_store_validation(sp_pipeline *pipeline, const sp_validation *validation,
                                       const char *started, const char *result);

typedef struct sp_repeat_request {
    const char *name;         /* of the new run */
    const sp_snapshot *cases; /* at least one; those in the precision of the first are measured */
    const char *overrides;    /* the earlier run's kernel parameters, for the provenance */
    uint32_t rounds;          /* the samples of each timed case; 0 for the default */
    double limit_ms;          /* on one call; 0 for the device's default */
} sp_repeat_request;

typedef struct sp_repeated {
    long long run;
    char finished[SP_DATE_SIZE];
    size_t wrong;
} sp_repeated;

/* Measures the cases as a new run. It needs sp_pipeline_reserve. */
sp_status sp_pipeline_repeat(sp_pipeline *pipeline, const sp_repeat_request *request,
                             sp_repeated *repeated, sp_error *error);
/* Stores a text as the result of such a run. */
sp_status sp_pipeline_annotate(sp_pipeline *pipeline, const sp_repeated *repeated,
                               const char *result, sp_error *error);

#endif
