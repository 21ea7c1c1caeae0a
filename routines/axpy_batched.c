/* AXPY on a batch of vectors, each with its own offset and alpha. */
#include "elements.h"

#include <stdlib.h>
#include <string.h>

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##axpyBatched)                                                             \
    (x->n, alphas, x->a.buffer, offsets, sp_row_step(x, &x->a), x->c.buffer, offsets + x->batch,   \
     sp_row_step(x, &x->c), x->batch, x->queue, x->event)

static CLBlastStatusCode call(const sp_device_arguments *x, const void *alphas,
                              const size_t *offsets) {
    SP_IN_EVERY_PRECISION(CALL);
}

CLBlastStatusCode sp_axpy_batched_device(const sp_device_arguments *x) {
    size_t size = sp_precision_size(x->precision), *offsets = calloc(2 * x->batch, sizeof *offsets);
    char *alphas = calloc(x->batch, sp_precision_size(x->precision));
    for (size_t item = 0; offsets && alphas && item < x->batch; item++) {
        memcpy(alphas + item * size, &x->alpha, size);
        offsets[item] = x->a.offset + item * x->a.stride;
        offsets[x->batch + item] = x->c.offset + item * x->c.stride;
    }
    CLBlastStatusCode code =
        offsets && alphas ? call(x, alphas, offsets) : CLBlastOpenCLOutOfHostMemory;
    free(offsets);
    free(alphas);
    return code;
}
