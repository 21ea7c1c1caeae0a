#include "workload/cases.h"

#include "base/random.h"
#include "clblast/family/family.h"

#include <string.h>

/* Tiny sizes, primes, and either side of the multiples of any tile. */
static const uint32_t sizes[] = {1,  2,  3,  7,  8,  9,   13,  15,  16,  17,  31,  32, 33,
                                 61, 63, 64, 65, 96, 127, 128, 129, 191, 255, 256, 257};
static const uint32_t skinny[][3] = {{1, 1, 1021},  {1021, 1, 67},  {1, 1021, 67},
                                     {509, 509, 1}, {16, 16, 4096}, {3, 700, 5}};

/* Cases around a larger T take too long to be part of every validation. */
enum { LARGEST_THRESHOLD = 2048, SMALL_SIZES = 17 };

/* SYRK's diagonal is a sum of squares. In half precision a longer sum grows so large that most of
 * its terms round to nothing, and a correct device would fail. */
enum { HALF_SYRK_DEPTH = 1024 };
/* An image's operands grow as the square of its side. */
enum { IMAGE_SIDE = 20, IMAGE_CHANNELS = 33 };

typedef struct maker {
    const sp_problem *pattern;
    const sp_case_options *options;
    sp_workload *cases;
    uint64_t random;
    size_t made;
} maker;

/* Sets the fields to combination `number`, which wraps around after the last one. Returns the
 * number of combinations. */
static size_t combine(const maker *m, sp_problem *problem, size_t number) {
    size_t combinations = 1;
    for (sp_field field = SP_F_LAYOUT; field <= SP_F_DIAG; field++) {
        uint32_t values[3] = {0};
        size_t count = 0;
        uint64_t allowed = m->options->allowed[field];
        for (uint32_t value = 0; sp_field_words[field][value] && sp_problem_uses(problem, field);
             value++) {
            /* A rank update takes T and C as the same transpose. */
            uint32_t taken = field == SP_F_TRANSA ? sp_problem_transpose(problem, value) : value;
            if ((!allowed || allowed >> value & 1) && (count == 0 || values[count - 1] != taken))
                values[count++] = taken;
        }
        if (count == 0)
            continue;
        sp_problem_set(problem, field, values[number / combinations % count]);
        combinations *= count;
    }
    return combinations;
}

/* A tight case is one without offsets or padding, so that the indirect path may use the buffers in
 * place. */
static sp_status add(maker *m, uint32_t rows, uint32_t columns, uint32_t depth, bool tight,
                     sp_error *error) {
    sp_problem problem = *m->pattern;
    combine(m, &problem, m->made++);
    if (sp_routines[problem.routine].updates)
        columns = rows;
    if (problem.routine == SP_SYRK && problem.precision == SP_HALF && depth > HALF_SYRK_DEPTH)
        depth = HALF_SYRK_DEPTH;
    if (sp_routines[problem.routine].form >= SP_UNFOLDING) {
        rows = 1 + (rows - 1) % IMAGE_SIDE;
        depth = 1 + (depth - 1) % IMAGE_CHANNELS;
    }
    problem.m = rows;
    problem.n = columns;
    problem.k = depth;
    bool large = (uint64_t)rows * columns * depth > 1U << 24;
    problem.batch = m->options->batch ? m->options->batch
                    : large           ? 1
                                      : 1 + sp_random_below(&m->random, 3);
    /* A zero alpha hides the product, so it is rare, and never wasted on a large case. */
    problem.alpha = !large && m->made % 7 == 0       ? SP_ZERO
                    : sp_random_below(&m->random, 2) ? SP_OTHER
                                                     : SP_ONE;
    problem.beta = sp_random_below(&m->random, 3);
    problem.offset = tight ? 0 : sp_random_below(&m->random, 3) * 5;
    problem.pad = tight ? 0 : sp_random_below(&m->random, 3) * 3;
    /* Without guard zones, a checking implementation such as Oclgrind sees every stray read. */
    problem.guard = sp_random_below(&m->random, 4) > 0;
    problem.seed = m->options->seed;
    sp_problem_normalize(&problem);
    uint32_t limit = m->options->max_size;
    if (limit && (problem.m > limit || problem.n > limit || problem.k > limit))
        return SP_OK;
    return sp_workload_add(m->cases, &problem, 1, error);
}

static uint32_t any_size(maker *m, uint32_t among) {
    return sizes[sp_random_below(&m->random, among)];
}

sp_status sp_cases_make(const sp_problem *pattern, const sp_case_options *options,
                        sp_workload *cases, sp_error *error) {
    maker m = {pattern, options, cases, options->seed, 0};
    sp_problem scratch = *pattern;
    size_t combinations = combine(&m, &scratch, 0), count = SP_COUNT(sizes);
    bool updates = sp_routines[pattern->routine].updates;
    for (size_t i = 0; i < count; i++) {
        SP_TRY(add(&m, sizes[i], sizes[i], sizes[i], sizes[i] % 32 == 0, error));
        SP_TRY(add(&m, sizes[i], sizes[(i + 9) % count], sizes[(i + 17) % count], false, error));
    }
    /* The operands of these tight cases are not all square, so that swapped dimensions show. */
    for (size_t i = 0; i < combinations; i++)
        SP_TRY(add(&m, 128, 64, updates ? 64 : 128, true, error));
    for (size_t i = 0; i < 2 * combinations; i++) {
        uint32_t rows = any_size(&m, SMALL_SIZES), columns = any_size(&m, SMALL_SIZES);
        SP_TRY(add(&m, rows, columns, any_size(&m, SMALL_SIZES), false, error));
    }
    for (size_t i = 0; i < SP_COUNT(skinny); i++)
        SP_TRY(add(&m, skinny[i][0], skinny[i][1], skinny[i][2], false, error));
    if (!sp_problem_is_blocked(pattern))
        return sp_cases_make_round(pattern, options->max_size, cases, error);
    /* A rank update has one path only, so it needs no cases around T. */
    if (updates)
        return SP_OK;
    for (uint32_t size = options->threshold - 1;
         options->threshold > 1 && options->threshold <= LARGEST_THRESHOLD &&
         size <= options->threshold + 1;
         size++)
        SP_TRY(add(&m, size, size, size, size == options->threshold, error));
    return SP_OK;
}

sp_status sp_cases_make_narrow(const sp_problem *pattern, const sp_case_options *options,
                               sp_workload *cases, sp_error *error) {
    /* The fast kernels take whole blocks, and no offset. */
    enum { BLOCKS = 256, WIDEST = 3 };
    maker m = {pattern, options, cases, options->seed, 0};
    sp_problem scratch = *pattern;
    size_t combinations = combine(&m, &scratch, 0);
    for (size_t i = 0; i < 4 * combinations; i++) {
        bool by_rows = i / combinations % 2, tight = i / combinations >= 2;
        uint32_t narrow = 1 + sp_random_below(&m.random, WIDEST),
                 wide = tight ? BLOCKS : any_size(&m, SP_COUNT(sizes)),
                 depth = tight ? 2 * BLOCKS : any_size(&m, SP_COUNT(sizes));
        SP_TRY(add(&m, by_rows ? narrow : wide, by_rows ? wide : narrow, depth, tight, error));
    }
    return SP_OK;
}

sp_status sp_cases_make_round(const sp_problem *pattern, uint32_t max_size, sp_workload *cases,
                              sp_error *error) {
    static const struct {
        sp_routine_set routines;
        sp_problem call;
    } all[] = {
#define ELEMENTWISE                                                                                \
    (SP_ROUTINE(SP_AXPY) | SP_ROUTINE(SP_COPY) | SP_ROUTINE(SP_SCAL) | SP_ROUTINE(SP_SWAP) |       \
     SP_ROUTINE(SP_HAD))
        {SP_ROUTINE(SP_GEMV_ROUTINE), {.m = 2048, .k = 512}},
        {SP_ROUTINE(SP_GEMV_ROUTINE), {.m = 2048, .k = 512, .layout = SP_COLUMN_MAJOR}},
        {SP_ROUTINE(SP_GEMV_ROUTINE),
         {.m = 1024, .k = 2048, .transa = SP_TRANSPOSED, .layout = SP_COLUMN_MAJOR}},
        {SP_ROUTINE(SP_GEMV_ROUTINE), {.m = 2048, .k = 2048, .transa = SP_TRANSPOSED}},
        {ELEMENTWISE, {.n = 1 << 18}},
        {ELEMENTWISE, {.n = 256 * 263, .side = SP_RIGHT}},
        {SP_REDUCING | SP_ROUTINE(SP_AMAX), {.n = 10007}},
        {SP_ROUTINE(SP_OMATCOPY), {.m = 1024, .n = 1024}},
        {SP_ROUTINE(SP_OMATCOPY), {.m = 1024, .n = 1024, .transa = SP_TRANSPOSED}},
        {SP_ROUTINE(SP_CONVGEMM), {.m = 16, .n = 64, .k = 8, .batch = 2}}};
    for (size_t i = 0; i < SP_COUNT(all); i++) {
        sp_problem call = all[i].call;
        call.routine = pattern->routine;
        call.precision = pattern->precision;
        call.alpha = call.beta = SP_OTHER;
        call.guard = 1;
        sp_problem_normalize(&call);
        bool fits = !max_size || (call.m <= max_size && call.n <= max_size && call.k <= max_size);
        if (all[i].routines & SP_ROUTINE(pattern->routine) && fits)
            SP_TRY(sp_workload_add(cases, &call, 1, error));
    }
    return SP_OK;
}

sp_problem sp_case_odd(const sp_problem *pattern) {
    /* Three tiles of any width up to 128, since the rank updates skip whole tiles. */
    enum { RANK_UPDATE_ORDER = 259 };
    const sp_routine *routine = &sp_routines[pattern->routine];
    sp_problem odd = *pattern;
    odd.m = routine->updates ? RANK_UPDATE_ORDER : routine->form >= SP_UNFOLDING ? 13 : 67;
    odd.n = 129;
    odd.k = 35;
    odd.batch = 3;
    odd.alpha = odd.beta = SP_OTHER;
    odd.offset = 5;
    odd.pad = 3;
    odd.guard = 1;
    sp_problem_normalize(&odd);
    return odd;
}

/* The remainder is kept, so that the call launches the kernels that it did. */
static void cut(uint32_t *side, uint32_t block) {
    *side = *side > block ? block + *side % block : *side;
}

bool sp_case_sum_of(const sp_problem *call, sp_problem *sum) {
    const sp_routine *routine = &sp_routines[call->routine];
    bool square = routine->structure != SP_GENERAL && !routine->updates;
    *sum = *call;
    if (!square || call->side == SP_RIGHT)
        cut(&sum->m, call->routine == SP_GEMV_ROUTINE  ? 1024
                     : routine->form == SP_CONVOLUTION ? 4
                                                       : 128);
    if (routine->form != SP_REDUCTION && (!square || call->side == SP_LEFT))
        cut(&sum->n, 128);
    sum->batch = 1;
    memset(sum->strides, 0, sizeof sum->strides);
    sum->repeated = sum->guard = 0;
    sum->values = SP_EQUAL_VALUES;
    sp_problem_normalize(sum);
    return sum->values == SP_EQUAL_VALUES;
}

bool sp_case_long_sum(const sp_problem *pattern, sp_problem *sum) {
    const sp_routine *routine = &sp_routines[pattern->routine];
    bool square = routine->structure != SP_GENERAL && !routine->updates;
    sp_problem call = sp_case_odd(pattern);
    call.m = call.n = 3;
    call.k = routine->form == SP_CONVOLUTION ? 1027 : 16387;
    if (square)
        *(call.side == SP_LEFT ? &call.m : &call.n) = 1027;
    if (routine->form == SP_REDUCTION)
        call.n = (1 << 22) + 3;
    sp_problem_normalize(&call);
    return sp_case_sum_of(&call, sum);
}

sp_status sp_cases_add_tuned(const sp_kernel *kernel, uint32_t precision, sp_workload *cases,
                             sp_error *error) {
    sp_problem call;
    for (size_t i = 0; sp_family_call(kernel, i, precision, &call); i++)
        SP_TRY(sp_workload_add(cases, &call, 1, error));
    return SP_OK;
}
