/* y = alpha x + y. */
#include "elements.h"

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##axpy)(x->n, x->alpha.s, SP_ROW(a), SP_ROW(c), x->queue, x->event)

CLBlastStatusCode sp_axpy_device(const sp_device_arguments *x) {
    SP_IN_EVERY_PRECISION(CALL);
}

void sp_axpy_host(const sp_host_arguments *x) {
    for (int i = 0; i < x->n; i++)
        sp_put_c(x, 0, i, sp_alpha(x) * sp_a(x, 0, i) + sp_c(x, 0, i));
}
