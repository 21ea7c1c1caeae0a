/* C = alpha op(A) op(B) + beta C. */
#include "routine.h"

CLBlastStatusCode sp_gemm_device(const sp_device_arguments *x) {
    switch (x->precision) {
    case SP_HALF:
        return SP_LOADED(CLBlastHgemm)(x->layout, x->transa, x->transb, x->m, x->n, x->k,
                                       x->alpha.h, x->a.buffer, x->a.offset, x->a.ld, x->b.buffer,
                                       x->b.offset, x->b.ld, x->beta.h, x->c.buffer, x->c.offset,
                                       x->c.ld, x->queue, x->event);
    case SP_SINGLE:
        return SP_LOADED(CLBlastSgemm)(x->layout, x->transa, x->transb, x->m, x->n, x->k,
                                       x->alpha.s, x->a.buffer, x->a.offset, x->a.ld, x->b.buffer,
                                       x->b.offset, x->b.ld, x->beta.s, x->c.buffer, x->c.offset,
                                       x->c.ld, x->queue, x->event);
    case SP_DOUBLE:
        return SP_LOADED(CLBlastDgemm)(x->layout, x->transa, x->transb, x->m, x->n, x->k,
                                       x->alpha.d, x->a.buffer, x->a.offset, x->a.ld, x->b.buffer,
                                       x->b.offset, x->b.ld, x->beta.d, x->c.buffer, x->c.offset,
                                       x->c.ld, x->queue, x->event);
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastCgemm)(x->layout, x->transa, x->transb, x->m, x->n, x->k,
                                       x->alpha.c, x->a.buffer, x->a.offset, x->a.ld, x->b.buffer,
                                       x->b.offset, x->b.ld, x->beta.c, x->c.buffer, x->c.offset,
                                       x->c.ld, x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZgemm)(x->layout, x->transa, x->transb, x->m, x->n, x->k,
                                       x->alpha.z, x->a.buffer, x->a.offset, x->a.ld, x->b.buffer,
                                       x->b.offset, x->b.ld, x->beta.z, x->c.buffer, x->c.offset,
                                       x->c.ld, x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}

void sp_gemm_host(const sp_host_arguments *x) {
    if (x->precision == SP_SINGLE)
        cblas_sgemm(x->layout, x->transa, x->transb, x->m, x->n, x->k, x->alpha.s, x->a, x->lda,
                    x->b, x->ldb, x->beta.s, x->c, x->ldc);
    else if (x->precision == SP_DOUBLE)
        cblas_dgemm(x->layout, x->transa, x->transb, x->m, x->n, x->k, x->alpha.d, x->a, x->lda,
                    x->b, x->ldb, x->beta.d, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_SINGLE)
        cblas_cgemm(x->layout, x->transa, x->transb, x->m, x->n, x->k, &x->alpha.c, x->a, x->lda,
                    x->b, x->ldb, &x->beta.c, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_DOUBLE)
        cblas_zgemm(x->layout, x->transa, x->transb, x->m, x->n, x->k, &x->alpha.z, x->a, x->lda,
                    x->b, x->ldb, &x->beta.z, x->c, x->ldc);
}
