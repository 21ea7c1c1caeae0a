/* Reading runs back from the store. */
#ifndef SP_STORE_HISTORY_H
#define SP_STORE_HISTORY_H

#include "store/store.h"
#include "tune/sweep.h"

#include <cjson/cJSON.h>

/* Appends {"id", "device", "request", "started", "finished", "samples", "provenance", "result"}
 * for every run, oldest first. */
sp_status sp_history_runs(sp_store *store, cJSON *runs, sp_error *error);
/* A run's direct and indirect samples of square sizes: of the pattern's kind of call, or with NULL
 * of the only kind that it has. After a failure too, the caller frees the sweep. */
sp_status sp_history_sweep(sp_store *store, uint32_t run, const sp_problem *pattern,
                           sp_sweep *sweep, sp_error *error);

#endif
