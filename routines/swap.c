/* Swaps C with a copy of A, since no input may change. The side says which comes first, so that
 * both halves of the swap are checked. */
#include "elements.h"

#define CALL(P, s)                                                                                 \
    SP_LOADED(CLBlast##P##swap)                                                                    \
    (x->n, first->buffer, first->offset, sp_row_step(x, first), second->buffer, second->offset,    \
     sp_row_step(x, second), x->queue, x->event)

static CLBlastStatusCode swap(const sp_device_arguments *x, const sp_device_matrix *first,
                              const sp_device_matrix *second) {
    SP_IN_EVERY_PRECISION(CALL);
}

CLBlastStatusCode sp_swap_device(const sp_device_arguments *x) {
    size_t bytes = (x->a.offset + x->a.stride) * sp_precision_size(x->precision);
    sp_device_matrix copy = x->a;
    cl_int code = sp_scratch_buffer(x, bytes, &copy.buffer);
    if (code != CL_SUCCESS)
        return (CLBlastStatusCode)code;
    code = SP_LOADED(clEnqueueCopyBuffer)(*x->queue, x->a.buffer, copy.buffer, 0, 0, bytes, 0, NULL,
                                          NULL);
    if (code == CL_SUCCESS)
        code = x->side == CLBlastSideLeft ? swap(x, &copy, &x->c) : swap(x, &x->c, &copy);
    SP_LOADED(clReleaseMemObject)(copy.buffer);
    return (CLBlastStatusCode)code;
}
