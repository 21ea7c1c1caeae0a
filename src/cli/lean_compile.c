/* Two OpenCL calls that the program defines itself, so that CLBlast compiles less in the worker.
 * Neither changes a kernel. The library has no part in this. */
#include "device/shared_source.h"

#include <dlfcn.h>
#include <stdbool.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                              const char **strings, const size_t *lengths,
                                              cl_int *errcode_ret) {
    return sp_program_without_threshold(context, count, strings, lengths, errcode_ret);
}

/* CLBlast asks for each program's binary, to reuse it in other contexts. To answer, PoCL compiles
 * every kernel of the program, used or not, which is most of a cold start. A worker has one context
 * and never reads that cache, so it gets one byte. (For none, CLBlast writes out of bounds.) */
EXPORTED cl_int clGetProgramInfo(cl_program program, cl_program_info param_name,
                                 size_t param_value_size, void *param_value,
                                 size_t *param_value_size_ret) {
    bool one_device = !sp_fetches_binaries && param_value && !param_value_size_ret &&
                      param_value_size == sizeof(size_t);
    if (one_device && param_name == CL_PROGRAM_BINARY_SIZES) {
        *(size_t *)param_value = 1;
        return CL_SUCCESS;
    }
    if (one_device && param_name == CL_PROGRAM_BINARIES)
        return CL_SUCCESS;
    __typeof__(clGetProgramInfo) *next;
    *(void **)&next = dlsym(RTLD_NEXT, "clGetProgramInfo");
    return next(program, param_name, param_value_size, param_value, param_value_size_ret);
}
