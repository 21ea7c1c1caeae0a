/* What the simulated GPU says of itself. */
#include "gpu_device.h"
#include "gpu_hook.h"

#include <stdlib.h>
#include <string.h>

EXPORTED cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type,
                               cl_uint num_entries, cl_device_id *devices, cl_uint *num_devices) {
    if (!(device_type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        return CL_DEVICE_NOT_FOUND;
    return REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, num_entries, devices, num_devices);
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret) {
    const gpu_model *model = gpu_device();
    const char *text = NULL, *vendor = getenv("GPU_VENDOR");
    cl_ulong number = (cl_ulong)(model->memory_gib * (1 << 30)), real_most = 0;
    switch (param_name) {
    case CL_DEVICE_NAME:
        text = model->name;
        break;
    case CL_DEVICE_VENDOR:
        text = vendor && *vendor ? vendor : model->vendor;
        break;
    case CL_DEVICE_TYPE:
        number = CL_DEVICE_TYPE_GPU | (getenv("GPU_IS_DEFAULT") ? CL_DEVICE_TYPE_DEFAULT : 0);
        break;
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        break;
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        /* The real device has to hold the buffer. */
        REAL(clGetDeviceInfo)(device, param_name, sizeof real_most, &real_most, NULL);
        number = number / 4 < real_most ? number / 4 : real_most;
        break;
    default:
        return REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                     param_value_size_ret);
    }
    size_t size = text ? strlen(text) + 1 : sizeof number;
    if (param_value && param_value_size < size)
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, text ? (const void *)text : &number, size);
    if (param_value_size_ret)
        *param_value_size_ret = size;
    return CL_SUCCESS;
}
