/* One run with all its samples, as `history --export RUN --json` writes it. */
#ifndef SP_INPUT_RUN_FILE_H
#define SP_INPUT_RUN_FILE_H

#include "base/formats/json.h"
#include "measure/snapshot.h"

/* A zeroed struct is empty. */
typedef struct sp_whole_run {
    cJSON *head;       /* as in `history --json`, with "validation" if it is one */
    sp_snapshot cases; /* of a validation, only those that failed */
    bool is_table;     /* it has no provenance, and its cases are taken to be SGEMM */
} sp_whole_run;

/* Reads that document, the document of `validate --json`, or a timing table. The caller must free
 * the run, even after a failure. */
sp_status sp_run_file_read(const char *path, const sp_listener *listener, sp_whole_run *run,
                           sp_error *error);
/* Adds the failures of the head's validation, if it has one, to the cases. */
sp_status sp_run_take_validation(sp_whole_run *run, sp_error *error);
cJSON *sp_run_file_json(const sp_whole_run *run);
/* Adds what names a case, and how it failed if it did. */
void sp_case_json(const sp_case *c, cJSON *item);
void sp_whole_run_free(sp_whole_run *run);

#endif
