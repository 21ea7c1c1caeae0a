#include "cli/commands.h"
#include "cli/live.h"
#include "cli/terminal.h"
#include "formats/result_json.h"

static void add_device(cJSON *devices, const sp_device_info *info) {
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

/* Each question has its own worker, so that one broken driver does not hide the others. */
static sp_status ask(sp_order kind, uint32_t platform, uint32_t device, sp_worker_reply *reply,
                     sp_error *error) {
    sp_worker worker = {0};
    sp_status status = sp_worker_ask(
        &worker, &(sp_worker_order){.kind = kind, .platform = platform, .device = device}, NULL,
        reply, error);
    sp_worker_stop(&worker);
    return status;
}

static sp_status find_devices(cJSON *devices, sp_error *error) {
    sp_worker_reply counts, reply;
    for (uint32_t platform = 0, platforms = 1; platform < platforms; platform++) {
        SP_TRY(ask(SP_ORDER_COUNT, platform, 0, &counts, error));
        platforms = counts.count.platforms;
        /* Opening a device words the message. */
        if (platforms == 0)
            return ask(SP_ORDER_DESCRIBE, 0, 0, &reply, error);
        if (platform == 0 && counts.count.drivers.broken)
            sp_note(&terminal, "switchpoint: %s", counts.count.drivers.failures);
        for (uint32_t device = 0; device < counts.count.devices; device++) {
            if (ask(SP_ORDER_DESCRIBE, platform, device, &reply, error) == SP_OK)
                add_device(devices, &reply.info);
            else
                sp_note(&terminal, "platform %u, device %u: %s", platform, device, error->message);
        }
    }
    return cJSON_GetArraySize(devices)
               ? SP_OK
               : sp_fail(error, SP_FAILED,
                         "no OpenCL platform has a working device; check your GPU's driver, or "
                         "install PoCL (pocl-opencl-icd)");
}

sp_status command_devices(const arguments *args, sp_error *error) {
    cJSON *document = sp_json_document(), *devices = cJSON_AddArrayToObject(document, "devices"),
          *device;
    sp_status status = find_devices(devices, error);
    if (status == SP_OK && args->values[OPT_JSON])
        return document_print(document, error);
    cJSON_ArrayForEach(device, devices) print_device(device);
    cJSON_Delete(document);
    return status;
}
