#include "runtime/dispatch.h"

#include "runtime/gemv.h"
#include "runtime/overlap.h"

#include <stdlib.h>
#include <string.h>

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
static cl_command_queue sp_make_queue(cl_device_id device) {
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
    return probed && probed->has_lanes ? 2 : 0;
}

/* Reads the buffers' properties. Returns false for a call that is left to stock CLBlast. */
static bool sp_limits_of_call(const sp_call_arguments *x, bool on_cpu, sp_call_limits *limits) {
    const sp_gemm_call *g = &x->gemm;
    const cl_mem buffers[] = {g->a.buffer, g->b.buffer, g->c.buffer, x->temporary};
    sp_origin origins[SP_OPERANDS + 1];
    cl_mem_flags flags = 0;
    memset(limits, 0, sizeof *limits);
    if (x->routine <= SP_GEMM_STRIDED && g->c.buffer)
        SP_LOADED(clGetMemObjectInfo)(g->c.buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    limits->write_only = (flags & CL_MEM_WRITE_ONLY) != 0;
    limits->has_scratch = x->temporary != NULL;
    if (x->temporary)
        SP_LOADED(clGetMemObjectInfo)
    (x->temporary, CL_MEM_SIZE, sizeof(size_t), &limits->scratch_bytes, NULL);
    /* A CPU's driver works on the program's own memory where it is given that, and loads vectors
     * from it with aligned instructions. So a kernel with wider vectors than stock's can crash. */
    for (int i = 0; i <= SP_OPERANDS; i++) {
        origins[i] = sp_origin_of(buffers[i]);
        if (on_cpu && !origins[i].root && origins[i].start % (16 * sp_precision_size(g->precision)))
            return false;
    }
    return !sp_call_overlaps(x, origins, limits->scratch_bytes);
}

SP_LINKAGE sp_decision sp_runner_choose(sp_runner *runner, const sp_call_arguments *arguments,
                                        uint32_t refused) {
    sp_site *site = runner->site;
    const sp_probed *probed =
        sp_site_probe(site, arguments->gemm.queue ? *arguments->gemm.queue : NULL);
    const sp_dispatch_table *table = runner->table;
    sp_decision stock;
    memset(&stock, 0, sizeof stock);
    if (!probed || !probed->has_lanes)
        return stock;
    /* A runner that the program calls by itself is not bound by what it overrides for other calls.
     */
    unsigned own = SP_READ(site->runner) != runner
                       ? 0
                       : SP_READ(site->own_groups) | (unsigned)probed->has_own_xgemm
                                                         << SP_GEMM_GROUP;
    sp_call_shape shape;
    sp_call_limits limits;
    if (own >> sp_group_of(arguments->routine) & 1 || !sp_shape_of_call(arguments, &shape) ||
        !sp_limits_of_call(arguments, probed->on_cpu, &limits))
        return stock;
    limits.refused = refused | SP_READ(runner->refused[arguments->routine]);
    for (size_t i = 0; own && i < table->variant_count; i++)
        limits.refused |= (uint32_t)(own >> table->variants[i].group & 1) << i;
    return sp_choose(table, &probed->stock, &shape, &limits);
}

static const sp_lane *sp_lane_for(sp_runner *runner, int variant) {
    const sp_lane *lane = SP_READ(runner->lanes[variant]);
    if (lane)
        return lane;
    const sp_site *site = runner->site;
    lane = sp_lane_open(site->device, site->precision, SP_READ(site->probed)->stock.threshold,
                        runner->table->variants[variant].parameters);
    SP_WRITE(runner->lanes[variant], lane);
    return lane;
}

static void sp_refuse(const sp_dispatch *d, int variant) {
    __atomic_fetch_or(&d->runner->refused[d->arguments->routine], 1U << variant, __ATOMIC_RELEASE);
}

static int sp_make_mirrored(const sp_call_arguments *x) {
    const sp_gemm_call *g = &x->gemm;
    CLBlastLayout layout =
        g->layout == CLBlastLayoutRowMajor ? CLBlastLayoutColMajor : CLBlastLayoutRowMajor;
    sp_scalar scalars[2];
    memcpy(&scalars[0], g->alpha, sp_precision_size(g->precision));
    memcpy(&scalars[1], g->beta, sp_precision_size(g->precision));
#define SP_MIRROR_IN(P, name, member)                                                              \
    if (SP_IS_IN(g->precision, P))                                                                 \
        return SP_LOADED(name)(layout, g->transb, g->transa, g->n, g->m, g->k, scalars[0].member,  \
                               g->b.buffer, g->b.offset, g->b.ld, g->a.buffer, g->a.offset,        \
                               g->a.ld, scalars[1].member, g->c.buffer, g->c.offset, g->c.ld,      \
                               g->queue, g->event, x->temporary);
    SP_MIRROR_IN(SP_HALF, CLBlastHgemmWithTempBuffer, h)
    SP_MIRROR_IN(SP_SINGLE, CLBlastSgemmWithTempBuffer, s)
    SP_MIRROR_IN(SP_DOUBLE, CLBlastDgemmWithTempBuffer, d)
    SP_MIRROR_IN(SP_COMPLEX_SINGLE, CLBlastCgemmWithTempBuffer, c)
    SP_MIRROR_IN(SP_COMPLEX_DOUBLE, CLBlastZgemmWithTempBuffer, z)
#undef SP_MIRROR_IN
    return CLBlastNotImplemented;
}

SP_LINKAGE bool sp_dispatch_is_nested(void) {
    const sp_thread *thread = sp_this_thread();
    return thread->own_calls > 0 || thread->forwarding;
}

SP_LINKAGE bool sp_dispatch_begin(sp_dispatch *d, sp_runner *runner,
                                  const sp_call_arguments *arguments) {
    sp_thread *thread = sp_this_thread();
    d->status = CLBlastSuccess;
    d->runner = runner;
    d->arguments = arguments;
    d->variant = d->failed = -1;
    /* A callback of the driver can make a call in the middle of another. */
    d->before = *thread;
    thread->lane = NULL;
    for (uint32_t refused = 0; runner && !arguments->answer && !thread->lane;) {
        sp_decision decision = sp_runner_choose(runner, arguments, refused);
        const sp_variant *variant = decision.variant;
        if (!variant)
            break;
        int index = (int)(variant - runner->table->variants);
        refused |= 1U << index;
        if (!(thread->lane = sp_lane_for(runner, index))) {
            sp_refuse(d, index);
        } else if (variant->path != SP_GEMV && !decision.mirrored) {
            d->variant = index;
        } else {
            /* If this fails, the status must be that of the program's own call. */
            thread->own_calls++;
            bool made = decision.mirrored
                            ? (d->status = sp_make_mirrored(arguments)) == CLBlastSuccess
                            : sp_gemm_as_gemv(&arguments->gemm, &d->status);
            *thread = d->before;
            if (made && d->status != CLBlastSuccess)
                sp_refuse(d, index);
            if (made)
                return false;
            thread->lane = NULL;
            if (d->status == CLBlastOpenCLBuildProgramFailure)
                sp_refuse(d, index);
            else if (decision.mirrored && sp_blames_variant(d->status))
                d->failed = index;
        }
    }
    thread->forwarding = true;
    return true;
}

/* A program that asks for the size of its temporary buffer is told one that serves both stock
 * CLBlast and the call's variant. The question has no beta, so we try 0 and another. */
static void sp_widen_answer(sp_runner *runner, const sp_call_arguments *question) {
    static const double zero[2] = {0, 0};
    sp_call_arguments call = *question;
    for (int i = 0; i < 2; i++, call.gemm.beta = zero) {
        size_t bytes = (size_t)sp_runner_choose(runner, &call, 0).temporary_bytes;
        *call.answer = bytes > *call.answer ? bytes : *call.answer;
    }
}

/* A variant can fail to compile or to launch, as after an update of the driver. The call is then
 * repeated on stock CLBlast, and the variant is refused if that works. A routine that writes in
 * steps may have changed its output by a failed launch. It returns the failure, and refuses the
 * variant at once. Programs are built before the first launch. */
SP_LINKAGE bool sp_dispatch_again(sp_dispatch *d) {
    sp_thread *thread = sp_this_thread();
    *thread = d->before;
    if (d->runner && d->arguments->answer && d->status == CLBlastSuccess)
        sp_widen_answer(d->runner, d->arguments);
    if (d->failed >= 0 && d->status == CLBlastSuccess)
        sp_refuse(d, d->failed);
    if (d->variant < 0 || !sp_blames_variant(d->status))
        return false;
    if (sp_writes_in_steps(d->arguments->routine) &&
        d->status != CLBlastOpenCLBuildProgramFailure) {
        sp_refuse(d, d->variant);
        return false;
    }
    d->failed = d->variant;
    d->variant = -1;
    thread->lane = NULL;
    thread->forwarding = true;
    return true;
}
