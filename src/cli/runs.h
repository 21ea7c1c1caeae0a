/* The store's runs as JSON, and whole runs from the store or from files. */
#ifndef SP_CLI_RUNS_H
#define SP_CLI_RUNS_H

#include "cli/options.h"
#include "input/run_file.h"
#include "measure/store/store.h"

/* Appends every run, oldest first, with its provenance and its result. With `only` above 0,
 * it appends just the run of that number. */
sp_status runs_load(sp_store *store, uint32_t only, cJSON *runs, sp_error *error);
/* Replaces the run's result by the value that it chose. */
void run_summarize(cJSON *run);
/* `name` is the number of a stored run, or else a file. The caller must free the run, even after a
 * failure. */
sp_status run_load(const arguments *args, const char *name, sp_whole_run *run, sp_error *error);
/* Compares the runs that the two operands name, under --tolerance. */
sp_status runs_compare(const arguments *args, cJSON *document, sp_error *error);

#endif
