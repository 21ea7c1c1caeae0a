#include "blas/operands.h"

#include <math.h>
#include <stdlib.h>

/* A multiple of any device's alignment for sub-buffers, in every precision. */
enum { GUARD_ELEMENTS = 2048 };
/* Up to this much memory is kept for the next problem, even if that one needs far less. */
enum { KEPT_BYTES = 64 << 20 };

static void lay_out(sp_matrix *matrix, const sp_problem *problem, int operand,
                    const sp_extent *extent) {
    bool by_rows = (problem->layout == SP_ROW_MAJOR) != extent->transposed;
    matrix->lines = by_rows ? extent->rows : extent->columns;
    matrix->line_length = by_rows ? extent->columns : extent->rows;
    matrix->ld = matrix->line_length + problem->pad + problem->pads[operand];
    size_t item = matrix->lines * matrix->ld, stride = problem->strides[operand];
    /* The check walks through C in order, so the items of its batch must not be interleaved. */
    matrix->stride = problem->repeated >> operand & 1               ? 0
                     : stride && (operand != SP_C || stride > item) ? stride
                                                                    : item;
    matrix->offset = (size_t)problem->offset + problem->offsets[operand];
    matrix->guard = problem->guard ? GUARD_ELEMENTS : 0;
    matrix->length =
        2 * matrix->guard + matrix->offset + (problem->batch - 1) * matrix->stride + item;
}

static void set_scalar(double scalar[2], uint32_t kind, double other, bool real) {
    const double values[][2] = {[SP_ONE] = {1, 0},
                                [SP_ZERO] = {0, 0},
                                [SP_OTHER] = {other, other / 2},
                                [SP_AS_TUNERS] = {2, 0.5}};
    scalar[0] = values[kind][0];
    scalar[1] = real ? 0 : values[kind][1];
}

size_t sp_operands_bytes(const sp_operands *operands, int operand) {
    return operands->matrices[operand].length * sp_precision_size(operands->problem.precision);
}

bool sp_operands_stored_after(const sp_problem *problem) {
    return (problem->uplo == SP_UPPER) == (problem->layout == SP_ROW_MAJOR);
}

sp_line_part sp_operands_written(const sp_operands *operands, size_t line) {
    size_t length = operands->matrices[SP_C].line_length;
    if (!sp_routines[operands->problem.routine].updates)
        return (sp_line_part){0, length};
    return sp_operands_stored_after(&operands->problem) ? (sp_line_part){line, length}
                                                        : (sp_line_part){0, line + 1};
}

bool sp_operand_is_structured(const sp_routine *routine, int operand) {
    return routine->structure != SP_GENERAL && operand == (routine->updates ? SP_C : SP_A);
}

sp_status sp_operands_reserve(sp_operands *operands, int operand, sp_error *error) {
    sp_matrix *matrix = &operands->matrices[operand];
    /* One byte is added, so that an operand which the routine lacks needs no special case. */
    size_t bytes = sp_operands_bytes(operands, operand) + 1;
    if (bytes <= matrix->capacity && matrix->capacity <= KEPT_BYTES)
        return SP_OK;
    void *data = realloc(matrix->capacity ? matrix->data : NULL, bytes);
    if (!data) {
        sp_operands_free(operands);
        return sp_fail(error, SP_FAILED, "the host has no memory for the operands");
    }
    matrix->data = data;
    matrix->capacity = bytes;
    return SP_OK;
}

/* Gives a copy of the struct its own memory for the matrices. */
static sp_status allocate(sp_operands *copy, sp_error *error) {
    for (int i = 0; i < SP_OPERANDS; i++)
        copy->matrices[i].capacity = 0;
    for (int i = 0; i < SP_OPERANDS; i++)
        SP_TRY(sp_operands_reserve(copy, i, error));
    return SP_OK;
}

void sp_operands_lay_out(sp_operands *operands, const sp_problem *problem) {
    *operands = (sp_operands){.problem = *problem};
    const sp_routine *routine = &sp_routines[problem->routine];
    sp_extent extents[SP_OPERANDS];
    sp_problem_extents(problem, extents);
    for (int i = 0; i < SP_OPERANDS; i++)
        if (extents[i].rows)
            lay_out(&operands->matrices[i], problem, i, &extents[i]);
    bool hermitian_update = routine->updates && routine->structure == SP_HERMITIAN;
    bool real = sp_precisions[problem->precision].parts == 1;
    set_scalar(operands->alpha, problem->alpha, -0.75,
               real || (hermitian_update && routine->updates == 1));
    set_scalar(operands->beta, problem->beta, 1.25, real || hermitian_update);
}

sp_status sp_operands_widen(sp_operands *copy, const sp_operands *operands, sp_error *error) {
    *copy = *operands;
    copy->problem.precision = SP_SINGLE;
    SP_TRY(allocate(copy, error));
    for (int i = 0; i < SP_OPERANDS; i++)
        sp_halves_to_floats(copy->matrices[i].data, operands->matrices[i].data,
                            copy->matrices[i].length);
    return SP_OK;
}

uint32_t sp_routine_for_reals(uint32_t routine) {
    switch (routine) {
    case SP_HEMM:
        return SP_SYMM;
    case SP_HERK:
        return SP_SYRK;
    case SP_HER2K:
        return SP_SYR2K;
    case SP_HEMV:
        return SP_SYMV;
    case SP_HER:
        return SP_SYR;
    case SP_HER2:
        return SP_SYR2;
    default:
        return routine;
    }
}

/* As in the reference testers, a complex number's magnitude is |re| + |im|. */
static void take_magnitudes(float *magnitudes, const sp_matrix *matrix, const sp_precision *from,
                            float sign) {
    const void *data = matrix->data;
    size_t size = from->part_size, length = matrix->length;
    if (size < sizeof(float)) {
        sp_halves_to_floats(magnitudes, data, length);
        for (size_t i = 0; i < length; i++)
            magnitudes[i] = sign * fabsf(magnitudes[i]);
    } else if (from->parts == 1) {
        for (size_t i = 0; i < length; i++)
            magnitudes[i] = sign * (float)fabs(sp_part_get(data, size, i));
    } else {
        for (size_t i = 0; i < length; i++)
            magnitudes[i] = sign * (float)(fabs(sp_part_get(data, size, 2 * i)) +
                                           fabs(sp_part_get(data, size, 2 * i + 1)));
    }
}

sp_status sp_operands_magnitudes(sp_operands *copy, const sp_operands *operands, sp_error *error) {
    *copy = *operands;
    copy->problem.precision = SP_SINGLE;
    copy->problem.routine = sp_routine_for_reals(copy->problem.routine);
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
        take_magnitudes(magnitudes, matrix, from, operand == SP_A && routine->solves ? -1 : 1);
        bool real_diagonal = sp_operand_is_structured(routine, operand) &&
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
        if (operands->matrices[i].capacity)
            free(operands->matrices[i].data);
        operands->matrices[i].data = NULL;
        operands->matrices[i].capacity = 0;
    }
}
