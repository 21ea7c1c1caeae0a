/* C = alpha A B + beta C, or with B A, for a symmetric A. */
#include "routine.h"

CLBlastStatusCode sp_symm_device(const sp_device_arguments *x) {
    switch (x->precision) {
    case SP_HALF:
        return SP_LOADED(CLBlastHsymm)(x->layout, x->side, x->uplo, x->m, x->n, x->alpha.h,
                                       x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                       x->b.ld, x->beta.h, x->c.buffer, x->c.offset, x->c.ld,
                                       x->queue, x->event);
    case SP_SINGLE:
        return SP_LOADED(CLBlastSsymm)(x->layout, x->side, x->uplo, x->m, x->n, x->alpha.s,
                                       x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                       x->b.ld, x->beta.s, x->c.buffer, x->c.offset, x->c.ld,
                                       x->queue, x->event);
    case SP_DOUBLE:
        return SP_LOADED(CLBlastDsymm)(x->layout, x->side, x->uplo, x->m, x->n, x->alpha.d,
                                       x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                       x->b.ld, x->beta.d, x->c.buffer, x->c.offset, x->c.ld,
                                       x->queue, x->event);
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastCsymm)(x->layout, x->side, x->uplo, x->m, x->n, x->alpha.c,
                                       x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                       x->b.ld, x->beta.c, x->c.buffer, x->c.offset, x->c.ld,
                                       x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZsymm)(x->layout, x->side, x->uplo, x->m, x->n, x->alpha.z,
                                       x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                       x->b.ld, x->beta.z, x->c.buffer, x->c.offset, x->c.ld,
                                       x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}

void sp_symm_host(const sp_host_arguments *x) {
    if (x->precision == SP_SINGLE)
        cblas_ssymm(x->layout, x->side, x->uplo, x->m, x->n, x->alpha.s, x->a, x->lda, x->b, x->ldb,
                    x->beta.s, x->c, x->ldc);
    else if (x->precision == SP_DOUBLE)
        cblas_dsymm(x->layout, x->side, x->uplo, x->m, x->n, x->alpha.d, x->a, x->lda, x->b, x->ldb,
                    x->beta.d, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_SINGLE)
        cblas_csymm(x->layout, x->side, x->uplo, x->m, x->n, &x->alpha.c, x->a, x->lda, x->b,
                    x->ldb, &x->beta.c, x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_DOUBLE)
        cblas_zsymm(x->layout, x->side, x->uplo, x->m, x->n, &x->alpha.z, x->a, x->lda, x->b,
                    x->ldb, &x->beta.z, x->c, x->ldc);
}
