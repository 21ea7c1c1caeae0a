#include "cli/output.h"

#include "cli/terminal.h"
#include "formats/user_files.h"

#include <string.h>

static bool is_file(const char *path) {
    return path && strcmp(path, "-") != 0;
}

sp_status output_check(const arguments *args, const char *path, sp_error *error) {
    return is_file(path)
               ? sp_user_files_spare(path, args->values[OPT_DB], args->values[OPT_STORE], error)
               : SP_OK;
}

sp_status output_open(const arguments *args, sp_output *output, const char *path, sp_error *error) {
    SP_TRY(output_check(args, path, error));
    output->stream = stdout;
    return is_file(path) ? sp_output_open(output, path, error) : SP_OK;
}

sp_status output_close(sp_output *output, sp_status status, sp_error *error) {
    if (output->stream == stdout)
        return status;
    SP_TRY(sp_output_close(output, status, error));
    sp_note(&terminal, "wrote %s", output->path);
    return SP_OK;
}
