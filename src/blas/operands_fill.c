/* The values of operands. */
#include "blas/operands.h"

#include "base/random.h"
#include "blas/pattern.h"

#include <math.h>

static const double ROGUE = -4096;

/* One part of a diagonal element of the structured operand, from a random value. */
static double on_diagonal(const sp_problem *problem, size_t part, double value) {
    const sp_routine *routine = &sp_routines[problem->routine];
    /* BLAS may return at once from an update that changes nothing, without clearing this part. */
    if (routine->updates && routine->structure == SP_HERMITIAN && part == 1 &&
        problem->alpha == SP_ZERO && problem->beta == SP_ONE)
        return 0;
    if (problem->diag == SP_UNIT || (routine->structure == SP_HERMITIAN && part == 1))
        return ROGUE;
    if (problem->values == SP_EQUAL_VALUES)
        return part ? 0 : routine->solves ? 1 : value;
    return routine->solves && part == 0 ? value + copysign(1, value) : value;
}

/* Writes the rogue triangle and the diagonal into a line of the structured operand. */
static void shape_line(sp_operands *operands, int operand, size_t line, const double diagonal[2]) {
    const sp_problem *problem = &operands->problem;
    const sp_matrix *matrix = &operands->matrices[operand];
    size_t size = sp_precisions[problem->precision].part_size,
           parts = sp_precisions[problem->precision].parts, start = sp_matrix_line(matrix, 0, line);
    sp_line_part other = sp_operands_stored_after(problem)
                             ? (sp_line_part){0, line}
                             : (sp_line_part){line + 1, matrix->line_length};
    sp_parts_fill(matrix->data, size, (start + other.from) * parts, (start + other.to) * parts,
                  ROGUE);
    for (size_t part = 0; part < parts; part++)
        sp_part_set(matrix->data, size, (start + line) * parts + part,
                    on_diagonal(problem, part, diagonal[part & 1]));
}

static void draw(void *array, size_t size, size_t from, size_t to, uint64_t state, double divisor) {
    if (divisor != 1)
        for (size_t i = from; i < to; i++)
            sp_part_set(array, size, i, sp_random_between(&state, -1, 1) / divisor);
    else
        for (size_t i = from; i < to; i++)
            sp_part_set(array, size, i, sp_random_between(&state, -1, 1));
}

/* The state of the generator at one real number of an operand, counted without padding. */
static uint64_t state_at(const sp_problem *problem, int operand, size_t index) {
    uint64_t state = (uint64_t)problem->seed * SP_OPERANDS + (uint64_t)operand;
    sp_random_skip(&state, index);
    return state;
}

/* Each value is scaled so that the sum, or for NRM2 the sum of squares, fits half precision. */
double sp_operands_equal_value(const sp_problem *problem) {
    static const double by_seed[SP_EQUAL_SEEDS + 1] = {1, 1.1, 4.0 / 3, 1.7};
    double value = by_seed[problem->seed % (SP_EQUAL_SEEDS + 1)];
    if (problem->precision != SP_HALF)
        return sp_precisions[problem->precision].part_size == sizeof(float) ? (double)(float)value
                                                                            : value;
    double excess = fmax(log2(sp_problem_terms(problem)) - 12, 0);
    return sp_half_to_real(sp_half_from_real(
        ldexp(value, -(int)ceil(problem->routine == SP_ASUM ? excess : excess / 2))));
}

double sp_operands_equal_weight(const sp_problem *problem) {
    return ldexp(1, -(int)ceil(log2(problem->k)));
}

/* The sum starts from a C of 0, unless C is an input too. */
static double equal_value_of(const sp_problem *problem, int operand) {
    const sp_routine *routine = &sp_routines[problem->routine];
    if (operand == SP_C && routine->structure != SP_TRIANGULAR)
        return 0;
    return operand == SP_A && routine->solves ? -sp_operands_equal_weight(problem)
                                              : sp_operands_equal_value(problem);
}

/* A sum of magnitudes in half precision would overflow, or outgrow its terms. So of a long vector,
 * only every so many elements are not 0. The distance is odd, to reach all of a kernel's sums. */
static void thin_out(sp_operands *operands) {
    enum { MOST_TERMS = 1 << 15 };
    const sp_matrix *x = &operands->matrices[SP_A];
    size_t length = operands->problem.n, distance = (length + MOST_TERMS - 1) / MOST_TERMS | 1;
    for (size_t i = 0; i < length && distance > 1; i++)
        if (i % distance)
            sp_part_set(x->data, sizeof(uint16_t),
                        sp_matrix_line(x, 0, i / x->line_length) + i % x->line_length, 0);
}

static void fill(sp_operands *operands, int operand) {
    const sp_problem *problem = &operands->problem;
    const sp_routine *routine = &sp_routines[problem->routine];
    const sp_matrix *matrix = &operands->matrices[operand];
    size_t size = sp_precisions[problem->precision].part_size,
           parts = sp_precisions[problem->precision].parts, length = matrix->line_length;
    bool square = sp_operand_is_structured(routine, operand);
    /* CLBlast's other routines multiply the old C by a beta of 0 too. */
    bool unread = operand == SP_C && problem->beta == SP_ZERO &&
                  (sp_problem_is_blocked(problem) || problem->values == SP_NAN_OUTPUT);
    bool equal = problem->values == SP_EQUAL_VALUES;
    double each = equal ? equal_value_of(problem, operand) : 0;
    if (problem->pad || problem->offset || problem->guard || sp_problem_is_placed(problem))
        sp_parts_fill(matrix->data, size, 0, matrix->length * parts, ROGUE);
    for (size_t line = 0; line < problem->batch * matrix->lines; line++) {
        sp_line_part span = !square                             ? (sp_line_part){0, length}
                            : sp_operands_stored_after(problem) ? (sp_line_part){line, length}
                                                                : (sp_line_part){0, line};
        size_t start = sp_matrix_line(matrix, line / matrix->lines, line % matrix->lines);
        size_t from = (start + span.from) * parts, to = (start + span.to) * parts;
        if (unread)
            sp_parts_fill(matrix->data, size, from, to, (double)NAN);
        else if (equal)
            for (size_t i = from; i < to; i++)
                sp_part_set(matrix->data, size, i, i % parts ? 0 : each);
        else
            draw(matrix->data, size, from, to,
                 state_at(problem, operand, (line * length + span.from) * parts),
                 square && routine->solves ? 2.0 * problem->k : 1);
        if (!square)
            continue;
        uint64_t state = state_at(problem, operand, (line * length + line) * parts);
        double diagonal[2];
        for (size_t part = 0; part < 2; part++)
            diagonal[part] = unread ? (double)NAN : equal ? each : sp_random_between(&state, -1, 1);
        shape_line(operands, operand, line, diagonal);
    }
    if (operand == SP_A && !equal && problem->precision == SP_HALF &&
        (problem->routine == SP_NRM2 || problem->routine == SP_ASUM))
        thin_out(operands);
}

sp_status sp_operands_pattern(sp_operands *pattern, const sp_operands *operands, sp_error *error) {
    sp_problem problem = sp_pattern_problem(&operands->problem);
    sp_operands_lay_out(pattern, &problem);
    for (int i = 0; i < SP_OPERANDS; i++) {
        if (pattern->matrices[i].length == operands->matrices[i].length) {
            pattern->matrices[i].data = operands->matrices[i].data;
            continue;
        }
        SP_TRY(sp_operands_reserve(pattern, i, error));
        fill(pattern, i);
    }
    return SP_OK;
}

static sp_status repeat(sp_operands *operands, sp_operands *pattern, int operand, sp_error *error) {
    const sp_precision *precision = &sp_precisions[operands->problem.precision];
    sp_matrix *matrix = &operands->matrices[operand], *source = &pattern->matrices[operand];
    bool square = sp_operand_is_structured(&sp_routines[operands->problem.routine], operand);
    if (square)
        sp_pattern_mirror(pattern, source->data, precision->part_size, precision->parts);
    SP_TRY(sp_pattern_repeat(matrix, source, &operands->problem, error));
    for (size_t line = 0; square && line < matrix->lines; line++) {
        size_t first = (sp_matrix_line(matrix, 0, line) + line) * precision->parts;
        double diagonal[2] = {0};
        for (size_t part = 0; part < precision->parts; part++)
            diagonal[part & 1] = sp_part_get(matrix->data, precision->part_size, first + part);
        shape_line(operands, operand, line, diagonal);
    }
    return SP_OK;
}

sp_status sp_operands_renew(sp_operands *operands, const sp_problem *problem, sp_error *error) {
    sp_operands before = *operands, pattern;
    sp_operands_lay_out(operands, problem);
    for (int i = 0; i < SP_OPERANDS; i++) {
        operands->matrices[i].data = before.matrices[i].data;
        operands->matrices[i].capacity = before.matrices[i].capacity;
    }
    for (int i = 0; i < SP_OPERANDS; i++)
        SP_TRY(sp_operands_reserve(operands, i, error));
    sp_status status = sp_operands_pattern(&pattern, operands, error);
    for (int i = 0; status == SP_OK && i < SP_OPERANDS; i++)
        if (pattern.matrices[i].capacity)
            status = repeat(operands, &pattern, i, error);
        else
            fill(operands, i);
    sp_operands_free(&pattern);
    if (status != SP_OK)
        sp_operands_free(operands);
    return status;
}
