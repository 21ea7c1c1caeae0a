/* Solves op(A) X = alpha C, or X op(A) = alpha C, in place for a triangular A. */
#include "routine.h"

CLBlastStatusCode sp_trsm_device(const sp_device_arguments *x) {
    switch (x->precision) {
    case SP_SINGLE:
        return SP_LOADED(CLBlastStrsm)(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n,
                                       x->alpha.s, x->a.buffer, x->a.offset, x->a.ld, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    case SP_DOUBLE:
        return SP_LOADED(CLBlastDtrsm)(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n,
                                       x->alpha.d, x->a.buffer, x->a.offset, x->a.ld, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastCtrsm)(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n,
                                       x->alpha.c, x->a.buffer, x->a.offset, x->a.ld, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZtrsm)(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n,
                                       x->alpha.z, x->a.buffer, x->a.offset, x->a.ld, x->c.buffer,
                                       x->c.offset, x->c.ld, x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}

void sp_trsm_host(const sp_host_arguments *x) {
    if (x->precision == SP_SINGLE)
        cblas_strsm(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n, x->alpha.s, x->a,
                    x->lda, x->c, x->ldc);
    else if (x->precision == SP_DOUBLE)
        cblas_dtrsm(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n, x->alpha.d, x->a,
                    x->lda, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_SINGLE)
        cblas_ctrsm(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n, &x->alpha.c, x->a,
                    x->lda, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_DOUBLE)
        cblas_ztrsm(x->layout, x->side, x->uplo, x->transa, x->diag, x->m, x->n, &x->alpha.z, x->a,
                    x->lda, x->c, x->ldc);
}
