#include "cli/output.h"

#include "cli/terminal.h"

#include <string.h>

sp_status output_open(sp_output *output, const char *path, sp_error *error) {
    output->stream = stdout;
    return path && strcmp(path, "-") != 0 ? sp_output_open(output, path, error) : SP_OK;
}

sp_status output_close(sp_output *output, sp_status status, sp_error *error) {
    if (output->stream == stdout)
        return status;
    SP_TRY(sp_output_close(output, status, error));
    sp_note(&terminal, "wrote %s", output->path);
    return SP_OK;
}
