/* A problem's matrices in host memory. */
#ifndef SP_BLAS_OPERANDS_H
#define SP_BLAS_OPERANDS_H

#include "blas/problem.h"

/* Lengths and positions count elements. Element (line, at) of batch item i lies at
 * guard + offset + i * stride + line * ld + at, where a line is a row or a column by layout. */
typedef struct sp_matrix {
    size_t lines, line_length, ld, stride, offset, guard;
    size_t length; /* of `data`, guard zones included; 0 if the routine has no such operand */
    void *data;
    size_t capacity; /* the bytes allocated; 0 if `data` belongs to other operands */
} sp_matrix;

typedef struct sp_operands {
    sp_problem problem;
    sp_matrix matrices[SP_OPERANDS];
    double alpha[2], beta[2]; /* real and imaginary part, exact in every precision */
} sp_operands;

/* The shapes and scalars alone, without data. */
void sp_operands_lay_out(sp_operands *operands, const sp_problem *problem);
/* Seeded values of mean zero. Whatever the routine must not read or write holds a rogue value, and
 * C holds NaN where beta is 0. Triangular matrices for solving are diagonally dominant. Large
 * problems for timing repeat a pattern; see blas/pattern.h.
 *
 * `operands` holds earlier ones, or zeros. Their memory is used again, since fresh memory costs
 * more in page faults than filling it does. */
sp_status sp_operands_renew(sp_operands *operands, const sp_problem *problem, sp_error *error);
/* The value of the inputs in a problem with equal values, as the precision holds it. The seeds from
 * 1 on give different values, and 0 gives 1. The A of a solve has 1 on its diagonal. */
enum { SP_EQUAL_SEEDS = 3 };
double sp_operands_equal_value(const sp_problem *problem);
/* Off the diagonal, the A of such a solve has minus this value. */
double sp_operands_equal_weight(const sp_problem *problem);
/* The operands of the pattern that these repeat. A matrix that is the same in both is shared. */
sp_status sp_operands_pattern(sp_operands *pattern, const sp_operands *operands, sp_error *error);
/* The values of half-precision operands in single precision. */
sp_status sp_operands_widen(sp_operands *copy, const sp_operands *operands, sp_error *error);
/* Real operands on which the routine computes the gauge of measure/device/reference.c. */
sp_status sp_operands_magnitudes(sp_operands *copy, const sp_operands *operands, sp_error *error);
void sp_operands_free(sp_operands *operands);

/* The routine that does for real numbers what this one does for complex ones. */
uint32_t sp_routine_for_reals(uint32_t routine);
/* Gives one operand room for its data. If that fails, it frees all of them. */
sp_status sp_operands_reserve(sp_operands *operands, int operand, sp_error *error);
/* Whether the operand is the square one of which only a triangle is stored. */
bool sp_operand_is_structured(const sp_routine *routine, int operand);
/* Whether the stored triangle is the part of each line that comes after the diagonal. */
bool sp_operands_stored_after(const sp_problem *problem);
size_t sp_operands_bytes(const sp_operands *operands, int operand);

/* Positions within a line: from `from` up to, but without, `to`. */
typedef struct sp_line_part {
    size_t from, to;
} sp_line_part;

/* What the routine writes of a line of C: all of it, or a rank update's triangle. */
sp_line_part sp_operands_written(const sp_operands *operands, size_t line);

static inline size_t sp_matrix_line(const sp_matrix *matrix, size_t item, size_t line) {
    return matrix->guard + matrix->offset + item * matrix->stride + line * matrix->ld;
}

#endif
