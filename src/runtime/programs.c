/* CLBlast builds a routine's program again for each T, though no kernel reads the define of T. In a
 * lane that define gets stock's value. Lanes that differ only in T then have one source, and with
 * stock's kernels it is stock's source, which the driver may have in its disk cache. Where it has
 * no such cache, the binary of the first lane serves the others.
 *
 * CLBlast also asks for the binary of each program, to use it in other contexts. To answer, PoCL
 * compiles every kernel of the program, used or not, which is most of a cold start. So on PoCL,
 * CLBlast gets the source in place of the binary. We keep the program, and ask for its binary only
 * when CLBlast hands that source back for another context. */
#include "runtime/programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SP_SOURCE_START "#define PRECISION "

/* It has the program while nobody has asked for the binary, whose bytes follow it otherwise. */
typedef struct sp_binary {
    struct sp_binary *next;
    cl_device_id device;
    uint64_t source;
    cl_program program;
    size_t size;
} sp_binary;

static sp_binary *sp_binaries;

SP_LINKAGE bool sp_is_source(const void *text, size_t size) {
    return size > strlen(SP_SOURCE_START) &&
           memcmp(text, SP_SOURCE_START, strlen(SP_SOURCE_START)) == 0;
}

/* This is FNV-1a, taken a word at a time. */
static uint64_t sp_hash_source(const char *text, size_t length) {
    uint64_t hash = 14695981039346656037U;
    for (size_t at = 0; at < length; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, text + at, length - at < sizeof word ? length - at : sizeof word);
        hash = (hash ^ word) * 1099511628211U;
        hash ^= hash >> 32;
    }
    return hash;
}

/* The caller frees the copy. */
static char *sp_with_threshold(const char *source, size_t length, uint32_t threshold) {
    char number[16], *copy = (char *)malloc(length + sizeof number);
    if (!copy)
        return NULL;
    memcpy(copy, source, length);
    copy[length] = '\0';
    char *at = strstr(copy, SP_SWITCH_DEFINE);
    if (!at)
        return copy;
    at += strlen(SP_SWITCH_DEFINE);
    const char *rest = at + strspn(at, "0123456789");
    size_t digits = (size_t)snprintf(number, sizeof number, "%lu", (unsigned long)threshold);
    if (!strstr(rest, SP_SWITCH_PARAMETER)) {
        memmove(at + digits, rest, strlen(rest) + 1);
        memcpy(at, number, digits);
    }
    return copy;
}

/* Keeps the binary of the one device that the program was built for, or with `later` the program.
 */
static void sp_keep_binary(cl_program program, cl_device_id device, uint64_t source, bool later) {
    enum { SP_MOST_DEVICES = 64 };
    size_t sizes[SP_MOST_DEVICES] = {0}, bytes = 0, at = 0;
    unsigned char *places[SP_MOST_DEVICES] = {NULL};
    if (!later)
        SP_NEXT(clGetProgramInfo)(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &bytes);
    while (at + 1 < SP_MOST_DEVICES && !sizes[at])
        at++;
    sp_binary *kept = (sp_binary *)calloc(1, sizeof *kept + sizes[at]);
    if (!kept)
        return;
    kept->device = device;
    kept->source = source;
    places[at] = (unsigned char *)(kept + 1);
    if (later && SP_LOADED(clRetainProgram)(program) == CL_SUCCESS)
        kept->program = program;
    if (sizes[at] && SP_NEXT(clGetProgramInfo)(program, CL_PROGRAM_BINARIES, bytes, (void *)places,
                                               NULL) == CL_SUCCESS)
        kept->size = sizes[at];
    SP_PUSH(&sp_binaries, kept);
}

static cl_program sp_take_program(sp_binary *kept) {
    return __atomic_exchange_n(&kept->program, (cl_program)NULL, __ATOMIC_ACQ_REL);
}

SP_LINKAGE void sp_programs_clear(void) {
    for (sp_binary *kept = SP_READ(sp_binaries); kept; kept = kept->next) {
        cl_program program = sp_take_program(kept);
        if (program)
            SP_LOADED(clReleaseProgram)(program);
    }
}

/* Returns NULL if there is no binary. With `asks`, one is fetched from a program that was kept. */
static cl_program sp_from_kept_binary(cl_context context, cl_device_id device, uint64_t source,
                                      bool asks, cl_int *code) {
    for (sp_binary *kept = SP_READ(sp_binaries); kept;) {
        const unsigned char *bytes = (const unsigned char *)(kept + 1);
        bool same = kept->device == device && kept->source == source;
        if (same && kept->size)
            return SP_NEXT(clCreateProgramWithBinary)(context, 1, &device, &kept->size, &bytes,
                                                      NULL, code);
        cl_program program = same && asks ? sp_take_program(kept) : NULL;
        if (program) {
            sp_keep_binary(program, device, source, false);
            SP_LOADED(clReleaseProgram)(program);
        }
        kept = program ? SP_READ(sp_binaries) : kept->next;
    }
    return NULL;
}

SP_LINKAGE void sp_program_keep(cl_program program, cl_device_id device, const char *options) {
    sp_keep_binary(program, device, sp_hash_source(options, strlen(options)), true);
}

SP_LINKAGE cl_program sp_program_again(cl_context context, cl_device_id device,
                                       const char *options) {
    return sp_from_kept_binary(context, device, sp_hash_source(options, strlen(options)), true,
                               NULL);
}

SP_LINKAGE cl_program CL_API_CALL sp_hook_from_source(cl_context context, cl_uint count,
                                                      const char **strings, const size_t *lengths,
                                                      cl_int *code) {
    sp_thread *thread = sp_this_thread();
    const sp_lane *lane = thread->lane;
    char *source = lane && count == 1 && strings && lengths && sp_is_source(*strings, *lengths)
                       ? sp_with_threshold(*strings, *lengths, lane->stock_threshold)
                       : NULL;
    thread->building = 0;
    if (!source)
        return SP_NEXT(clCreateProgramWithSource)(context, count, strings, lengths, code);
    size_t length = strlen(source);
    uint64_t hash = sp_hash_source(source, length);
    const char *text = source;
    cl_program program = sp_from_kept_binary(context, lane->device, hash, false, code);
    if (!program) {
        program = SP_NEXT(clCreateProgramWithSource)(context, 1, &text, &length, code);
        thread->building = hash;
    }
    free(source);
    return program;
}

/* A source can come back on any thread and outside every lane, if it was filed under the real id.
 */
SP_LINKAGE cl_program CL_API_CALL sp_hook_from_binary(cl_context context, cl_uint count,
                                                      const cl_device_id *devices,
                                                      const size_t *lengths,
                                                      const unsigned char **binaries,
                                                      cl_int *statuses, cl_int *code) {
    if (count != 1 || !lengths || !binaries || !*binaries || !sp_is_source(*binaries, *lengths))
        return SP_NEXT(clCreateProgramWithBinary)(context, count, devices, lengths, binaries,
                                                  statuses, code);
    const char *source = (const char *)*binaries;
    size_t length = *lengths - !source[*lengths - 1];
    if (statuses)
        *statuses = CL_SUCCESS;
    cl_program program =
        sp_from_kept_binary(context, *devices, sp_hash_source(source, length), true, code);
    return program ? program
                   : SP_NEXT(clCreateProgramWithSource)(context, 1, &source, &length, code);
}

SP_LINKAGE cl_int CL_API_CALL sp_hook_program_info(cl_program program, cl_program_info name,
                                                   size_t size, void *value, size_t *needed) {
    const sp_thread *thread = sp_this_thread();
    bool ours = thread->lane && thread->building && value && size >= sizeof(size_t),
         later = ours && thread->lane->on_pocl && !thread->fills_cache;
    if (ours && name == CL_PROGRAM_BINARIES)
        sp_keep_binary(program, thread->lane->device, thread->building, later);
    if (!later || (name != CL_PROGRAM_BINARY_SIZES && name != CL_PROGRAM_BINARIES))
        return SP_NEXT(clGetProgramInfo)(program, name, size, value, needed);
    size_t length = 0;
    cl_int code = SP_NEXT(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &length);
    if (name == CL_PROGRAM_BINARIES)
        return SP_NEXT(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, length, *(char **)value, NULL);
    memset(value, 0, size);
    memcpy(value, &length, sizeof length);
    return code;
}

/* After a failed build, CLBlast prints the log on the program's standard output. A variant's log is
 * nothing to the program, so CLBlast is given another error. */
SP_LINKAGE cl_int CL_API_CALL sp_hook_build(cl_program program, cl_uint count,
                                            const cl_device_id *devices, const char *options,
                                            void(CL_CALLBACK *notify)(cl_program, void *),
                                            void *context) {
    cl_int code = SP_NEXT(clBuildProgram)(program, count, devices, options, notify, context);
    sp_thread *thread = sp_this_thread();
    if (code != CL_BUILD_PROGRAM_FAILURE || !thread->lane || thread->lane->is_real)
        return code;
    thread->unbuilt = true;
    return CL_INVALID_BINARY;
}
