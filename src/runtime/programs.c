/* CLBlast builds a routine's program again for each T, though no kernel reads the define of T. In a
 * lane that define gets stock's value. Lanes that differ only in T then have one source, and with
 * stock's kernels it is stock's source, which the driver may have in its disk cache. Where it has
 * no such cache, the binary of the first lane serves the others.
 *
 * CLBlast also asks for the binary of each program, to use it in other contexts. To answer, PoCL
 * compiles every kernel of the program, used or not, which is most of a cold start. So on PoCL,
 * CLBlast gets the source in place of the binary, and we compile that when it hands it back. */
#include "runtime/programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SP_SOURCE_START "#define PRECISION "

/* The binary's bytes follow it. */
typedef struct sp_binary {
    struct sp_binary *next;
    cl_device_id device;
    uint64_t source;
    size_t size;
} sp_binary;

static sp_binary *sp_binaries;

static bool sp_is_source(const void *text, size_t size) {
    return size > strlen(SP_SOURCE_START) &&
           memcmp(text, SP_SOURCE_START, strlen(SP_SOURCE_START)) == 0;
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

static cl_program sp_from_kept_binary(cl_context context, cl_device_id device, uint64_t source) {
    for (const sp_binary *kept = SP_READ(sp_binaries); kept; kept = kept->next) {
        const unsigned char *bytes = (const unsigned char *)(kept + 1);
        if (kept->device == device && kept->source == source)
            return SP_NEXT(clCreateProgramWithBinary)(context, 1, &device, &kept->size, &bytes,
                                                      NULL, NULL);
    }
    return NULL;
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
    /* This is the hash FNV-1a. */
    uint64_t hash = 14695981039346656037U;
    size_t length = 0;
    for (; source[length]; length++)
        hash = (hash ^ (unsigned char)source[length]) * 1099511628211U;
    const char *text = source;
    cl_program program = sp_from_kept_binary(context, lane->device, hash);
    if (!program) {
        program = SP_NEXT(clCreateProgramWithSource)(context, 1, &text, &length, code);
        thread->building = hash;
    } else if (code) {
        *code = CL_SUCCESS;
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
    return SP_NEXT(clCreateProgramWithSource)(context, 1, &source, &length, code);
}

/* CLBlast has room for the binary of one of the context's devices. */
static void sp_keep_binary(cl_program program, unsigned char *const *binaries, size_t count) {
    size_t sizes[64], at = 0;
    while (at < count && !binaries[at])
        at++;
    if (at == count || count > sizeof sizes / sizeof *sizes ||
        SP_NEXT(clGetProgramInfo)(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes,
                                  NULL) != CL_SUCCESS)
        return;
    sp_binary *kept = (sp_binary *)calloc(1, sizeof *kept + sizes[at]);
    if (!kept)
        return;
    kept->device = sp_this_thread()->lane->device;
    kept->source = sp_this_thread()->building;
    kept->size = sizes[at];
    memcpy(kept + 1, binaries[at], kept->size);
    SP_PUSH(&sp_binaries, kept);
}

SP_LINKAGE cl_int CL_API_CALL sp_hook_program_info(cl_program program, cl_program_info name,
                                                   size_t size, void *value, size_t *needed) {
    const sp_thread *thread = sp_this_thread();
    bool ours = thread->lane && thread->building && value && size >= sizeof(size_t);
    if (ours && thread->lane->on_pocl &&
        (name == CL_PROGRAM_BINARY_SIZES || name == CL_PROGRAM_BINARIES)) {
        size_t length = 0;
        cl_int code = SP_NEXT(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &length);
        if (name == CL_PROGRAM_BINARIES)
            return SP_NEXT(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, length, *(char **)value,
                                             NULL);
        memset(value, 0, size);
        memcpy(value, &length, sizeof length);
        return code;
    }
    cl_int code = SP_NEXT(clGetProgramInfo)(program, name, size, value, needed);
    if (ours && name == CL_PROGRAM_BINARIES && code == CL_SUCCESS)
        sp_keep_binary(program, (unsigned char *const *)value, size / sizeof(char *));
    return code;
}
