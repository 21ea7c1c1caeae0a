/* C = alpha op(A). */
#include "elements.h"

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##omatcopy)                                                                \
    (x->layout, x->transa, plain ? x->m : x->n, plain ? x->n : x->m, x->alpha.s, SP_MATRIX(a),     \
     SP_MATRIX(c), x->queue, x->event)

CLBlastStatusCode sp_omatcopy_device(const sp_device_arguments *x) {
    bool plain = x->transa == CLBlastTransposeNo;
    SP_IN_EVERY_PRECISION(CALL);
}

void sp_omatcopy_host(const sp_host_arguments *x) {
    for (int i = 0; i < x->m; i++) {
        for (int j = 0; j < x->n; j++) {
            double complex a = x->transa == CblasNoTrans ? sp_a(x, i, j) : sp_a(x, j, i);
            sp_put_c(x, i, j, sp_alpha(x) * (x->transa == CblasConjTrans ? conj(a) : a));
        }
    }
}
