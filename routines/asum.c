/* The sum of |re| + |im|. CLBlast writes only the real part of a complex result. */
#include "elements.h"

#define CLBlastCasum CLBlastScasum
#define CLBlastZasum CLBlastDzasum
#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##asum)(x->n, x->c.buffer, x->c.offset, SP_ROW(a), x->queue, x->event)

CLBlastStatusCode sp_asum_device(const sp_device_arguments *x) {
    SP_IN_EVERY_PRECISION(CALL);
}

void sp_asum_host(const sp_host_arguments *x) {
    sp_exact_sum sum = {0};
    for (int i = 0; i < x->n; i++)
        sp_add_exactly(&sum, fabs(creal(sp_a(x, 0, i))) + fabs(cimag(sp_a(x, 0, i))));
    sp_put_c(x, 0, 0, sp_c(x, 0, 0) - creal(sp_c(x, 0, 0)) + creal(sum.total));
}
