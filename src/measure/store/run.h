/* One run in the store, and the timer that answers from it or adds to it. */
#ifndef SP_MEASURE_STORE_RUN_H
#define SP_MEASURE_STORE_RUN_H

#include "base/array.h"
#include "measure/store/store.h"
#include "measure/timer.h"

/* The request of the runs whose samples withdraw earlier wrong results. */
#define SP_RECHECK_REQUEST "wrong results that passed when checked again"

typedef struct sp_run {
    sp_timer timer;
    sp_timer *inner;
    sp_store *store;
    sqlite3_int64 id;
    char finished[SP_DATE_SIZE]; /* empty until the run has finished once */
    bool had_result;             /* it was finished when this command opened it */
    double timeout_s;            /* the limit on a sample now; 0 if it scales with the problem */
    size_t reused, taken;
    struct sp_run_series {
        uint64_t key;
        sqlite3_int64 asked;
        sqlite3_int64 answered; /* by this command, also before a rewind */
    } * series;
    sp_index index;
} sp_run;

/* Adds a run. The store keeps the provenance and the result as text that it does not read. */
sp_status sp_run_start(sp_run *run, sp_store *store, const char *device, const char *request,
                       const char *provenance, sp_timer *inner, sp_error *error);
/* Goes on with an earlier run. */
void sp_run_continue(sp_run *run, sp_store *store, sqlite3_int64 id, const char *finished,
                     sp_timer *inner);
/* Makes the timer answer from the first samples again. */
void sp_run_rewind(sp_run *run);
/* Stores a sample that was taken elsewhere. */
sp_status sp_run_put(sp_run *run, const sp_request *request, const sp_sample *sample,
                     sp_error *error);
/* Keeps a complete run's date, unless it took new samples, and sets `finished`. */
void sp_run_finish(sp_run *run);
/* `result` may be NULL. */
sp_status sp_run_save_result(sp_run *run, const char *result, bool complete, sp_error *error);
void sp_run_close(sp_run *run);

#endif
