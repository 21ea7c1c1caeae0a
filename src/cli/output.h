/* A command's output: the file that --out names, written atomically, or standard output. */
#ifndef SP_CLI_OUTPUT_H
#define SP_CLI_OUTPUT_H

#include "base/file.h"
#include "cli/options.h"

#include <cjson/cJSON.h>

/* With NULL or "-", the stream is standard output. */
sp_status output_open(const arguments *args, sp_output *output, const char *path, sp_error *error);
sp_status output_close(sp_output *output, sp_status status, sp_error *error);

/* Refuses a path that output_open would refuse for holding the user's data. It may be NULL. */
sp_status output_check(const arguments *args, const char *path, sp_error *error);

/* The file that --junit names, if it is given: checked before the work, and written after it. */
sp_status output_check_junit(const arguments *args, sp_error *error);
sp_status output_junit(const arguments *args, void (*write)(FILE *out, const cJSON *document),
                       const cJSON *document, sp_error *error);

#endif
