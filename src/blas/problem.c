#include "blas/problem.h"

#include "base/array.h"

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
    CALL = BIT(SP_F_ROUTINE) | BIT(SP_F_PRECISION) | BIT(SP_F_GUARD) | BIT(SP_F_SEED),
    ROW = CALL | BIT(SP_F_N) | BIT(SP_F_LAYOUT) | BIT(SP_F_OFFSET) | BIT(SP_F_PAD),
    SCALED = BIT(SP_F_ALPHA) | BIT(SP_F_BETA),
    OUTER = VECTOR | BIT(SP_F_ALPHA) | BIT(SP_F_UPLO),
    /* Here a transposed A stands for flipped windows. */
    IMAGE = CALL | BIT(SP_F_M) | BIT(SP_F_K) | BIT(SP_F_TRANSA) | BIT(SP_F_OFFSET),
    ALL = BIT(SP_PRECISIONS) - 1,
    COMPLEX = BIT(SP_COMPLEX_SINGLE) | BIT(SP_COMPLEX_DOUBLE),
    REAL = ALL & ~COMPLEX,
    TRSM_BLOCK = 16,
};

#define ELEMENTWISE(count) .shallow = true, .form = SP_ELEMENTWISE, .inputs = (count)
#define REDUCTION(count) .shallow = true, .form = SP_REDUCTION, .inputs = (count)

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
    [SP_GEMV_ROUTINE] = {SP_GENERAL, VECTOR | BIT(SP_F_K) | BIT(SP_F_TRANSA) | SCALED,
                         .precisions = ALL},
    [SP_SYMV] = {SP_SYMMETRIC, VECTOR | BIT(SP_F_UPLO) | SCALED, .precisions = REAL},
    [SP_HEMV] = {SP_HERMITIAN, VECTOR | BIT(SP_F_UPLO) | SCALED, .precisions = COMPLEX},
    [SP_TRMV] = {SP_TRIANGULAR, VECTOR | TRIANGLE, .precisions = ALL},
    [SP_GER] = {SP_GENERAL, MATRIX, ALL, .shallow = true},
    [SP_SYR] = {SP_SYMMETRIC, OUTER, REAL, .updates = 1, .shallow = true},
    [SP_SYR2] = {SP_SYMMETRIC, OUTER, REAL, .updates = 2, .shallow = true},
    [SP_HER] = {SP_HERMITIAN, OUTER, COMPLEX, .updates = 1, .shallow = true},
    [SP_HER2] = {SP_HERMITIAN, OUTER, COMPLEX, .updates = 2, .shallow = true},
    [SP_AXPY] = {SP_GENERAL, ROW | BIT(SP_F_ALPHA), ALL, ELEMENTWISE(1)},
    [SP_AXPY_BATCHED] = {SP_GENERAL, ROW | BIT(SP_F_ALPHA) | BIT(SP_F_BATCH), ALL, ELEMENTWISE(1)},
    [SP_COPY] = {SP_GENERAL, ROW, ALL, ELEMENTWISE(1)},
    [SP_SCAL] = {SP_GENERAL, ROW | BIT(SP_F_ALPHA), ALL, ELEMENTWISE(0)},
    [SP_SWAP] = {SP_GENERAL, ROW | BIT(SP_F_SIDE), ALL, ELEMENTWISE(1)},
    [SP_HAD] = {SP_GENERAL, ROW | SCALED, ALL, ELEMENTWISE(2)},
    [SP_DOT] = {SP_GENERAL, ROW, ALL, REDUCTION(2)},
    [SP_NRM2] = {SP_GENERAL, ROW, ALL, REDUCTION(1)},
    [SP_ASUM] = {SP_GENERAL, ROW, ALL, REDUCTION(1)},
    /* Before CLBlast 1.6, its result is wrong with offsets, increments and complex numbers. */
    [SP_AMAX] = {SP_GENERAL, CALL | BIT(SP_F_N), REAL, REDUCTION(1)},
    [SP_OMATCOPY] = {SP_GENERAL, MATRIX | BIT(SP_F_TRANSA), ALL, ELEMENTWISE(1)},
    [SP_IM2COL] = {SP_GENERAL, IMAGE, ALL, .form = SP_UNFOLDING, .inputs = 1},
    [SP_COL2IM] = {SP_GENERAL, IMAGE, ALL, .form = SP_FOLDING, .inputs = 1},
    [SP_CONVGEMM] = {SP_GENERAL, IMAGE | BIT(SP_F_N) | BIT(SP_F_BATCH), REAL,
                     .form = SP_CONVOLUTION, .inputs = 2},
};

const char *const sp_routine_names[SP_ROUTINES + 1] = {
    "gemm",   "gemm-batched", "gemm-strided-batched",
    "symm",   "hemm",         "trmm",
    "trsm",   "trsv",         "syrk",
    "syr2k",  "herk",         "her2k",
    "gemv",   "symv",         "hemv",
    "trmv",   "ger",          "syr",
    "syr2",   "her",          "her2",
    "axpy",   "axpy-batched", "copy",
    "scal",   "swap",         "had",
    "dot",    "nrm2",         "asum",
    "amax",   "omatcopy",     "im2col",
    "col2im", "convgemm",     NULL};

uint32_t sp_problem_get(const sp_problem *problem, sp_field field) {
    uint32_t value;
    memcpy(&value, (const char *)problem + field * sizeof value, sizeof value);
    return value;
}

void sp_problem_set(sp_problem *problem, sp_field field, uint32_t value) {
    memcpy((char *)problem + field * sizeof value, &value, sizeof value);
}

bool sp_problem_uses(const sp_problem *problem, sp_field field) {
    if (field == SP_F_VALUES)
        return true;
    sp_field general = field >= SP_F_STRIDES   ? SP_F_BATCH
                       : field >= SP_F_PADS    ? SP_F_PAD
                       : field >= SP_F_OFFSETS ? SP_F_OFFSET
                                               : field;
    return sp_routines[problem->routine].fields & BIT(general);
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
    if (!sp_problem_uses(problem, SP_F_M))
        problem->m = 1;
    if (!sp_problem_uses(problem, SP_F_N))
        problem->n = sp_routines[problem->routine].updates ? problem->m : 1;
    if (!sp_problem_uses(problem, SP_F_K))
        problem->k = sp_routines[problem->routine].shallow ? 1
                     : problem->side == SP_LEFT            ? problem->m
                                                           : problem->n;
    problem->transa = sp_problem_transpose(problem, problem->transa);
    if (problem->values == SP_EQUAL_VALUES && sp_problem_terms(problem) > 1)
        problem->alpha = problem->beta = problem->diag = problem->seed = 0;
    else if (problem->values == SP_EQUAL_VALUES || problem->beta != SP_ZERO ||
             sp_problem_is_blocked(problem))
        problem->values = SP_RANDOM_VALUES;
}

sp_problem sp_problem_square(const sp_problem *pattern, uint32_t size) {
    sp_problem problem = *pattern;
    problem.m = problem.n = problem.k = size;
    sp_problem_normalize(&problem);
    return problem;
}

/* Which kernel a matrix-vector product launches depends on the offset and padding of its matrix,
 * and not on those of its vectors. */
static bool is_matrix_vector(const sp_problem *problem) {
    return problem->routine >= SP_GEMV_ROUTINE && problem->routine <= SP_TRMV;
}

/* A stride that leaves a gap, or repeats a matrix, gives the later matrices an offset. */
unsigned sp_problem_traits(const sp_problem *problem) {
    bool strided = problem->routine == SP_GEMM_STRIDED,
         placed = problem->offset || (strided && problem->repeated), padded = problem->pad;
    for (int i = 0; i < (is_matrix_vector(problem) ? SP_B : SP_OPERANDS); i++) {
        placed |= problem->offsets[i] ||
                  (strided && problem->batch > 1 && (problem->strides[i] || problem->pads[i]));
        padded |= problem->pads[i] > 0;
    }
    return (problem->beta == SP_ZERO ? SP_BETA_ZERO : 0) | (placed ? SP_HAS_OFFSETS : 0) |
           (padded ? SP_PADDED_LD : 0);
}

void sp_problem_set_traits(sp_problem *problem, unsigned traits) {
    /* An offset of this many elements keeps a matrix aligned, as programs do. */
    enum { SOME = 16 };
    for (sp_field field = SP_F_OFFSETS; field <= SP_F_REPEATED; field++)
        sp_problem_set(problem, field, 0);
    problem->beta = traits & SP_BETA_ZERO && sp_problem_uses(problem, SP_F_BETA) ? SP_ZERO : SP_ONE;
    problem->offset = traits & SP_HAS_OFFSETS ? SOME : 0;
    *(is_matrix_vector(problem) ? &problem->pads[SP_A] : &problem->pad) =
        traits & SP_PADDED_LD ? SOME : 0;
}

sp_problem sp_problem_kind(const sp_problem *problem) {
    sp_problem kind = *problem;
    kind.alpha = SP_ONE;
    sp_problem_set_traits(&kind, sp_problem_traits(problem));
    return kind;
}

bool sp_problem_is_placed(const sp_problem *problem) {
    bool placed = false;
    for (sp_field field = SP_F_OFFSETS; field <= SP_F_REPEATED; field++)
        placed |= sp_problem_get(problem, field) != 0;
    return placed;
}

sp_problem sp_problem_mirrored(const sp_problem *problem) {
    static const sp_field pairs[] = {SP_F_M, SP_F_TRANSA, SP_F_OFFSETS, SP_F_PADS};
    sp_problem mirrored = *problem;
    mirrored.layout = !problem->layout;
    for (size_t i = 0; i < SP_COUNT(pairs); i++) {
        sp_problem_set(&mirrored, pairs[i], sp_problem_get(problem, pairs[i] + 1));
        sp_problem_set(&mirrored, pairs[i] + 1, sp_problem_get(problem, pairs[i]));
    }
    return mirrored;
}

sp_problem sp_problem_of_key(const sp_call_key *key, uint32_t precision) {
    sp_problem problem = {key->routine, precision,  key->m,      key->n,
                          key->k,       key->batch, key->layout, key->transa,
                          key->transb,  key->side,  key->uplo,   .diag = key->diag};
    sp_problem_normalize(&problem);
    return problem;
}

sp_call_shape sp_problem_shape(const sp_problem *p) {
    sp_call_shape shape = {{p->routine, p->m, p->n, p->k, p->batch, p->layout, p->transa, p->transb,
                            p->side, p->uplo, p->diag},
                           p->precision,
                           .beta_zero = p->beta == SP_ZERO,
                           .scaled = p->alpha != SP_ONE};
    for (unsigned i = 0; i < SP_OPERANDS; i++) {
        bool spread = p->routine == SP_GEMM_STRIDED && (p->strides[i] || p->repeated >> i & 1);
        shape.displaced |= p->offset || p->offsets[i] || spread ? BIT(i) : 0;
        shape.padded |= p->pad || p->pads[i] ? BIT(i) : 0;
    }
    /* Padding gives a vector an increment in only one of the layouts. */
    if (SP_REDUCING >> p->routine & 1) {
        shape.padded = p->layout == SP_COLUMN_MAJOR ? shape.padded : 0;
        shape.key.layout = 0;
    } else if (p->layout == SP_COLUMN_MAJOR &&
               (p->routine == SP_TRSV || p->routine == SP_GEMV_ROUTINE)) {
        shape.padded &= BIT(SP_A);
    }
    return shape;
}

uint64_t sp_problem_hash(uint64_t hash, const sp_problem *problem) {
    return sp_hash(hash, problem,
                   sp_problem_is_placed(problem) ? offsetof(sp_problem, values)
                                                 : offsetof(sp_problem, offsets));
}

static double volume(const sp_problem *problem) {
    return (double)problem->m * problem->n * problem->k;
}

double sp_problem_terms(const sp_problem *p) {
    const sp_routine *routine = &sp_routines[p->routine];
    if (routine->form == SP_REDUCTION)
        return p->routine == SP_AMAX ? 1 : p->n;
    if (routine->form == SP_CONVOLUTION)
        return (double)p->k * SP_WINDOW * SP_WINDOW;
    return routine->form == SP_PRODUCT && !routine->shallow ? fmax(routine->updates, 1) * p->k : 1;
}

double sp_problem_flops(const sp_problem *problem) {
    double per_product = sp_precisions[problem->precision].parts == 2 ? 8 : 2;
    const sp_routine *routine = &sp_routines[problem->routine];
    if (routine->form >= SP_UNFOLDING)
        return per_product * SP_WINDOW * SP_WINDOW * problem->m * volume(problem) * problem->batch;
    if (routine->updates) {
        double triangle = problem->m * (problem->m + 1.0) / 2;
        return per_product * routine->updates * triangle * problem->k;
    }
    double filled = routine->structure == SP_TRIANGULAR ? 0.5 : 1;
    return per_product * filled * volume(problem) * problem->batch;
}

bool sp_problem_is_blocked(const sp_problem *problem) {
    return problem->routine < SP_GEMV_ROUTINE;
}

static void product_extents(const sp_problem *p, sp_extent extents[SP_OPERANDS]) {
    const sp_routine *routine = &sp_routines[p->routine];
    extents[SP_A] = (sp_extent){p->m, p->k, p->transa != SP_PLAIN};
    extents[SP_B] = (sp_extent){p->k, p->n, p->transb != SP_PLAIN};
    if (routine->updates) {
        extents[SP_B] = routine->updates == 2 ? extents[SP_A] : (sp_extent){0};
    } else if (routine->structure != SP_GENERAL) {
        extents[SP_A] = (sp_extent){p->k, p->k, false};
        extents[SP_B] = routine->structure == SP_TRIANGULAR ? (sp_extent){0} : extents[SP_C];
    }
}

void sp_problem_extents(const sp_problem *p, sp_extent extents[SP_OPERANDS]) {
    const sp_routine *routine = &sp_routines[p->routine];
    uint64_t side = p->m + SP_WINDOW - UINT64_C(1), patches = (uint64_t)p->m * p->m,
             patch = (uint64_t)p->k * SP_WINDOW * SP_WINDOW;
    const sp_extent whole = {p->m, p->n, false}, image = {p->k, side * side, false},
                    unfolded = {patch, patches, false};
    const sp_extent by_form[][SP_OPERANDS] = {
        [SP_PRODUCT] = {[SP_C] = whole},
        [SP_ELEMENTWISE] = {{p->m, p->n, p->transa != SP_PLAIN}, whole, whole},
        [SP_REDUCTION] = {whole, whole, {1, 1, false}},
        [SP_UNFOLDING] = {image, {0}, unfolded},
        [SP_FOLDING] = {unfolded, {0}, image},
        [SP_CONVOLUTION] = {image, {p->n, patch, false}, {p->n, patches, false}}};
    for (unsigned i = 0; i < SP_OPERANDS; i++)
        extents[i] = i == SP_C || i < routine->inputs ? by_form[routine->form][i] : (sp_extent){0};
    if (routine->form == SP_PRODUCT)
        product_extents(p, extents);
}

void sp_problem_bytes(const sp_problem *problem, double *largest, double *total) {
    sp_extent extents[SP_OPERANDS];
    sp_problem_extents(problem, extents);
    *largest = *total = 0;
    for (const sp_extent *e = extents; e < extents + SP_OPERANDS; e++) {
        double rows = (double)e->rows, columns = (double)e->columns,
               lines = (problem->layout == SP_ROW_MAJOR) != e->transposed ? rows : columns;
        size_t i = (size_t)(e - extents);
        double item = rows * columns + lines * ((double)problem->pad + problem->pads[i]),
               elements = (double)problem->offset + problem->offsets[i] +
                          problem->batch * fmax(item, problem->strides[i]);
        double bytes = e->rows ? elements * (double)sp_precision_size(problem->precision) : 0;
        *largest = fmax(*largest, bytes);
        *total += bytes;
    }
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
