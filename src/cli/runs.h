/* The store's runs as JSON, for `history` and `report`. */
#ifndef SP_CLI_RUNS_H
#define SP_CLI_RUNS_H

#include "formats/json.h"
#include "store/store.h"

/* Appends {"id", "device", "request", "started", "finished", "samples", "provenance", "result"}
 * for every run, oldest first. */
sp_status runs_load(sp_store *store, cJSON *runs, sp_error *error);

#endif
