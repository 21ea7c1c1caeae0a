/* The arguments of one of CLBlast's routines. The types are those of OpenCL and CLBlast, spelt
 * without their headers, since a generated header must compile where those are absent. */
#ifndef SP_RUNTIME_ARGUMENTS_H
#define SP_RUNTIME_ARGUMENTS_H

#include "runtime/names.h"

typedef struct _cl_mem *sp_buffer; /* NOLINT(bugprone-reserved-identifier,cert-dcl*) */

/* CLBlast's constant for a layout, and so on, is one of these plus our number for it. */
enum { SP_LAYOUTS = 101, SP_TRANSPOSES = 111, SP_UPLOS = 121, SP_DIAGS = 131, SP_SIDES = 141 };

typedef struct sp_gemm_matrix {
    sp_buffer buffer;
    size_t offset, ld;
} sp_gemm_matrix;

/* The arguments of CLBlast's GEMM. */
typedef struct sp_gemm_call {
    uint32_t precision; /* SP_HALF and the like */
    int layout, transa, transb;
    size_t m, n, k;
    const void *alpha, *beta; /* one element of the precision each */
    sp_gemm_matrix a, b, c;
    /* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
    struct _cl_command_queue **queue;
    struct _cl_event **event; /* may be NULL; it completes when all of C is done, on any queue */
    /* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */
} sp_gemm_call;

/* Those of any routine. What the routine lacks is 0, and its output is `gemm.c`. */
typedef struct sp_call_arguments {
    uint32_t routine;
    sp_likeness likeness;
    sp_gemm_call gemm;
    int side, uplo, diag;
    size_t batch;
    /* Of A, B and C in a batch: either their strides, or each item's offset. */
    size_t strides[SP_OPERANDS];
    const size_t *offsets[SP_OPERANDS];
    struct sp_image_arguments {
        bool flipped;
        size_t size[2], window[2], border[2], stride[2], dilation[2];
    } image;
    sp_buffer temporary; /* the caller's temporary buffer for GEMM, or NULL */
    size_t *answer;      /* not NULL if the call only asks for the size of that buffer */
} sp_call_arguments;

/* A scalar of any precision. */
typedef union sp_number {
    uint64_t bytes[2];
    uint16_t half;
    float floats[2];
    double doubles[2];
} sp_number;

/* 1 or -1. */
static inline sp_number sp_unit(uint32_t precision, bool negative) {
    sp_number unit = {{0, 0}};
    if (precision == SP_HALF)
        unit.half = negative ? 0xbc00 : 0x3c00;
    else if (precision == SP_SINGLE || precision == SP_COMPLEX_SINGLE)
        unit.floats[0] = negative ? -1 : 1;
    else
        unit.doubles[0] = negative ? -1 : 1;
    return unit;
}

/* Alpha or beta of a covered routine, which is 1 or 0 if the routine lacks it. Some are real in a
 * complex routine. A listed batch has them for each item. */
static inline sp_number sp_scalar_of(const sp_call_arguments *x, bool is_beta, size_t item) {
    const char *given = (const char *)(is_beta ? x->gemm.beta : x->gemm.alpha);
    bool is_real = x->routine == SP_HERK || (x->routine == SP_HER2K && is_beta);
    size_t size = sp_precision_size(x->gemm.precision) / (is_real ? 2 : 1);
    sp_number number = {{0, 0}};
    if (given)
        memcpy(&number, given + item * size, size);
    return given || is_beta ? number : sp_unit(x->gemm.precision, false);
}

/* What stands for the triangle that is not stored. The last also has ones on the diagonal. */
enum { SP_FILL_SYMMETRIC, SP_FILL_HERMITIAN, SP_FILL_ZEROS, SP_FILL_ZEROS_AND_ONES };

/* A matrix after its transpose. A vector is a column, whose rows lie its increment apart. */
typedef struct sp_view {
    sp_buffer buffer;
    size_t offset, rows, columns, ld;
    bool by_rows, conjugated;
    int triangle; /* that is stored: 1 for the upper, -1 for the lower, and 0 for both */
    int fill;
} sp_view;

static inline size_t sp_line_count(const sp_view *v) {
    return v->by_rows ? v->rows : v->columns;
}

static inline size_t sp_line_length(const sp_view *v) {
    return v->by_rows ? v->columns : v->rows;
}

/* The distances from an element to the one below it, and to the one on its right. */
static inline size_t sp_step_down(const sp_view *v) {
    return v->by_rows ? v->ld : 1;
}

static inline size_t sp_step_right(const sp_view *v) {
    return v->by_rows ? 1 : v->ld;
}

/* The elements from its first to its last. */
static inline size_t sp_view_span(const sp_view *v) {
    return (sp_line_count(v) - 1) * v->ld + sp_line_length(v);
}

static inline sp_view sp_transposed(sp_view v) {
    sp_view turned = {v.buffer,   v.offset,     v.columns,   v.rows, v.ld,
                      !v.by_rows, v.conjugated, -v.triangle, v.fill};
    return turned;
}

static inline sp_view sp_part_of(sp_view v, size_t row, size_t rows, size_t column,
                                 size_t columns) {
    v.offset += row * sp_step_down(&v) + column * sp_step_right(&v);
    v.rows = rows;
    v.columns = columns;
    return v;
}

#endif
