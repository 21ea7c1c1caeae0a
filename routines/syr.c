/* C = alpha x x^T + C, in one triangle. */
#include "elements.h"

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##syr)                                                                     \
    (x->layout, x->uplo, x->m, x->alpha.s, SP_COLUMN(a), SP_MATRIX(c), x->queue, x->event)

CLBlastStatusCode sp_syr_device(const sp_device_arguments *x) {
    SP_IN_REAL_PRECISIONS(CALL);
}
