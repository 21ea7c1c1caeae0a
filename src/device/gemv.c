/* Column j of C is op(A) times column j of op(B). By rows, the same is done for the transposed
 * product. GEMV differs from GEMM in two ways, which cost extra commands:
 *
 * - It multiplies the old C by beta even if that is 0, which would keep a NaN. So C is cleared.
 * - It cannot conjugate its vector. So a second GEMV call makes a conjugated copy of it, by taking
 *   the vector for a matrix with one row and multiplying its conjugate transpose by 1. */
#include "device/gemv.h"

#include <stdlib.h>
#include <string.h>

/* A matrix after its transpose. Element (i, j) is at offset + i * down + j * across. */
typedef struct view {
    cl_mem buffer;
    size_t offset, rows, columns, ld;
    bool by_rows, conjugated;
} view;

typedef struct work {
    const sp_gemv_functions *functions;
    const sp_gemm_call *call;
    size_t size; /* of an element */
    bool out_of_order;
    cl_event step; /* of the last command, if the queue is out of order */
} work;

static size_t down(const view *v) {
    return v->by_rows ? v->ld : 1;
}

static size_t across(const view *v) {
    return v->by_rows ? 1 : v->ld;
}

static size_t line_count(const view *v) {
    return v->by_rows ? v->rows : v->columns;
}

static size_t line_length(const view *v) {
    return v->by_rows ? v->columns : v->rows;
}

static size_t end_of(const view *v) {
    return v->offset + (line_count(v) - 1) * v->ld + line_length(v);
}

static view view_of(const sp_gemm_call *call, const sp_gemm_matrix *matrix,
                    CLBlastTranspose transpose, size_t rows, size_t columns) {
    bool by_rows = (call->layout == CLBlastLayoutRowMajor) == (transpose == CLBlastTransposeNo);
    bool conjugated =
        transpose == CLBlastTransposeConjugate && sp_precisions[call->precision].parts == 2;
    return (view){matrix->buffer, matrix->offset, rows, columns, matrix->ld, by_rows, conjugated};
}

static view turned(view v) {
    return (view){v.buffer, v.offset, v.columns, v.rows, v.ld, !v.by_rows, v.conjugated};
}

static view column_of(view v, size_t column) {
    v.offset += column * across(&v);
    v.columns = 1;
    return v;
}

/* The kernels index with ints, and within that range nothing here can overflow. */
static bool is_valid(const work *w, const view *v) {
    size_t bytes = 0;
    if (!v->rows || !v->columns || v->ld < line_length(v) || v->ld > INT32_MAX ||
        v->offset > INT32_MAX || line_count(v) - 1 > (INT32_MAX - v->offset) / v->ld || !v->buffer)
        return false;
    return w->functions->buffer_info(v->buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL) ==
               CL_SUCCESS &&
           end_of(v) <= bytes / w->size;
}

static bool overlap(const view *a, const view *b) {
    return a->buffer == b->buffer && a->offset < end_of(b) && b->offset < end_of(a);
}

static bool is_transpose(CLBlastTranspose transpose) {
    return transpose >= CLBlastTransposeNo && transpose <= CLBlastTransposeConjugate;
}

static bool can_start(const sp_gemv_functions *f, const sp_gemm_call *call) {
    return call->precision < SP_PRECISIONS && f->gemv[call->precision] && f->queue_info &&
           f->buffer_info && f->create_buffer && f->release_buffer && f->fill &&
           f->write_rectangle && f->barrier && f->release_event && call->queue && *call->queue &&
           (call->layout == CLBlastLayoutRowMajor || call->layout == CLBlastLayoutColMajor) &&
           is_transpose(call->transa) && is_transpose(call->transb);
}

/* Where a command that is not the last is to leave its event. */
static cl_event *step_event(work *w) {
    w->step = NULL;
    return w->out_of_order ? &w->step : NULL;
}

/* Makes what follows wait for that command. CLBlast takes no wait list, hence the barrier. */
static cl_int after_step(work *w, cl_int code) {
    if (code != CL_SUCCESS || !w->step)
        return code;
    code = w->functions->barrier(*w->call->queue, 1, &w->step, NULL);
    w->functions->release_event(w->step);
    return code;
}

/* Leaves the gaps between the lines as they are. */
static cl_int clear(work *w, const view *c) {
    /* This is never written. It is not const, since it would then take up room in the
     * executable. */
    static char zeros[1 << 18];
    const sp_gemv_functions *f = w->functions;
    size_t lines = line_count(c), bytes = line_length(c) * w->size;
    if (c->ld == line_length(c)) {
        bytes *= lines;
        lines = 1;
    }
    /* A fill is one run of bytes, so many short lines are written from the host instead. */
    bool fills = lines == 1 || lines <= line_length(c) || bytes > sizeof zeros;
    size_t most = fills ? 1 : sizeof zeros / bytes;
    cl_int code = CL_SUCCESS;
    for (size_t line = 0; line < lines && code == CL_SUCCESS; line += most) {
        size_t start = (c->offset + line * c->ld) * w->size, pitch = c->ld * w->size;
        size_t origin[3] = {start % pitch, start / pitch, 0},
               region[3] = {bytes, lines - line < most ? lines - line : most, 1};
        code = after_step(w, fills ? f->fill(*w->call->queue, c->buffer, zeros, w->size, start,
                                             bytes, 0, NULL, step_event(w))
                                   : f->write_rectangle(*w->call->queue, c->buffer, CL_FALSE,
                                                        origin, (size_t[3]){0}, region, pitch, 0,
                                                        bytes, 0, zeros, 0, NULL, step_event(w)));
    }
    return code;
}

/* y = alpha a x + beta y. The matrix is described without a transpose where it can be: CLBlast
 * tests the sizes for its fast kernels before it transposes them, and could then fail to launch. */
static cl_int multiply(const work *w, const void *alpha, const view *a, const view *x,
                       const void *beta, const view *y, cl_event *event) {
    view stored = a->conjugated ? turned(*a) : *a;
    CLBlastLayout layout = stored.by_rows ? CLBlastLayoutRowMajor : CLBlastLayoutColMajor;
    CLBlastTranspose transpose = a->conjugated ? CLBlastTransposeConjugate : CLBlastTransposeNo;
#define GEMV(name, type)                                                                           \
    ((__typeof__(name) *)w->functions->gemv[w->call->precision])(                                  \
        layout, transpose, stored.rows, stored.columns, *(const type *)scalars, a->buffer,         \
        a->offset, a->ld, x->buffer, x->offset, down(x), *(const type *)(scalars + 1), y->buffer,  \
        y->offset, down(y), w->call->queue, event)
    sp_scalar scalars[2];
    memcpy(scalars, alpha, w->size);
    memcpy(scalars + 1, beta, w->size);
    switch (w->call->precision) {
    case SP_HALF:
        return GEMV(CLBlastHgemv, cl_half);
    case SP_SINGLE:
        return GEMV(CLBlastSgemv, float);
    case SP_DOUBLE:
        return GEMV(CLBlastDgemv, double);
    case SP_COMPLEX_SINGLE:
        return GEMV(CLBlastCgemv, cl_float2);
    default:
        return GEMV(CLBlastZgemv, cl_double2);
    }
#undef GEMV
}

/* Replaces the view by one of a conjugated copy. The caller releases `copy` unless it is NULL. */
static cl_int conjugate(work *w, view *vectors, cl_mem *copy) {
    size_t count = 1 + vectors->rows * vectors->columns;
    cl_context context;
    cl_int code = w->functions->queue_info(*w->call->queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                           (void *)&context, NULL);
    char *start = code == CL_SUCCESS ? calloc(count, w->size) : NULL;
    if (!start)
        return CL_OUT_OF_HOST_MEMORY;
    /* The buffer has a 1, and then zeros where the copy goes. */
    sp_part_set(start, sp_precisions[w->call->precision].part_size, 0, 1);
    *copy = w->functions->create_buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                        count * w->size, start, &code);
    const view one = {*copy, 0, 1, 1, 1, false, false},
               copied = {*copy, 1, vectors->rows, vectors->columns, vectors->rows, false, false};
    for (size_t j = 0; j < vectors->columns && code == CL_SUCCESS; j++) {
        view from = column_of(*vectors, j), to = column_of(copied, j);
        code = after_step(w, multiply(w, start, &from, &one, start + w->size, &to, step_event(w)));
    }
    free(start);
    *vectors = copied;
    return code;
}

bool sp_gemm_as_gemv(const sp_gemv_functions *functions, const sp_gemm_call *call,
                     CLBlastStatusCode *code) {
    *code = CLBlastInvalidValue;
    if (!can_start(functions, call))
        return false;
    work w = {functions, call, sp_precision_size(call->precision), false, NULL};
    view a = view_of(call, &call->a, call->transa, call->m, call->k),
         b = view_of(call, &call->b, call->transb, call->k, call->n),
         c = view_of(call, &call->c, CLBlastTransposeNo, call->m, call->n);
    cl_command_queue_properties properties;
    if (!is_valid(&w, &a) || !is_valid(&w, &b) || !is_valid(&w, &c) || overlap(&a, &c) ||
        overlap(&b, &c) ||
        functions->queue_info(*call->queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                              NULL) != CL_SUCCESS)
        return false;
    w.out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

    bool by_columns = call->n <= call->m,
         overwrites = sp_scalar_is_zero(call->precision, call->beta);
    view matrix = by_columns ? a : turned(b), vectors = by_columns ? b : turned(a),
         results = by_columns ? c : turned(c);
    cl_mem copy = NULL;
    cl_int status = vectors.conjugated ? conjugate(&w, &vectors, &copy) : CL_SUCCESS;
    if (status == CL_SUCCESS && overwrites)
        status = clear(&w, &c);
    bool changed = false;
    for (size_t j = 0; j < results.columns && status == CL_SUCCESS; j++) {
        view x = column_of(vectors, j), y = column_of(results, j);
        bool last = j + 1 == results.columns;
        status = multiply(&w, call->alpha, &matrix, &x, call->beta, &y,
                          last ? call->event : step_event(&w));
        changed |= status == CL_SUCCESS && !overwrites;
        if (!last)
            status = after_step(&w, status);
    }
    /* OpenCL keeps the buffer until the commands that use it are done. */
    if (copy)
        functions->release_buffer(copy);
    *code = (CLBlastStatusCode)status;
    return status == CL_SUCCESS || changed;
}

void sp_gemv_find(sp_gemv_functions *f, void *(*find)(void *context, const char *name),
                  void *context) {
    static const char *const names[SP_PRECISIONS] = {"CLBlastHgemv", "CLBlastSgemv", "CLBlastDgemv",
                                                     "CLBlastCgemv", "CLBlastZgemv"};
    for (size_t i = 0; i < SP_PRECISIONS; i++)
        *(void **)&f->gemv[i] = find(context, names[i]);
    *(void **)&f->queue_info = find(context, "clGetCommandQueueInfo");
    *(void **)&f->buffer_info = find(context, "clGetMemObjectInfo");
    *(void **)&f->create_buffer = find(context, "clCreateBuffer");
    *(void **)&f->release_buffer = find(context, "clReleaseMemObject");
    *(void **)&f->fill = find(context, "clEnqueueFillBuffer");
    *(void **)&f->write_rectangle = find(context, "clEnqueueWriteBufferRect");
    *(void **)&f->barrier = find(context, "clEnqueueBarrierWithWaitList");
    *(void **)&f->release_event = find(context, "clReleaseEvent");
}
