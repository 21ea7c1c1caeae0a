/* What the parts of the C API know of a loaded database. */
#ifndef SP_API_DATABASE_H
#define SP_API_DATABASE_H

#include "db/db.h"

#include <CL/cl.h>

struct sp_database {
    sp_db db;    /* as it was saved */
    sp_db sound; /* for look-ups, which know no driver */
};

/* Fails for a handle that is no device. */
sp_status sp_api_describe(cl_device_id device, sp_device_info *info, sp_error *error);

#endif
