#include "cli/live.h"

#include "base/text.h"
#include "cli/terminal.h"
#include "database/files/db_file.h"
#include "database/files/user_files.h"

static sp_status start_worker(const arguments *args, uint32_t platform, uint32_t device,
                              sp_supervisor *supervisor, sp_error *error) {
    double timeout_s = 0;
    SP_TRY(option_count(args, OPT_PLATFORM, 0, INT32_MAX, &platform, error));
    SP_TRY(option_count(args, OPT_DEVICE, 0, INT32_MAX, &device, error));
    SP_TRY(option_seconds(args, OPT_TIMEOUT, &timeout_s, error));
    return sp_supervisor_open(supervisor, platform, device, timeout_s, &terminal, error);
}

sp_status live_open(const arguments *args, live *device, sp_error *error) {
    SP_TRY(start_worker(args, device->platform_index, device->device_index, &device->supervisor,
                        error));
    SP_TRY(sp_database_path(args->values[OPT_DB], device->database, error));
    /* Only `tune` cannot do without a store. */
    bool stores = sp_store_path(args->values[OPT_STORE], device->store, error) == SP_OK;
    device->pipeline =
        (sp_pipeline){.backend = &device->supervisor.backend,
                      .listener = &terminal,
                      .database = device->database,
                      .store = stores ? device->store : NULL,
                      .folder = device->profile ? NULL : ".",
                      .profile = device->profile,
                      .input = args->values[args->values[OPT_PLAN] ? OPT_PLAN : OPT_WORKLOAD],
                      .saves = !args->values[OPT_NO_SAVE]};
    return sp_pipeline_open(&device->pipeline, error);
}

void live_close(live *device) {
    sp_supervisor_close(&device->supervisor);
    sp_pipeline_close(&device->pipeline);
}

sp_status live_describe(const arguments *args, sp_device_info *info, sp_error *error) {
    sp_supervisor supervisor;
    SP_TRY(start_worker(args, 0, 0, &supervisor, error));
    *info = supervisor.info;
    sp_supervisor_close(&supervisor);
    return SP_OK;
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

static void note_unlisted(const sp_drivers *drivers) {
    if (drivers->unlisted)
        sp_note(&terminal,
                "switchpoint: no .icd file lists NVIDIA's driver, so %s it only after "
                "'export OCL_ICD_VENDORS=" SP_NVIDIA_DRIVER " OCL_ICD_FILENAMES=" SP_NVIDIA_DRIVER
                "'",
                strstr(drivers->names, SP_NVIDIA_DRIVER) ? "other programs find" : "OpenCL finds");
}

sp_status live_load(sp_error *error) {
    sp_worker_reply reply;
    SP_TRY(ask(SP_ORDER_COUNT, 0, 0, &reply, error));
    note_unlisted(&reply.count.drivers);
    return SP_OK;
}

sp_status live_each_device(void (*visit)(void *context, const sp_device_info *info), void *context,
                           sp_error *error) {
    bool any = false;
    sp_worker_reply counts, reply;
    for (uint32_t platform = 0, platforms = 1; platform < platforms; platform++) {
        SP_TRY(ask(SP_ORDER_COUNT, platform, 0, &counts, error));
        platforms = counts.count.platforms;
        /* Trying to open a device produces the message for the user. */
        if (platforms == 0)
            return ask(SP_ORDER_DESCRIBE, 0, 0, &reply, error);
        if (platform == 0)
            note_unlisted(&counts.count.drivers);
        if (platform == 0 && counts.count.drivers.broken)
            sp_note(&terminal, "switchpoint: %s", counts.count.drivers.failures);
        for (uint32_t device = 0; device < counts.count.devices; device++) {
            if (ask(SP_ORDER_DESCRIBE, platform, device, &reply, error) == SP_OK) {
                visit(context, &reply.info);
                any = true;
            } else {
                sp_note(&terminal, "platform %u, device %u: %s", platform, device, error->message);
            }
        }
    }
    return any ? SP_OK
               : sp_fail(error, SP_FAILED,
                         "no OpenCL platform has a working device; check your GPU's driver, or "
                         "install PoCL (pocl-opencl-icd)");
}

sp_status database_load(const arguments *args, char path[PATH_MAX], sp_db *db, sp_error *error) {
    *db = (sp_db){0};
    SP_TRY(sp_database_path(args->values[OPT_DB], path, error));
    return sp_db_load(path, db, error);
}

void note_if_missing(const char *path, const char *what) {
    if (!sp_file_exists(path))
        sp_note(&terminal, "%s does not exist, so the %s is empty; 'switchpoint tune' makes it",
                path, what);
}

void database_option(const arguments *args, char text[OPTION_TEXT]) {
    const char *named = sp_database_named(args->values[OPT_DB]);
    sp_text_copy(text, OPTION_TEXT, named ? " --db" : "");
    if (named)
        sp_text_append_word(text, OPTION_TEXT, named);
}
