/* Column j of C is op(A) times column j of op(B). By rows, the same is done for the transposed
 * product. GEMV differs from GEMM in two ways, which cost extra commands:
 *
 * - It multiplies the old C by beta even if that is 0, which would keep a NaN. So C is cleared.
 * - It cannot conjugate its vector. So a second GEMV call makes a conjugated copy of it, by taking
 *   the vector for a matrix with one row and multiplying its conjugate transpose by 1. */
#include "runtime/gemv.h"

#include <stdlib.h>
#include <string.h>

/* CLBlast 1.7 has OpenCL's headers declare only version 1.1, unless the program names another. */
#ifndef CL_VERSION_1_2
#ifdef __cplusplus
extern "C" {
#endif
cl_int CL_API_CALL clEnqueueBarrierWithWaitList(cl_command_queue, cl_uint, const cl_event *,
                                                cl_event *);
cl_int CL_API_CALL clEnqueueFillBuffer(cl_command_queue, cl_mem, const void *, size_t, size_t,
                                       size_t, cl_uint, const cl_event *, cl_event *);
#ifdef __cplusplus
}
#endif
#endif

typedef struct sp_gemv_work {
    const sp_gemm_call *call;
    size_t size; /* of an element */
    bool out_of_order;
    cl_event step; /* of the last command, if the queue is out of order */
} sp_gemv_work;

/* The distance from an element to the one below it. */
static size_t sp_step_down(const sp_view *v) {
    return v->by_rows ? v->ld : 1;
}

static sp_view sp_turned(sp_view v) {
    sp_view turned = {v.buffer, v.offset, v.columns, v.rows, v.ld, !v.by_rows, v.conjugated};
    return turned;
}

static sp_view sp_column_of(sp_view v, size_t column) {
    v.offset += column * (v.by_rows ? 1 : v.ld);
    v.columns = 1;
    return v;
}

/* The kernels index with ints, and within that range nothing here can overflow. */
static bool sp_view_is_valid(const sp_gemv_work *w, const sp_view *v) {
    size_t bytes = 0;
    if (v->ld < sp_line_length(v) || v->ld > INT32_MAX || v->offset > INT32_MAX ||
        sp_line_count(v) - 1 > (INT32_MAX - v->offset) / v->ld || !v->buffer)
        return false;
    SP_LOADED(clGetMemObjectInfo)(v->buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    return v->offset + sp_view_span(v) <= bytes / w->size;
}

/* Where a command that is not the last is to leave its event. */
static cl_event *sp_step_event(sp_gemv_work *w) {
    w->step = NULL;
    return w->out_of_order ? &w->step : NULL;
}

/* Makes what follows wait for that command. CLBlast takes no wait list, hence the barrier. */
static cl_int sp_after_step(sp_gemv_work *w, cl_int code) {
    if (code != CL_SUCCESS || !w->step)
        return code;
    code = SP_LOADED(clEnqueueBarrierWithWaitList)(*w->call->queue, 1, &w->step, NULL);
    SP_LOADED(clReleaseEvent)(w->step);
    return code;
}

/* Leaves the gaps between the lines as they are. */
static cl_int sp_clear(sp_gemv_work *w, const sp_view *c) {
    /* This is never written. It is not const, since it would then take up room in the
     * executable. */
    static char zeros[1 << 18];
    size_t lines = sp_line_count(c), bytes = sp_line_length(c) * w->size;
    if (c->ld == sp_line_length(c)) {
        bytes *= lines;
        lines = 1;
    }
    /* A fill is one run of bytes, so many short lines are written from the host instead. */
    bool fills = lines == 1 || lines <= sp_line_length(c) || bytes > sizeof zeros;
    size_t most = fills ? 1 : sizeof zeros / bytes;
    cl_int code = CL_SUCCESS;
    for (size_t line = 0; line < lines && code == CL_SUCCESS; line += most) {
        size_t start = (c->offset + line * c->ld) * w->size, pitch = c->ld * w->size;
        size_t origin[3] = {start % pitch, start / pitch, 0}, corner[3] = {0, 0, 0},
               region[3] = {bytes, lines - line < most ? lines - line : most, 1};
        if (fills)
            code = SP_LOADED(clEnqueueFillBuffer)(*w->call->queue, c->buffer, zeros, w->size, start,
                                                  bytes, 0, NULL, sp_step_event(w));
        else
            code = SP_LOADED(clEnqueueWriteBufferRect)(*w->call->queue, c->buffer, CL_FALSE, origin,
                                                       corner, region, pitch, 0, bytes, 0, zeros, 0,
                                                       NULL, sp_step_event(w));
        code = sp_after_step(w, code);
    }
    return code;
}

/* y = alpha a x + beta y. The matrix is described without a transpose where it can be: CLBlast
 * tests the sizes for its fast kernels before it transposes them, and could then fail to launch. */
static cl_int sp_multiply(const sp_gemv_work *w, const void *alpha, const sp_view *a,
                          const sp_view *x, const void *beta, const sp_view *y, cl_event *event) {
    sp_view stored = a->conjugated ? sp_turned(*a) : *a;
    CLBlastLayout layout = stored.by_rows ? CLBlastLayoutRowMajor : CLBlastLayoutColMajor;
    CLBlastTranspose transpose = a->conjugated ? CLBlastTransposeConjugate : CLBlastTransposeNo;
    sp_scalar scalars[2];
    memcpy(&scalars[0], alpha, w->size);
    memcpy(&scalars[1], beta, w->size);
#define SP_GEMV_IN(P, name, member)                                                                \
    if (SP_IS_IN(w->call->precision, P))                                                           \
        return SP_LOADED(name)(layout, transpose, stored.rows, stored.columns, scalars[0].member,  \
                               a->buffer, a->offset, a->ld, x->buffer, x->offset, sp_step_down(x), \
                               scalars[1].member, y->buffer, y->offset, sp_step_down(y),           \
                               w->call->queue, event);
    SP_GEMV_IN(SP_HALF, CLBlastHgemv, h)
    SP_GEMV_IN(SP_SINGLE, CLBlastSgemv, s)
    SP_GEMV_IN(SP_DOUBLE, CLBlastDgemv, d)
    SP_GEMV_IN(SP_COMPLEX_SINGLE, CLBlastCgemv, c)
    SP_GEMV_IN(SP_COMPLEX_DOUBLE, CLBlastZgemv, z)
#undef SP_GEMV_IN
    return CLBlastNotImplemented;
}

/* Replaces the view by one of a conjugated copy. The caller releases `copy` unless it is NULL. */
static cl_int sp_conjugate(sp_gemv_work *w, sp_view *vectors, cl_mem *copy) {
    size_t count = 1 + vectors->rows * vectors->columns;
    cl_context context;
    cl_int code = SP_LOADED(clGetCommandQueueInfo)(*w->call->queue, CL_QUEUE_CONTEXT,
                                                   sizeof(cl_context), (void *)&context, NULL);
    char *start = code == CL_SUCCESS ? (char *)calloc(count, w->size) : NULL;
    if (!start)
        return CL_OUT_OF_HOST_MEMORY;
    /* The buffer has a 1, and then zeros where the copy goes. */
    sp_scalar unit;
    if (w->call->precision == SP_COMPLEX_SINGLE)
        unit.s = 1;
    else
        unit.d = 1;
    memcpy(start, &unit, w->size / 2);
    *copy = SP_LOADED(clCreateBuffer)(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                      count * w->size, start, &code);
    const sp_view one = {*copy, 0, 1, 1, 1, false, false},
                  copied = {*copy, 1, vectors->rows, vectors->columns, vectors->rows, false, false};
    for (size_t j = 0; j < vectors->columns && code == CL_SUCCESS; j++) {
        sp_view from = sp_column_of(*vectors, j), to = sp_column_of(copied, j);
        code = sp_after_step(
            w, sp_multiply(w, start, &from, &one, start + w->size, &to, sp_step_event(w)));
    }
    free(start);
    *vectors = copied;
    return code;
}

SP_LINKAGE bool sp_gemm_as_gemv(const sp_gemm_call *call, int *code) {
    sp_gemv_work w = {call, sp_precision_size(call->precision), false, NULL};
    sp_view a = sp_view_of(call, &call->a, call->transa, call->m, call->k),
            b = sp_view_of(call, &call->b, call->transb, call->k, call->n),
            c = sp_view_of(call, &call->c, CLBlastTransposeNo, call->m, call->n);
    cl_command_queue_properties properties;
    *code = CLBlastInvalidValue;
    if (!sp_view_is_valid(&w, &a) || !sp_view_is_valid(&w, &b) || !sp_view_is_valid(&w, &c) ||
        SP_LOADED(clGetCommandQueueInfo)(*call->queue, CL_QUEUE_PROPERTIES, sizeof properties,
                                         &properties, NULL) != CL_SUCCESS)
        return false;
    w.out_of_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;

    bool by_columns = call->n <= call->m, overwrites = sp_is_zero(call->precision, call->beta);
    sp_view matrix = by_columns ? a : sp_turned(b), vectors = by_columns ? b : sp_turned(a),
            results = by_columns ? c : sp_turned(c);
    cl_mem copy = NULL;
    cl_int status = vectors.conjugated ? sp_conjugate(&w, &vectors, &copy) : CL_SUCCESS;
    if (status == CL_SUCCESS && overwrites)
        status = sp_clear(&w, &c);
    bool changed = false;
    for (size_t j = 0; j < results.columns && status == CL_SUCCESS; j++) {
        sp_view x = sp_column_of(vectors, j), y = sp_column_of(results, j);
        bool last = j + 1 == results.columns;
        status = sp_multiply(&w, call->alpha, &matrix, &x, call->beta, &y,
                             last ? call->event : sp_step_event(&w));
        changed = changed || (status == CL_SUCCESS && !overwrites);
        if (!last)
            status = sp_after_step(&w, status);
    }
    /* OpenCL keeps the buffer until the commands that use it are done. */
    if (copy)
        SP_LOADED(clReleaseMemObject)(copy);
    *code = status;
    return status == CL_SUCCESS || changed;
}
