/* C = alpha x x^H + C for a real alpha, in one triangle. */
#include "elements.h"

#define CALL(P, member)                                                                            \
    SP_LOADED(CLBlast##P##her)                                                                     \
    (x->layout, x->uplo, x->m, x->alpha.member.s[0], SP_COLUMN(a), SP_MATRIX(c), x->queue, x->event)

CLBlastStatusCode sp_her_device(const sp_device_arguments *x) {
    SP_IN_COMPLEX_PRECISIONS(CALL);
}
