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
 *
 * Such a sum also outgrows its terms. The many small squares are then rounded away, and the share
 * of the sum that is lost grows as (epsilon k)^1.5. So does the gauge, from k = 32 / sqrt(epsilon)
 * on. That is 1024 in half precision, and about 93,000 in single.
 *
 * A device may round halves toward zero. Then each addition takes half a unit in the last place
 * from the running sum, which is a share r = 0.36 epsilon of it, and these errors do not cancel. A
 * term keeps exp(-r t) of its value after t more additions. The terms have the deviation 1/3, so
 * the error is normal with the variance
 *
 *     (k / 9) (1 - 2 (1 - exp(-x)) / x + (1 - exp(-2 x)) / (2 x)),  x = r k.
 *
 * The gauge grows so that the bound allows 6.5 such deviations more, which one right element in
 * 10^10 would exceed. A sum of squares loses at most epsilon k / 2 of itself, and gets that much.
 *
 * Operands that repeat a pattern were rounded after their factors were applied. That moves a ratio
 * by at most 1 from what the pattern's result gives, and mostly by about 1 / sqrt(k).
 */
#include "measure/device/reference.h"

#include "blas/pattern.h"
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
static double large_sum_growth(const sp_problem *problem) {
    return fmax(1, sqrt(problem->k / 64.0));
}

static double growth(const sp_problem *problem, bool truncates) {
    const sp_routine *routine = &sp_routines[problem->routine];
    if (routine->solves)
        return large_sum_growth(problem);
    if (!truncates)
        return 1;
    const sp_precision *half = &sp_precisions[SP_HALF];
    /* The ratio peaks at x = 1.9, and a deeper TRMM has sums of that length too. */
    double share = 0.36 * half->epsilon;
    double k = fmin(fmax(1, routine->updates) * problem->k, 1.9 / share), x = share * k;
    double deviation = sqrt(k / 9 * fmax(0, 1 + 2 * expm1(-x) / x - expm1(-2 * x) / (2 * x)));
    return 1 + 6.5 * deviation / (half->bound * half->epsilon * k / 4);
}

static double squares_growth(const sp_problem *problem, bool truncates) {
    if (truncates)
        return 1 + problem->k / (2 * sp_precisions[SP_HALF].bound);
    double epsilon = sp_precisions[problem->precision].epsilon;
    return large_sum_growth(problem) * fmax(1, problem->k * sqrt(epsilon) / 32);
}

static void grow_sums_of_squares(const sp_operands *operands, float *gauge, double factor) {
    const sp_problem *problem = &operands->problem;
    if (!sp_pattern_has_squares(problem) || problem->alpha == SP_ZERO)
        return;
    for (size_t line = 0; line < problem->m; line++)
        gauge[sp_matrix_line(&operands->matrices[SP_C], 0, line) + line] *= (float)factor;
}

static sp_status compute(sp_reference *reference, const sp_operands *operands, sp_error *error) {
    const sp_problem *problem = &operands->problem;
    bool truncates = problem->precision == SP_HALF && reference->terms.half_truncates;
    double grown = problem->alpha == SP_ZERO && truncates ? 1 : growth(problem, truncates);
    reference->epsilon = sp_precisions[problem->precision].epsilon * grown;
    reference->shape = operands->matrices[SP_C];
    reference->shape.data = NULL;
    sp_operands copy;
    SP_TRY(sp_operands_magnitudes(&copy, operands, error));
    reference->gauge = take_output(&copy);
    grow_sums_of_squares(operands, reference->gauge, squares_growth(problem, truncates) / grown);
    if (problem->precision == SP_HALF) {
        SP_TRY(sp_operands_widen(&copy, operands, error));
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

/* CBLAS would round a long sum too. But where all inputs are 1, it gives the number of terms in
 * each element exactly, and the result follows from that. In a solve, each element is the one
 * before it times 1 plus the weight. */
static sp_status compute_equal(sp_reference *reference, const sp_operands *operands,
                               sp_error *error) {
    const sp_problem *problem = &operands->problem;
    const sp_precision *precision = &sp_precisions[problem->precision];
    const sp_routine *routine = &sp_routines[problem->routine];
    sp_problem counting = *problem;
    counting.routine = problem->routine == SP_TRSM   ? SP_TRMM
                       : problem->routine == SP_TRSV ? SP_TRMV
                                                     : sp_routine_for_reals(problem->routine);
    counting.precision = SP_DOUBLE;
    counting.transa = sp_problem_transpose(&counting, counting.transa);
    counting.seed = 0;
    sp_operands ones = {0};
    SP_TRY(sp_operands_renew(&ones, &counting, error));
    double *counts = take_output(&ones), value = sp_operands_equal_value(problem),
           weight = sp_operands_equal_weight(problem),
           term = routine->form == SP_REDUCTION && routine->inputs == 1 ? value : value * value;
    size_t length = operands->matrices[SP_C].length, size = sp_reference_part_size(precision);
    reference->epsilon = precision->epsilon;
    reference->shape = operands->matrices[SP_C];
    reference->shape.data = NULL;
    reference->expected = calloc(length * precision->parts, size);
    reference->gauge = calloc(length, sizeof *reference->gauge);
    bool made = reference->expected && reference->gauge;
    for (size_t i = 0; made && i < length; i++) {
        double exact =
            routine->solves ? value * exp((counts[i] - 1) * log1p(weight)) : counts[i] * term;
        sp_part_set(reference->expected, size, i * precision->parts, exact);
        reference->gauge[i] = (float)exact;
    }
    free(counts);
    return made ? SP_OK : sp_fail_memory(error);
}

static sp_status compute_pattern(sp_reference *reference, const sp_operands *operands,
                                 sp_error *error) {
    sp_operands pattern;
    SP_TRY(sp_operands_pattern(&pattern, operands, error));
    sp_status status = compute(reference, &pattern, error);
    /* The repetitions in the stored triangle reach into both triangles of the pattern. */
    if (status == SP_OK && sp_routines[operands->problem.routine].updates) {
        const sp_precision *precision = &sp_precisions[operands->problem.precision];
        sp_pattern_mirror(&pattern, reference->expected, sp_reference_part_size(precision),
                          precision->parts);
        sp_pattern_mirror(&pattern, reference->gauge, sizeof(float), 1);
    }
    sp_operands_free(&pattern);
    return status;
}

static sp_status list_factors(sp_reference *reference, size_t length, sp_error *error) {
    if (!(reference->factors = malloc(length * sizeof *reference->factors)))
        return sp_fail_memory(error);
    for (size_t at = 0; at < length; at++)
        reference->factors[at] = sp_pattern_factor(at, reference->shape.line_length, length);
    return SP_OK;
}

sp_status sp_reference_create(sp_reference *reference, const sp_operands *operands,
                              sp_reference_terms terms, sp_error *error) {
    *reference = (sp_reference){.terms = terms};
    /* One thread, because OpenBLAS's others keep spinning into the next timing. */
    int threads = sp_host_threads(1);
    sp_status status = operands->problem.values == SP_EQUAL_VALUES
                           ? compute_equal(reference, operands, error)
                       : terms.full ? compute(reference, operands, error)
                                    : compute_pattern(reference, operands, error);
    sp_host_threads(threads);
    if (status == SP_OK)
        status = list_factors(reference, operands->matrices[SP_C].line_length, error);
    if (status != SP_OK)
        sp_reference_free(reference);
    return status;
}

void sp_reference_free(sp_reference *reference) {
    free(reference->expected);
    free(reference->gauge);
    free(reference->factors);
    *reference = (sp_reference){0};
}
