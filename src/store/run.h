/* One run in the store, and the timer that answers from it or adds to it. */
#ifndef SP_STORE_RUN_H
#define SP_STORE_RUN_H

#include "base/array.h"
#include "base/clock.h"
#include "model/timer.h"
#include "store/store.h"

#include <cjson/cJSON.h>

typedef struct sp_run {
    sp_timer timer;
    sp_timer *inner;
    sp_store *store;
    const sp_listener *listener;
    sqlite3_int64 id;
    char finished[SP_DATE_SIZE]; /* empty until the run has finished once */
    size_t reused, taken;
    struct sp_run_series {
        uint64_t key;
        sqlite3_int64 asked;
    } * series;
    sp_index index;
} sp_run;

typedef struct sp_run_key {
    const char *device;
    const char *request; /* the options that decide what is measured */
    const cJSON *provenance;
    bool fresh;
} sp_run_key;

/* Continues the latest run with this key, or starts one, and tells the listener which and why. */
sp_status sp_run_open(sp_run *run, sp_store *store, const sp_run_key *key, sp_timer *inner,
                      const sp_listener *listener, sp_error *error);
/* Keeps a complete run's date, unless it took new samples, and sets `finished`. */
void sp_run_finish(sp_run *run);
sp_status sp_run_save_result(sp_run *run, const cJSON *result, bool complete, sp_error *error);
void sp_run_close(sp_run *run);

/* In store/run_timer.c. */
void sp_run_timer_init(sp_run *run);

#endif
