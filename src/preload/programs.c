/* One OpenCL program for every value of T.
 *
 * CLBlast builds a routine's program again for each T, though no kernel reads T. Without its define
 * the sources are equal, so the program that was built first is handed out again, and its second
 * build is skipped. On a driver without a disk cache that saves seconds. A program is forgotten
 * when anyone releases it, so none is kept alive by us. */
#include "device/shared_source.h"
#include "preload/preload.h"

#include <stdlib.h>
#include <string.h>

typedef struct built {
    struct built *next;
    cl_context context;
    cl_device_id device;
    char *source;
    cl_program program;
} built;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static built *programs;
static atomic_bool has_programs;

/* What this thread's CLBlast call has created and is about to build. */
static _Thread_local struct {
    cl_device_id device;
    built *fresh;
    cl_program reused;
} mine;

static void discard(built *entry) {
    if (entry)
        free(entry->source);
    free(entry);
}

void preload_programs_for(cl_device_id device) {
    discard(mine.fresh);
    mine.fresh = NULL;
    mine.reused = NULL;
    mine.device = device;
}

static cl_program reuse(cl_context context, const char *source) {
    static sp_os_bindings real;
    __typeof__(clRetainProgram) *retain = PRELOAD_OF_CLBLAST(clRetainProgram, &real);
    pthread_mutex_lock(&lock);
    const built *entry = programs;
    while (entry && (entry->context != context || entry->device != mine.device ||
                     strcmp(entry->source, source) != 0))
        entry = entry->next;
    mine.reused = entry && retain && retain(entry->program) == CL_SUCCESS ? entry->program : NULL;
    pthread_mutex_unlock(&lock);
    return mine.reused;
}

cl_program preload_program_create(__typeof__(clCreateProgramWithSource) *create, cl_context context,
                                  cl_uint count, const char **strings, const size_t *lengths,
                                  cl_int *code) {
    char *source = mine.device ? sp_source_without_threshold(count, strings, lengths) : NULL;
    if (!source)
        return sp_program_through(create, context, count, strings, lengths, code);
    preload_programs_for(mine.device);
    if (reuse(context, source)) {
        free(source);
        if (code)
            *code = CL_SUCCESS;
        return mine.reused;
    }
    cl_program program = create(context, 1, (const char *[]){source}, NULL, code);
    if (program && (mine.fresh = malloc(sizeof *mine.fresh)))
        *mine.fresh = (built){NULL, context, mine.device, source, program};
    else
        free(source);
    return program;
}

SP_OS_HOOK(cl_int, build_program, "clBuildProgram",
           (cl_program program, cl_uint num_devices, const cl_device_id *device_list,
            const char *options, void(CL_CALLBACK *pfn_notify)(cl_program program, void *user_data),
            void *user_data)) {
    static sp_os_bindings real;
    __typeof__(clBuildProgram) *next = PRELOAD_NEXT(clBuildProgram, &real, "clBuildProgram");
    if (program && program == mine.reused)
        return CL_SUCCESS;
    preload_compiled = true;
    double started_ms = sp_clock_ms();
    cl_int code = next ? next(program, num_devices, device_list, options, pfn_notify, user_data)
                       : CL_INVALID_PROGRAM;
    if (preload_depth == 0 && preload_is_recording())
        preload_record_build(sp_clock_ms() - started_ms);
    if (code != CL_SUCCESS || !mine.fresh || mine.fresh->program != program)
        return code;
    pthread_mutex_lock(&lock);
    mine.fresh->next = programs;
    programs = mine.fresh;
    has_programs = true;
    pthread_mutex_unlock(&lock);
    mine.fresh = NULL;
    return code;
}

static void forget(cl_program program) {
    pthread_mutex_lock(&lock);
    built **link = &programs;
    while (*link && (*link)->program != program)
        link = &(*link)->next;
    built *entry = *link;
    if (entry)
        *link = entry->next;
    pthread_mutex_unlock(&lock);
    discard(entry);
}

SP_OS_HOOK(cl_int, release_program, "clReleaseProgram", (cl_program program)) {
    static sp_os_bindings real;
    __typeof__(clReleaseProgram) *next = PRELOAD_NEXT(clReleaseProgram, &real, "clReleaseProgram");
    if (has_programs)
        forget(program);
    return next ? next(program) : CL_INVALID_PROGRAM;
}
