/* A batch of GEMMs whose matrices lie at equal distances. */
#include "routine.h"

CLBlastStatusCode sp_gemm_strided_device(const sp_device_arguments *x) {
    switch (x->precision) {
    case SP_HALF:
        return SP_LOADED(CLBlastHgemmStridedBatched)(
            x->layout, x->transa, x->transb, x->m, x->n, x->k, x->alpha.h, x->a.buffer, x->a.offset,
            x->a.ld, x->a.stride, x->b.buffer, x->b.offset, x->b.ld, x->b.stride, x->beta.h,
            x->c.buffer, x->c.offset, x->c.ld, x->c.stride, x->batch, x->queue, x->event);
    case SP_SINGLE:
        return SP_LOADED(CLBlastSgemmStridedBatched)(
            x->layout, x->transa, x->transb, x->m, x->n, x->k, x->alpha.s, x->a.buffer, x->a.offset,
            x->a.ld, x->a.stride, x->b.buffer, x->b.offset, x->b.ld, x->b.stride, x->beta.s,
            x->c.buffer, x->c.offset, x->c.ld, x->c.stride, x->batch, x->queue, x->event);
    case SP_DOUBLE:
        return SP_LOADED(CLBlastDgemmStridedBatched)(
            x->layout, x->transa, x->transb, x->m, x->n, x->k, x->alpha.d, x->a.buffer, x->a.offset,
            x->a.ld, x->a.stride, x->b.buffer, x->b.offset, x->b.ld, x->b.stride, x->beta.d,
            x->c.buffer, x->c.offset, x->c.ld, x->c.stride, x->batch, x->queue, x->event);
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastCgemmStridedBatched)(
            x->layout, x->transa, x->transb, x->m, x->n, x->k, x->alpha.c, x->a.buffer, x->a.offset,
            x->a.ld, x->a.stride, x->b.buffer, x->b.offset, x->b.ld, x->b.stride, x->beta.c,
            x->c.buffer, x->c.offset, x->c.ld, x->c.stride, x->batch, x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZgemmStridedBatched)(
            x->layout, x->transa, x->transb, x->m, x->n, x->k, x->alpha.z, x->a.buffer, x->a.offset,
            x->a.ld, x->a.stride, x->b.buffer, x->b.offset, x->b.ld, x->b.stride, x->beta.z,
            x->c.buffer, x->c.offset, x->c.ld, x->c.stride, x->batch, x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}
