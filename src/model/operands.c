#include "model/operands.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>

/* A multiple of any device's alignment for sub-buffers, in every precision. */
enum { GUARD_ELEMENTS = 2048 };
static const double ROGUE = -4096;

static void lay_out(sp_matrix *matrix, const sp_problem *problem, size_t rows, size_t columns,
                    bool transposed) {
    bool by_rows = (problem->layout == SP_ROW_MAJOR) != transposed;
    matrix->lines = by_rows ? rows : columns;
    matrix->line_length = by_rows ? columns : rows;
    matrix->ld = matrix->line_length + problem->pad;
    matrix->stride = matrix->lines * matrix->ld;
    matrix->offset = problem->offset;
    matrix->guard = problem->guard ? GUARD_ELEMENTS : 0;
    matrix->length = 2 * matrix->guard + matrix->offset + problem->batch * matrix->stride;
}

static void set_scalar(double scalar[2], uint32_t kind, double other, bool real) {
    scalar[0] = kind == SP_OTHER ? other : kind == SP_ONE ? 1 : 0;
    scalar[1] = kind == SP_OTHER && !real ? other / 2 : 0;
}

size_t sp_operands_bytes(const sp_operands *operands, int operand) {
    return operands->matrices[operand].length * sp_precision_size(operands->problem.precision);
}

/* Whether the stored triangle is the part of each line that comes after the diagonal. */
static bool stored_after(const sp_problem *problem) {
    return (problem->uplo == SP_UPPER) == (problem->layout == SP_ROW_MAJOR);
}

sp_span sp_operands_written(const sp_operands *operands, size_t line) {
    size_t length = operands->matrices[SP_C].line_length;
    if (!sp_routines[operands->problem.routine].updates)
        return (sp_span){0, length};
    return stored_after(&operands->problem) ? (sp_span){line, length} : (sp_span){0, line + 1};
}

/* Whether the operand is the square one of which only a triangle is stored. */
static bool is_structured(const sp_routine *routine, int operand) {
    return routine->structure != SP_GENERAL && operand == (routine->updates ? SP_C : SP_A);
}

static sp_status allocate(sp_operands *operands, sp_error *error) {
    bool allocated = true;
    for (int i = 0; i < SP_OPERANDS; i++) {
        /* One more, so that an operand that the routine lacks is no special case. */
        operands->matrices[i].data = calloc(sp_operands_bytes(operands, i) + 1, 1);
        allocated &= operands->matrices[i].data != NULL;
    }
    if (allocated)
        return SP_OK;
    sp_operands_free(operands);
    return sp_fail(error, SP_FAILED, "the host has no memory for the operands");
}

/* One part of an element of the structured operand, from a random value. */
static double structured(const sp_problem *problem, size_t line, size_t at, size_t part,
                         double value) {
    const sp_routine *routine = &sp_routines[problem->routine];
    if (at != line) {
        if ((at > line) != stored_after(problem))
            return ROGUE;
        return routine->solves ? value / (2.0 * problem->k) : value;
    }
    /* BLAS may return at once from an update that changes nothing, without clearing this part. */
    if (routine->updates && routine->structure == SP_HERMITIAN && part == 1 &&
        problem->alpha == SP_ZERO && problem->beta == SP_ONE)
        return 0;
    if (problem->diag == SP_UNIT || (routine->structure == SP_HERMITIAN && part == 1))
        return ROGUE;
    return routine->solves && part == 0 ? value + copysign(1, value) : value;
}

static void fill(sp_operands *operands, int operand) {
    const sp_problem *problem = &operands->problem;
    const sp_matrix *matrix = &operands->matrices[operand];
    size_t size = sp_precisions[problem->precision].part_size,
           parts = sp_precisions[problem->precision].parts;
    bool square = is_structured(&sp_routines[problem->routine], operand);
    bool unread = operand == SP_C && problem->beta == SP_ZERO;
    uint64_t state = (uint64_t)problem->seed * SP_OPERANDS + (uint64_t)operand;
    for (size_t i = 0;
         (problem->pad || problem->offset || problem->guard) && i < matrix->length * parts; i++)
        sp_part_set(matrix->data, size, i, ROGUE);
    for (size_t line = 0; line < problem->batch * matrix->lines; line++) {
        size_t start = sp_matrix_line(matrix, 0, line) * parts;
        for (size_t i = 0; i < matrix->line_length * parts; i++) {
            double value = unread ? (double)NAN : sp_random_between(&state, -1, 1);
            sp_part_set(matrix->data, size, start + i,
                        square ? structured(problem, line, i / parts, i % parts, value) : value);
        }
    }
}

void sp_operands_lay_out(sp_operands *operands, const sp_problem *problem) {
    *operands = (sp_operands){.problem = *problem};
    sp_matrix *matrices = operands->matrices;
    sp_structure structure = sp_routines[problem->routine].structure;
    unsigned updates = sp_routines[problem->routine].updates;
    if (updates) {
        lay_out(&matrices[SP_A], problem, problem->m, problem->k, problem->transa != SP_PLAIN);
        if (updates == 2)
            matrices[SP_B] = matrices[SP_A];
    } else if (structure == SP_GENERAL) {
        lay_out(&matrices[SP_A], problem, problem->m, problem->k, problem->transa != SP_PLAIN);
        lay_out(&matrices[SP_B], problem, problem->k, problem->n, problem->transb != SP_PLAIN);
    } else {
        lay_out(&matrices[SP_A], problem, problem->k, problem->k, false);
        if (structure != SP_TRIANGULAR)
            lay_out(&matrices[SP_B], problem, problem->m, problem->n, false);
    }
    lay_out(&matrices[SP_C], problem, problem->m, problem->n, false);
    bool real = sp_precisions[problem->precision].parts == 1;
    set_scalar(operands->alpha, problem->alpha, -0.75, real || problem->routine == SP_HERK);
    set_scalar(operands->beta, problem->beta, 1.25, real || (updates && structure == SP_HERMITIAN));
}

sp_status sp_operands_create(sp_operands *operands, const sp_problem *problem, sp_error *error) {
    sp_operands_lay_out(operands, problem);
    SP_TRY(allocate(operands, error));
    for (int i = 0; i < SP_OPERANDS; i++)
        fill(operands, i);
    return SP_OK;
}

sp_status sp_operands_convert(sp_operands *copy, const sp_operands *operands, uint32_t precision,
                              sp_error *error) {
    *copy = *operands;
    copy->problem.precision = precision;
    SP_TRY(allocate(copy, error));
    const sp_precision *from = &sp_precisions[operands->problem.precision],
                       *to = &sp_precisions[precision];
    for (int operand = 0; operand < SP_OPERANDS; operand++)
        for (size_t i = 0; i < copy->matrices[operand].length * to->parts; i++)
            sp_part_set(copy->matrices[operand].data, to->part_size, i,
                        sp_part_get(operands->matrices[operand].data, from->part_size, i));
    return SP_OK;
}

/* The routine that does for real numbers what this one does for complex ones. */
static uint32_t real_routine(uint32_t routine) {
    switch (routine) {
    case SP_HEMM:
        return SP_SYMM;
    case SP_HERK:
        return SP_SYRK;
    case SP_HER2K:
        return SP_SYR2K;
    default:
        return routine;
    }
}

/* As in the reference testers, a complex number's magnitude is |re| + |im|. */
sp_status sp_operands_magnitudes(sp_operands *copy, const sp_operands *operands, sp_error *error) {
    *copy = *operands;
    copy->problem.precision = SP_SINGLE;
    copy->problem.routine = real_routine(copy->problem.routine);
    copy->problem.transa = sp_problem_transpose(&copy->problem, copy->problem.transa);
    copy->alpha[0] = fabs(copy->alpha[0]) + fabs(copy->alpha[1]);
    copy->beta[0] = fabs(copy->beta[0]) + fabs(copy->beta[1]);
    SP_TRY(allocate(copy, error));
    const sp_precision *from = &sp_precisions[operands->problem.precision];
    const sp_routine *routine = &sp_routines[operands->problem.routine];
    for (int operand = 0; operand < SP_OPERANDS; operand++) {
        const sp_matrix *matrix = &operands->matrices[operand];
        float *magnitudes = copy->matrices[operand].data;
        /* A solve's gauge comes from the comparison matrix, negative off its diagonal. */
        double sign = operand == SP_A && routine->solves ? -1 : 1;
        for (size_t i = 0; i < matrix->length; i++) {
            double sum = 0;
            for (size_t part = 0; part < from->parts; part++)
                sum += fabs(sp_part_get(matrix->data, from->part_size, i * from->parts + part));
            magnitudes[i] = (float)(sign * sum);
        }
        bool real_diagonal = is_structured(routine, operand) &&
                             (routine->solves || routine->structure == SP_HERMITIAN);
        for (size_t line = 0; real_diagonal && line < matrix->lines; line++) {
            size_t i = sp_matrix_line(matrix, 0, line) + line;
            magnitudes[i] =
                (float)fabs(sp_part_get(matrix->data, from->part_size, i * from->parts));
        }
    }
    return SP_OK;
}

void sp_operands_free(sp_operands *operands) {
    for (int i = 0; i < SP_OPERANDS; i++) {
        free(operands->matrices[i].data);
        operands->matrices[i].data = NULL;
    }
}
