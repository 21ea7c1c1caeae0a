/* An open device, and CLBlast's parameters on it. */
#ifndef SP_DEVICE_DEVICE_H
#define SP_DEVICE_DEVICE_H

#include "device/query.h"
#include "model/parameters.h"

typedef struct sp_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    sp_device_info info;
} sp_device;

sp_status sp_device_open(sp_device *device, uint32_t platform, uint32_t index, sp_error *error);
/* Works on a caller's queue, holding a reference to it. */
sp_status sp_device_adopt(sp_device *device, cl_command_queue queue, sp_error *error);
void sp_device_close(sp_device *device);
/* How many platforms there are, and how many devices one has. Both are 0 where OpenCL fails. */
uint32_t sp_platform_count(void);
uint32_t sp_device_count(uint32_t platform);

/* In device/override.c. */
const void *sp_clblast_address(void);
sp_status sp_override_parameters(cl_device_id device, uint32_t precision,
                                 const sp_parameters *parameters, sp_error *error);
sp_status sp_override_threshold(cl_device_id device, uint32_t precision, uint32_t threshold,
                                sp_error *error);
/* Asks the library where it switches, without compiling anything. A T of 0 reads as 1. */
sp_status sp_threshold_in_force(cl_command_queue queue, uint32_t precision, uint32_t *threshold,
                                sp_error *error);
/* Overrides T and confirms that the library now switches there. */
sp_status sp_threshold_apply(const sp_device *device, uint32_t precision, uint32_t threshold,
                             sp_error *error);

/* SP_OK for a code of 0, else a failure that says what was being done. */
sp_status sp_device_check(int code, const char *doing, sp_error *error);

#endif
