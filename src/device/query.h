/* What OpenCL says of a device, and CLBlast's names for it. Needs no CLBlast call. */
#ifndef SP_DEVICE_QUERY_H
#define SP_DEVICE_QUERY_H

#include "model/device.h"

#include <CL/cl.h>

/* `library` is any address inside the CLBlast in use, whose version is recorded. */
void sp_device_query(cl_device_id device, const void *library, sp_device_info *info);

/* What naming needs beyond the info's own members. */
typedef struct sp_device_traits {
    cl_device_type type;
    const char *extensions, *board_name, *language_version;
    cl_uint capability[2];
} sp_device_traits;

/* Fills in the identity and `extra` from the name, vendor and traits. */
void sp_device_name(sp_device_info *info, const sp_device_traits *traits);

#endif
