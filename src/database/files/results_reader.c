#include "database/files/results_reader.h"

#include "base/file.h"
#include "base/text.h"
#include "database/extents.h"
#include "database/files/extras_json.h"
#include "database/files/kernel_tuner_cache.h"
#include "database/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIELDS_MAX = 128 };

/* Where each value of a result goes, learnt from the first so that the rest are quick. */
typedef struct layout {
    sp_parameters row;
    size_t count;
    const char *names[SP_PARAMETERS_MAX + 1];
    int positions[SP_PARAMETERS_MAX + 1]; /* negative for PRECISION */
} layout;

/* `names` is an object's members or an array of strings. */
static sp_status learn(layout *l, const cJSON *names, sp_section *section, sp_error *error) {
    *l = (layout){0};
    if (strcmp(section->family, "xgemm") == 0)
        sp_text_copy(l->row.kernel, SP_NAME_SIZE, "Xgemm");
    for (const cJSON *item = names->child; item; item = item->next) {
        const char *name = cJSON_IsObject(names) ? item->string : cJSON_GetStringValue(item);
        if (!name || l->count == SP_COUNT(l->names))
            return sp_fail(error, SP_BAD_INPUT, "there must be up to %d parameters, named by text",
                           SP_PARAMETERS_MAX);
        if (sp_parameters_find(&l->row, name) >= 0)
            return sp_fail(error, SP_BAD_INPUT, "the parameter %s is there twice", name);
        if (strcmp(name, "PRECISION") != 0)
            SP_TRY(sp_parameters_set(&l->row, name, 0, error));
        l->names[l->count++] = name;
    }
    sp_parameters_upgrade(&l->row);
    for (size_t i = 0; i < l->count; i++)
        l->positions[i] = sp_parameters_find(&l->row, l->names[i]);
    return sp_section_name(section, &l->row, error);
}

static bool fits(const layout *l, const cJSON *parameters) {
    size_t i = 0;
    for (const cJSON *item = parameters->child; item; item = item->next)
        if (i == l->count || strcmp(item->string, l->names[i++]) != 0)
            return false;
    return i == l->count && i > 0;
}

static sp_status place(layout *l, size_t i, uint32_t value, const sp_section *section,
                       sp_error *error) {
    if (l->positions[i] >= 0)
        l->row.values[l->positions[i]] = value;
    else if (value != (uint32_t)sp_precisions[section->precision].code)
        return sp_fail(error, SP_BAD_INPUT,
                       "\"PRECISION\" is %u in a file of precision %s; keep one precision per file",
                       value, sp_precision_names[section->precision]);
    return SP_OK;
}

static sp_status read_object(layout *l, const cJSON *result, sp_section *section, sp_error *error) {
    const char *kernel = sp_json_text(result, "kernel");
    const cJSON *parameters = sp_json_get(result, "parameters");
    if (*kernel && strcmp(kernel, section->kernel) != 0)
        return sp_fail(
            error, SP_BAD_INPUT,
            "\"kernel\" is %.60s where earlier results have %s; keep one kernel per file", kernel,
            section->kernel);
    if (!cJSON_IsObject(parameters))
        return sp_fail(error, SP_BAD_INPUT, "\"parameters\" is missing or is not an object");
    if (!fits(l, parameters))
        SP_TRY(learn(l, parameters, section, error));
    size_t i = 0;
    for (const cJSON *item = parameters->child; item; item = item->next) {
        uint32_t value;
        if (!sp_json_to_count(item, &value))
            return sp_fail(error, SP_BAD_INPUT, "\"%s\" is not a whole number from 0 to %u",
                           item->string, UINT32_MAX);
        SP_TRY(place(l, i++, value, section, error));
    }
    return SP_OK;
}

static sp_status read_string(layout *l, const char *text, const sp_section *section,
                             sp_error *error) {
    if (!text || l->count == 0)
        return sp_fail(
            error, SP_BAD_INPUT,
            "a result must be an object, or [\"values\", time] beside \"parameter_names\"");
    for (size_t i = 0; i < l->count; i++) {
        uint64_t value = 0;
        const char *start = text;
        while (*text >= '0' && *text <= '9' && value <= UINT32_MAX)
            value = 10 * value + (uint64_t)(*text++ - '0');
        if (text == start || value > UINT32_MAX || *text++ != (i + 1 < l->count ? ',' : '\0'))
            return sp_fail(error, SP_BAD_INPUT,
                           "it must have one whole number for each of the %zu \"parameter_names\"",
                           l->count);
        SP_TRY(place(l, i, (uint32_t)value, section, error));
    }
    return SP_OK;
}

static sp_status read_result(layout *l, const cJSON *result, sp_section *section, sp_error *error) {
    bool object = cJSON_IsObject(result);
    SP_TRY(object ? read_object(l, result, section, error)
                  : read_string(l, cJSON_GetStringValue(result->child), section, error));
    const cJSON *time = object ? sp_json_get(result, "time") : result->child->next;
    if (!object && time && time->next)
        return sp_fail(
            error, SP_BAD_INPUT,
            "it has more than its values and a time; write a decimal point, not a comma");
    /* For one shape, CLBlast's routine tuner gives a path that failed a time of -1. */
    double ms = cJSON_GetNumberValue(time);
    if (ms == -1 && sp_section_is_single_size(section))
        return SP_OK;
    if (ms < 0 || !isfinite(ms))
        return sp_fail(error, SP_BAD_INPUT, "\"time\" is missing, negative or not a number");
    return sp_section_add_values(section, l->row.values, ms, error);
}

/* CLBlast's import makes these changes, and sections merge only if we make the same. */
static void normalize_head(sp_map *head, const cJSON *results, bool ours) {
    static const char *const scalars[][2] = {{"2.00", "2.000000"}, {"2.00+0.50i", "2+0.5i"}};
    static const char *const scalar_keys[] = {"arg_alpha", "arg_beta"};
    for (size_t key = 0; key < 2; key++)
        for (size_t i = 0; i < SP_COUNT(scalars); i++)
            if (!strcmp(sp_map_text(head, scalar_keys[key]), scalars[i][0]))
                sp_map_put(head, scalar_keys[key], "%s", scalars[i][1]);
    char *family = sp_map_find(head, "kernel_family");
    for (char *suffix; family && !ours && (suffix = strrchr(family, '_')) &&
                       sp_text_to_count(suffix + 1, &(uint32_t){0});)
        *suffix = '\0';
    if (!sp_map_find(head, "kernel") && *sp_json_text(results->child, "kernel"))
        sp_map_put(head, "kernel", "%s", sp_json_text(results->child, "kernel"));
}

static sp_status read_section(const cJSON *source, bool in_database, sp_given *given,
                              sp_section *section, sp_error *error) {
    const cJSON *results = sp_json_get(source, "results"),
                *names = sp_json_get(source, "parameter_names");
    if (!cJSON_IsArray(results))
        return sp_fail(
            error, SP_BAD_INPUT,
            "the field \"results\" is missing; this is neither a tuner's file nor a database");
    if (!results->child)
        return sp_fail(
            error, SP_BAD_INPUT,
            "the field \"results\" is empty; the tuner found no configuration that worked");
    if (cJSON_GetArraySize(source) > FIELDS_MAX)
        return sp_fail(error, SP_BAD_INPUT, "more than the limit of %d fields", FIELDS_MAX);
    const cJSON *own = in_database ? sp_json_get(source, SP_EXTRAS_KEY) : NULL;
    for (const cJSON *member = source->child; member; member = member->next) {
        if (sp_words_find((const char *[]){"results", "parameter_names", SP_EXTRAS_KEY, NULL},
                          member->string) >= 0 ||
            strncmp(member->string, "best_", 5) == 0)
            continue;
        if (cJSON_IsNumber(member))
            sp_map_put(&section->head, member->string, "%.15g", member->valuedouble);
        else if (cJSON_IsString(member))
            sp_map_put(&section->head, member->string, "%s", member->valuestring);
    }
    normalize_head(&section->head, results, own != NULL);
    sp_head_name_device(&section->head, given);
    SP_TRY(sp_section_seal(section, error));
    layout l = {0};
    if (cJSON_IsArray(names) && !cJSON_IsObject(results->child))
        SP_TRY(learn(&l, names, section, error));
    for (const cJSON *result = results->child; result; result = result->next) {
        sp_status status = read_result(&l, result, section, error);
        if (status != SP_OK)
            sp_error_prefix(error, "results[%zu]", section->count);
        SP_TRY(status);
    }
    return own && section->count ? sp_extras_read(own, section, error) : SP_OK;
}

static sp_status add_section(sp_db *db, const cJSON *source, bool in_database, sp_given *given,
                             sp_error *error) {
    sp_section section = {0};
    sp_status status = read_section(source, in_database, given, &section, error);
    if (status == SP_OK)
        return sp_db_add(db, &section, error);
    sp_section_free(&section);
    return status;
}

static sp_status check_format(const cJSON *head, sp_error *error) {
    const cJSON *format = sp_json_get(head, "format");
    uint32_t version = SP_DB_FORMAT;
    if (format && (!sp_json_to_count(format, &version) || version == 0))
        return sp_fail(error, SP_BAD_INPUT, "the field \"format\" is not a version number");
    if (version > SP_DB_FORMAT)
        return sp_fail(error, SP_BAD_INPUT,
                       "it has the newer format version %u, and this switchpoint reads up to %d; "
                       "upgrade switchpoint",
                       version, SP_DB_FORMAT);
    return SP_OK;
}

static sp_status visit_section(void *context, const cJSON *head, const cJSON *item,
                               sp_error *error) {
    sp_db *db = context;
    SP_TRY(check_format(head, error));
    sp_status status = add_section(db, item, true, NULL, error);
    if (status != SP_OK)
        sp_error_prefix(error, "sections[%zu]", db->count);
    return status;
}

static sp_status read_profile(const cJSON *item, sp_db *db, sp_error *error) {
    const cJSON *sections = sp_json_get(item, "sections");
    sp_profile_label label = {sp_json_text(item, "name"), sp_json_text(item, "program"),
                              sp_json_text(item, "command"), sp_json_text(item, "fingerprint")};
    sp_profile *profile;
    SP_TRY(sp_profile_check_name(label.name, error));
    SP_TRY(sp_db_obtain_profile(db, &label, &profile, error));
    for (const cJSON *section = sections ? sections->child : NULL; section;
         section = section->next) {
        SP_TRY(add_section(&profile->db, section, true, NULL, error));
        profile->db.sections[profile->db.count - 1].extras.in_profile = true;
    }
    return SP_OK;
}

static sp_status read_profiles(const cJSON *list, sp_db *db, sp_error *error) {
    size_t number = 0;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next, number++) {
        sp_status status = read_profile(item, db, error);
        if (status != SP_OK)
            sp_error_prefix(error, "%s[%zu]", SP_PROFILES_KEY, number);
        SP_TRY(status);
    }
    return SP_OK;
}

static sp_status parse(const char *text, sp_given *given, sp_db *db, sp_results_form *form,
                       sp_error *error) {
    cJSON *document;
    *db = (sp_db){0};
    sp_status status = sp_json_parse(text, "sections", visit_section, db, &document, error);
    if (status == SP_OK)
        status = check_format(document, error);
    *form = !cJSON_IsArray(sp_json_get(document, "sections")) ? SP_TUNER_FILE
            : sp_json_get(document, "format")                 ? SP_OWN_DATABASE
                                                              : SP_CLBLAST_DATABASE;
    if (status == SP_OK && *form == SP_TUNER_FILE)
        status = add_section(db, document, false, given, error);
    if (status == SP_OK && *form == SP_OWN_DATABASE) {
        status = sp_failures_read(sp_json_get(document, SP_WRONG_KEY), &db->failures, error);
        if (status != SP_OK)
            sp_error_prefix(error, "%s[%zu]", SP_WRONG_KEY, db->failures.count);
        else
            status = read_profiles(sp_json_get(document, SP_PROFILES_KEY), db, error);
    }
    cJSON_Delete(document);
    if (status != SP_OK)
        sp_db_free(db);
    return status;
}

sp_status sp_results_parse(const char *text, sp_db *db, sp_results_form *form, sp_error *error) {
    return parse(text, NULL, db, form, error);
}

sp_status sp_results_import(char *text, sp_given *given, const sp_listener *listener, sp_db *db,
                            sp_error *error) {
    if (!sp_is_kernel_tuner_cache(text))
        return parse(text, given, db, &(sp_results_form){0}, error);
    *db = (sp_db){0};
    sp_status status = sp_kernel_tuner_cache_parse(text, given, listener, db, error);
    if (status != SP_OK)
        sp_db_free(db);
    return status;
}

sp_status sp_results_read(const char *path, sp_db *db, sp_results_form *form, sp_error *error) {
    char *text;
    *db = (sp_db){0};
    SP_TRY(sp_file_read(path, SP_MEGABYTES(SP_DB_MEGABYTES), &text, error));
    sp_status status = sp_results_parse(text, db, form, error);
    free(text);
    if (status != SP_OK)
        sp_error_prefix(error, "%s", path);
    return status;
}
