#include "database/files/db_file.h"

#include "base/file.h"
#include "base/formats/json_bytes.h"
#include "base/text.h"
#include "database/files/extras_json.h"
#include "database/files/results_reader.h"
#include "database/profile.h"

#include <math.h>
#include <string.h>

sp_status sp_db_load(const char *path, sp_db *db, sp_error *error) {
    *db = (sp_db){0};
    bool exists;
    SP_TRY(sp_file_find(path, &exists, error));
    if (!exists)
        return SP_OK;
    sp_results_form form;
    SP_TRY(sp_results_read(path, db, &form, error));
    sp_status status = form == SP_OWN_DATABASE
                           ? sp_db_merge(db, error)
                           : sp_fail(error, SP_BAD_INPUT,
                                     "%s is one of CLBlast's files, not a switchpoint database; "
                                     "import it with 'switchpoint db add'",
                                     path);
    if (status != SP_OK)
        sp_db_free(db);
    return status;
}

static char *put_number(char *at, uint64_t number) {
    if (number >= 10)
        at = put_number(at, number / 10);
    *at = (char)('0' + number % 10);
    return at + 1;
}

/* Millions of rows make printf the larger part of an import, so the usual row avoids it. */
static void write_row(FILE *out, const sp_section *section, size_t row) {
    char line[SP_PARAMETERS_MAX * 11 + 64], *at = stpcpy(line, "        [\"");
    for (size_t i = 0; i < section->width; i++) {
        at = put_number(at, section->values[row * section->width + i]);
        *at++ = i + 1 < section->width ? ',' : '"';
    }
    at = stpcpy(at, ", ");
    double time = section->times[row], thousandths = round(time * 1000);
    if (time < 1e12 && thousandths / 1000 == time) {
        at = put_number(at, (uint64_t)thousandths / 1000);
        put_number(at, 1000 + (uint64_t)thousandths % 1000)[0] = '\0';
        *at = '.';
    } else {
        double parsed = 0;
        for (int digits = 15; digits <= 17 && parsed != time; digits++) {
            sp_text_format(at, 32, "%.*g", digits, time);
            sp_text_to_real(at, &parsed);
        }
    }
    fputs(line, out);
    fputs(row + 1 < section->count ? "],\n" : "]\n", out);
}

/* Objects and arrays down to `levels` have a line for each item, so that they diff well. */
static sp_status write_value(FILE *out, const cJSON *value, int indent, int levels,
                             sp_error *error) {
    if (!value->child || levels == 0)
        return sp_json_write(out, value, error);
    fputc(cJSON_IsObject(value) ? '{' : '[', out);
    for (const cJSON *item = value->child; item; item = item->next) {
        fprintf(out, "%s\n%*s", item == value->child ? "" : ",", indent + 2, "");
        if (cJSON_IsObject(value)) {
            SP_TRY(sp_json_write_text(out, item->string, error));
            fputs(": ", out);
        }
        SP_TRY(write_value(out, item, indent + 2, levels - 1, error));
    }
    fprintf(out, "\n%*s%c", indent, "", cJSON_IsObject(value) ? '}' : ']');
    return SP_OK;
}

/* The head's members whose keys sort between the two. */
static sp_status write_members(FILE *out, const sp_section *section, const char *after,
                               const char *before, sp_error *error) {
    for (size_t i = 0; i < section->head.count; i++) {
        const struct sp_map_entry *member = &section->head.entries[i];
        if ((after && strcmp(member->key, after) <= 0) ||
            (before && strcmp(member->key, before) >= 0))
            continue;
        fputs(i ? ",\n      " : "      ", out);
        SP_TRY(sp_json_write_member(out, member->key, member->value, ",\n      ", error));
    }
    return SP_OK;
}

/* Deletes the value, which may be NULL. */
static sp_status write_own(FILE *out, const char *key, cJSON *value, int indent, int levels,
                           sp_error *error) {
    if (!value)
        return SP_OK;
    fprintf(out, ",\n%*s\"%s\": ", indent, "", key);
    sp_status status = sp_json_keep_bytes(value, error);
    if (status == SP_OK)
        status = write_value(out, value, indent, levels, error);
    cJSON_Delete(value);
    return status;
}

static sp_status write_section(FILE *out, const sp_section *section, bool own, sp_error *error) {
    fputs("\n    {\n", out);
    SP_TRY(write_members(out, section, NULL, "parameter_names", error));
    sp_parameters first = sp_section_row(section, 0);
    fputs(",\n      \"parameter_names\": [", out);
    for (uint32_t i = 0; i < first.count; i++)
        fprintf(out, "%s\"%s\"", i ? ", " : "", first.names[i]);
    fputc(']', out);
    SP_TRY(write_members(out, section, "parameter_names", "results", error));
    fputs(",\n      \"results\": [\n", out);
    for (size_t row = 0; row < section->count; row++)
        write_row(out, section, row);
    fputs("      ]", out);
    SP_TRY(write_members(out, section, "results", SP_EXTRAS_KEY, error));
    SP_TRY(write_own(out, SP_EXTRAS_KEY, own ? sp_extras_json(section) : NULL, 6, 2, error));
    SP_TRY(write_members(out, section, SP_EXTRAS_KEY, NULL, error));
    fputs("\n    }", out);
    return SP_OK;
}

static sp_status write_sections(FILE *out, const sp_db *db, bool own, sp_error *error) {
    fputs("  \"sections\": [", out);
    for (size_t i = 0, written = 0; i < db->count; i++) {
        if (!own && !sp_kernel_find(db->sections[i].family))
            continue;
        if (written++)
            fputc(',', out);
        SP_TRY(write_section(out, &db->sections[i], own, error));
    }
    fputs("\n  ]", out);
    return SP_OK;
}

static sp_status write_profiles(FILE *out, const sp_profile *first, sp_error *error) {
    fputs(",\n  \"" SP_PROFILES_KEY "\": [", out);
    for (const sp_profile *profile = first; profile; profile = profile->next) {
        const char *const members[][2] = {{"name", profile->name},
                                          {"program", profile->program},
                                          {"command", profile->command},
                                          {"fingerprint", profile->fingerprint}};
        fputs("{\n", out);
        for (size_t i = 0; i < SP_COUNT(members) - !*profile->fingerprint; i++) {
            fputs("  ", out);
            SP_TRY(sp_json_write_member(out, members[i][0], members[i][1], ",\n  ", error));
            fputs(",\n", out);
        }
        SP_TRY(write_sections(out, &profile->db, true, error));
        fputs(profile->next ? "}, " : "}]", out);
    }
    return SP_OK;
}

sp_status sp_db_write(FILE *out, const sp_db *db, bool own, sp_error *error) {
    fputs("{\n", out);
    if (own)
        fprintf(out, "  \"format\": %d,\n", SP_DB_FORMAT);
    SP_TRY(write_sections(out, db, own, error));
    if (own && db->profiles)
        SP_TRY(write_profiles(out, db->profiles, error));
    if (own && db->failures.count)
        SP_TRY(write_own(out, SP_WRONG_KEY, sp_failures_json(&db->failures), 2, 1, error));
    fputs("\n}\n", out);
    return SP_OK;
}

static sp_status save(const char *path, const sp_db *db, sp_error *error) {
    sp_output output;
    SP_TRY(sp_output_open(&output, path, error));
    sp_status status = sp_db_write(output.stream, db, true, error);
    if (status == SP_OK && ftell(output.stream) > (long)SP_MEGABYTES(SP_DB_MEGABYTES))
        status = sp_fail(error, SP_BAD_INPUT,
                         "%s would pass the limit of %d MB; run 'switchpoint db prune' first", path,
                         SP_DB_MEGABYTES);
    return sp_output_close(&output, status, error);
}

sp_status sp_db_update(const char *path,
                       sp_status (*change)(sp_db *db, void *context, sp_error *error),
                       void *context, sp_error *error) {
    FILE *lock;
    SP_TRY(sp_folder_prepare_for(path, error));
    SP_TRY(sp_file_lock(path, ".lock", NULL, NULL, &lock, error));
    sp_db db;
    sp_status status = sp_db_load(path, &db, error);
    if (status == SP_OK)
        status = change(&db, context, error);
    if (status == SP_OK)
        status = sp_db_merge(&db, error);
    if (status == SP_OK)
        status = save(path, &db, error);
    sp_db_free(&db);
    fclose(lock);
    return status;
}
