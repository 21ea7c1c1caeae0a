/* Unfolds an image: each column of C is one window, through all channels. */
#include "elements.h"

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##im2col)                                                                  \
    (SP_IMAGE(x), x->a.buffer, x->a.offset, x->c.buffer, x->c.offset, x->queue, x->event)

CLBlastStatusCode sp_im2col_device(const sp_device_arguments *x) {
    SP_IN_EVERY_PRECISION(CALL);
}

void sp_im2col_host(const sp_host_arguments *x) {
    for (int row = 0; row < x->k * SP_WINDOW * SP_WINDOW; row++)
        for (int patch = 0; patch < x->m * x->m; patch++)
            sp_put_c(x, row, patch, sp_a(x, sp_channel(row), sp_pixel(x, row, patch)));
}
