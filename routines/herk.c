/* C = alpha op(A) op(A)^H + beta C, in one triangle of a Hermitian C. Alpha and beta are real. */
#include "routine.h"

CLBlastStatusCode sp_herk_device(const sp_device_arguments *x) {
    switch (x->precision) {
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastCherk)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.c.s[0],
                                       x->a.buffer, x->a.offset, x->a.ld, x->beta.c.s[0],
                                       x->c.buffer, x->c.offset, x->c.ld, x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZherk)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.z.s[0],
                                       x->a.buffer, x->a.offset, x->a.ld, x->beta.z.s[0],
                                       x->c.buffer, x->c.offset, x->c.ld, x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}

void sp_herk_host(const sp_host_arguments *x) {
    if (x->precision == SP_COMPLEX_SINGLE)
        cblas_cherk(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.c.s[0], x->a, x->lda,
                    x->beta.c.s[0], x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_DOUBLE)
        cblas_zherk(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.z.s[0], x->a, x->lda,
                    x->beta.z.s[0], x->c, x->ldc);
}
