/* z = alpha x y + beta z, element by element. */
#include "elements.h"

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##had)                                                                     \
    (x->n, x->alpha.s, SP_ROW(a), SP_ROW(b), x->beta.s, SP_ROW(c), x->queue, x->event)

CLBlastStatusCode sp_had_device(const sp_device_arguments *x) {
    SP_IN_EVERY_PRECISION(CALL);
}

void sp_had_host(const sp_host_arguments *x) {
    for (int i = 0; i < x->n; i++)
        sp_put_c(x, 0, i, sp_alpha(x) * sp_a(x, 0, i) * sp_b(x, 0, i) + sp_beta(x) * sp_c(x, 0, i));
}
