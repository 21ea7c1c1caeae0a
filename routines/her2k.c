/* C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, in one triangle of a Hermitian C.
 * Beta is real. */
#include "routine.h"

CLBlastStatusCode sp_her2k_device(const sp_device_arguments *x) {
    switch (x->precision) {
    case SP_COMPLEX_SINGLE:
        return SP_LOADED(CLBlastCher2k)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.c,
                                        x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                        x->b.ld, x->beta.c.s[0], x->c.buffer, x->c.offset, x->c.ld,
                                        x->queue, x->event);
    case SP_COMPLEX_DOUBLE:
        return SP_LOADED(CLBlastZher2k)(x->layout, x->uplo, x->transa, x->m, x->k, x->alpha.z,
                                        x->a.buffer, x->a.offset, x->a.ld, x->b.buffer, x->b.offset,
                                        x->b.ld, x->beta.z.s[0], x->c.buffer, x->c.offset, x->c.ld,
                                        x->queue, x->event);
    default:
        return CLBlastNotImplemented;
    }
}

void sp_her2k_host(const sp_host_arguments *x) {
    if (x->precision == SP_COMPLEX_SINGLE)
        cblas_cher2k(x->layout, x->uplo, x->transa, x->m, x->k, &x->alpha.c, x->a, x->lda, x->b,
                     x->ldb, x->beta.c.s[0], x->c, x->ldc);
    else if (x->precision == SP_COMPLEX_DOUBLE)
        cblas_zher2k(x->layout, x->uplo, x->transa, x->m, x->k, &x->alpha.z, x->a, x->lda, x->b,
                     x->ldb, x->beta.z.s[0], x->c, x->ldc);
}
