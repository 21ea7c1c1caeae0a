/* What OpenCL says of a device, and CLBlast's names for it. Needs no CLBlast call. */
#ifndef SP_CLBLAST_LIBRARY_QUERY_H
#define SP_CLBLAST_LIBRARY_QUERY_H

#include "clblast/device.h"

#include <CL/cl.h>

/* `library` is any address inside the CLBlast in use, whose version is recorded. */
void sp_device_query(cl_device_id device, const void *library, sp_device_info *info);

#endif
