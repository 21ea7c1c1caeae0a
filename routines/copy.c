/* y = x. */
#include "elements.h"

#define CALL(P, s) SP_LOADED(CLBlast##P##copy)(x->n, SP_ROW(a), SP_ROW(c), x->queue, x->event)

CLBlastStatusCode sp_copy_device(const sp_device_arguments *x) {
    SP_IN_EVERY_PRECISION(CALL);
}

void sp_copy_host(const sp_host_arguments *x) {
    for (int i = 0; i < x->n; i++)
        sp_put_c(x, 0, i, sp_a(x, 0, i));
}
