/* A large problem for timing repeats a small one, its pattern, so that every element of its result
 * is known without computing the product.
 *
 * Row i of op(A) is row i mod p of the pattern's, times a factor s(i). Column j of op(B) is column
 * j mod q of the pattern's, times t(j). Element (i, j) of C has both factors, before the call and
 * so after it as well. The depth is never shortened. A symmetric or triangular A does not repeat;
 * only the columns or rows that it is applied to do.
 *
 * The periods are primes, so no tile of a kernel lines up with them. The factors tell the
 * repetitions apart, and make each of them round differently. */
#ifndef SP_BLAS_PATTERN_H
#define SP_BLAS_PATTERN_H

#include "blas/operands.h"

/* Whether a row times itself is a sum of squares, as in HERK and real SYRK. Such a sum needs a
 * wider bound, so these rows do not repeat and the sums stay on the diagonal. */
bool sp_pattern_has_squares(const sp_problem *problem);
/* The problem itself if it is small or no product, or has a seed, other values than random ones, an
 * offset, padding, guard zones or squares. */
sp_problem sp_pattern_problem(const sp_problem *problem);
/* The factor of a line, or of a position in a line, where `period` of them repeat to `length`. It
 * is 1 if nothing repeats. The product of two factors is exact in single precision. */
float sp_pattern_factor(size_t index, size_t period, size_t length);
/* Completes an array laid out as the C of a rank update with the triangle that is not stored. */
void sp_pattern_mirror(const sp_operands *pattern, void *array, size_t part_size, size_t parts);
/* Fills a matrix of the problem from that of its pattern. */
sp_status sp_pattern_repeat(sp_matrix *matrix, const sp_matrix *source, const sp_problem *problem,
                            sp_error *error);

#endif
