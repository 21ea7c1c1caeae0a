#include "measure/device/buffers.h"

#include "clblast/library/loader.h"

sp_status sp_buffers_create(sp_buffers *buffers, const sp_device *device,
                            const sp_operands *operands, sp_error *error) {
    for (int i = 0; i < SP_OPERANDS; i++) {
        size_t bytes = sp_operands_bytes(operands, i);
        size_t guard = operands->matrices[i].guard * sp_precision_size(operands->problem.precision);
        if (bytes == 0)
            continue;
        cl_int code;
        buffers->whole[i] =
            SP_LOADED(clCreateBuffer)(device->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
        SP_TRY(sp_device_check(code, "allocating an operand", error));
        if (guard) {
            cl_buffer_region region = {guard, bytes - 2 * guard};
            buffers->inner[i] = SP_LOADED(clCreateSubBuffer)(
                buffers->whole[i], CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
            SP_TRY(sp_device_check(code, "placing an operand between guard zones", error));
        } else {
            buffers->inner[i] = buffers->whole[i];
        }
    }
    return sp_buffers_write(buffers, device, operands, SP_A, error);
}

void sp_buffers_release(sp_buffers *buffers) {
    for (int i = 0; i < SP_OPERANDS; i++) {
        if (buffers->inner[i] && buffers->inner[i] != buffers->whole[i])
            SP_LOADED(clReleaseMemObject)(buffers->inner[i]);
        if (buffers->whole[i])
            SP_LOADED(clReleaseMemObject)(buffers->whole[i]);
    }
    *buffers = (sp_buffers){0};
}

sp_status sp_buffers_write(const sp_buffers *buffers, const sp_device *device,
                           const sp_operands *operands, int first, sp_error *error) {
    for (int i = first; i < SP_OPERANDS; i++) {
        if (!buffers->whole[i])
            continue;
        cl_int code = SP_LOADED(clEnqueueWriteBuffer)(device->queue, buffers->whole[i], CL_TRUE, 0,
                                                      sp_operands_bytes(operands, i),
                                                      operands->matrices[i].data, 0, NULL, NULL);
        SP_TRY(sp_device_check(code, "writing an operand", error));
    }
    return sp_device_check(SP_LOADED(clFinish)(device->queue), "writing the operands", error);
}

sp_status sp_buffers_read(const sp_buffers *buffers, const sp_device *device,
                          const sp_operands *operands, int operand, void *into, sp_error *error) {
    cl_int code =
        SP_LOADED(clEnqueueReadBuffer)(device->queue, buffers->whole[operand], CL_TRUE, 0,
                                       sp_operands_bytes(operands, operand), into, 0, NULL, NULL);
    return sp_device_check(code, "reading an operand back", error);
}
