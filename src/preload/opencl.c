/* The hooks on OpenCL. Linking a loader would put it in the place of the program's own, so each
 * call goes on to the one that its caller uses, and ours go to that of the served CLBlast. */
#include "clblast/library/loader.h"
#include "os/imports.h"
#include "os/library.h"
#include "preload/preload.h"
#include "runtime/programs.h"

#include <string.h>

static void *_Atomic asked_before;

static void *take_question(void *unused, const char *name, void *bound) {
    (void)unused;
    if (strcmp(name, "clGetDeviceInfo") != 0)
        return NULL;
    asked_before = bound ? bound : sp_os_global_symbol(name);
    return asked_before != NULL ? __extension__(void *) sp_hook_device_info : NULL;
}

/* Another preloaded library may stand between CLBlast and our exported hook. */
void preload_take_question(void) {
    sp_os_patch_imports(preload_clblast(), take_question, NULL);
}

/* Each caller keeps the answer, and so its binding. */
void *sp_library_find(const char *name) {
    if (asked_before != NULL && strcmp(name, "clGetDeviceInfo") == 0)
        return asked_before;
    void *found =
        *name == 'C' ? preload_clblast_symbol(name) : preload_bind_for(preload_opencl_user(), name);
    if (!found && strcmp(name, "clGetCommandQueueInfo") == 0) {
        preload_mark_seen();
        preload_warn("the program has OpenCL linked in statically, so its devices cannot be "
                     "identified and CLBlast keeps its own parameters");
    }
    return found;
}

/* Only the served CLBlast may get a lane's id, since no other code knows that it is not a platform.
 * This is how its question reaches us where its imports cannot be changed. */
SP_HOOK(cl_int, device_info, "clGetDeviceInfo",
        (cl_device_id device, cl_device_info name, size_t size, void *value, size_t *needed)) {
    if (name == CL_DEVICE_PLATFORM && preload_is_served(__builtin_return_address(0)))
        return sp_hook_device_info(device, name, size, value, needed);
    __typeof__(device_info) *next = SP_HOOKED(device_info, "clGetDeviceInfo");
    cl_int code = next ? next(device, name, size, value, needed) : CL_INVALID_DEVICE;
    if (name == CL_DEVICE_PLATFORM && size == SP_ASKS_FOR_OTHERS && value)
        ((unsigned char *)value)[size - 1] |= SP_OTHER_IS_PRELOADED;
    return code;
}

static cl_program no_program(cl_int *code) {
    if (code)
        *code = CL_INVALID_CONTEXT;
    return NULL;
}

/* A CLBlast whose calls do not reach our hooks shows only in the source that it compiles. */
SP_HOOK(cl_program, from_source, "clCreateProgramWithSource",
        (cl_context context, cl_uint count, const char **strings, const size_t *lengths,
         cl_int *code)) {
    if (sp_this_thread()->lane)
        return sp_hook_from_source(context, count, strings, lengths, code);
    if (!sp_this_thread()->watched_calls && count == 1 && strings && strings[0] && lengths &&
        memmem(strings[0], lengths[0], SP_SWITCH_DEFINE, strlen(SP_SWITCH_DEFINE)))
        preload_warn_unseen(__builtin_return_address(0));
    __typeof__(from_source) *next = SP_HOOKED(from_source, "clCreateProgramWithSource");
    return next ? next(context, count, strings, lengths, code) : no_program(code);
}

SP_HOOK(cl_program, from_binary, "clCreateProgramWithBinary",
        (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *lengths,
         const unsigned char **binaries, cl_int *statuses, cl_int *code)) {
    bool ours = count == 1 && lengths && binaries && *binaries && sp_is_source(*binaries, *lengths);
    __typeof__(from_binary) *next =
        ours ? sp_hook_from_binary : SP_HOOKED(from_binary, "clCreateProgramWithBinary");
    return next ? next(context, count, devices, lengths, binaries, statuses, code)
                : no_program(code);
}

SP_HOOK(cl_int, program_info, "clGetProgramInfo",
        (cl_program program, cl_program_info name, size_t size, void *value, size_t *needed)) {
    __typeof__(program_info) *next =
        sp_this_thread()->lane ? sp_hook_program_info : SP_HOOKED(program_info, "clGetProgramInfo");
    return next ? next(program, name, size, value, needed) : CL_INVALID_PROGRAM;
}

/* `record` keeps the time of compiling apart. */
SP_HOOK(cl_int, build_program, "clBuildProgram",
        (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
         void(CL_CALLBACK *notify)(cl_program program, void *context), void *context)) {
    __typeof__(build_program) *next =
        sp_this_thread()->lane ? sp_hook_build : SP_HOOKED(build_program, "clBuildProgram");
    preload_compiled = true;
    double started_ms = sp_clock_ms();
    cl_int code =
        next ? next(program, count, devices, options, notify, context) : CL_INVALID_PROGRAM;
    if (!sp_this_thread()->watched_calls && preload_is_recording())
        preload_record_build(sp_clock_ms() - started_ms);
    return code;
}
