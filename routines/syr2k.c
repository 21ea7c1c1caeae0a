/* C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, in one triangle of a symmetric C. */
#include "routine.h"

CLBlastStatusCode sp_syr2k_device(const sp_device_arguments *x) {
    switch (x->precision) {
    case SP_HALF:
        return SP_LOADED(CLBlastHsyr2k)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.h,
                                        x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                        x->b.ld, x->beta.h, x->c.buffer, x->c.offset, x->c.ld,
                                        x->queue, x->event);
    case SP_SINGLE:
        return SP_LOADED(CLBlastSsyr2k)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.s,
                                        x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                        x->b.ld, x->beta.s, x->c.buffer, x->c.offset, x->c.ld,
                                        x->queue, x->event);
    case SP_DOUBLE:
        return SP_LOADED(CLBlastDsyr2k)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.d,
                                        x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                        x->b.ld, x->beta.d, x->c.buffer, x->c.offset, x->c.ld,
                                        x->queue, x->event);
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastCsyr2k)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.c,
                                        x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                        x->b.ld, x->beta.c, x->c.buffer, x->c.offset, x->c.ld,
                                        x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZsyr2k)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.z,
                                        x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                        x->b.ld, x->beta.z, x->c.buffer, x->c.offset, x->c.ld,
                                        x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}

void sp_syr2k_host(const sp_host_arguments *x) {
    if (x->precision == SP_SINGLE)
        cblas_ssyr2k(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.s, x->a, x->lda, x->b,
                     x->ldb, x->beta.s, x->c, x->ldc);
    else if (x->precision == SP_DOUBLE)
        cblas_dsyr2k(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.d, x->a, x->lda, x->b,
                     x->ldb, x->beta.d, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_SINGLE)
        cblas_csyr2k(x->layout, x->uplo, x->transa, x->m, x->k, &x->alpha.c, x->a, x->lda, x->b,
                     x->ldb, &x->beta.c, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_DOUBLE)
        cblas_zsyr2k(x->layout, x->uplo, x->transa, x->m, x->k, &x->alpha.z, x->a, x->lda, x->b,
                     x->ldb, &x->beta.z, x->c, x->ldc);
}
