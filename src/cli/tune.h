/* The parts of `tune`. */
#ifndef SP_CLI_TUNE_H
#define SP_CLI_TUNE_H

#include "cli/selection.h"
#include "pipeline/pipeline.h"

#include <cjson/cJSON.h>

/* What the command line asks for, checked and loaded before any long work. */
typedef struct tune_options {
    const arguments *args;
    selection chosen;
    sp_tune_request request; /* without what differs between precisions */
    sp_sweep grid;           /* with --replay, the table */
    sp_plan plans[SP_PRECISIONS];
    unsigned kernels;     /* the bit set that --kernel names */
    sp_space_table space; /* with --kernel and --replay */
    sp_workload workload;
    double limit_s;
    const char *folder; /* NULL writes no files */
} tune_options;

/* In cli/tune_options.c. After a failure too, free the options. */
sp_status tune_options_parse(tune_options *t, sp_error *error);
/* Checks the precisions against the device, and reads the plan for its type. A workload, until now
 * in the order of its file, is sorted and loses the calls that the device cannot run. */
sp_status tune_options_fit(tune_options *t, const sp_device_info *info, sp_error *error);
/* Gives false if nothing is asked for in that precision. The request borrows `patterns`. */
bool tune_options_request(const tune_options *t, uint32_t precision,
                          sp_problem patterns[PATTERNS_MAX], sp_tune_request *request);
void tune_options_free(tune_options *t);

/* In cli/tune_kernels.c. Reads --kernel, --budget and --seed, and the space that is replayed. */
sp_status tune_options_kernels(tune_options *t, sp_error *error);
/* Makes the precision's plan for --kernel, or leaves out a precision that has none of the kernels.
 */
sp_status tune_options_kernel_plan(tune_options *t, uint32_t precision, sp_error *error);

/* In cli/print_calls.c: the "calls" and "notes" of a dry run's document, as text. */
void print_calls(const cJSON *document);

#endif
