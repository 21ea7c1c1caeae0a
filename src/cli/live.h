/* What the commands that use a device have in common. */
#ifndef SP_CLI_LIVE_H
#define SP_CLI_LIVE_H

#include "cli/options.h"
#include "measure/device/supervisor.h"
#include "pipeline/pipeline.h"

/* A worker on the device that --platform and --device name, and the pipeline over it. */
typedef struct live {
    sp_supervisor supervisor;
    sp_pipeline pipeline;
    /* These may be set before it is opened. The device counts unless the options name one. */
    const sp_profile_label *profile;
    uint32_t platform_index, device_index;
    char database[PATH_MAX], store[PATH_MAX];
} live;

/* `device` starts as zeros. The caller must close it, even after a failure. */
sp_status live_open(const arguments *args, live *device, sp_error *error);
void live_close(live *device);
/* Only to learn about the device. */
sp_status live_describe(const arguments *args, sp_device_info *info, sp_error *error);
/* Fails if a worker cannot load CLBlast. It names a driver that other programs would not find. */
sp_status live_load(sp_error *error);

/* Describes each device whose driver answers. Fails if there is none. */
sp_status live_each_device(void (*visit)(void *context, const sp_device_info *info), void *context,
                           sp_error *error);

/* The database that --db or SWITCHPOINT_DB names, or the user's. */
sp_status database_load(const arguments *args, char path[PATH_MAX], sp_db *db, sp_error *error);

/* Notes that a file which is only read does not exist. `what` is "database" or "sample store". */
void note_if_missing(const char *path, const char *what);

enum { OPTION_TEXT = 4 * PATH_MAX + 16 };
/* What a suggested command needs to use the same database: " --db FILE" for a shell, or nothing. */
void database_option(const arguments *args, char text[OPTION_TEXT]);

#endif
