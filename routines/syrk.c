/* C = alpha op(A) op(A)^T + beta C, in one triangle of a symmetric C. */
#include "routine.h"

CLBlastStatusCode sp_syrk_device(const sp_device_arguments *x) {
    switch (x->precision) {
    case SP_HALF:
        return SP_LOADED(CLBlastHsyrk)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.h,
                                       x->a.buffer, x->a.offset, x->a.ld, x->beta.h, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    case SP_SINGLE:
        return SP_LOADED(CLBlastSsyrk)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.s,
                                       x->a.buffer, x->a.offset, x->a.ld, x->beta.s, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    case SP_DOUBLE:
        return SP_LOADED(CLBlastDsyrk)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.d,
                                       x->a.buffer, x->a.offset, x->a.ld, x->beta.d, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastCsyrk)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.c,
                                       x->a.buffer, x->a.offset, x->a.ld, x->beta.c, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZsyrk)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.z,
                                       x->a.buffer, x->a.offset, x->a.ld, x->beta.z, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}

void sp_syrk_host(const sp_host_arguments *x) {
    if (x->precision == SP_SINGLE)
        cblas_ssyrk(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.s, x->a, x->lda, x->beta.s,
                    x->c, x->ldc);
    else if (x->precision == SP_DOUBLE)
        cblas_dsyrk(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.d, x->a, x->lda, x->beta.d,
                    x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_SINGLE)
        cblas_csyrk(x->layout, x->uplo, x->transa, x->m, x->k, &x->alpha.c, x->a, x->lda,
                    &x->beta.c, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_DOUBLE)
        cblas_zsyrk(x->layout, x->uplo, x->transa, x->m, x->k, &x->alpha.z, x->a, x->lda,
                    &x->beta.z, x->c, x->ldc);
}
