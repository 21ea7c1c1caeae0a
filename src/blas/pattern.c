#include "blas/pattern.h"

#include "base/random.h"

#include <stdlib.h>

/* The reference costs k p q for GEMM, and k k q beside a square A. */
enum { ROW_PERIOD = 61, COLUMN_PERIOD = 67, SIDE_PERIOD = 31 };

bool sp_pattern_has_squares(const sp_problem *problem) {
    bool real = sp_precisions[problem->precision].parts == 1;
    return problem->routine == SP_HERK || (problem->routine == SP_SYRK && real);
}

static void shorten(uint32_t *size, uint32_t period) {
    if (*size > period)
        *size = period;
}

sp_problem sp_pattern_problem(const sp_problem *problem) {
    const sp_routine *routine = &sp_routines[problem->routine];
    sp_problem pattern = *problem;
    if (problem->seed || problem->values || problem->offset || problem->pad || problem->guard ||
        sp_problem_is_placed(problem) || sp_pattern_has_squares(problem) ||
        routine->form != SP_PRODUCT)
        return pattern;
    if (routine->updates) {
        shorten(&pattern.m, ROW_PERIOD);
        pattern.n = pattern.m;
    } else if (routine->structure == SP_GENERAL) {
        shorten(&pattern.m, ROW_PERIOD);
        shorten(&pattern.n, COLUMN_PERIOD);
    } else {
        shorten(problem->side == SP_LEFT ? &pattern.n : &pattern.m, SIDE_PERIOD);
    }
    return pattern;
}

/* There are 2048 factors, of either sign and from 0.5 to 1. The step from one repetition to the
 * next is their golden section, which visits all of them and keeps near repetitions far apart. */
float sp_pattern_factor(size_t index, size_t period, size_t length) {
    if (period == length)
        return 1;
    uint64_t state = (uint64_t)period << 32 | index % period;
    uint64_t level = (sp_random_next(&state) + index / period * 1265) % 2048;
    return (float)(1024 + level % 1024) / (level < 1024 ? 2048.0F : -2048.0F);
}

void sp_pattern_mirror(const sp_operands *pattern, void *array, size_t part_size, size_t parts) {
    const sp_matrix *matrix = &pattern->matrices[SP_C];
    bool hermitian = sp_routines[pattern->problem.routine].structure == SP_HERMITIAN;
    for (size_t line = 0; line < matrix->lines; line++) {
        sp_line_part stored = sp_operands_written(pattern, line);
        for (size_t at = stored.from; at < stored.to; at++)
            for (size_t part = 0; part < parts; part++) {
                size_t from = (sp_matrix_line(matrix, 0, line) + at) * parts + part,
                       to = (sp_matrix_line(matrix, 0, at) + line) * parts + part;
                double value = sp_part_get(array, part_size, from);
                if (hermitian && part == 1)
                    value = at == line ? 0 : -value;
                sp_part_set(array, part_size, to, value);
            }
    }
}

static void scale_floats(float *to, const float *from, const float *factors, float factor,
                         size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = from[i] * (factor * factors[i]);
}

static void scale_doubles(double *to, const double *from, const float *factors, float factor,
                          size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = from[i] * (double)(factor * factors[i]);
}

/* Lengths count real numbers. */
static void repeat_line(void *to, size_t length, const void *from, size_t period, size_t part_size,
                        const float *factors, float factor) {
    for (size_t at = 0; at < length; at += period) {
        size_t count = length - at < period ? length - at : period;
        if (part_size == sizeof(double))
            scale_doubles((double *)to + at, from, factors + at, factor, count);
        else
            scale_floats((float *)to + at, from, factors + at, factor, count);
    }
}

sp_status sp_pattern_repeat(sp_matrix *matrix, const sp_matrix *source, const sp_problem *problem,
                            sp_error *error) {
    size_t size = sp_precisions[problem->precision].part_size,
           parts = sp_precisions[problem->precision].parts;
    size_t length = matrix->line_length * parts, period = source->line_length * parts;
    bool half = problem->precision == SP_HALF;
    /* Half precision is scaled in single, which takes room for a line of each matrix. */
    float *factors = calloc(half ? 2 * length + period : length, sizeof *factors);
    if (!factors)
        return sp_fail_memory(error);
    for (size_t i = 0; i < length; i++)
        factors[i] = sp_pattern_factor(i / parts, source->line_length, matrix->line_length);
    for (size_t item = 0; item < problem->batch; item++)
        for (size_t line = 0; line < matrix->lines; line++) {
            void *to = (char *)matrix->data + sp_matrix_line(matrix, item, line) * parts * size;
            const void *from = (const char *)source->data +
                               sp_matrix_line(source, item, line % source->lines) * parts * size;
            float factor = sp_pattern_factor(line, source->lines, matrix->lines);
            if (!half) {
                repeat_line(to, length, from, period, size, factors, factor);
                continue;
            }
            float *wide_to = factors + length, *wide_from = wide_to + length;
            sp_halves_to_floats(wide_from, from, period);
            repeat_line(wide_to, length, wide_from, period, sizeof(float), factors, factor);
            sp_halves_from_floats(to, wide_to, length);
        }
    free(factors);
    return SP_OK;
}
