#include "base/file.h"
#include "base/folder.h"
#include "base/formats/json.h"
#include "base/text.h"
#include "cli/db/db.h"
#include "cli/terminal.h"
#include "database/files/results_reader.h"
#include "database/submission.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct importer {
    const arguments *args;
    sp_given given;
    cJSON *skipped;
    size_t files, before, after;
} importer;

static const option given_options[SP_GIVEN_FIELDS] = {OPT_TYPE, OPT_VENDOR, OPT_ARCHITECTURE,
                                                      OPT_NAME, OPT_PRECISION};

static void note_about(void *path, const char *text) {
    sp_note(&terminal, "%s: %s", (const char *)path, text);
}

static void skip(importer *in, const char *path, const sp_error *cause) {
    sp_note(&terminal, "skipped %s", cause->message);
    cJSON *item = sp_json_append(in->skipped);
    cJSON_AddStringToObject(item, "file", path);
    cJSON_AddStringToObject(item, "cause", cause->message);
}

static sp_status read_file(importer *in, char *path, sp_db *found, sp_error *error) {
    char *text;
    SP_TRY(sp_file_read(path, SP_MEGABYTES(SP_DB_MEGABYTES), &text, error));
    sp_status status = sp_results_import(
        text, &in->given, &(sp_listener){.note = note_about, .context = path}, found, error);
    free(text);
    if (status != SP_OK)
        sp_error_prefix(error, "%s", path);
    return status;
}

static sp_status add_file(importer *in, sp_db *db, char *path, sp_error *error) {
    sp_db found;
    sp_status status = read_file(in, path, &found, error);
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
    skip(in, path, error);
    return SP_OK;
}

/* GitHub takes a JSON file as an attachment only under a name that ends in .txt. */
static bool holds_json(const char *path) {
    const char *ending = strrchr(sp_file_name(path), '.');
    char *text = NULL;
    if (ending && strcasecmp(ending, ".txt") == 0 &&
        sp_file_read(path, SP_MEGABYTES(SP_DB_MEGABYTES), &text, NULL) != SP_OK)
        return false;
    bool holds =
        text ? text[strspn(text, " \t\r\n")] == '{' : ending && strcasecmp(ending, ".json") == 0;
    free(text);
    return holds;
}

static bool is_archive(const char *path) {
    static const char *const endings[] = {".zip", ".tar", ".gz",  ".tgz",
                                          ".xz",  ".7z",  ".rar", NULL};
    const char *ending = strrchr(path, '.');
    return ending && sp_words_find(endings, ending) >= 0;
}

/* An archive often lies beside the files that came out of it, so it is named and is no error. */
static sp_status add_folder(importer *in, sp_db *db, const char *folder, sp_error *error) {
    sp_names files;
    sp_folder_list(folder, &files);
    bool has_json = false;
    sp_status status = SP_OK;
    for (size_t i = 0; i < files.count; i++) {
        char path[PATH_MAX];
        sp_text_format(path, sizeof path, "%s/%s", folder, files.names[i]);
        bool is_json = holds_json(path);
        has_json |= is_json;
        if (status == SP_OK && is_json)
            status = add_file(in, db, path, error);
        else if (status == SP_OK && is_archive(path)) {
            sp_error_set(error, "%s: it is an archive; unpack it", path);
            skip(in, path, error);
        }
    }
    sp_names_free(&files);
    if (has_json)
        return status;
    return sp_fail(error, SP_BAD_INPUT,
                   "%s has no .json files that can be read; name the folder where the tuners ran, "
                   "or unpack their results",
                   folder);
}

static sp_status add_all(sp_db *db, void *context, sp_error *error) {
    importer *in = context;
    in->before = sp_db_results(db);
    size_t first_import = db->source + 1;
    for (int i = 0; i < in->args->operand_count; i++) {
        char *path = in->args->operands[i];
        SP_TRY(sp_file_is_folder(path) ? add_folder(in, db, path, error)
                                       : add_file(in, db, path, error));
    }
    if (in->files == 0)
        return sp_fail(error, SP_BAD_INPUT, "no file could be imported");
    for (size_t i = 0; i < SP_GIVEN_FIELDS; i++)
        if (in->given.values[i] && !in->given.used[i])
            sp_note(&terminal, "--%s had no effect: it only fills in what a file does not say",
                    option_table[given_options[i]].name);
    sp_db_warn_of_lone_thresholds(db, first_import, &terminal);
    SP_TRY(sp_db_merge_aloud(db, &terminal, error));
    in->after = sp_db_results(db);
    return SP_OK;
}

/* CLBlast compares vendors exactly, so one of its own is taken in any letter case. */
static const char *spell_vendor(const char *typed) {
    static const char *const vendors[] = {"AMD",   "Apple",  "ARM",      "Imagination Technologies",
                                          "Intel", "NVIDIA", "QUALCOMM", NULL};
    int known = typed ? sp_words_find(vendors, typed) : -1;
    return known < 0 ? typed : vendors[known];
}

sp_status command_db_add(const arguments *args, sp_error *error) {
    sp_identity identity;
    sp_db_filter named;
    SP_TRY(db_filter(args, &identity, &named, error));
    const sp_device_key *device = &named.device;
    sp_given given = {.values = {device->type, spell_vendor(device->vendor), device->architecture,
                                 device->name, args->values[OPT_PRECISION]}};
    cJSON *document = sp_json_document();
    importer in = {
        .args = args, .given = given, .skipped = cJSON_AddArrayToObject(document, "skipped")};
    sp_status status = db_change(args, add_all, &in, error);
    cJSON_AddNumberToObject(document, "files", (double)in.files);
    cJSON_AddNumberToObject(document, "results_before", (double)in.before);
    cJSON_AddNumberToObject(document, "results", (double)in.after);
    if (status == SP_OK && args->values[OPT_JSON])
        return document_print(document, error);
    if (status == SP_OK)
        printf("Imported %zu file%s and skipped %d. The database had %zu results and has %zu.\n",
               in.files, sp_plural(in.files), cJSON_GetArraySize(in.skipped), in.before, in.after);
    cJSON_Delete(document);
    return status;
}
