/* What the parts of the C API know of a loaded database, and of one that is applied. */
#ifndef SP_API_DATABASE_H
#define SP_API_DATABASE_H

#include "database/configuration.h"
#include "runtime/compile.h"

struct sp_database {
    sp_db db;   /* as it was saved */
    sp_db safe; /* for look-ups, which know no driver */
};

/* Fails for a handle that is no device. */
sp_status sp_api_describe(cl_device_id device, sp_device_info *info, sp_error *error);

/* In api/apply.c. A runner with the configuration that holds its table. */
typedef struct sp_api_runner {
    sp_runner runner;
    sp_configuration configuration;
} sp_api_runner;

/* Gives NULL if the database has nothing for the device in that precision. */
sp_status sp_api_runner_open(const sp_db *db, cl_device_id device, const sp_device_info *info,
                             uint32_t precision, sp_api_runner **runner, sp_error *error);
void sp_api_runner_close(sp_api_runner *runner);
/* Has the program's calls in that precision follow the database, and adds the kernels that it
 * overrides to `applied`. `queue` may be NULL. */
sp_status sp_api_apply(const sp_db *db, cl_device_id device, cl_command_queue queue,
                       const sp_device_info *info, uint32_t precision, size_t *applied,
                       sp_error *error);
/* What the program's calls follow, or NULL. */
const sp_configuration *sp_api_applied(cl_device_id device, uint32_t precision);

#endif
