/* CLBlast's C interface cannot read a parameter back, but each one is a define in the source that
 * CLBlast compiles. A routine compiles its program before it checks its arguments. So we call one
 * with empty operands, and stand in for OpenCL until it has given up.
 *
 * The driver sees none of this. CLBlast gets a context and a platform of which it has no program
 * yet, hands over its source, and is told that the build succeeded. */
#include "measure/device/parameters.h"

#include "base/text.h"
#include "routine.h"
#include "runtime/lanes.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct reading {
    uintptr_t handle; /* it is odd, and so no real context or platform */
    int questions;
    char *source;
} reading;

static _Thread_local reading *current;

enum { QUEUE_INFO, DEVICE_INFO, CREATE, BUILD, PROGRAM_INFO, HOOKS };
static sp_opencl_hook hooks[HOOKS + 1];
static bool hooked;
#define NEXT(index, function) (__extension__(__typeof__(function) *) hooks[index].next)

static cl_int CL_API_CALL queue_info(cl_command_queue queue, cl_command_queue_info name,
                                     size_t size, void *value, size_t *needed) {
    cl_int code = NEXT(QUEUE_INFO, clGetCommandQueueInfo)(queue, name, size, value, needed);
    if (current && name == CL_QUEUE_CONTEXT && value)
        *(uintptr_t *)value = current->handle;
    return code;
}

/* CLBlast asks for the platform once for its parameters, and again for its binaries. */
static cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info name, size_t size,
                                      void *value, size_t *needed) {
    cl_int code = NEXT(DEVICE_INFO, clGetDeviceInfo)(device, name, size, value, needed);
    if (current && name == CL_DEVICE_PLATFORM && value && current->questions++)
        *(uintptr_t *)value = current->handle;
    return code;
}

static cl_program CL_API_CALL create(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *code) {
    if (!current)
        return NEXT(CREATE, clCreateProgramWithSource)(context, count, strings, lengths, code);
    free(current->source);
    current->source = strndup(*strings, *lengths);
    *code = CL_SUCCESS;
    return NULL;
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                                void *context) {
    return current ? CL_SUCCESS
                   : NEXT(BUILD, clBuildProgram)(program, count, devices, options, notify, context);
}

/* The program has one device, and a binary of one byte. For none, CLBlast writes out of bounds. */
static cl_int CL_API_CALL program_info(cl_program program, cl_program_info name, size_t size,
                                       void *value, size_t *needed) {
    if (!current)
        return NEXT(PROGRAM_INFO, clGetProgramInfo)(program, name, size, value, needed);
    if (name == CL_PROGRAM_NUM_DEVICES)
        *(cl_uint *)value = 1;
    else if (name == CL_PROGRAM_BINARY_SIZES)
        *(size_t *)value = 1;
    return CL_SUCCESS;
}

static void install(void) {
    typedef void any(void);
    hooks[QUEUE_INFO] = (sp_opencl_hook){"clGetCommandQueueInfo", (any *)queue_info, NULL};
    hooks[DEVICE_INFO] = (sp_opencl_hook){"clGetDeviceInfo", (any *)device_info, NULL};
    hooks[CREATE] = (sp_opencl_hook){"clCreateProgramWithSource", (any *)create, NULL};
    hooks[BUILD] = (sp_opencl_hook){"clBuildProgram", (any *)build, NULL};
    hooks[PROGRAM_INFO] = (sp_opencl_hook){"clGetProgramInfo", (any *)program_info, NULL};
    hooked = sp_clblast_hook(hooks);
}

/* The kernels' own text has defaults for the same names, further down. */
static void take_kernel(const char *source, const sp_kernel *kernel, sp_settings *settings) {
    sp_parameters parameters = {0};
    sp_text_copy(parameters.kernel, SP_NAME_SIZE, kernel->name);
    for (size_t i = 0; sp_kernel_parameter(kernel, i); i++) {
        char define[2 * SP_NAME_SIZE];
        sp_text_format(define, sizeof define, "#define %s ", sp_kernel_parameter(kernel, i));
        const char *at = strstr(source, define);
        if (!at)
            return;
        unsigned long long value = strtoull(at + strlen(define), NULL, 10);
        sp_parameters_set(&parameters, sp_kernel_parameter(kernel, i),
                          value < UINT32_MAX ? (uint32_t)value : UINT32_MAX, NULL);
    }
    sp_settings_put(settings, &parameters, NULL);
}

unsigned sp_clblast_parameters(cl_command_queue queue, uint32_t precision, unsigned kernels,
                               sp_settings *settings) {
    sp_device_routine *const routines[SP_GROUPS] = {
        sp_symm_device, precision < SP_COMPLEX_SINGLE ? sp_symv_device : sp_hemv_device,
        sp_ger_device,  sp_axpy_device,
        sp_nrm2_device, sp_convgemm_device};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_uintptr_t readings;
    pthread_once(&once, install);
    for (int group = 0; group < SP_GROUPS && hooked; group++) {
        unsigned members = sp_kernels_of_group(group) & ~(1U << SP_INVERT_INDEX);
        if (!(members & kernels))
            continue;
        kernels |= members;
        reading r = {2 * readings++ + 1, 0, NULL};
        current = &r;
        sp_this_thread()->nested_calls++;
        routines[group](&(sp_device_arguments){.precision = precision, .queue = &queue});
        sp_this_thread()->nested_calls--;
        current = NULL;
        for (unsigned i = 0; i < SP_KERNELS && r.source; i++)
            if (members >> i & 1)
                take_kernel(r.source, sp_kernels[i], settings);
        free(r.source);
    }
    return kernels;
}
