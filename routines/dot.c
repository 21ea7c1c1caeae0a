/* The sum of x y, without conjugating. */
#include "elements.h"

#define CLBlastCdot CLBlastCdotu
#define CLBlastZdot CLBlastZdotu
#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##dot)                                                                     \
    (x->n, x->c.buffer, x->c.offset, SP_ROW(a), SP_ROW(b), x->queue, x->event)

CLBlastStatusCode sp_dot_device(const sp_device_arguments *x) {
    SP_IN_EVERY_PRECISION(CALL);
}

void sp_dot_host(const sp_host_arguments *x) {
    sp_exact_sum sum = {0};
    for (int i = 0; i < x->n; i++)
        sp_add_exactly(&sum, sp_a(x, 0, i) * sp_b(x, 0, i));
    sp_put_c(x, 0, 0, sum.total);
}
