/* Where the result of one precision goes: the output folder and the database. */
#include "base/file.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "cli/tune.h"
#include "db/lookup.h"
#include "formats/db_file.h"
#include "formats/header.h"
#include "formats/json.h"
#include "formats/tuner_file.h"

#include <string.h>

static sp_status open_in_folder(tuning *t, const char *name, sp_output *output, sp_error *error) {
    char path[PATH_MAX];
    sp_text_format(path, sizeof path, "%s/%s", t->folder, name);
    cJSON *files = sp_json_get(t->document, "files"), *file;
    bool listed = false;
    cJSON_ArrayForEach(file, files) listed |= strcmp(file->valuestring, path) == 0;
    if (!listed)
        cJSON_AddItemToArray(files, cJSON_CreateString(path));
    return sp_output_open(output, path, error);
}

static sp_status write_tables(tuning *t, const sp_job *job, sp_error *error) {
    const cJSON *table;
    cJSON_ArrayForEach(table, job->files) {
        sp_output output;
        SP_TRY(open_in_folder(t, table->string, &output, error));
        fputs(table->valuestring, output.stream);
        SP_TRY(sp_output_close(&output, SP_OK, error));
    }
    return SP_OK;
}

/* The files of CLBlast's routine tuners, under their names. */
static sp_status write_tuner_file(tuning *t, const sp_section *section, sp_error *error) {
    bool trsv = strcmp(section->family, "trsv_routine") == 0;
    if (!trsv && strncmp(section->family, SP_SWITCH_FAMILY, strlen(SP_SWITCH_FAMILY)) != 0)
        return SP_OK;
    /* CLBlast's database has no place for a T from a workload. */
    if (sp_section_own(section, "shapes"))
        return SP_OK;
    char name[128];
    sp_text_format(name, sizeof name, "clblast_%s_%s.json",
                   trsv ? "routine_xtrsv" : section->family,
                   sp_precision_names[section->precision]);
    sp_output output;
    SP_TRY(open_in_folder(t, name, &output, error));
    return sp_output_close(&output, sp_tuner_file_write(output.stream, section, error), error);
}

/* Whether the database already speaks for the device with this very measurement. */
static bool is_current(const sp_db *db, const sp_section *section) {
    sp_db_filter filter = {section->device, section->family, (int)section->precision};
    bool found = false;
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *old = &db->sections[i];
        if (!sp_db_matches(&filter, old) || !*sp_section_date(old))
            continue;
        if (!cJSON_Compare(sp_section_own(old, "measured"), sp_section_own(section, "measured"),
                           true)) {
            if (strcmp(sp_section_date(old),
                       cJSON_GetStringValue(sp_section_own(section, "measured"))) > 0)
                return false;
        } else if (strcmp(old->arguments, section->arguments) == 0) {
            found = old->count == section->count &&
                    memcmp(old->values, section->values,
                           old->count * old->width * sizeof *old->values) == 0;
        }
    }
    return found;
}

static bool is_file_only(const sp_section *section) {
    return strcmp(section->family, "gemm_routine_single_size") == 0;
}

static sp_status add_copy(sp_db *db, const sp_section *section, sp_error *error) {
    /* CLBlast's file for one shape has no table, and the shape is in the T's own section. */
    if (is_file_only(section))
        return SP_OK;
    sp_section copy = {.head = cJSON_Duplicate(section->head, true)};
    sp_status status = SP_OK;
    for (size_t row = 0; row < section->count && status == SP_OK; row++) {
        sp_parameters parameters = sp_section_row(section, row);
        status = sp_section_add(&copy, &parameters, section->times[row], error);
    }
    if (status == SP_OK)
        status = sp_db_add(db, &copy, error);
    sp_section_free(&copy);
    return status;
}

static sp_status add_sections(sp_db *db, void *context, sp_error *error) {
    const sp_db *sections = context;
    bool current = true;
    for (size_t i = 0; i < sections->count; i++)
        current &= is_file_only(&sections->sections[i]) || is_current(db, &sections->sections[i]);
    db->source++;
    for (size_t i = 0; i < sections->count && !current; i++)
        SP_TRY(add_copy(db, &sections->sections[i], error));
    return SP_OK;
}

sp_status tuning_write(tuning *t, sp_job *job, const char *measured, bool complete,
                       sp_error *error) {
    if (t->folder)
        SP_TRY(write_tables(t, job, error));
    if (job->sections.count == 0)
        return SP_OK;
    if (!complete && !t->args->values[OPT_SAVE_INCOMPLETE]) {
        sp_note(&terminal, "the incomplete result was not saved; --save-incomplete saves it");
        return SP_OK;
    }
    sp_job_stamp(job, complete ? measured : NULL);
    if (job->info && !t->args->values[OPT_NO_SAVE]) {
        SP_TRY(sp_db_update(t->db_path, add_sections, &job->sections, error));
        t->saved = true;
    }
    if (!t->folder)
        return SP_OK;
    for (size_t i = 0; i < job->sections.count; i++)
        SP_TRY(write_tuner_file(t, &job->sections.sections[i], error));
    SP_TRY(add_sections(&t->db, &job->sections, error));
    SP_TRY(sp_db_merge(&t->db, error));
    sp_output output;
    SP_TRY(open_in_folder(t, "switchpoint_db.h", &output, error));
    return sp_output_close(&output, sp_header_write(output.stream, &t->db, NULL, error), error);
}
