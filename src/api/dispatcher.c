/* GEMM by a table, for a program that makes the call through the library. */
#include <switchpoint/switchpoint.h>

#include "api/database.h"
#include "clblast/library/loader.h"

#include <stdlib.h>

struct sp_dispatcher {
    cl_device_id device;
    sp_api_runner *runners[SP_PRECISIONS]; /* NULL for a precision that is not tuned */
};

sp_status sp_dispatcher_open(const sp_database *database, cl_device_id device,
                             sp_dispatcher **dispatcher, sp_error *error) {
    if (dispatcher)
        *dispatcher = NULL;
    if (!database || !dispatcher)
        return sp_fail(error, SP_BAD_INPUT, "sp_dispatcher_open was given NULL");
    sp_device_info info;
    SP_TRY(sp_api_describe(device, &info, error));
    sp_dispatcher *d = calloc(1, sizeof *d);
    if (!d)
        return sp_fail_memory(error);
    d->device = device;
    sp_status status = SP_OK;
    for (uint32_t i = 0; i < SP_PRECISIONS && status == SP_OK; i++)
        status = sp_api_runner_open(&database->db, device, &info, i, &d->runners[i], error);
    if (status == SP_OK)
        *dispatcher = d;
    else
        sp_dispatcher_close(d);
    return status;
}

void sp_dispatcher_close(sp_dispatcher *d) {
    for (size_t i = 0; d && i < SP_PRECISIONS; i++)
        sp_api_runner_close(d->runners[i]);
    if (d)
        sp_clear_caches();
    free(d);
}

/* False for arguments that name no precision, or lack a scalar. */
static bool translate(const sp_gemm_arguments *x, sp_call_arguments *call) {
    int precision = x ? sp_precision_find(x->precision) : -1;
    if (precision < 0 || !x->alpha || !x->beta)
        return false;
    *call = (sp_call_arguments){.routine = SP_GEMM, .batch = 1};
    call->gemm = (sp_gemm_call){(uint32_t)precision,
                                x->layout,
                                x->transa,
                                x->transb,
                                x->m,
                                x->n,
                                x->k,
                                x->alpha,
                                x->beta,
                                {x->a, x->a_offset, x->a_ld},
                                {x->b, x->b_offset, x->b_ld},
                                {x->c, x->c_offset, x->c_ld},
                                NULL,
                                NULL};
    return true;
}

const char *sp_dispatcher_path(const sp_dispatcher *d, const sp_gemm_arguments *arguments) {
    sp_call_arguments call;
    if (!d || !translate(arguments, &call))
        return NULL;
    sp_api_runner *r = d->runners[call.gemm.precision];
    /* The buffers need not exist yet. */
    call.answer = &(size_t){0};
    const sp_variant *variant = r ? sp_runner_choose(&r->runner, &call).variant : NULL;
    if (variant && variant->path->uses != SP_BY_THRESHOLD)
        return variant->path->name;
    sp_site *site = sp_site_of(d->device, call.gemm.precision);
    const sp_probed *probed = site ? sp_site_probe(site, NULL) : NULL;
    sp_call_key key = {SP_GEMM, sp_capped(call.gemm.m), sp_capped(call.gemm.n),
                       .k = sp_capped(call.gemm.k)};
    return sp_path_names[sp_path_under(probed ? probed->stock.threshold : 0, &key)];
}

int sp_dispatcher_compile(const sp_dispatcher *d, cl_command_queue queue, int precision) {
    const sp_site *site = d ? sp_site_named(NULL, queue, precision) : NULL;
    sp_api_runner *r = site && site->device == d->device ? d->runners[site->precision] : NULL;
    return r ? sp_runner_compile(&r->runner, queue) : site ? CLBlastSuccess : CLBlastInvalidValue;
}

int sp_dispatcher_gemm(const sp_dispatcher *d, const sp_gemm_arguments *arguments,
                       cl_command_queue *queue, cl_event *event) {
    sp_call_arguments call;
    if (!d || !translate(arguments, &call))
        return CLBlastInvalidValue;
    call.gemm.queue = queue;
    call.gemm.event = event;
    const sp_site *site = sp_site_of_call(&call.gemm);
    if (!site)
        return CLBlastInvalidCommandQueue;
    sp_api_runner *r = site->device == d->device ? d->runners[site->precision] : NULL;
    return r ? sp_runner_call(&r->runner, &call) : sp_call_clblast(&call);
}
