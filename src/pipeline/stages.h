/* What the stages of the pipeline share while they work on one precision. */
#ifndef SP_PIPELINE_STAGES_H
#define SP_PIPELINE_STAGES_H

#include "database/configuration.h"
#include "measure/guard.h"
#include "measure/store/run.h"
#include "pipeline/pipeline.h"

typedef struct sp_stages {
    sp_pipeline *pipeline;
    const sp_device_info *info;
    uint32_t precision;
    char opened[SP_DATE_SIZE];
    sp_settings stock_settings, preferred; /* CLBlast's own parameters, and the folder's */
    /* The database's sections for the device and precision, with every failure that counts on
     * this driver: from the database, from the store, and from this command. */
    sp_db known;
    sp_failures withdrawn;  /* wrong results that passed when they were checked again */
    sp_configuration saved; /* what the database gave before this command */
    sp_guard guard;
    const sp_workload *workload, *recorded; /* as in the request */
    const char *replaced_plan; /* whose earlier results leave the profile; may be NULL */
} sp_stages;

/* pipeline/resolve.c. `listener` hears of the folder's files. Close the stages unless they are
 * NULL. */
sp_status sp_stages_open(sp_pipeline *pipeline, uint32_t precision, const sp_listener *listener,
                         sp_stages **stages, sp_error *error);
void sp_stages_close(sp_stages *stages);
/* The target in which the result will be applied, where the folder has no part. */
sp_target sp_stages_applying(const sp_stages *stages);
/* The target in which it is measured. */
sp_target sp_stages_measuring(const sp_stages *stages);
/* Resolves, and also tells the listener which parameters come from the database. */
sp_status sp_stages_resolve(const sp_stages *stages, const sp_target *target,
                            const sp_listener *listener, sp_configuration *configuration,
                            sp_error *error);

/* pipeline/record.c: the store's runs, and the wrong results in them. */
/* Starts a run with the provenance of the setup. */
sp_status sp_pipeline_start_run(sp_pipeline *pipeline, const char *request, const sp_setup *setup,
                                sp_dependence dependence, sp_timer *inner, sp_run *run,
                                sp_error *error);
/* Continues the latest run whose samples still hold, or starts one, and says which and why. */
sp_status sp_stages_open_run(sp_stages *stages, const sp_tune_request *request,
                             const sp_setup *setup, sp_timer *inner, sp_run *run, sp_error *error);
/* Adds the store's wrong results to those that are known. */
sp_status sp_stages_recall(sp_stages *stages, sp_error *error);
/* Checks wrong results again, and withdraws those that pass every time. Without `fresh`, only those
 * of other drivers. Without `all`, only those of the parameters in force and of the library's. */
sp_status sp_stages_recheck(sp_stages *stages, bool fresh, bool all, sp_timer *timer,
                            sp_error *error);

/* pipeline/verify.c */
typedef struct sp_verification {
    bool safe; /* if not, the failures that are now known call for another choice */
    bool kernels_to_blame;
    sp_bounds bounds;        /* on T, in the configuration that saving would give */
    size_t calls, exact;     /* the second counts the recorded calls among them */
    size_t failed;           /* of the calls, those that did not pass */
    sp_routine_set routines; /* of those that passed */
    sp_setup setup;          /* of that configuration */
} sp_verification;

/* Checks the configuration that saving the job's sections would give. `start` is the setup that the
 * job was given. */
sp_status sp_stages_verify(sp_stages *stages, sp_job *job, const sp_target *start,
                           const sp_setup *start_setup, sp_verification *verification,
                           sp_error *error);
/* Runs each call that failed with the setup's overrides on the library's own parameters too, to
 * tell whether the overrides are to blame. Crashes and errors count only with the kernels in `new`.
 */
sp_status sp_stages_blame(sp_stages *stages, const sp_setup *setup, unsigned new, sp_error *error);

/* pipeline/compare.c. Times the saved result against stock CLBlast, and saves what that shows. The
 * calls are the workload's, or without one typical calls of the routines that the new kernels
 * reach. To end by `end_ms`, it takes fewer samples. */
sp_status sp_stages_compare(sp_stages *stages, const sp_workload *workload, double end_ms,
                            sp_timer *timer, const sp_listener *listener, sp_tuned *tuned,
                            sp_error *error);

/* pipeline/precompile.c. Has the driver compile what a program will launch under the saved result:
 * the request's calls, and the kernels of the routines that were verified. */
sp_status sp_stages_precompile(sp_stages *stages, const sp_tune_request *request,
                               const sp_listener *listener, sp_tuning *tuning, sp_error *error);

/* pipeline/commit.c */
/* Adds dates and provenance to the sections. `measured` is NULL for a job that did not finish. */
sp_status sp_job_stamp(sp_job *job, const char *measured, bool in_profile, sp_error *error);
/* Merges the sections, which may be none, and the wrong results into the database. */
sp_status sp_stages_commit(sp_stages *stages, const sp_db *sections, sp_changes *changes,
                           sp_error *error);
/* Merges the wrong results alone. A database that cannot be written only gets a note, so that it
 * does not hide the verdict. */
void sp_stages_commit_failures(sp_stages *stages);

#endif
