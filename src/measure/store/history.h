/* Reading runs back from the store. */
#ifndef SP_MEASURE_STORE_HISTORY_H
#define SP_MEASURE_STORE_HISTORY_H

#include "measure/snapshot.h"
#include "measure/store/store.h"

/* Its texts last until the visitor returns. */
typedef struct sp_stored_run {
    sqlite3_int64 id, samples;
    const char *device, *request, *started, *provenance;
    const char *finished, *result; /* empty where there is none */
    double seconds;                /* from its start to its end, or to its last sample */
} sp_stored_run;

typedef sp_status sp_run_visitor(void *context, const sp_stored_run *run, sp_error *error);

/* Visits the runs of a device and request, oldest first; with NULL for both, all of them. Devices
 * are matched as clblast/identity.h says. */
sp_status sp_history_runs(sp_store *store, const char *device, const char *request,
                          sp_run_visitor *visit, void *context, sp_error *error);

/* Files a run under another device's text. */
sp_status sp_history_claim(sp_store *store, sqlite3_int64 run, const char *device, sp_error *error);

/* Sets the start of a run that was stored only when it ended. */
sp_status sp_history_backdate(sp_store *store, sqlite3_int64 run, const char *started,
                              sp_error *error);

typedef void sp_problem_visitor(void *context, const sp_problem *problem);

/* Visits each problem that a run has samples of, those that were only checked too. */
sp_status sp_history_problems(sp_store *store, sqlite3_int64 run, sp_problem_visitor *visit,
                              void *context, sp_error *error);

/* A wrong result on one of CLBlast's paths, or a later check that withdrew one. */
typedef struct sp_stored_verdict {
    sp_request request;
    sp_sample sample;
    const char *taken, *provenance;
} sp_stored_verdict;

typedef sp_status sp_verdict_visitor(void *context, const sp_stored_verdict *verdict,
                                     sp_error *error);

/* Visits those of a device, oldest first. */
sp_status sp_history_verdicts(sp_store *store, const char *device, sp_verdict_visitor *visit,
                              void *context, sp_error *error);

/* All of a run's samples, in the order in which they were taken. */
sp_status sp_history_snapshot(sp_store *store, sqlite3_int64 run, sp_snapshot *snapshot,
                              sp_error *error);

/* A run's direct and indirect samples of square sizes: of the pattern's kind of call, or with NULL
 * of the only kind that it has. The caller frees the sweep, even after a failure. */
sp_status sp_history_sweep(sp_store *store, uint32_t run, const sp_problem *pattern,
                           sp_sweep *sweep, sp_error *error);

#endif
