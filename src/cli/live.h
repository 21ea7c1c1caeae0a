/* What the commands that use a device have in common. */
#ifndef SP_CLI_LIVE_H
#define SP_CLI_LIVE_H

#include "cli/options.h"
#include "db/db.h"
#include "measure/supervisor.h"

/* Starts a worker on the device that --platform and --device name. */
sp_status live_open(const arguments *args, sp_supervisor *supervisor, sp_error *error);
/* The same, only to learn about the device. */
sp_status live_describe(const arguments *args, sp_device_info *info, sp_error *error);
/* The kernel parameters to measure with: the database's for this device, then the working folder's.
 */
sp_status live_settings(const sp_db *db, const sp_device_info *info, uint32_t precision,
                        sp_settings *settings, sp_error *error);

/* Fills an object with the device's description. */
void live_device_json(cJSON *object, const sp_device_info *info);

/* The database that --db names, or the user's. `path` may be NULL. */
sp_status database_load(const arguments *args, char *path, sp_db *db, sp_error *error);

#endif
