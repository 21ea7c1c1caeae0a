#include "cli/live.h"

#include "base/file.h"
#include "cli/terminal.h"
#include "formats/db_file.h"

static sp_status start_worker(const arguments *args, sp_supervisor *supervisor, sp_error *error) {
    uint32_t platform = 0, device = 0;
    double timeout_s = 0;
    SP_TRY(option_count(args, OPT_PLATFORM, 0, INT32_MAX, &platform, error));
    SP_TRY(option_count(args, OPT_DEVICE, 0, INT32_MAX, &device, error));
    SP_TRY(option_seconds(args, OPT_TIMEOUT, &timeout_s, error));
    return sp_supervisor_open(supervisor, platform, device, timeout_s, &terminal, error);
}

sp_status live_open(const arguments *args, live *device, sp_error *error) {
    SP_TRY(start_worker(args, &device->supervisor, error));
    SP_TRY(sp_user_file(args->values[OPT_DB], "database.json", device->database, error));
    /* Only `tune` cannot do without a store. */
    bool stores =
        sp_user_file(args->values[OPT_STORE], "samples.sqlite", device->store, error) == SP_OK;
    device->pipeline = (sp_pipeline){.backend = &device->supervisor.backend,
                                     .listener = &terminal,
                                     .database = device->database,
                                     .store = stores ? device->store : NULL,
                                     .folder = ".",
                                     .saves = !args->values[OPT_NO_SAVE],
                                     .steered = true};
    return sp_pipeline_open(&device->pipeline, error);
}

void live_close(live *device) {
    sp_supervisor_close(&device->supervisor);
    sp_pipeline_close(&device->pipeline);
}

sp_status live_describe(const arguments *args, sp_device_info *info, sp_error *error) {
    sp_supervisor supervisor;
    SP_TRY(start_worker(args, &supervisor, error));
    *info = supervisor.info;
    sp_supervisor_close(&supervisor);
    return SP_OK;
}

sp_status database_load(const arguments *args, char *path, sp_db *db, sp_error *error) {
    char own[PATH_MAX];
    *db = (sp_db){0};
    SP_TRY(sp_user_file(args->values[OPT_DB], "database.json", path ? path : own, error));
    return sp_db_load(path ? path : own, db, error);
}
