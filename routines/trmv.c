/* x = op(A) x for a triangular A. */
#include "elements.h"

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##trmv)                                                                    \
    (x->layout, x->uplo, x->transa, x->diag, x->m, SP_MATRIX(a), SP_COLUMN(c), x->queue, x->event)

CLBlastStatusCode sp_trmv_device(const sp_device_arguments *x) {
    SP_IN_EVERY_PRECISION(CALL);
}
