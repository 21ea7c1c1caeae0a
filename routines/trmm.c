/* C = alpha op(A) C, or with C op(A), for a triangular A. */
#include "routine.h"

CLBlastStatusCode sp_trmm_device(const sp_device_arguments *x) {
    switch (x->precision) {
    case SP_HALF:
        return SP_LOADED(CLBlastHtrmm)(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n,
                                       x->alpha.h, x->a.buffer, x->a.offset, x->a.ld, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    case SP_SINGLE:
        return SP_LOADED(CLBlastStrmm)(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n,
                                       x->alpha.s, x->a.buffer, x->a.offset, x->a.ld, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    case SP_DOUBLE:
        return SP_LOADED(CLBlastDtrmm)(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n,
                                       x->alpha.d, x->a.buffer, x->a.offset, x->a.ld, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastCtrmm)(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n,
                                       x->alpha.c, x->a.buffer, x->a.offset, x->a.ld, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZtrmm)(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n,
                                       x->alpha.z, x->a.buffer, x->a.offset, x->a.ld, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}

void sp_trmm_host(const sp_host_arguments *x) {
    if (x->precision == SP_SINGLE)
        cblas_strmm(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n, x->alpha.s, x->a,
                    x->lda, x->c, x->ldc);
    else if (x->precision == SP_DOUBLE)
        cblas_dtrmm(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n, x->alpha.d, x->a,
                    x->lda, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_SINGLE)
        cblas_ctrmm(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n, &x->alpha.c, x->a,
                    x->lda, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_DOUBLE)
        cblas_ztrmm(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n, &x->alpha.z, x->a,
                    x->lda, x->c, x->ldc);
}
