#include "cli/live.h"

#include "base/file.h"
#include "cli/terminal.h"
#include "db/lookup.h"
#include "formats/db_file.h"
#include "formats/tuner_file.h"

sp_status live_open(const arguments *args, sp_supervisor *supervisor, sp_error *error) {
    uint32_t platform = 0, device = 0;
    double timeout_s = 0;
    SP_TRY(option_count(args, OPT_PLATFORM, 0, INT32_MAX, &platform, error));
    SP_TRY(option_count(args, OPT_DEVICE, 0, INT32_MAX, &device, error));
    SP_TRY(option_seconds(args, OPT_TIMEOUT, &timeout_s, error));
    return sp_supervisor_open(supervisor, platform, device, timeout_s, &terminal, error);
}

sp_status live_describe(const arguments *args, sp_device_info *info, sp_error *error) {
    sp_supervisor supervisor;
    SP_TRY(live_open(args, &supervisor, error));
    *info = supervisor.info;
    sp_supervisor_close(&supervisor);
    return SP_OK;
}

sp_status live_settings(const sp_db *db, const sp_device_info *info, uint32_t precision,
                        sp_settings *settings, sp_error *error) {
    sp_device_key device = sp_device_key_of(&info->identity);
    sp_db_gemm_settings(db, &device, precision, settings);
    for (uint32_t i = 0; i < settings->count; i++)
        sp_note(&terminal, "loaded the %s parameters for precision %s from the database",
                settings->kernels[i].kernel, sp_precision_names[precision]);
    return sp_tuner_files_preload(".", precision, &info->identity, settings, &terminal, error);
}

void live_device_json(cJSON *object, const sp_device_info *info) {
    const char *const members[][2] = {
        {"name", info->identity.name},
        {"type", info->identity.type},
        {"vendor", info->identity.vendor},
        {"architecture", info->identity.architecture},
        {"opencl_name", info->name},
        {"driver", info->driver},
        {"platform_name", info->platform_name},
        {"platform_version", info->platform_version},
        {"clblast", info->clblast},
    };
    cJSON_AddNumberToObject(object, "platform", info->platform_index);
    cJSON_AddNumberToObject(object, "device", info->device_index);
    for (size_t i = 0; i < SP_COUNT(members); i++)
        cJSON_AddStringToObject(object, members[i][0], members[i][1]);
}

sp_status database_load(const arguments *args, char *path, sp_db *db, sp_error *error) {
    char own[PATH_MAX];
    *db = (sp_db){0};
    SP_TRY(sp_user_file(args->values[OPT_DB], "database.json", path ? path : own, error));
    return sp_db_load(path ? path : own, db, error);
}
