/* An OpenCL loader that is not the system's. It has three platforms, and one CPU named Mock.
 * Its handles mean nothing to any other loader. */
#include <CL/cl.h>
#include <stdio.h>

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    for (cl_uint i = 0; i < num_entries && i < 3; i++)
        platforms[i] = NULL;
    *num_platforms = 3;
    return CL_SUCCESS;
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret) {
    (void)command_queue, (void)param_value_size, (void)param_value_size_ret;
    if (param_name != CL_QUEUE_DEVICE)
        return CL_INVALID_VALUE;
    static char device;
    *(cl_device_id *)param_value = (cl_device_id)&device;
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    (void)device, (void)param_value_size_ret;
    if (param_name == CL_DEVICE_NAME || param_name == CL_DEVICE_VENDOR)
        snprintf(param_value, param_value_size, "Mock");
    else if (param_name == CL_DEVICE_TYPE)
        *(cl_device_type *)param_value = CL_DEVICE_TYPE_CPU;
    else
        return CL_INVALID_VALUE;
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    (void)context, (void)count, (void)strings, (void)lengths;
    *errcode_ret = CL_SUCCESS;
    return NULL;
}
