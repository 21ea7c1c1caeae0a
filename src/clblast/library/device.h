/* An open device. */
#ifndef SP_CLBLAST_LIBRARY_DEVICE_H
#define SP_CLBLAST_LIBRARY_DEVICE_H

#include "clblast/library/query.h"
#include "clblast/library/status.h"

typedef struct sp_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    sp_device_info info;
} sp_device;

sp_status sp_device_open(sp_device *device, uint32_t platform, uint32_t index, sp_error *error);
/* Works on a caller's queue, holding a reference to it. */
sp_status sp_device_adopt(sp_device *device, cl_command_queue queue, sp_error *error);
/* Fails, with the build log, if the driver builds no program at all. */
sp_status sp_device_check_compiler(const sp_device *device, sp_error *error);
void sp_device_close(sp_device *device);
/* How many platforms there are, and how many devices one has. Both are 0 where OpenCL fails. */
uint32_t sp_platform_count(void);
uint32_t sp_device_count(uint32_t platform);

#endif
