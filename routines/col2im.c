/* Adds each element of an unfolded image to the pixel that it stands for. */
#include "elements.h"

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##col2im)                                                                  \
    (SP_IMAGE(x), x->a.buffer, x->a.offset, x->c.buffer, x->c.offset, x->queue, x->event)

CLBlastStatusCode sp_col2im_device(const sp_device_arguments *x) {
    SP_IN_EVERY_PRECISION(CALL);
}

void sp_col2im_host(const sp_host_arguments *x) {
    for (int row = 0; row < x->k * SP_WINDOW * SP_WINDOW; row++)
        for (int patch = 0; patch < x->m * x->m; patch++) {
            int channel = sp_channel(row), pixel = sp_pixel(x, row, patch);
            sp_put_c(x, channel, pixel, sp_c(x, channel, pixel) + sp_a(x, row, patch));
        }
}
