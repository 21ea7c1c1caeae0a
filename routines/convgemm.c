/* Convolves each image of a batch with the same filters, which are the rows of the first B. */
#include "elements.h"

#include <stdlib.h>

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##convgemm)                                                                \
    (SP_IMAGE(x), x->n, x->batch, x->a.buffer, x->a.offset, x->b.buffer, x->b.offset, x->c.buffer, \
     x->c.offset, x->queue, x->event)

CLBlastStatusCode sp_convgemm_device(const sp_device_arguments *x) {
    SP_IN_REAL_PRECISIONS(CALL);
}

/* A patch is gathered once, and GEMV applies all filters to it. */
void sp_convgemm_host(const sp_host_arguments *x) {
    size_t size = sp_precision_size(x->precision);
    int depth = x->k * SP_WINDOW * SP_WINDOW;
    char *patch = malloc((size_t)depth * size);
    for (int at = 0; patch && at < x->m * x->m; at++) {
        char *output = (char *)x->c + (size_t)at * size;
        for (int row = 0; row < depth; row++)
            sp_part_set(patch, size, (size_t)row,
                        creal(sp_a(x, sp_channel(row), sp_pixel(x, row, at))));
        if (x->precision == SP_DOUBLE)
            cblas_dgemv(CblasRowMajor, CblasNoTrans, x->n, depth, 1, x->first_b, x->ldb,
                        (void *)patch, 1, 0, (void *)output, x->ldc);
        else
            cblas_sgemv(CblasRowMajor, CblasNoTrans, x->n, depth, 1, x->first_b, x->ldb,
                        (void *)patch, 1, 0, (void *)output, x->ldc);
    }
    free(patch);
}
