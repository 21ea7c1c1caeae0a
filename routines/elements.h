/* What the routines of levels 1 and 2 share: their arguments, and their elements on the host. */
#ifndef SP_ROUTINES_ELEMENTS_H
#define SP_ROUTINES_ELEMENTS_H

#include "routine.h"

#include <complex.h>
#include <math.h>

/* Each returns CALL(letter, member of sp_scalar) for the precision of the arguments `x`. */
#define SP_IN_COMPLEX_PRECISIONS(CALL)                                                             \
    return x->precision == SP_COMPLEX_SINGLE ? CALL(C, c) : CALL(Z, z)
#define SP_IN_REAL_PRECISIONS(CALL)                                                                \
    return x->precision == SP_HALF     ? CALL(H, h)                                                \
           : x->precision == SP_SINGLE ? CALL(S, s)                                                \
                                       : CALL(D, d)
#define SP_IN_EVERY_PRECISION(CALL)                                                                \
    if (sp_precisions[x->precision].parts == 2)                                                    \
        SP_IN_COMPLEX_PRECISIONS(CALL);                                                            \
    SP_IN_REAL_PRECISIONS(CALL)

static inline size_t sp_row_step(const sp_device_arguments *x, const sp_device_matrix *row) {
    return x->layout == CLBlastLayoutRowMajor ? 1 : row->ld;
}

/* An operand as three of CLBlast's arguments. */
#define SP_MATRIX(name) x->name.buffer, x->name.offset, x->name.ld
#define SP_ROW(name) x->name.buffer, x->name.offset, sp_row_step(x, &x->name)
#define SP_COLUMN(name)                                                                            \
    x->name.buffer, x->name.offset, x->layout == CLBlastLayoutRowMajor ? x->name.ld : 1
/* The mode and the sizes of an image, with no border, and with strides and dilations of 1. */
#define SP_IMAGE(x)                                                                                \
    (x)->transa == CLBlastTransposeNo ? CLBlastKernelModeCrossCorrelation                          \
                                      : CLBlastKernelModeConvolution,                              \
        (x)->k, (x)->m + SP_WINDOW - 1, (x)->m + SP_WINDOW - 1, SP_WINDOW, SP_WINDOW, 0, 0, 1, 1,  \
        1, 1

static inline cl_int sp_scratch_buffer(const sp_device_arguments *x, size_t bytes, cl_mem *buffer) {
    cl_context context;
    cl_int code = SP_LOADED(clGetCommandQueueInfo)(*x->queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                                   (void *)&context, NULL);
    *buffer = code == CL_SUCCESS
                  ? SP_LOADED(clCreateBuffer)(context, CL_MEM_READ_WRITE, bytes, NULL, &code)
                  : NULL;
    return code;
}

static inline size_t sp_place(const sp_host_arguments *x, int ld, int row, int column) {
    bool by_rows = x->layout == CblasRowMajor;
    return (size_t)(by_rows ? row : column) * (size_t)ld + (size_t)(by_rows ? column : row);
}

static inline double complex sp_element(const sp_host_arguments *x, const void *all, size_t at) {
    const sp_precision *p = &sp_precisions[x->precision];
    if (p->parts == 1)
        return sp_part_get(all, p->part_size, at);
    return sp_part_get(all, p->part_size, 2 * at) +
           sp_part_get(all, p->part_size, 2 * at + 1) * (double complex)I;
}

#define sp_alpha(x) sp_element(x, &(x)->alpha, 0)
#define sp_beta(x) sp_element(x, &(x)->beta, 0)
#define sp_a(x, row, column) sp_element(x, (x)->a, sp_place(x, (x)->lda, row, column))
#define sp_b(x, row, column) sp_element(x, (x)->b, sp_place(x, (x)->ldb, row, column))
#define sp_c(x, row, column) sp_element(x, (x)->c, sp_place(x, (x)->ldc, row, column))

static inline void sp_put_c(const sp_host_arguments *x, int row, int column, double complex value) {
    const sp_precision *p = &sp_precisions[x->precision];
    size_t at = sp_place(x, x->ldc, row, column) * p->parts;
    sp_part_set(x->c, p->part_size, at, creal(value));
    if (p->parts == 2)
        sp_part_set(x->c, p->part_size, at + 1, cimag(value));
}

/* The channel and the pixel behind an element of an unfolded image. */
static inline int sp_channel(int row) {
    return row / (SP_WINDOW * SP_WINDOW);
}

static inline int sp_pixel(const sp_host_arguments *x, int row, int patch) {
    int place = row % (SP_WINDOW * SP_WINDOW);
    if (x->transa != CblasNoTrans)
        place = SP_WINDOW * SP_WINDOW - 1 - place;
    return (patch / x->m + place / SP_WINDOW) * (x->m + SP_WINDOW - 1) + patch % x->m +
           place % SP_WINDOW;
}

/* A sum with compensation. A plain one in double precision is less exact than a device's, which has
 * many partial sums, and so could not judge it. */
typedef struct sp_exact_sum {
    double complex total, lost;
} sp_exact_sum;

static inline void sp_add_exactly(sp_exact_sum *sum, double complex term) {
    double complex corrected = term - sum->lost, next = sum->total + corrected;
    sum->lost = (next - sum->total) - corrected;
    sum->total = next;
}

#endif
