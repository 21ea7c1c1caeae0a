/* The measure is that of the reference BLAS testers:
 *
 *     ratio = |found - expected| / (epsilon * gauge),  gauge = |alpha| sum |a||b| + |beta||c|
 *
 * and so is the bound of 16. Its worst case grows with k, but the operands have mean zero: partial
 * sums grow as sqrt(k), their k roundings add up to about epsilon * k / 20, and the gauge is k / 4.
 * So the ratio stays near 1 for any k, the reference's own rounding included, and a fixed bound
 * keeps its power where one that grew with k would pass garbage.
 *
 * Half precision has the bound 8. Its epsilon is so large that at k = 2000 a bound of 16 would
 * allow an error of half a typical element; its reference, in single precision, adds no error of
 * note.
 *
 * For a solve, the gauge is the solution with the comparison matrix, which bounds |A^-1||b|. There
 * the running sum starts at b, so each of its k roundings is of the gauge's own size and they add
 * up as sqrt(k). The gauge grows by that factor from k = 64 on.
 *
 * The same holds on the diagonal of HERK and of real SYRK, and nowhere else in a rank update: each
 * element there is a sum of squares, so nothing cancels and the running sum is of the gauge's size.
 */
#include "measure/check.h"

#include "base/text.h"
#include "routine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void *take_output(sp_operands *operands) {
    void *output = operands->matrices[SP_C].data;
    sp_host_call(operands, output);
    operands->matrices[SP_C].data = NULL;
    sp_operands_free(operands);
    return output;
}

/* How much the roundings of a running sum add up where the sum is as large as its gauge. */
static double growth(const sp_problem *problem) {
    return fmax(1, sqrt(problem->k / 64.0));
}

static void grow_sums_of_squares(const sp_operands *operands, float *gauge) {
    const sp_problem *problem = &operands->problem;
    bool real = sp_precisions[problem->precision].parts == 1;
    bool squares = problem->routine == SP_HERK || (problem->routine == SP_SYRK && real);
    if (!squares || problem->alpha == SP_ZERO)
        return;
    for (size_t line = 0; line < problem->m; line++)
        gauge[sp_matrix_line(&operands->matrices[SP_C], 0, line) + line] *= (float)growth(problem);
}

static sp_status compute(sp_reference *reference, const sp_operands *operands, sp_error *error) {
    sp_operands copy;
    SP_TRY(sp_operands_magnitudes(&copy, operands, error));
    reference->gauge = take_output(&copy);
    grow_sums_of_squares(operands, reference->gauge);
    if (operands->problem.precision == SP_HALF) {
        SP_TRY(sp_operands_convert(&copy, operands, SP_SINGLE, error));
        reference->expected = take_output(&copy);
        return SP_OK;
    }
    size_t bytes = sp_operands_bytes(operands, SP_C);
    reference->expected = malloc(bytes);
    if (!reference->expected)
        return sp_fail_memory(error);
    memcpy(reference->expected, operands->matrices[SP_C].data, bytes);
    sp_host_call(operands, reference->expected);
    return SP_OK;
}

sp_status sp_reference_create(sp_reference *reference, const sp_operands *operands,
                              sp_error *error) {
    *reference = (sp_reference){0};
    /* One thread, because OpenBLAS's others keep spinning into the next timing. */
    int threads = sp_host_threads(1);
    sp_status status = compute(reference, operands, error);
    sp_host_threads(threads);
    if (status != SP_OK)
        sp_reference_free(reference);
    return status;
}

void sp_reference_free(sp_reference *reference) {
    free(reference->expected);
    free(reference->gauge);
    *reference = (sp_reference){0};
}

/* Names the part of an operand's buffer that holds an element which the call must not write. */
static const char *zone_of(const sp_matrix *matrix, int operand, size_t element) {
    if (element < matrix->guard || element >= matrix->length - matrix->guard)
        return "guard zone of";
    if (operand != SP_C)
        return "input";
    size_t first = sp_matrix_line(matrix, 0, 0);
    bool inside = element >= first && (element - first) % matrix->ld < matrix->line_length;
    return inside ? "other triangle of" : "padding of";
}

static void check_untouched(const sp_operands *operands, int operand, const char *found,
                            size_t from, size_t to, sp_sample *sample) {
    const sp_matrix *matrix = &operands->matrices[operand];
    const char *before = matrix->data;
    size_t size = sp_precision_size(operands->problem.precision);
    if (from == to || sample->outcome == SP_WRONG ||
        !memcmp(before + from * size, found + from * size, (to - from) * size))
        return;
    while (!memcmp(before + from * size, found + from * size, size))
        from++;
    sample->outcome = SP_WRONG;
    sp_text_format(sample->cause, sizeof sample->cause,
                   "the %s %c was overwritten, at element %td of the buffer",
                   zone_of(matrix, operand, from), "ABC"[operand],
                   (ptrdiff_t)from - (ptrdiff_t)matrix->guard);
}

static void describe(const sp_operands *operands, size_t part, double found, double expected,
                     double ratio, sp_sample *sample) {
    const sp_problem *problem = &operands->problem;
    const sp_precision *precision = &sp_precisions[problem->precision];
    const sp_matrix *matrix = &operands->matrices[SP_C];
    size_t element = part / precision->parts - sp_matrix_line(matrix, 0, 0);
    size_t line = element % matrix->stride / matrix->ld, at = element % matrix->ld;
    bool by_rows = problem->layout == SP_ROW_MAJOR;
    sample->outcome = SP_WRONG;
    sp_text_format(sample->cause, sizeof sample->cause, "element (%zu, %zu)", by_rows ? line : at,
                   by_rows ? at : line);
    if (problem->batch > 1)
        sp_text_append(sample->cause, sizeof sample->cause, " of batch item %zu",
                       element / matrix->stride);
    sp_text_append(sample->cause, sizeof sample->cause,
                   "%s is %.17g, and CBLAS gives %.17g (error ratio %.3g, bound %g)",
                   part % precision->parts ? ", imaginary part," : "", found, expected, ratio,
                   precision->bound);
}

/* The imaginary parts on the diagonal of a Hermitian result are set to zero, not computed. */
static void check_real_diagonal(const sp_operands *operands, const void *found, sp_sample *sample) {
    size_t size = sp_precisions[operands->problem.precision].part_size;
    for (size_t line = 0; line < operands->problem.m && sample->outcome != SP_WRONG; line++) {
        size_t element = sp_matrix_line(&operands->matrices[SP_C], 0, line) + line;
        double imaginary = sp_part_get(found, size, 2 * element + 1);
        if (imaginary == 0)
            continue;
        sample->outcome = SP_WRONG;
        sp_text_format(sample->cause, sizeof sample->cause,
                       "element (%zu, %zu), imaginary part, is %.17g, and the diagonal of a "
                       "Hermitian result must be real",
                       line, line, imaginary);
    }
}

static void check_output(const sp_operands *operands, const sp_reference *reference,
                         const void *found, sp_sample *sample) {
    const sp_precision *precision = &sp_precisions[operands->problem.precision];
    const sp_matrix *matrix = &operands->matrices[SP_C];
    size_t size = precision->part_size, expected_size = size < sizeof(float) ? sizeof(float) : size;
    size_t parts = precision->parts, checked = 0, worst_part = 0;
    double worst = 0, epsilon = precision->epsilon;
    const sp_routine *routine = &sp_routines[operands->problem.routine];
    if (routine->solves)
        epsilon *= growth(&operands->problem);
    for (size_t line = 0; line < operands->problem.batch * matrix->lines; line++) {
        sp_span written = sp_operands_written(operands, line);
        size_t start = sp_matrix_line(matrix, 0, line) + written.from;
        check_untouched(operands, SP_C, found, checked, start, sample);
        checked = start + (written.to - written.from);
        for (size_t i = start * parts; i < checked * parts; i++) {
            double off = fabs(sp_part_get(found, size, i) -
                              sp_part_get(reference->expected, expected_size, i));
            double unit =
                epsilon * (double)reference->gauge[i >> (parts - 1)] + precision->smallest;
            if (off <= worst * unit)
                continue;
            worst = isnan(off) ? HUGE_VAL : off / unit;
            worst_part = i;
            if (isinf(worst))
                break;
        }
        if (isinf(worst))
            break;
    }
    sample->error_ratio = fmax(sample->error_ratio, worst);
    if (worst > precision->bound)
        describe(operands, worst_part, sp_part_get(found, size, worst_part),
                 sp_part_get(reference->expected, expected_size, worst_part), worst, sample);
    check_untouched(operands, SP_C, found, checked, matrix->length, sample);
    if (routine->updates && routine->structure == SP_HERMITIAN)
        check_real_diagonal(operands, found, sample);
}

void sp_check_operand(const sp_operands *operands, const sp_reference *reference, int operand,
                      const void *found, sp_sample *sample) {
    if (operand == SP_C)
        check_output(operands, reference, found, sample);
    else
        check_untouched(operands, operand, found, 0, operands->matrices[operand].length, sample);
}
