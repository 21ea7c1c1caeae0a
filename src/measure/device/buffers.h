/* A problem's operands on the device. */
#ifndef SP_MEASURE_DEVICE_BUFFERS_H
#define SP_MEASURE_DEVICE_BUFFERS_H

#include "clblast/library/device.h"
#include "measure/device/check.h"

typedef struct sp_buffers {
    cl_mem whole[SP_OPERANDS]; /* with the guard zones */
    cl_mem inner[SP_OPERANDS]; /* what the routine is given */
} sp_buffers;

/* The caller releases the buffers, even after a failure. */
sp_status sp_buffers_create(sp_buffers *buffers, const sp_device *device,
                            const sp_operands *operands, sp_error *error);
void sp_buffers_release(sp_buffers *buffers);
/* Uploads the operands from `first` on: SP_A for all, SP_C for the output alone. */
sp_status sp_buffers_write(const sp_buffers *buffers, const sp_device *device,
                           const sp_operands *operands, int first, sp_error *error);
sp_status sp_buffers_read(const sp_buffers *buffers, const sp_device *device,
                          const sp_operands *operands, int operand, void *into, sp_error *error);

#endif
