/* C = alpha x y^T + C, without conjugating y. */
#include "elements.h"

#define CLBlastCger CLBlastCgeru
#define CLBlastZger CLBlastZgeru
#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##ger)                                                                     \
    (x->layout, x->m, x->n, x->alpha.s, SP_COLUMN(a), SP_ROW(b), SP_MATRIX(c), x->queue, x->event)

CLBlastStatusCode sp_ger_device(const sp_device_arguments *x) {
    SP_IN_EVERY_PRECISION(CALL);
}
