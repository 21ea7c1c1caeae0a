/* Timing tables: CSV of size,indirect_ms,direct_ms, or the table that CLBlast's tuner prints. */
#ifndef SP_INPUT_TIMING_TABLE_H
#define SP_INPUT_TIMING_TABLE_H

#include "measure/sweep.h"

#define SP_TIMING_HEADER "size,indirect_ms,direct_ms\n"

#include <stdio.h>

/* The listener hears of all that was not read. The caller frees the sweep, even after a failure. */
sp_status sp_timing_table_parse(const char *text, const sp_listener *listener, sp_sweep *sweep,
                                sp_error *error);
sp_status sp_timing_table_read(const char *path, const sp_listener *listener, sp_sweep *sweep,
                               sp_error *error);
/* Every sample of every measured size. A path that failed at a size has no times there. */
void sp_timing_table_write(FILE *out, const sp_sweep *sweep);

#endif
