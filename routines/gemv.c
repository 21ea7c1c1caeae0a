/* y = alpha op(A) x + beta y. */
#include "elements.h"

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##gemv)                                                                    \
    (x->layout, x->transa, plain ? x->m : x->k, plain ? x->k : x->m, x->alpha.s, SP_MATRIX(a),     \
     SP_COLUMN(b), x->beta.s, SP_COLUMN(c), x->queue, x->event)

CLBlastStatusCode sp_gemv_device(const sp_device_arguments *x) {
    bool plain = x->transa == CLBlastTransposeNo;
    SP_IN_EVERY_PRECISION(CALL);
}
