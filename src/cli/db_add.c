#include "base/file.h"
#include "base/text.h"
#include "cli/db.h"
#include "cli/terminal.h"
#include "formats/json.h"
#include "formats/results_reader.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct import {
    const arguments *args;
    cJSON *skipped;
    size_t files, before, after;
} import;

static sp_status add_file(import *in, sp_db *db, const char *path, sp_error *error) {
    sp_db found;
    sp_results_form form;
    sp_status status = sp_results_read(path, &found, &form, error);
    if (status == SP_OK) {
        in->files++;
        return sp_db_absorb(db, &found, error);
    }
    if (status != SP_BAD_INPUT)
        return status;
    if (!in->args->values[OPT_KEEP_GOING]) {
        sp_text_append(error->message, sizeof error->message,
                       ". Nothing was imported; --keep-going skips bad files");
        return status;
    }
    sp_note(&terminal, "skipped %s", error->message);
    cJSON *item = sp_json_append(in->skipped);
    cJSON_AddStringToObject(item, "file", path);
    cJSON_AddStringToObject(item, "cause", error->message);
    return SP_OK;
}

static int is_json(const struct dirent *entry) {
    const char *ending = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && ending && strcasecmp(ending, ".json") == 0;
}

static sp_status add_folder(import *in, sp_db *db, const char *folder, sp_error *error) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_json, alphasort);
    sp_status status =
        count > 0
            ? SP_OK
            : sp_fail(
                  error, SP_BAD_INPUT,
                  "%s has no .json files that can be read; name the folder where the tuners ran",
                  folder);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        sp_text_format(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        if (status == SP_OK)
            status = add_file(in, db, path, error);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static sp_status add_all(sp_db *db, void *context, sp_error *error) {
    import *in = context;
    in->before = sp_db_results(db);
    for (int i = 0; i < in->args->operand_count; i++) {
        const char *path = in->args->operands[i];
        SP_TRY(sp_file_is_folder(path) ? add_folder(in, db, path, error)
                                       : add_file(in, db, path, error));
    }
    if (in->files == 0)
        return sp_fail(error, SP_BAD_INPUT, "no file could be imported");
    SP_TRY(sp_db_merge(db, error));
    in->after = sp_db_results(db);
    return SP_OK;
}

sp_status command_db_add(const arguments *args, sp_error *error) {
    cJSON *document = sp_json_document();
import in = {args, cJSON_AddArrayToObject(document, "skipped"), 0, 0, 0 };
    sp_status status = db_change(args, add_all, &in, error);
    cJSON_AddNumberToObject(document, "files", (double)in.files);
    cJSON_AddNumberToObject(document, "results_before", (double)in.before);
    cJSON_AddNumberToObject(document, "results", (double)in.after);
    if (status == SP_OK && args->values[OPT_JSON])
        return document_print(document, error);
    if (status == SP_OK)
        printf("Imported %zu file%s and skipped %d. The database had %zu results and has %zu.\n",
               in.files, in.files == 1 ? "" : "s", cJSON_GetArraySize(in.skipped), in.before,
               in.after);
    cJSON_Delete(document);
    return status;
}
