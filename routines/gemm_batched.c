/* A batch of GEMMs, each with its own offsets and scalars. */
#include "routine.h"

#include <stdlib.h>
#include <string.h>

static CLBlastStatusCode enqueue(const sp_device_arguments *x, const void *alphas,
                                 const void *betas, const size_t *a, const size_t *b,
                                 const size_t *c) {
    switch (x->precision) {
    case SP_HALF:
        return SP_LOADED(CLBlastHgemmBatched)(
            x->layout, x->transa, x->transb, x->m, x->n, x->k, alphas, x->a.buffer, a, x->a.ld,
            x->b.buffer, b, x->b.ld, betas, x->c.buffer, c, x->c.ld, x->batch, x->queue, x->event);
    case SP_SINGLE:
        return SP_LOADED(CLBlastSgemmBatched)(
            x->layout, x->transa, x->transb, x->m, x->n, x->k, alphas, x->a.buffer, a, x->a.ld,
            x->b.buffer, b, x->b.ld, betas, x->c.buffer, c, x->c.ld, x->batch, x->queue, x->event);
    case SP_DOUBLE:
        return SP_LOADED(CLBlastDgemmBatched)(
            x->layout, x->transa, x->transb, x->m, x->n, x->k, alphas, x->a.buffer, a, x->a.ld,
            x->b.buffer, b, x->b.ld, betas, x->c.buffer, c, x->c.ld, x->batch, x->queue, x->event);
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastCgemmBatched)(
            x->layout, x->transa, x->transb, x->m, x->n, x->k, alphas, x->a.buffer, a, x->a.ld,
            x->b.buffer, b, x->b.ld, betas, x->c.buffer, c, x->c.ld, x->batch, x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZgemmBatched)(
            x->layout, x->transa, x->transb, x->m, x->n, x->k, alphas, x->a.buffer, a, x->a.ld,
            x->b.buffer, b, x->b.ld, betas, x->c.buffer, c, x->c.ld, x->batch, x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}

CLBlastStatusCode sp_gemm_batched_device(const sp_device_arguments *x) {
    size_t size = sp_precision_size(x->precision), count = x->batch;
    char *scalars = calloc(2 * count, size);
    size_t *offsets = calloc(SP_OPERANDS * count, sizeof *offsets);
    CLBlastStatusCode code = CLBlastOpenCLOutOfHostMemory;
    if (scalars && offsets) {
        for (size_t i = 0; i < count; i++) {
            memcpy(scalars + i * size, &x->alpha, size);
            memcpy(scalars + (count + i) * size, &x->beta, size);
            offsets[i] = x->a.offset + i * x->a.stride;
            offsets[count + i] = x->b.offset + i * x->b.stride;
            offsets[2 * count + i] = x->c.offset + i * x->c.stride;
        }
        code = enqueue(x, scalars, scalars + count * size, offsets, offsets + count,
                       offsets + 2 * count);
    }
    free(scalars);
    free(offsets);
    return code;
}
