/* y = alpha A x + beta y for a symmetric A. */
#include "elements.h"

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##symv)                                                                    \
    (x->layout, x->uplo, x->m, x->alpha.s, SP_MATRIX(a), SP_COLUMN(b), x->beta.s, SP_COLUMN(c),    \
     x->queue, x->event)

CLBlastStatusCode sp_symv_device(const sp_device_arguments *x) {
    SP_IN_REAL_PRECISIONS(CALL);
}
