#include "api/instances.h"

#include "device/override.h"
#include "os/library.h"
#include "os/system.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static sp_instance linked, instances[SP_PATHS];
static bool loaded;

static bool find_all(sp_instance *instance, void *(*find)(void *context, const char *name),
                     void *context) {
    static const char *const names[SP_PRECISIONS] = {"CLBlastHgemm", "CLBlastSgemm", "CLBlastDgemm",
                                                     "CLBlastCgemm", "CLBlastZgemm"};
    sp_gemv_find(&instance->gemv, find, context);
    bool whole = (*(void **)&instance->override = find(context, "CLBlastOverrideParameters"));
    for (size_t i = 0; i < SP_PRECISIONS; i++)
        whole &= (*(void **)&instance->gemm[i] = find(context, names[i])) != NULL;
    return whole;
}

static void find_linked(void) {
    find_all(&linked, sp_library_find, NULL);
}

const sp_instance *sp_instance_linked(void) {
    static pthread_once_t found = PTHREAD_ONCE_INIT;
    pthread_once(&found, find_linked);
    return &linked;
}

static bool load(sp_instance *instance, const char *file) {
    void *library = sp_os_library_open_private(file);
    return library && (instance->thread_entry = sp_os_library_thread_entry(library)) &&
           find_all(instance, sp_os_library_symbol, library);
}

static void load_both(void) {
    char file[PATH_MAX];
    loaded = sp_os_library_file(sp_clblast_address(), file) && load(&instances[SP_DIRECT], file) &&
             load(&instances[SP_INDIRECT], file);
}

const sp_instance *sp_instances_private(void) {
    static pthread_once_t tried = PTHREAD_ONCE_INIT;
    const char *wish = sp_os_variable(SP_ENV_SWITCHING);
    if (wish && strcmp(wish, "overrides") == 0)
        return NULL;
    pthread_once(&tried, load_both);
    return loaded ? instances : NULL;
}

static void enter(const sp_instance *instance) {
    if (instance->thread_entry)
        sp_os_library_enter(instance->thread_entry);
}

static bool override(const sp_instance *instance, cl_device_id device, uint32_t precision,
                     const sp_parameters *parameters) {
    const char *names[SP_PARAMETERS_MAX];
    size_t values[SP_PARAMETERS_MAX];
    sp_parameters_unpack(parameters, names, values);
    return instance->override(device, parameters->kernel,
                              (CLBlastPrecision)sp_precisions[precision].code, parameters->count,
                              names, values) == CLBlastSuccess;
}

bool sp_instance_configure(const sp_instance *instance, cl_device_id device, uint32_t precision,
                           const sp_setup *setup, int path) {
    unsigned kernels = SP_GEMM_KERNEL_SET | sp_kernels_reaching(SP_GEMM, SP_GEMV);
    sp_parameters threshold = sp_parameters_threshold(sp_path_threshold(path));
    enter(instance);
    bool done = override(instance, device, precision, &threshold);
    for (unsigned i = 0; i < SP_KERNELS && done; i++) {
        const sp_parameters *parameters = sp_setup_find(setup, sp_kernels[i].name);
        if (parameters && kernels >> i & 1)
            done = override(instance, device, precision, parameters);
    }
    return done;
}

bool sp_instance_gemv(const sp_instance *instance, const sp_gemm_call *call,
                      CLBlastStatusCode *code) {
    enter(instance);
    return sp_gemm_as_gemv(&instance->gemv, call, code);
}

CLBlastStatusCode sp_instance_gemm(const sp_instance *instance, const sp_gemm_call *call) {
    sp_scalar alpha, beta;
    memcpy(&alpha, call->alpha, sp_precision_size(call->precision));
    memcpy(&beta, call->beta, sp_precision_size(call->precision));
    enter(instance);
#define GEMM(name, member)                                                                         \
    ((__typeof__(name) *)instance->gemm[call->precision])(                                         \
        call->layout, call->transa, call->transb, call->m, call->n, call->k, alpha.member,         \
        call->a.buffer, call->a.offset, call->a.ld, call->b.buffer, call->b.offset, call->b.ld,    \
        beta.member, call->c.buffer, call->c.offset, call->c.ld, call->queue, call->event)
    switch (call->precision) {
    case SP_HALF:
        return GEMM(CLBlastHgemm, h);
    case SP_SINGLE:
        return GEMM(CLBlastSgemm, s);
    case SP_DOUBLE:
        return GEMM(CLBlastDgemm, d);
    case SP_COMPLEX_SINGLE:
        return GEMM(CLBlastCgemm, c);
    default:
        return GEMM(CLBlastZgemm, z);
    }
#undef GEMM
}
