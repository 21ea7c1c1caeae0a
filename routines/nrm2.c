/* The Euclidean norm. CLBlast writes only the real part of a complex result. */
#include "elements.h"

#define CLBlastCnrm2 CLBlastScnrm2
#define CLBlastZnrm2 CLBlastDznrm2
#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##nrm2)(x->n, x->c.buffer, x->c.offset, SP_ROW(a), x->queue, x->event)

CLBlastStatusCode sp_nrm2_device(const sp_device_arguments *x) {
    SP_IN_EVERY_PRECISION(CALL);
}

void sp_nrm2_host(const sp_host_arguments *x) {
    sp_exact_sum sum = {0};
    for (int i = 0; i < x->n; i++)
        sp_add_exactly(&sum, creal(sp_a(x, 0, i) * conj(sp_a(x, 0, i))));
    sp_put_c(x, 0, 0, sp_c(x, 0, 0) - creal(sp_c(x, 0, 0)) + sqrt(creal(sum.total)));
}
