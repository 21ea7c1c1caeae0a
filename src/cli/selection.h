/* Which routines, precisions, layouts and so on the options ask for. */
#ifndef SP_CLI_SELECTION_H
#define SP_CLI_SELECTION_H

#include "blas/problem.h"
#include "clblast/device.h"
#include "cli/options.h"

#include <cjson/cJSON.h>

#define AMAX_UNCHECKED                                                                             \
    "amax with offsets, increments or complex numbers, which CLBlast gets wrong before 1.6"

typedef struct selection {
    uint64_t values[SP_FIELDS]; /* a bit set for each field that has words; 0 if not given */
    bool all[SP_FIELDS];
    uint32_t batch;    /* 0 if not given */
    bool tunable_only; /* set by selection_keep_tunable */
} selection;

enum { PATTERNS_MAX = 384 };

/* `all` is the routines that switch. Those that have one path only are refused. */
sp_status selection_parse(const arguments *args, selection *chosen, sp_error *error);
/* For checking results: every routine is accepted, and `all` is all but TRSV. */
sp_status selection_parse_checked(const arguments *args, selection *chosen, sp_error *error);
/* For commands about one call: each option must have one value. */
sp_status selection_single(const arguments *args, sp_problem *pattern, sp_error *error);
/* The same for a routine that need not have a switch point. */
sp_status selection_single_of_any(const arguments *args, sp_problem *pattern, sp_error *error);
bool selection_has(const selection *chosen, sp_field field, uint32_t value);
/* Every combination in one precision, of the routines that exist in it. */
size_t selection_patterns(const selection *chosen, uint32_t precision,
                          sp_problem patterns[PATTERNS_MAX]);
/* From now on, leaves out the routines that CLBlast always computes wrongly in a precision. Fails
 * if nothing else was chosen. */
sp_status selection_keep_tunable(selection *chosen, sp_error *error);
/* Adds those to the document as "left_out", if there are any. */
void selection_left_out_json(const selection *chosen, cJSON *document);
/* Drops, with a note, the precisions that `all` asked for and the device lacks; any other is an
 * error. It also notes each routine that is left out. */
sp_status selection_fit(selection *chosen, const sp_device_info *info, sp_error *error);

#endif
