/* A command's output: the file that --out names, written atomically, or standard output. */
#ifndef SP_CLI_OUTPUT_H
#define SP_CLI_OUTPUT_H

#include "base/file.h"

/* With NULL or "-", the stream is standard output. */
sp_status output_open(sp_output *output, const char *path, sp_error *error);
sp_status output_close(sp_output *output, sp_status status, sp_error *error);

#endif
