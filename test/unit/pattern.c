/* The check against a pattern's result agrees with the check against the whole product. */
#include "blas/pattern.h"

#include "base/array.h"
#include "base/random.h"
#include "measure/device/check.h"
#include "routine.h"
#include "support/unit.h"

typedef enum fault {
    NONE,
    BELOW_BOUND,
    ABOVE_BOUND,
    NOT_A_NUMBER,
    INFINITE,
    DROPPED_TERM,
    SINGLE_ACCURACY,
    SWAPPED_ELEMENTS,
    TRANSPOSED_TILE,
    WRONG_REPETITION,
    OTHER_TRIANGLE,
    FAULTS
} fault;

typedef struct fixture {
    sp_operands operands;
    sp_reference full, cheap;
    const sp_precision *precision;
    void *right, *output;
    uint64_t random;
} fixture;

static void compute(const sp_operands *operands, void *output) {
    if (operands->problem.precision != SP_HALF) {
        memcpy(output, operands->matrices[SP_C].data, sp_operands_bytes(operands, SP_C));
        sp_host_call(operands, output);
        return;
    }
    sp_operands wide;
    assert_ok(sp_operands_widen(&wide, operands, NULL));
    sp_host_call(&wide, wide.matrices[SP_C].data);
    sp_halves_from_floats(output, wide.matrices[SP_C].data, wide.matrices[SP_C].length);
    sp_operands_free(&wide);
}

static void copy_element(fixture *f, size_t to, size_t from) {
    size_t size = sp_precision_size(f->operands.problem.precision);
    memcpy((char *)f->output + to * size, (char *)f->right + from * size, size);
}

/* Computes the result as if the middle line of A were zero, apart from its diagonal element. */
static void drop_term(fixture *f) {
    sp_matrix *a = &f->operands.matrices[SP_A];
    size_t bytes = sp_operands_bytes(&f->operands, SP_A), parts = f->precision->parts;
    void *whole = a->data;
    a->data = memcpy(test_malloc(bytes), whole, bytes);
    for (size_t at = 0; at < a->line_length; at++)
        for (size_t part = 0; at != a->lines / 2 && part < parts; part++)
            sp_part_set(a->data, f->precision->part_size,
                        (sp_matrix_line(a, 0, a->lines / 2) + at) * parts + part, 0);
    compute(&f->operands, f->output);
    test_free(a->data);
    a->data = whole;
}

/* Returns false if the problem has no room for the fault. */
static bool plant(fixture *f, fault kind) {
    const sp_problem *problem = &f->operands.problem;
    const sp_matrix *c = &f->operands.matrices[SP_C];
    size_t size = f->precision->part_size, parts = f->precision->parts;
    size_t line = sp_random_below(&f->random, (uint32_t)(problem->batch * c->lines));
    sp_line_part span = sp_operands_written(&f->operands, line);
    size_t at = span.from + sp_random_below(&f->random, (uint32_t)(span.to - span.from));
    size_t start = sp_matrix_line(c, 0, line), element = start + at;
    size_t part = element * parts + (at == line ? 0 : sp_random_below(&f->random, 2) % parts);
    double bound = f->precision->bound *
                   (f->full.epsilon * (double)f->full.gauge[element] + f->precision->smallest);
    size_t period = f->cheap.shape.line_length, tile = c->line_length < 8 ? 0 : 8;
    switch (kind) {
    case BELOW_BOUND:
    case ABOVE_BOUND:
        sp_part_set(f->output, size, part,
                    sp_part_get(f->right, size, part) + bound * (kind == BELOW_BOUND ? 0.8 : 1.2));
        return true;
    case NOT_A_NUMBER:
    case INFINITE:
        sp_part_set(f->output, size, part, kind == INFINITE ? -HUGE_VAL : (double)NAN);
        return true;
    case DROPPED_TERM:
        if (sp_problem_is_blocked(problem))
            drop_term(f);
        return sp_problem_is_blocked(problem);
    case SINGLE_ACCURACY:
        for (size_t i = 0; i < c->length * parts; i++)
            sp_part_set(f->output, size, i, (double)(float)sp_part_get(f->right, size, i));
        return size == sizeof(double);
    case SWAPPED_ELEMENTS:
        copy_element(f, element, start + span.from);
        copy_element(f, start + span.from, element);
        return fabs(sp_part_get(f->output, size, part) - sp_part_get(f->right, size, part)) >
               1.2 * bound;
    case TRANSPOSED_TILE:
        for (size_t i = 0; c->lines >= 8 && i < tile * tile; i++)
            copy_element(f, i / tile * c->ld + i % tile, i % tile * c->ld + i / tile);
        /* The overlapping windows of an image can make a tile symmetric. */
        return tile && c->lines >= 8 && problem->routine != SP_IM2COL;
    case WRONG_REPETITION:
        for (size_t i = span.from + period; i < span.to; i++)
            copy_element(f, start + i, start + i - period);
        for (size_t i = 0; period == c->line_length && i < period; i++)
            copy_element(f, f->cheap.shape.lines % c->lines * c->ld + i, i);
        return period == c->line_length ? f->cheap.shape.lines < c->lines
                                        : span.to - span.from > period + 8;
    case OTHER_TRIANGLE:
        ((unsigned char *)f->output)[(start + (span.from ? 0 : span.to - 1 + (span.to < c->ld))) *
                                     size * parts] ^= 1;
        return span.to - span.from < c->line_length;
    default:
        return true;
    }
}

static void compare(fixture *f, fault kind) {
    sp_sample full = {0}, cheap = {0};
    sp_check_operand(&f->operands, &f->full, SP_C, f->output, &full);
    sp_check_operand(&f->operands, &f->cheap, SP_C, f->output, &cheap);
    sp_outcome outcome = kind == NONE || kind == BELOW_BOUND ? SP_PASSED : SP_WRONG;
    char text[SP_PROBLEM_TEXT];
    sp_problem_format(&f->operands.problem, text);
    if (full.outcome != outcome || cheap.outcome != outcome)
        fail_msg("fault %d in %s: ratios %g and %g", kind, text, full.error_ratio,
                 cheap.error_ratio);
    if (kind == ABOVE_BOUND || kind == NOT_A_NUMBER || kind == INFINITE || kind == OTHER_TRIANGLE) {
        const char *named = strstr(full.cause, " is ");
        assert_memory_equal(full.cause, cheap.cause,
                            named ? (size_t)(named - full.cause) : strlen(full.cause));
    }
    if (kind == NONE && !(cheap.error_ratio < f->precision->bound / 2))
        fail_msg("%s: a right result has the ratio %g", text, cheap.error_ratio);
}

static sp_problem draw_problem(uint64_t *random, uint32_t routine, uint32_t precision) {
    sp_problem p = {.routine = routine, .precision = precision};
    uint32_t least = sp_routines[routine].updates ? 128 : 20;
    p.m = least + sp_random_below(random, 150);
    p.n = least + sp_random_below(random, 150);
    p.k = 8 + sp_random_below(random, 100);
    p.batch = 1 + sp_random_below(random, 3);
    for (sp_field field = SP_F_LAYOUT; field <= SP_F_BETA; field++) {
        bool three = field == SP_F_TRANSA || field == SP_F_TRANSB || field >= SP_F_ALPHA;
        sp_problem_set(&p, field, sp_random_below(random, three ? 3 : 2));
    }
    p.alpha = p.alpha == SP_ZERO ? SP_ONE : p.alpha;
    /* An image has the square of its side, and the host convolves it in plain loops. */
    for (sp_field f = SP_F_M; sp_routines[routine].form >= SP_UNFOLDING && f <= SP_F_K; f++)
        sp_problem_set(&p, f, sp_problem_get(&p, f) % 6 + 2);
    sp_problem_normalize(&p);
    return p;
}

TEST(both_checks_agree_on_every_kind_of_fault) {
    fixture f = {.random = 1};
    size_t planted[FAULTS] = {0};
    sp_host_threads(1);
    for (uint32_t i = 0; i < 16 * SP_ROUTINES * SP_PRECISIONS; i++) {
        sp_problem p = draw_problem(&f.random, i % SP_ROUTINES, i / SP_ROUTINES % SP_PRECISIONS);
        if (!sp_problem_exists(&p))
            continue;
        f.precision = &sp_precisions[p.precision];
        assert_ok(sp_operands_renew(&f.operands, &p, NULL));
        assert_ok(
            sp_reference_create(&f.full, &f.operands, (sp_reference_terms){.full = true}, NULL));
        assert_ok(sp_reference_create(&f.cheap, &f.operands, (sp_reference_terms){0}, NULL));
        size_t bytes = sp_operands_bytes(&f.operands, SP_C);
        f.right = test_malloc(bytes);
        f.output = test_malloc(bytes);
        compute(&f.operands, f.right);
        for (fault kind = NONE; kind < FAULTS; kind++) {
            memcpy(f.output, f.right, bytes);
            if (!plant(&f, kind))
                continue;
            compare(&f, kind);
            planted[kind]++;
        }
        test_free(f.right);
        test_free(f.output);
        sp_reference_free(&f.full);
        sp_reference_free(&f.cheap);
    }
    sp_operands_free(&f.operands);
    for (fault kind = NONE; kind < FAULTS; kind++)
        assert_true(planted[kind] > 50);
}

TEST(the_reference_of_a_timed_problem_costs_a_small_share_of_it) {
    for (uint32_t routine = 0; routine < SP_GEMV_ROUTINE; routine++)
        for (uint32_t side = SP_LEFT; routine != SP_TRSV && side <= SP_RIGHT; side++) {
            sp_problem whole = sp_problem_square(
                &(sp_problem){.routine = routine, .precision = SP_COMPLEX_SINGLE, .side = side},
                1984);
            sp_problem pattern = sp_pattern_problem(&whole);
            assert_true(sp_problem_flops(&pattern) <=
                        sp_problem_flops(&whole) / (routine == SP_HERK ? 1 : 64));
        }
}

/* A repeated row would put a long sum of squares where the bound expects terms that cancel. */
TEST(sums_of_squares_stay_on_the_diagonal) {
    sp_problem syrk = sp_problem_square(&(sp_problem){.routine = SP_SYRK}, 1984), herk = syrk;
    herk.routine = SP_HERK;
    herk.precision = SP_COMPLEX_DOUBLE;
    assert_int_equal(sp_pattern_problem(&syrk).m, 1984);
    assert_int_equal(sp_pattern_problem(&herk).m, 1984);
}

static uint64_t hash_of(uint64_t hash, const sp_operands *operands) {
    for (int i = 0; i < SP_OPERANDS; i++)
        hash = sp_hash(hash, operands->matrices[i].data, sp_operands_bytes(operands, i));
    return hash;
}

TEST(values_do_not_depend_on_what_the_memory_held) {
    uint64_t random = 2;
    sp_operands kept = {0}, fresh;
    for (uint32_t i = 0; i < SP_ROUTINES * SP_PRECISIONS; i++) {
        sp_problem p = draw_problem(&random, i % SP_ROUTINES, i % SP_PRECISIONS);
        if (!sp_problem_exists(&p))
            continue;
        assert_ok(sp_operands_renew(&kept, &p, NULL));
        fresh = fresh_operands(&p);
        assert_true(hash_of(0, &kept) == hash_of(0, &fresh));
        sp_operands_free(&fresh);
    }
    sp_operands_free(&kept);
}

/* Failures on record name a problem and a seed. Their values must never change. */
TEST(seeded_problems_keep_their_values) {
    enum { ROUTINES = SP_HER2K + 1 }; /* those of the hash */
    uint64_t random = 3, hash = 0;
    for (uint32_t i = 0; i < 4 * ROUTINES * SP_PRECISIONS; i++) {
        sp_problem p = draw_problem(&random, i % ROUTINES, i % SP_PRECISIONS);
        sp_problem_set(&p, SP_F_OFFSET + i / (ROUTINES * SP_PRECISIONS), 1);
        if (!sp_problem_exists(&p))
            continue;
        sp_operands operands = fresh_operands(&p);
        hash = hash_of(hash, &operands);
        sp_operands_free(&operands);
    }
    assert_int_equal(hash, UINT64_C(0x5d43b18ad2e33e61));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_checks_agree_on_every_kind_of_fault),
        cmocka_unit_test(the_reference_of_a_timed_problem_costs_a_small_share_of_it),
        cmocka_unit_test(sums_of_squares_stay_on_the_diagonal),
        cmocka_unit_test(values_do_not_depend_on_what_the_memory_held),
        cmocka_unit_test(seeded_problems_keep_their_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
