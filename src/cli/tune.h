/* The parts of `tune`. */
#ifndef SP_CLI_TUNE_H
#define SP_CLI_TUNE_H

#include "cli/live.h"
#include "cli/selection.h"
#include "job/job.h"
#include "plan/plan.h"
#include "store/run.h"

/* What the command line asks for, checked and loaded before any long work. */
typedef struct tuning {
    const arguments *args;
    selection chosen;
    sp_search_options search;
    sp_sweep grid;      /* with --replay, the table */
    sp_sweep_job sweep; /* without its patterns */
    sp_plan plans[SP_PRECISIONS];
    sp_workload workload;
    double limit_s;
    const char *folder; /* NULL writes no files */

    sp_supervisor supervisor;
    sp_store store;
    char db_path[PATH_MAX];
    sp_db db; /* this device's sections, with what has been tuned so far */
    cJSON *document;
    bool wrong, unsolved, saved;
} tuning;

/* In cli/tune_options.c. */
sp_status tuning_parse(tuning *t, sp_error *error);
/* Checks the precisions and sizes against the device. */
sp_status tuning_fit(tuning *t, sp_error *error);
/* What identifies a run of one precision in the store. */
void tuning_request(const tuning *t, uint32_t precision, char *text, size_t size);

/* In cli/tune_output.c: writes the job's files, and its sections to the database. */
sp_status tuning_write(tuning *t, sp_job *job, const char *measured, bool complete,
                       sp_error *error);

#endif
