/* Two OpenCL calls that the program defines itself, so that CLBlast compiles less in the worker.
 * Neither changes a kernel. The library has no part in this. */
#include "cli/lean_compile.h"

#include "device/loader.h"
#include "device/shared_source.h"
#include "os/hook.h"
#include "os/library.h"

#define NEXT(function) (__extension__(__typeof__(function) *) sp_library_find_next(#function))

SP_OS_PROGRAM_HOOK(cl_program, create_program, "clCreateProgramWithSource",
                   (cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                    cl_int *code)) {
    return sp_program_through(NEXT(clCreateProgramWithSource), context, count, strings, lengths,
                              code);
}

/* CLBlast asks for each program's binary, to reuse it in other contexts. To answer, PoCL compiles
 * every kernel of the program, used or not, which is most of a cold start. A worker has one context
 * and never reads that cache, so it gets one byte. (For none, CLBlast writes out of bounds.) */
SP_OS_PROGRAM_HOOK(cl_int, program_info, "clGetProgramInfo",
                   (cl_program program, cl_program_info name, size_t size, void *value,
                    size_t *needed)) {
    bool one_device = !sp_fetches_binaries && value && !needed && size == sizeof(size_t);
    if (one_device && name == CL_PROGRAM_BINARY_SIZES) {
        *(size_t *)value = 1;
        return CL_SUCCESS;
    }
    if (one_device && name == CL_PROGRAM_BINARIES)
        return CL_SUCCESS;
    return NEXT(clGetProgramInfo)(program, name, size, value, needed);
}

void lean_compile_start(void) {
    void *clblast = sp_clblast_library();
    if (!clblast)
        return;
    sp_os_library_redirect(clblast, "clCreateProgramWithSource", (void (*)(void))create_program);
    sp_os_library_redirect(clblast, "clGetProgramInfo", (void (*)(void))program_info);
}
