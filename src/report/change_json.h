/* The comparison of two runs as the document of `compare --json`. */
#ifndef SP_REPORT_CHANGE_JSON_H
#define SP_REPORT_CHANGE_JSON_H

#include "input/run_file.h"

/* `tolerance` is a fraction. Fails if the runs have nothing in common. */
sp_status sp_change_json(const sp_whole_run *old, const sp_whole_run *new, double tolerance,
                         cJSON *document, sp_error *error);

#endif
