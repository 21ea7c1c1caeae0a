/* Recording a program, for `record` and `tune`. */
#ifndef SP_LAUNCH_RECORDING_H
#define SP_LAUNCH_RECORDING_H

#include "cli/options.h"
#include "launch/launch.h"
#include "workload/recording.h"

#include <cjson/cJSON.h>

/* Runs the operands under a prepared launch, for as long as --record-for says, and sorts their
 * calls. The caller must free the recording, even after a failure. */
sp_status recording_make(const arguments *args, launch *l, sp_recording *recording,
                         sp_error *error);
/* Tells the user where the time went, and which calls nothing can tune. */
void recording_show(const sp_recording *recording);
/* Writes the calls that a workload can hold, and counts them. Without any, it leaves an earlier
 * file as it is. */
sp_status recording_save(const sp_recording *recording, const char *path, size_t *count,
                         sp_error *error);

/* Adds the calls, with their recorded time, to the rows of report/routines.h. */
void recording_add_row(const sp_recorded *call, cJSON *rows);

#endif
