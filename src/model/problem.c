#include "model/problem.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(sp_problem) == SP_FIELDS * sizeof(uint32_t), "one field per member");

#define BIT(index) (1U << (index))
enum {
    VECTOR = BIT(SP_F_ROUTINE) | BIT(SP_F_PRECISION) | BIT(SP_F_M) | BIT(SP_F_LAYOUT) |
             BIT(SP_F_OFFSET) | BIT(SP_F_PAD) | BIT(SP_F_GUARD) | BIT(SP_F_SEED),
    MATRIX = VECTOR | BIT(SP_F_N) | BIT(SP_F_ALPHA),
    PRODUCT = MATRIX | BIT(SP_F_K) | BIT(SP_F_BETA) | BIT(SP_F_TRANSA) | BIT(SP_F_TRANSB),
    MIRROR = MATRIX | BIT(SP_F_BETA) | BIT(SP_F_SIDE) | BIT(SP_F_UPLO),
    TRIANGLE = BIT(SP_F_UPLO) | BIT(SP_F_TRANSA) | BIT(SP_F_DIAG),
    UPDATE =
        VECTOR | BIT(SP_F_K) | BIT(SP_F_ALPHA) | BIT(SP_F_BETA) | BIT(SP_F_UPLO) | BIT(SP_F_TRANSA),
    ALL = BIT(SP_PRECISIONS) - 1,
    COMPLEX = BIT(SP_COMPLEX_SINGLE) | BIT(SP_COMPLEX_DOUBLE),
    TRSM_BLOCK = 16,
};

const sp_routine sp_routines[SP_ROUTINES] = {
    [SP_GEMM] = {SP_GENERAL, PRODUCT, ALL, .switches = true},
    [SP_GEMM_BATCHED] = {SP_GENERAL, PRODUCT | BIT(SP_F_BATCH), ALL, .switches = true},
    [SP_GEMM_STRIDED] = {SP_GENERAL, PRODUCT | BIT(SP_F_BATCH), ALL, .switches = true},
    [SP_SYMM] = {SP_SYMMETRIC, MIRROR, ALL, .switches = true},
    [SP_HEMM] = {SP_HERMITIAN, MIRROR, COMPLEX, .switches = true},
    [SP_TRMM] = {SP_TRIANGULAR, MATRIX | TRIANGLE | BIT(SP_F_SIDE), ALL, .switches = true},
    [SP_TRSM] = {SP_TRIANGULAR, MATRIX | TRIANGLE | BIT(SP_F_SIDE), ALL & ~BIT(SP_HALF),
                 .solves = true, .switches = true},
    [SP_TRSV] = {SP_TRIANGULAR, VECTOR | TRIANGLE, ALL & ~BIT(SP_HALF), .solves = true},
    [SP_SYRK] = {SP_SYMMETRIC, UPDATE, ALL, .updates = 1},
    [SP_SYR2K] = {SP_SYMMETRIC, UPDATE, ALL, .updates = 2},
    [SP_HERK] = {SP_HERMITIAN, UPDATE, COMPLEX, .updates = 1},
    [SP_HER2K] = {SP_HERMITIAN, UPDATE, COMPLEX, .updates = 2},
};

const char *const sp_routine_names[SP_ROUTINES + 1] = {
    "gemm",  "gemm-batched", "gemm-strided-batched",
    "symm",  "hemm",         "trmm",
    "trsm",  "trsv",         "syrk",
    "syr2k", "herk",         "her2k",
    NULL};

uint32_t sp_problem_get(const sp_problem *problem, sp_field field) {
    uint32_t value;
    memcpy(&value, (const char *)problem + field * sizeof value, sizeof value);
    return value;
}

void sp_problem_set(sp_problem *problem, sp_field field, uint32_t value) {
    memcpy((char *)problem + field * sizeof value, &value, sizeof value);
}

bool sp_problem_uses(const sp_problem *problem, sp_field field) {
    return sp_routines[problem->routine].fields & BIT(field);
}

bool sp_problem_exists(const sp_problem *problem) {
    return sp_routines[problem->routine].precisions & BIT(problem->precision);
}

uint32_t sp_problem_transpose(const sp_problem *problem, uint32_t transpose) {
    const sp_routine *routine = &sp_routines[problem->routine];
    if (!routine->updates || transpose == SP_PLAIN)
        return transpose;
    return routine->structure == SP_HERMITIAN ? SP_CONJUGATED : SP_TRANSPOSED;
}

void sp_problem_normalize(sp_problem *problem) {
    for (sp_field field = 0; field < SP_FIELDS; field++)
        if (!sp_problem_uses(problem, field))
            sp_problem_set(problem, field, 0);
    if (!problem->batch)
        problem->batch = 1;
    if (!sp_problem_uses(problem, SP_F_N))
        problem->n = sp_routines[problem->routine].updates ? problem->m : 1;
    if (!sp_problem_uses(problem, SP_F_K))
        problem->k = problem->side == SP_LEFT ? problem->m : problem->n;
    problem->transa = sp_problem_transpose(problem, problem->transa);
}

sp_problem sp_problem_square(const sp_problem *pattern, uint32_t size) {
    sp_problem problem = *pattern;
    problem.m = problem.n = problem.k = size;
    sp_problem_normalize(&problem);
    return problem;
}

unsigned sp_problem_traits(const sp_problem *problem) {
    return (problem->beta == SP_ZERO ? SP_BETA_ZERO : 0) | (problem->offset ? SP_HAS_OFFSETS : 0) |
           (problem->pad ? SP_PADDED_LD : 0);
}

void sp_problem_set_traits(sp_problem *problem, unsigned traits) {
    /* Programs keep their matrices aligned, and so does this many elements. */
    enum { SOME = 16 };
    problem->beta = traits & SP_BETA_ZERO && sp_problem_uses(problem, SP_F_BETA) ? SP_ZERO : SP_ONE;
    problem->offset = traits & SP_HAS_OFFSETS ? SOME : 0;
    problem->pad = traits & SP_PADDED_LD ? SOME : 0;
}

static double volume(const sp_problem *problem) {
    return (double)problem->m * problem->n * problem->k;
}

double sp_problem_flops(const sp_problem *problem) {
    double per_product = sp_precisions[problem->precision].parts == 2 ? 8 : 2;
    const sp_routine *routine = &sp_routines[problem->routine];
    if (routine->updates) {
        double triangle = problem->m * (problem->m + 1.0) / 2;
        return per_product * routine->updates * triangle * problem->k;
    }
    double filled = routine->structure == SP_TRIANGULAR ? 0.5 : 1;
    return per_product * filled * volume(problem) * problem->batch;
}

static double matrix_bytes(const sp_problem *problem, double rows, double columns,
                           uint32_t transpose) {
    double lines = (problem->layout == SP_ROW_MAJOR) == (transpose == SP_PLAIN) ? rows : columns;
    return (problem->offset + problem->batch * (rows * columns + lines * problem->pad)) *
           (double)sp_precision_size(problem->precision);
}

void sp_problem_bytes(const sp_problem *problem, double *largest, double *total) {
    const sp_routine *routine = &sp_routines[problem->routine];
    double m = problem->m, n = problem->n, k = problem->k;
    double a = matrix_bytes(problem, m, k, problem->transa),
           b = matrix_bytes(problem, k, n, problem->transb),
           c = matrix_bytes(problem, m, n, SP_PLAIN);
    if (routine->updates) {
        b = routine->updates == 2 ? a : 0;
    } else if (routine->structure != SP_GENERAL) {
        a = matrix_bytes(problem, k, k, SP_PLAIN);
        b = routine->structure == SP_TRIANGULAR ? 0 : c;
    }
    *largest = fmax(fmax(a, b), c);
    *total = a + b + c;
}

/* TRSM solves one block of rows with a small GEMM, then updates the rest with a tall one. */
static double trsm_indirect_share(const sp_problem *problem, double limit) {
    double width = problem->side == SP_LEFT ? problem->n : problem->m;
    double all = 0, indirect = 0;
    for (uint32_t done = 0; done < problem->k; done += TRSM_BLOCK) {
        double block = fmin(TRSM_BLOCK, problem->k - done);
        double products[] = {block * block * width, (problem->k - done - block) * block * width};
        for (size_t i = 0; i < SP_COUNT(products); i++) {
            all += products[i];
            indirect += products[i] >= limit ? products[i] : 0;
        }
    }
    return indirect / all;
}

double sp_problem_indirect_share(const sp_problem *problem, uint32_t threshold) {
    double limit = (double)threshold * threshold * threshold;
    if (sp_routines[problem->routine].updates)
        return 1;
    if (problem->routine == SP_TRSM)
        return trsm_indirect_share(problem, limit);
    return volume(problem) >= limit ? 1 : 0;
}

uint32_t sp_problem_direct_from(const sp_problem *problem) {
    uint32_t low = 0, high = SP_THRESHOLD_MAX;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (sp_problem_indirect_share(problem, middle) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
