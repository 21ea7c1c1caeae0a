/* Solves op(A) x = c in place for a triangular A. The vector is a matrix of one column. */
#include "routine.h"

CLBlastStatusCode sp_trsv_device(const sp_device_arguments *x) {
    size_t step = x->layout == CLBlastLayoutRowMajor ? x->c.ld : 1;
    switch (x->precision) {
    case SP_SINGLE:
        return SP_LOADED(CLBlastStrsv)(x->layout, x->uplo, x->transa, x->diag, x->m, x->a.buffer,
                                       x->a.offset, x->a.ld, x->c.buffer, x->c.offset, step,
                                       x->queue, x->event);
    case SP_DOUBLE:
        return SP_LOADED(CLBlastDtrsv)(x->layout, x->uplo, x->transa, x->diag, x->m, x->a.buffer,
                                       x->a.offset, x->a.ld, x->c.buffer, x->c.offset, step,
                                       x->queue, x->event);
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastCtrsv)(x->layout, x->uplo, x->transa, x->diag, x->m, x->a.buffer,
                                       x->a.offset, x->a.ld, x->c.buffer, x->c.offset, step,
                                       x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZtrsv)(x->layout, x->uplo, x->transa, x->diag, x->m, x->a.buffer,
                                       x->a.offset, x->a.ld, x->c.buffer, x->c.offset, step,
                                       x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}

void sp_trsv_host(const sp_host_arguments *x) {
    int step = x->layout == CblasRowMajor ? x->ldc : 1;
    if (x->precision == SP_SINGLE)
        cblas_strsv(x->layout, x->uplo, x->transa, x->diag, x->m, x->a, x->lda, x->c, step);
    else if (x->precision == SP_DOUBLE)
        cblas_dtrsv(x->layout, x->uplo, x->transa, x->diag, x->m, x->a, x->lda, x->c, step);
    else if (x->precision == SP_COMPLEX_SINGLE)
        cblas_ctrsv(x->layout, x->uplo, x->transa, x->diag, x->m, x->a, x->lda, x->c, step);
    else if (x->precision == SP_COMPLEX_DOUBLE)
        cblas_ztrsv(x->layout, x->uplo, x->transa, x->diag, x->m, x->a, x->lda, x->c, step);
}
