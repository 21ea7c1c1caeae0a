/* The place of the largest magnitude. Ties leave that open, so the result that is checked is the
 * magnitude at that place. */
#include "elements.h"

#define CALL(P, s) SP_LOADED(CLBlasti##P##amax)(x->n, place, 0, SP_ROW(a), x->queue, NULL)

static CLBlastStatusCode find(const sp_device_arguments *x, cl_mem place) {
    SP_IN_REAL_PRECISIONS(CALL);
}

static cl_int copy_magnitude(const sp_device_arguments *x, cl_mem place) {
    size_t size = sp_precision_size(x->precision);
    cl_uint at = 0;
    sp_scalar value;
    cl_int code =
        SP_LOADED(clEnqueueReadBuffer)(*x->queue, place, CL_TRUE, 0, sizeof at, &at, 0, NULL, NULL);
    /* A place past the end leaves C as it is, which is a wrong result. */
    if (code != CL_SUCCESS || at >= x->n)
        return code;
    code = SP_LOADED(clEnqueueReadBuffer)(*x->queue, x->a.buffer, CL_TRUE, at * size, size, &value,
                                          0, NULL, NULL);
    if (code != CL_SUCCESS)
        return code;
    sp_part_set(&value, size, 0, fabs(sp_part_get(&value, size, 0)));
    return SP_LOADED(clEnqueueWriteBuffer)(*x->queue, x->c.buffer, CL_TRUE, 0, size, &value, 0,
                                           NULL, NULL);
}

CLBlastStatusCode sp_amax_device(const sp_device_arguments *x) {
    cl_mem place;
    /* CLBlast 1.5 wants room for an element of the precision. */
    cl_int code = sp_scratch_buffer(x, sizeof(sp_scalar), &place);
    if (code != CL_SUCCESS)
        return (CLBlastStatusCode)code;
    code = find(x, place);
    if (code == CL_SUCCESS)
        code = copy_magnitude(x, place);
    SP_LOADED(clReleaseMemObject)(place);
    return (CLBlastStatusCode)code;
}

void sp_amax_host(const sp_host_arguments *x) {
    double most = 0;
    for (int i = 0; i < x->n; i++)
        most = fmax(most, fabs(creal(sp_a(x, 0, i))));
    sp_put_c(x, 0, 0, most);
}
