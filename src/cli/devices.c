#include "cli/commands.h"
#include "cli/live.h"
#include "cli/terminal.h"
#include "formats/result_json.h"

static void add_device(void *devices, const sp_device_info *info) {
    cJSON *device = sp_json_append(devices);
    sp_device_json(info, device);
    cJSON *precisions = cJSON_AddArrayToObject(device, "precisions"),
          *thresholds = cJSON_AddObjectToObject(device, "thresholds");
    for (size_t precision = 0; precision < SP_PRECISIONS; precision++) {
        if (!info->supports[precision])
            continue;
        cJSON_AddItemToArray(precisions, cJSON_CreateString(sp_precision_names[precision]));
        cJSON_AddNumberToObject(thresholds, sp_precision_names[precision],
                                info->threshold[precision]);
    }
}

static void print_device(const cJSON *device) {
    static const char *const lines[][2] = {
        {"platform_name", "platform"}, {"driver", "driver"},
        {"name", "CLBlast's name"},    {"type", "type"},
        {"vendor", "vendor"},          {"architecture", "architecture"}};
    printf("--platform %.0f --device %.0f: ", sp_json_number(device, "platform"),
           sp_json_number(device, "device"));
    terminal_put(stdout, sp_json_text(device, "opencl_name"));
    for (size_t i = 0; i < SP_COUNT(lines); i++) {
        printf("\n  %-16s", lines[i][1]);
        terminal_put(stdout, *sp_json_text(device, lines[i][0]) ? sp_json_text(device, lines[i][0])
                                                                : "(none)");
    }
    const cJSON *thresholds = sp_json_get(device, "thresholds"), *threshold;
    cJSON_ArrayForEach(threshold, thresholds)
        printf("\n  precision %-6sT = %.0f", threshold->string, threshold->valuedouble);
    putchar('\n');
}

sp_status command_devices(const arguments *args, sp_error *error) {
    cJSON *document = sp_json_document(), *devices = cJSON_AddArrayToObject(document, "devices"),
          *device;
    sp_status status = live_each_device(add_device, devices, error);
    if (status == SP_OK && args->values[OPT_JSON])
        return document_print(document, error);
    cJSON_ArrayForEach(device, devices) print_device(device);
    cJSON_Delete(document);
    return status;
}
