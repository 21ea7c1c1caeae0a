#include "cli/commands.h"
#include "cli/live.h"
#include "cli/terminal.h"
#include "database/configuration.h"
#include "report/result_json.h"

typedef struct listing {
    cJSON *devices;
    sp_db db;
} listing;

static void add_in_force(cJSON *in_force, const sp_db *db, const sp_device_info *info,
                         uint32_t precision) {
    sp_device_key key = sp_device_key_of(&info->identity);
    sp_target target =
        sp_target_on(info, precision, sp_target_recorded(db, &key, precision).stock_settings);
    sp_configuration found;
    if (sp_db_resolve(db, &target, NULL, &found, NULL) == SP_OK &&
        (found.tuned || found.setup.overrides.count)) {
        cJSON *item = cJSON_AddObjectToObject(in_force, sp_precision_names[precision]);
        cJSON_AddNumberToObject(item, "threshold", found.policy.threshold);
        cJSON_AddNumberToObject(item, "kernels", (double)found.setup.overrides.count);
    }
    sp_configuration_free(&found);
}

static void add_device(void *context, const sp_device_info *info) {
    listing *list = context;
    cJSON *device = sp_json_append(list->devices);
    sp_device_json(info, device);
    cJSON *precisions = cJSON_AddArrayToObject(device, "precisions"),
          *thresholds = cJSON_AddObjectToObject(device, "thresholds"),
          *in_force = cJSON_AddObjectToObject(device, "in_force");
    for (size_t precision = 0; precision < SP_PRECISIONS; precision++) {
        if (!info->supports[precision])
            continue;
        cJSON_AddItemToArray(precisions, cJSON_CreateString(sp_precision_names[precision]));
        cJSON_AddNumberToObject(thresholds, sp_precision_names[precision],
                                info->threshold[precision]);
        add_in_force(in_force, &list->db, info, (uint32_t)precision);
    }
}

static void print_device(const cJSON *device) {
    static const char *const lines[][2] = {
        {"platform_name", "platform"}, {"driver", "driver"},
        {"name", "CLBlast's name"},    {"type", "type"},
        {"vendor", "vendor"},          {"architecture", "architecture"}};
    terminal_print("--platform %.0f --device %.0f: %s", sp_json_number(device, "platform"),
                   sp_json_number(device, "device"), sp_json_text(device, "opencl_name"));
    for (size_t i = 0; i < SP_COUNT(lines); i++) {
        const char *text = sp_json_text(device, lines[i][0]);
        terminal_print("\n  %-16s%s", lines[i][1], *text ? text : "(none)");
    }
    const cJSON *thresholds = sp_json_get(device, "thresholds"), *threshold;
    cJSON_ArrayForEach(threshold, thresholds) {
        const cJSON *tuned = sp_json_get(sp_json_get(device, "in_force"), threshold->string);
        printf("\n  precision %-6sT = %.0f", threshold->string, threshold->valuedouble);
        if (tuned)
            printf(" in stock CLBlast; in force under 'run': T = %.0f",
                   sp_json_number(tuned, "threshold"));
        if (sp_json_number(tuned, "kernels") > 0)
            printf(", tuned kernels: %.0f", sp_json_number(tuned, "kernels"));
    }
    putchar('\n');
}

sp_status command_devices(const arguments *args, sp_error *error) {
    cJSON *document = sp_json_document(), *devices = cJSON_AddArrayToObject(document, "devices"),
          *device;
    listing list = {.devices = devices};
    char path[PATH_MAX];
    if (database_load(args, path, &list.db, error) != SP_OK)
        sp_note(&terminal, "what is in force is not shown: %s", error->message);
    sp_status status = live_each_device(add_device, &list, error);
    sp_db_free(&list.db);
    if (status == SP_OK && args->values[OPT_JSON])
        return document_print(document, error);
    cJSON_ArrayForEach(device, devices) print_device(device);
    cJSON_Delete(document);
    return status;
}
