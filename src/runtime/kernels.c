#include "runtime/kernels.h"

#include "runtime/programs.h"
#include "runtime/threads.h"

#include <stdio.h>
#include <stdlib.h>

/* It has no padding, and is compared as bytes. */
typedef struct sp_kernel_key {
    cl_context context;
    cl_device_id device;
    const char *const *source;
    const char *name;
    uint32_t precision, defined, values[SP_VALUES];
} sp_kernel_key;

/* An entry is never freed, so that threads can read the list without a lock. A kernel holds its
 * arguments, so only one thread can use it at a time. That thread takes it out of `idle`, and
 * another that comes meanwhile makes a second. */
typedef struct sp_compiled {
    struct sp_compiled *next;
    sp_kernel_key key;
    cl_program program;
    cl_kernel idle;
    int readers; /* the threads that are about to use the program */
} sp_compiled;

static sp_compiled *sp_all_compiled;

static sp_compiled *sp_compiled_for(const sp_kernel_key *key) {
    for (sp_compiled *known = SP_READ(sp_all_compiled); known; known = known->next)
        if (known->key.context == key->context && memcmp(&known->key, key, sizeof *key) == 0)
            return known;
    sp_compiled *added = (sp_compiled *)calloc(1, sizeof *added);
    if (!added)
        return NULL;
    added->key = *key;
    SP_PUSH(&sp_all_compiled, added);
    return added;
}

static cl_program sp_build_kernel(const sp_kernel_key *key, const sp_path_kind *path,
                                  cl_int *code) {
    char options[640];
    int used = snprintf(options, sizeof options, "-cl-std=CL1.2 -w -DPRECISION=%d -DNAME=%s",
                        sp_precision_code(key->precision), key->name);
    for (unsigned i = 0; i < key->defined; i++)
        used += snprintf(options + used, sizeof options - (size_t)used, " -D%s=%lu",
                         path->parameters[i].name, (unsigned long)key->values[i]);
    cl_uint pieces = 0;
    while (key->source[pieces])
        pieces++;
    cl_program again = sp_program_again(key->context, key->device, options),
               program = again ? again
                               : SP_LOADED(clCreateProgramWithSource)(
                                     key->context, pieces, (const char **)key->source, NULL, code);
    if (program && SP_LOADED(clBuildProgram)(program, 1, &key->device, options, NULL, NULL)) {
        SP_LOADED(clReleaseProgram)(program);
        program = NULL;
        *code = CL_BUILD_PROGRAM_FAILURE;
    }
    if (program && !again)
        sp_program_keep(program, key->device, options);
    return program;
}

static cl_kernel sp_make_kernel(sp_compiled *entry, const sp_path_kind *path, cl_int *code) {
    __atomic_fetch_add(&entry->readers, 1, __ATOMIC_SEQ_CST);
    cl_program program = __atomic_load_n(&entry->program, __ATOMIC_SEQ_CST), none = NULL;
    if (program)
        SP_LOADED(clRetainProgram)(program);
    __atomic_fetch_sub(&entry->readers, 1, __ATOMIC_SEQ_CST);
    if (!program && !(program = sp_build_kernel(&entry->key, path, code)))
        return NULL;
    cl_kernel kernel = SP_LOADED(clCreateKernel)(program, entry->key.name, code);
    if (!__atomic_compare_exchange_n(&entry->program, &none, program, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST))
        SP_LOADED(clReleaseProgram)(program);
    return kernel;
}

static cl_kernel sp_swap_idle(sp_compiled *entry, cl_kernel kernel) {
    return __atomic_exchange_n(&entry->idle, kernel, __ATOMIC_ACQ_REL);
}

SP_LINKAGE cl_int sp_kernel_launch(const sp_queue *queue, uint32_t precision,
                                   const sp_variant *variant, const sp_kernel_call *call,
                                   cl_event after, cl_event *event) {
    sp_kernel_key key = {queue->context, queue->device, call->source, call->name,
                         precision,      call->defined, {0}};
    memcpy(key.values, variant->values, call->defined * sizeof *key.values);
    sp_compiled *entry = sp_compiled_for(&key);
    if (!entry)
        return CL_OUT_OF_HOST_MEMORY;
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = sp_swap_idle(entry, NULL);
    if (!kernel && !(kernel = sp_make_kernel(entry, variant->path, &code)))
        return code;
    for (cl_uint i = 0; i < SP_KERNEL_ARGUMENTS && call->arguments[i].size && !code; i++)
        code =
            SP_LOADED(clSetKernelArg)(kernel, i, call->arguments[i].size, call->arguments[i].value);
    size_t items[3];
    for (int i = 0; i < 3; i++)
        items[i] = call->groups[i] * call->group[i];
    if (!code)
        code = SP_LOADED(clEnqueueNDRangeKernel)(queue->id, kernel, 3, NULL, items, call->group,
                                                 after != NULL, after ? &after : NULL, event);
    if ((kernel = sp_swap_idle(entry, kernel)))
        SP_LOADED(clReleaseKernel)(kernel);
    return code;
}

SP_LINKAGE void sp_kernels_clear(void) {
    for (sp_compiled *entry = SP_READ(sp_all_compiled); entry; entry = entry->next) {
        cl_kernel kernel = sp_swap_idle(entry, NULL);
        cl_program program =
            __atomic_exchange_n(&entry->program, (cl_program)NULL, __ATOMIC_SEQ_CST);
        while (__atomic_load_n(&entry->readers, __ATOMIC_SEQ_CST))
            continue;
        if (kernel)
            SP_LOADED(clReleaseKernel)(kernel);
        if (program)
            SP_LOADED(clReleaseProgram)(program);
    }
}
