/* C = alpha A B + beta C, or with B A, for a Hermitian A. */
#include "routine.h"

CLBlastStatusCode sp_hemm_device(const sp_device_arguments *x) {
    switch (x->precision) {
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastChemm)(x->layout, x->side, x->uplo, x->m, x->n, x->alpha.c,
                                       x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                       x->b.ld, x->beta.c, x->c.buffer, x->c.offset, x->c.ld,
                                       x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZhemm)(x->layout, x->side, x->uplo, x->m, x->n, x->alpha.z,
                                       x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                       x->b.ld, x->beta.z, x->c.buffer, x->c.offset, x->c.ld,
                                       x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}

void sp_hemm_host(const sp_host_arguments *x) {
    if (x->precision == SP_COMPLEX_SINGLE)
        cblas_chemm(x->layout, x->side, x->uplo, x->m, x->n, &x->alpha.c, x->a, x->lda, x->b,
                    x->ldb, &x->beta.c, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_DOUBLE)
        cblas_zhemm(x->layout, x->side, x->uplo, x->m, x->n, &x->alpha.z, x->a, x->lda, x->b,
                    x->ldb, &x->beta.z, x->c, x->ldc);
}
