#include "cli/output.h"

#include "cli/terminal.h"
#include "database/files/user_files.h"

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

sp_status output_check_junit(const arguments *args, sp_error *error) {
    const char *path = args->values[OPT_JUNIT];
    if (path && !is_file(path))
        return sp_fail(error, SP_BAD_INPUT, "--junit needs a file");
    SP_TRY(output_check(args, path, error));
    return path ? sp_folder_prepare_for(path, error) : SP_OK;
}

sp_status output_junit(const arguments *args, void (*write)(FILE *out, const cJSON *document),
                       const cJSON *document, sp_error *error) {
    sp_output output;
    if (!args->values[OPT_JUNIT])
        return SP_OK;
    SP_TRY(output_open(args, &output, args->values[OPT_JUNIT], error));
    write(output.stream, document);
    return output_close(&output, SP_OK, error);
}
