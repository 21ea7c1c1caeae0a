/* `db list` and `db lookup`. */
#include "base/text.h"
#include "clblast/identity.h"
#include "cli/db/db.h"
#include "cli/live.h"
#include "cli/terminal.h"
#include "database/configuration.h"
#include "database/files/extras_json.h"
#include "database/lookup.h"
#include "report/result_json.h"

#include <stdlib.h>
#include <string.h>

static void list_as_json(cJSON *sections, const sp_section *section, bool in_force) {
    const char *const members[][2] = {
        {"name", section->device.name},
        {"type", section->device.type},
        {"vendor", section->device.vendor},
        {"architecture", section->device.architecture},
        {"family", section->family},
        {"kernel", section->kernel},
        {"precision", sp_precision_names[section->precision]},
        {"arguments", section->arguments},
        {"saved", sp_section_date(section)},
    };
    cJSON *item = sp_json_append(sections);
    sp_json_add_texts(item, members, SP_COUNT(members));
    size_t best = sp_section_best(section);
    sp_parameters parameters = sp_section_choice(section);
    cJSON_AddNumberToObject(item, "results", (double)section->count);
    cJSON_AddNumberToObject(item, "time", section->times[best]);
    cJSON_AddBoolToObject(item, "surface", section->extras.surface != NULL);
    cJSON_AddBoolToObject(item, "in_force", in_force);
    sp_parameters_json(&parameters, item);
}

static void list_as_text(const sp_section *section, bool in_force) {
    char text[SP_PARAMETERS_TEXT];
    sp_parameters parameters = sp_section_choice(section);
    sp_parameters_format(&parameters, text);
    const sp_device_key *device = &section->device;
    terminal_print("%-14s %-4s  %s (%s%s%s)  %s%s", section->family,
                   sp_precision_names[section->precision], device->name, device->vendor,
                   *device->architecture ? ", " : "", device->architecture, section->arguments,
                   in_force ? "  [in force]" : "");
    printf("\n    best of %zu%s: %s%s\n", section->count,
           section->extras.incomplete ? ", incomplete" : "", text,
           section->extras.surface ? ", with a switch surface" : "");
}

static void list_failure(const sp_failure *failure) {
    char text[SP_PROBLEM_TEXT];
    sp_problem_format(&failure->problem, text);
    const sp_identity *device = &failure->device;
    terminal_print("%-14s %-4s  %s", "wrong result", sp_precision_names[failure->problem.precision],
                   device->name);
    if (sp_is_adreno(device->vendor, device->type) && *device->architecture)
        terminal_print(" (%s)", device->architecture);
    printf("\n    on the %s path, seen %.10s: %s\n", sp_path_names[failure->path], failure->seen,
           text);
}

/* They belong to no one section, so selecting a kernel or a problem leaves them out. */
static sp_status list_failures(const sp_db *db, const sp_db_filter *filter,
                               const sp_extents *extents, cJSON *document, sp_error *error) {
    sp_failures listed = {0};
    sp_status status = SP_OK;
    bool wanted = !filter->kernel && !sp_extents_given(extents);
    for (size_t i = 0; i < db->failures.count && wanted && status == SP_OK; i++)
        if (sp_db_matches_failure(filter, &db->failures.items[i]))
            status = sp_failures_add(&listed, &db->failures.items[i], error);
    if (document)
        cJSON_AddItemToObject(document, SP_WRONG_KEY, sp_failures_json(&listed));
    for (size_t i = 0; i < listed.count && !document; i++)
        list_failure(&listed.items[i]);
    sp_failures_free(&listed);
    return status;
}

static void list_profile(const sp_profile *profile, size_t sections) {
    terminal_print("%-14s %s, of %zu section%s, for %s%s%s\n", "profile", profile->name, sections,
                   sp_plural(sections),
                   *profile->program ? profile->program : "a program that names it",
                   *profile->command ? "\n    made by: " : "", profile->command);
}

/* Lists those that have a section which the filter selects. `name` may be NULL. */
static void list_profiles(const sp_db *db, const char *name, const sp_db_filter *filter,
                          cJSON *document) {
    cJSON *profiles = cJSON_AddArrayToObject(document, SP_PROFILES_KEY);
    for (const sp_profile *profile = db->profiles; profile; profile = profile->next) {
        size_t sections = 0;
        for (size_t i = 0; i < profile->db.count; i++)
            sections += sp_db_matches(filter, &profile->db.sections[i]);
        if (sections == 0 || (name && strcmp(name, profile->name) != 0))
            continue;
        if (!document) {
            list_profile(profile, sections);
            continue;
        }
        const char *const members[][2] = {
            {"name", profile->name}, {"program", profile->program}, {"command", profile->command}};
        cJSON *item = sp_json_append(profiles);
        sp_json_add_texts(item, members, SP_COUNT(members));
        cJSON_AddNumberToObject(item, "sections", (double)sections);
    }
}

sp_status command_db_list(const arguments *args, sp_error *error) {
    sp_identity identity;
    sp_db_filter filter;
    sp_extents extents;
    sp_db db;
    SP_TRY(db_filter(args, &identity, &filter, error));
    SP_TRY(db_extents(args, &extents, error));
    SP_TRY(db_read(args, &db, error));
    db_respell(&db, &identity);
    cJSON *document = args->values[OPT_JSON] ? sp_json_document() : NULL,
          *sections = cJSON_AddArrayToObject(document, "sections");
    bool *in_force = sp_db_in_force(&db);
    for (size_t i = 0; i < db.count; i++) {
        if (!sp_db_matches(&filter, &db.sections[i]) ||
            !sp_extents_match(&extents, &db.sections[i]) ||
            (args->values[OPT_PROFILE] && !db.sections[i].extras.in_profile))
            continue;
        if (document)
            list_as_json(sections, &db.sections[i], in_force && in_force[i]);
        else
            list_as_text(&db.sections[i], in_force && in_force[i]);
    }
    free(in_force);
    list_profiles(&db, args->values[OPT_PROFILE], &filter, document);
    sp_status status = list_failures(&db, &filter, &extents, document, error);
    sp_db_free(&db);
    if (status == SP_OK && document)
        return document_print(document, error);
    cJSON_Delete(document);
    return status;
}

static sp_status print_found(const arguments *args, const sp_found *found, uint32_t asked,
                             sp_error *error) {
    if (found->precision != asked)
        sp_note(&terminal,
                "precision %s has no results, so this is the global default of precision 32",
                sp_precision_names[asked]);
    sp_tiling tiling = sp_tiling_of(&found->parameters, NULL);
    if (!sp_parameters_fault_free(&found->parameters))
        sp_note(&terminal,
                "warning: do not apply these to every call, since CLBlast computes wrongly: %s",
                sp_fault_texts[sp_tiling_any_fault(&tiling)]);
    if (found->section ? sp_section_exposes_strides(found->section)
                       : !strcmp(found->parameters.kernel, SP_SWITCH_KERNEL) ||
                             !strcmp(found->parameters.kernel, SP_XGEMM))
        db_warn_of_strides();
    char reason[SP_REASON_SIZE];
    if (!sp_parameters_usable(&found->parameters, NULL, found->precision, reason))
        sp_note(&terminal, "warning: these are never applied, since %s", reason);
    if (!args->values[OPT_JSON]) {
        for (uint32_t i = 0; i < found->parameters.count; i++)
            printf("%s=%u\n", found->parameters.names[i], found->parameters.values[i]);
        printf("# level: %s%s\n", sp_level_names[found->level],
               found->level == SP_LEVEL_DEVICE ? "" : " default");
        return SP_OK;
    }
    cJSON *document = sp_json_document();
    cJSON_AddStringToObject(document, "kernel", found->parameters.kernel);
    cJSON_AddStringToObject(document, "precision", sp_precision_names[found->precision]);
    cJSON_AddStringToObject(document, "level", sp_level_names[found->level]);
    sp_parameters_json(&found->parameters, document);
    if (found->section)
        cJSON_AddStringToObject(document, "arguments", found->section->arguments);
    return document_print(document, error);
}

/* Drops the sections of other problems, so that the defaults too are those of this one. */
static sp_status keep_problem(sp_db *db, const sp_db_filter *kernel, const sp_extents *extents,
                              sp_error *error) {
    bool found = false;
    for (size_t i = 0; i < db->count; i++)
        found |=
            sp_db_matches(kernel, &db->sections[i]) && sp_extents_match(extents, &db->sections[i]);
    if (!found)
        return db_no_such_problem(db, kernel, error);
    for (size_t i = 0; i < db->count; i++)
        if (!sp_extents_match(extents, &db->sections[i]))
            sp_section_free(&db->sections[i]);
    sp_db_compact(db);
    return SP_OK;
}

sp_status command_db_lookup(const arguments *args, sp_error *error) {
    sp_identity identity;
    sp_db_filter filter;
    sp_extents extents;
    SP_TRY(db_filter(args, &identity, &filter, error));
    SP_TRY(db_extents(args, &extents, error));
    sp_device_key device = filter.device;
    sp_device_info info;
    if (!device.name && !device.vendor && !device.type && !device.architecture) {
        SP_TRY(live_describe(args, &info, error));
        device = sp_device_key_of(&info.identity);
    } else if (!device.vendor || !device.type) {
        return sp_fail(
            error, SP_BAD_INPUT,
            "a named device needs --type and --vendor; 'switchpoint db list --json' shows them");
    }
    device.architecture = device.architecture ? device.architecture : "";
    device.name = device.name ? device.name : "";
    uint32_t precision = filter.precision < 0 ? SP_SINGLE : (uint32_t)filter.precision;
    sp_db db;
    sp_found found;
    SP_TRY(db_read(args, &db, error));
    db_respell(&db, &identity);
    sp_db_filter kernel = {.kernel = filter.kernel ? filter.kernel : SP_SWITCH_KERNEL,
                           .precision = (int)precision};
    sp_status status =
        sp_extents_given(&extents) ? keep_problem(&db, &kernel, &extents, error) : SP_OK;
    if (status == SP_OK)
        status = sp_db_lookup(&db, &device, kernel.kernel, precision, &found, error);
    if (status == SP_OK)
        status = print_found(args, &found, precision, error);
    sp_db_free(&db);
    return status;
}
