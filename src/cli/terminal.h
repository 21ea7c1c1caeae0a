/* Standard error as a listener: notes, the progress bar, Ctrl-C and the time limit. */
#ifndef SP_CLI_TERMINAL_H
#define SP_CLI_TERMINAL_H

#include "base/formats/json.h"

#include <stdio.h>

extern const sp_listener terminal;

/* From here on Ctrl-C, or the limit unless it is 0, makes the listener ask for a stop. */
void terminal_watch(double limit_s);
/* Whether a stop was asked for by a signal, not by the limit. */
/* Moves that limit to a moment on sp_clock_ms. 0 removes it. */
void terminal_stop_at(double ms);
bool terminal_signalled(void);
void terminal_end_progress(void);
bool terminal_has_colour(void);
/* Prints to standard output, and shows outside text without its control characters. */
SP_PRINTF(1) void terminal_print(const char *format, ...);

/* Prints a document, and deletes it. */
sp_status document_print(cJSON *document, sp_error *error);

#endif
