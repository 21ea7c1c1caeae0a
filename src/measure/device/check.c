#include "measure/device/check.h"

#include "base/text.h"
#include "blas/pattern.h"

#include <math.h>
#include <string.h>

/* The most elements that are compared in one run of the vectorized loop. */
enum { RUN = 256 };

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

static void check_stock(const sp_operands *operands, int operand, const char *found, size_t from,
                        size_t to, sp_sample *sample) {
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
    size_t line = element % matrix->stride / matrix->ld, at = element % matrix->stride % matrix->ld;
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

/* Neighbouring elements of a line of C that lie within one repetition of the pattern. */
typedef struct run {
    size_t first, count;
    const void *found, *expected; /* both with the reference's size of a part */
    const float *gauge, *factors;
    float factor; /* of the line */
} run;

typedef struct worst_part {
    double ratio, found, expected;
    size_t index;
} worst_part;

/* Whether every error is below `limit` times its gauge. The compiler vectorizes this loop when the
 * size and the number of parts are constants. */
static inline bool all_below(const run *r, size_t size, size_t parts, float limit) {
    unsigned above = 0;
    for (size_t i = 0; i < r->count; i++) {
        float factor = r->factor * r->factors[i], allowed = limit * fabsf(factor) * r->gauge[i];
        for (size_t at = i * parts; at < (i + 1) * parts; at++) {
            float off =
                size == sizeof(float)
                    ? ((const float *)r->found)[at] - factor * ((const float *)r->expected)[at]
                    : (float)(((const double *)r->found)[at] -
                              (double)factor * ((const double *)r->expected)[at]);
            above |= !(fabsf(off) < allowed);
        }
    }
    return !above;
}

static bool run_is_below(const run *r, size_t size, size_t parts, float limit) {
    if (size == sizeof(float))
        return parts == 1 ? all_below(r, sizeof(float), 1, limit)
                          : all_below(r, sizeof(float), 2, limit);
    return parts == 1 ? all_below(r, sizeof(double), 1, limit)
                      : all_below(r, sizeof(double), 2, limit);
}

static void judge_run(const run *r, const sp_precision *precision, double epsilon,
                      worst_part *worst) {
    size_t size = sp_reference_part_size(precision), parts = precision->parts;
    if (run_is_below(r, size, parts, (float)(worst->ratio * epsilon)))
        return;
    for (size_t i = 0; i < r->count * parts && !isinf(worst->ratio); i++) {
        size_t element = i >> (parts - 1);
        double factor = (double)(r->factor * r->factors[element]);
        double found = sp_part_get(r->found, size, i),
               expected = factor * sp_part_get(r->expected, size, i);
        if (size == sizeof(float))
            expected = (double)(float)expected;
        double off = fabs(found - expected),
               unit = epsilon * fabs(factor) * (double)r->gauge[element] + precision->smallest;
        if (!(off <= worst->ratio * unit))
            *worst = (worst_part){isnan(off) ? HUGE_VAL : off / unit, found, expected,
                                  r->first * parts + i};
    }
}

/* `line` counts through all items of a batch. */
static void judge_line(const sp_operands *operands, const sp_reference *reference,
                       const char *found, size_t line, worst_part *worst) {
    const sp_precision *precision = &sp_precisions[operands->problem.precision];
    const sp_matrix *matrix = &operands->matrices[SP_C], *shape = &reference->shape;
    size_t in_item = line % matrix->lines, period = shape->line_length;
    size_t source = sp_matrix_line(shape, line / matrix->lines, in_item % shape->lines);
    sp_line_part written = sp_operands_written(operands, line);
    float widened[RUN];
    run r = {.factor = sp_pattern_factor(in_item, shape->lines, matrix->lines)};
    for (size_t at = written.from; at < written.to && !isinf(worst->ratio); at += r.count) {
        size_t phase = at % period;
        r.count = written.to - at < period - phase ? written.to - at : period - phase;
        r.count = r.count < RUN ? r.count : RUN;
        r.first = sp_matrix_line(matrix, line / matrix->lines, in_item) + at;
        r.found = found + r.first * precision->parts * precision->part_size;
        r.expected = (const char *)reference->expected +
                     (source + phase) * precision->parts * sp_reference_part_size(precision);
        r.gauge = reference->gauge + source + phase;
        r.factors = reference->factors + at;
        if (operands->problem.precision == SP_HALF) {
            sp_halves_to_floats(widened, r.found, r.count);
            r.found = widened;
        }
        judge_run(&r, precision, reference->epsilon, worst);
    }
}

static void check_output(const sp_operands *operands, const sp_reference *reference,
                         const void *found, sp_sample *sample) {
    const sp_matrix *matrix = &operands->matrices[SP_C];
    const sp_routine *routine = &sp_routines[operands->problem.routine];
    worst_part worst = {0};
    size_t checked = 0;
    for (size_t line = 0; line < operands->problem.batch * matrix->lines; line++) {
        sp_line_part written = sp_operands_written(operands, line);
        size_t start = sp_matrix_line(matrix, line / matrix->lines, line % matrix->lines);
        check_stock(operands, SP_C, found, checked, start + written.from, sample);
        checked = start + written.to;
        judge_line(operands, reference, found, line, &worst);
        if (isinf(worst.ratio))
            break;
    }
    sample->error_ratio = fmax(sample->error_ratio, worst.ratio);
    /* The bound of a long sum is stock CLBlast's error, which measure/sums.c finds. */
    if (operands->problem.values == SP_EQUAL_VALUES
            ? isinf(worst.ratio)
            : worst.ratio > sp_precisions[operands->problem.precision].bound)
        describe(operands, worst.index, worst.found, worst.expected, worst.ratio, sample);
    check_stock(operands, SP_C, found, checked, matrix->length, sample);
    if (routine->updates && routine->structure == SP_HERMITIAN)
        check_real_diagonal(operands, found, sample);
}

void sp_check_operand(const sp_operands *operands, const sp_reference *reference, int operand,
                      const void *found, sp_sample *sample) {
    if (operand == SP_C)
        check_output(operands, reference, found, sample);
    else
        check_stock(operands, operand, found, 0, operands->matrices[operand].length, sample);
}
