/* C = alpha x y^H + conj(alpha) y x^H + C, in one triangle. */
#include "elements.h"

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##her2)                                                                    \
    (x->layout, x->uplo, x->m, x->alpha.s, SP_COLUMN(a), SP_COLUMN(b), SP_MATRIX(c), x->queue,     \
     x->event)

CLBlastStatusCode sp_her2_device(const sp_device_arguments *x) {
    SP_IN_COMPLEX_PRECISIONS(CALL);
}
