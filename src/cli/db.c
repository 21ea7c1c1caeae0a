#include "cli/db.h"

#include "base/text.h"
#include "cli/live.h"
#include "cli/terminal.h"
#include "formats/db_file.h"
#include "formats/user_files.h"

#include <string.h>

static const char *trimmed(char *copy, const char *text) {
    if (!text)
        return NULL;
    sp_text_copy(copy, SP_LABEL_SIZE, text);
    return sp_text_trim(copy);
}

sp_status db_filter(const arguments *args, sp_identity *identity, sp_db_filter *filter,
                    sp_error *error) {
    static const char *const types[] = {"GPU", "CPU", "accelerator", "default", NULL};
    const char *const *values = args->values;
    uint32_t precision = 0, type = 0;
    bool one_precision = values[OPT_PRECISION] && strcmp(values[OPT_PRECISION], "all") != 0;
    if (one_precision)
        SP_TRY(option_word(args, OPT_PRECISION, sp_precision_names, &precision, error));
    SP_TRY(option_word(args, OPT_TYPE, types, &type, error));
    *filter = (sp_db_filter){
        .device = {trimmed(identity->vendor, values[OPT_VENDOR]),
                   values[OPT_TYPE] ? types[type] : NULL,
                   trimmed(identity->architecture, values[OPT_ARCHITECTURE]),
                   trimmed(identity->name,
                           values[OPT_NAME] ? values[OPT_NAME] : values[OPT_DEVICE_NAME])},
        .kernel = values[OPT_KERNEL] ? values[OPT_KERNEL] : values[OPT_FAMILY],
        .precision = one_precision ? (int)precision : -1,
    };
    return SP_OK;
}

sp_status db_top(const arguments *args, double *percent, sp_error *error) {
    char text[64];
    sp_text_copy(text, sizeof text, args->values[OPT_TOP] ? args->values[OPT_TOP] : "3");
    text[strcspn(text, "%")] = '\0';
    if (!sp_text_to_real(text, percent) || *percent < 0)
        return sp_fail(error, SP_BAD_INPUT,
                       "--top is '%s'; use a percentage of 0 or more, such as 3", text);
    return SP_OK;
}

sp_status db_change(const arguments *args,
                    sp_status (*change)(sp_db *db, void *context, sp_error *error), void *context,
                    sp_error *error) {
    char path[PATH_MAX];
    SP_TRY(sp_database_path(args->values[OPT_DB], path, error));
    return sp_db_update(path, change, context, error);
}

sp_status db_read(const arguments *args, sp_db *db, sp_error *error) {
    char path[PATH_MAX];
    SP_TRY(database_load(args, path, db, error));
    note_if_missing(path, "database");
    return SP_OK;
}
