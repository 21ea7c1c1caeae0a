/* Preloaded, it keeps PoCL from compiling every kernel of a program, which it does when CLBlast
 * asks for the binary. That takes 20 s for each routine, and changes no result. CLBlast gets the
 * source in the binary's place, and that is compiled when it comes back.
 *
 * LARGEST_BUFFER gives the device a smaller largest allocation, in bytes. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))
#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

EXPORTED cl_int clGetProgramInfo(cl_program program, cl_program_info param_name,
                                 size_t param_value_size, void *param_value,
                                 size_t *param_value_size_ret) {
    size_t length = 0;
    if (param_name != CL_PROGRAM_BINARY_SIZES && param_name != CL_PROGRAM_BINARIES)
        return REAL(clGetProgramInfo)(program, param_name, param_value_size, param_value,
                                      param_value_size_ret);
    REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &length);
    if (param_name == CL_PROGRAM_BINARIES)
        return REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, length, *(char **)param_value,
                                      NULL);
    *(size_t *)param_value = length;
    return CL_SUCCESS;
}

EXPORTED cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                              const cl_device_id *device_list,
                                              const size_t *lengths, const unsigned char **binaries,
                                              cl_int *binary_status, cl_int *errcode_ret) {
    (void)num_devices, (void)device_list;
    if (binary_status)
        *binary_status = CL_SUCCESS;
    return REAL(clCreateProgramWithSource)(context, 1, (const char **)binaries,
                                           &(size_t){*lengths - 1}, errcode_ret);
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret) {
    const char *largest = getenv("LARGEST_BUFFER");
    cl_int code = REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                        param_value_size_ret);
    if (largest && param_name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && param_value)
        *(cl_ulong *)param_value = strtoull(largest, NULL, 10);
    return code;
}

EXPORTED cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                               cl_int *errcode_ret) {
    const char *largest = getenv("LARGEST_BUFFER");
    bool fits = !largest || size <= strtoull(largest, NULL, 10);
    return REAL(clCreateBuffer)(context, flags, fits ? size : 0, host_ptr, errcode_ret);
}
