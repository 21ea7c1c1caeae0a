/* `db list` and `db lookup`. */
#include "cli/db.h"
#include "cli/live.h"
#include "cli/terminal.h"
#include "db/lookup.h"
#include "formats/json.h"

static void add_parameters(cJSON *object, const sp_parameters *parameters) {
    cJSON *values = cJSON_AddObjectToObject(object, "parameters");
    for (uint32_t i = 0; i < parameters->count; i++)
        cJSON_AddNumberToObject(values, parameters->names[i], parameters->values[i]);
}

static void list_as_json(cJSON *sections, const sp_section *section) {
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
    for (size_t i = 0; i < SP_COUNT(members); i++)
        cJSON_AddStringToObject(item, members[i][0], members[i][1]);
    size_t best = sp_section_best(section);
    sp_parameters parameters = sp_section_row(section, best);
    cJSON_AddNumberToObject(item, "results", (double)section->count);
    cJSON_AddNumberToObject(item, "time", section->times[best]);
    add_parameters(item, &parameters);
}

static void list_as_text(const sp_section *section) {
    char text[SP_PARAMETERS_TEXT];
    sp_parameters parameters = sp_section_row(section, sp_section_best(section));
    sp_parameters_format(&parameters, text);
    printf("%-14s %-4s  ", section->family, sp_precision_names[section->precision]);
    const char *const parts[] = {section->device.name,
                                 " (",
                                 section->device.vendor,
                                 *section->device.architecture ? ", " : "",
                                 section->device.architecture,
                                 ")  ",
                                 section->arguments};
    for (size_t i = 0; i < SP_COUNT(parts); i++)
        terminal_put(stdout, parts[i]);
    printf("\n    best of %zu%s: %s\n", section->count,
           sp_section_own(section, "incomplete") ? ", incomplete" : "", text);
}

sp_status command_db_list(const arguments *args, sp_error *error) {
    sp_identity identity;
    sp_db_filter filter;
    sp_db db;
    SP_TRY(db_filter(args, &identity, &filter, error));
    SP_TRY(db_read(args, &db, error));
    cJSON *document = args->values[OPT_JSON] ? document_create() : NULL,
          *sections = cJSON_AddArrayToObject(document, "sections");
    for (size_t i = 0; i < db.count; i++) {
        if (!sp_db_matches(&filter, &db.sections[i]))
            continue;
        if (document)
            list_as_json(sections, &db.sections[i]);
        else
            list_as_text(&db.sections[i]);
    }
    sp_db_free(&db);
    return document ? document_print(document, error) : SP_OK;
}

static sp_status print_found(const arguments *args, const sp_found *found, uint32_t asked,
                             sp_error *error) {
    if (found->precision != asked)
        sp_note(&terminal,
                "precision %s has no results, so this is the global default of precision 32",
                sp_precision_names[asked]);
    if (!args->values[OPT_JSON]) {
        for (uint32_t i = 0; i < found->parameters.count; i++)
            printf("%s=%u\n", found->parameters.names[i], found->parameters.values[i]);
        printf("# level: %s%s\n", sp_level_names[found->level],
               found->level == SP_LEVEL_DEVICE ? "" : " default");
        return SP_OK;
    }
    cJSON *document = document_create();
    cJSON_AddStringToObject(document, "kernel", found->parameters.kernel);
    cJSON_AddStringToObject(document, "precision", sp_precision_names[found->precision]);
    cJSON_AddStringToObject(document, "level", sp_level_names[found->level]);
    add_parameters(document, &found->parameters);
    return document_print(document, error);
}

sp_status command_db_lookup(const arguments *args, sp_error *error) {
    sp_identity identity;
    sp_db_filter filter;
    SP_TRY(db_filter(args, &identity, &filter, error));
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
    sp_status status = sp_db_lookup(&db, &device, filter.kernel ? filter.kernel : SP_SWITCH_KERNEL,
                                    precision, &found, error);
    sp_db_free(&db);
    return status == SP_OK ? print_found(args, &found, precision, error) : status;
}
