#include "runtime/sites.h"

#include <stdlib.h>

static sp_site *sp_sites;

SP_LINKAGE sp_site *sp_site_of(cl_device_id device, uint32_t precision) {
    sp_site *first = SP_READ(sp_sites), *added = NULL;
    do {
        for (sp_site *site = first; site; site = site->next) {
            if (site->device != device || site->precision != precision)
                continue;
            if (added)
                free(added);
            return site;
        }
        if (!added && !(added = (sp_site *)calloc(1, sizeof *added)))
            return NULL;
        added->next = first;
        added->device = device;
        added->precision = precision;
    } while (!__atomic_compare_exchange_n(&sp_sites, &first, added, false, __ATOMIC_ACQ_REL,
                                          __ATOMIC_ACQUIRE));
    return added;
}

SP_LINKAGE sp_site *sp_site_of_call(const sp_gemm_call *call) {
    cl_device_id device;
    if (!call->queue || !*call->queue ||
        SP_LOADED(clGetCommandQueueInfo)(*call->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                         (void *)&device, NULL) != CL_SUCCESS)
        return NULL;
    return sp_site_of(device, call->precision);
}

SP_LINKAGE sp_site *sp_site_named(cl_device_id device, cl_command_queue queue, int precision_code) {
    int precision = sp_precision_find(precision_code);
    if (!device && queue)
        SP_LOADED(clGetCommandQueueInfo)
    (queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), (void *)&device, NULL);
    return device && precision >= 0 ? sp_site_of(device, (uint32_t)precision) : NULL;
}

#pragma GCC diagnostic push
/* Every driver has clCreateCommandQueue. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
SP_LINKAGE cl_command_queue sp_make_queue(cl_device_id device) {
    cl_context context = SP_LOADED(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    if (!context)
        return NULL;
    cl_command_queue queue = SP_LOADED(clCreateCommandQueue)(context, device, 0, NULL);
    SP_LOADED(clReleaseContext)(context);
    return queue;
}
#pragma GCC diagnostic pop

SP_LINKAGE const sp_probed *sp_site_probe(sp_site *site, cl_command_queue queue) {
    const sp_probed *known = SP_READ(site->probed);
    if (known)
        return known;
    cl_command_queue own = queue ? NULL : sp_make_queue(site->device);
    sp_probed *probed = queue || own ? (sp_probed *)malloc(sizeof *probed) : NULL;
    if (probed)
        *probed = sp_probe(queue ? queue : own, site->device, site->precision);
    if (own)
        SP_LOADED(clReleaseCommandQueue)(own);
    if (probed && __atomic_compare_exchange_n(&site->probed, &known, probed, false,
                                              __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return probed;
    free(probed);
    return known;
}

SP_LINKAGE void sp_site_yield(cl_device_id device, int precision_code, const char *kernel) {
    static const char *const names[SP_GROUPS] = {"", "Xgemv", "Xger", "Xaxpy", "Xdot", "Xconvgemm"};
    int group = SP_GROUPS - 1;
    sp_site *site = sp_site_named(device, NULL, precision_code);
    while (kernel && !sp_starts_with(kernel, names[group]))
        group--;
    if (kernel && sp_starts_with(kernel, "Trsv"))
        group = SP_GEMV_GROUP;
    if (site)
        __atomic_fetch_or(&site->own_groups, kernel ? 1U << group : ~0U, __ATOMIC_RELEASE);
}

SP_LINKAGE sp_runner *sp_site_attach(sp_site *site, const sp_dispatch_table *table) {
    sp_runner *runner = (sp_runner *)calloc(1, sizeof *runner), *known = NULL;
    if (!runner)
        return NULL;
    runner->site = site;
    runner->table = table;
    if (__atomic_compare_exchange_n(&site->runner, &known, runner, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return runner;
    free(runner);
    return known;
}

SP_LINKAGE int sp_site_mode(sp_site *site) {
    const sp_probed *probed = site && SP_READ(site->runner) ? sp_site_probe(site, NULL) : NULL;
    if (!probed || probed->has_lanes)
        return probed ? 2 : 0;
    const sp_dispatch_table *table = SP_READ(site->runner)->table;
    int mode = 0;
    for (size_t i = 0; i < table->variant_count; i++)
        mode |= table->variants[i].path->uses == SP_OUR_KERNELS;
    return mode;
}
