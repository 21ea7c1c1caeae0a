/* SYRK, SYR2K, HERK and HER2K: their problems, their cases and the check of their results. */
#include "input/workload_csv.h"
#include "measure/device/check.h"
#include "support/unit.h"
#include "workload/cases.h"

#include <complex.h>

typedef struct fixture {
    sp_operands operands;
    sp_reference reference;
    const sp_precision *precision;
    bool hermitian;
    void *output;
} fixture;

static double complex pair(double real, double imaginary) {
    return real + imaginary * (double complex)I;
}

static double complex get(const fixture *f, const void *data, size_t at) {
    size_t size = f->precision->part_size, parts = f->precision->parts;
    return pair(sp_part_get(data, size, at * parts),
                parts == 2 ? sp_part_get(data, size, at * 2 + 1) : 0);
}

static void set(const fixture *f, void *data, size_t at, double complex value) {
    for (size_t part = 0; part < f->precision->parts; part++)
        sp_part_set(data, f->precision->part_size, at * f->precision->parts + part,
                    part ? cimag(value) : creal(value));
}

static double complex rounded(const fixture *f, double complex value) {
    double packed[2] = {0};
    set(f, packed, 0, value);
    return get(f, packed, 0);
}

static double complex mirrored(const fixture *f, double complex value) {
    return f->hermitian ? conj(value) : value;
}

static size_t position(const fixture *f, int operand, size_t row, size_t column) {
    bool by_rows = f->operands.problem.layout == SP_ROW_MAJOR;
    return sp_matrix_line(&f->operands.matrices[operand], 0, by_rows ? row : column) +
           (by_rows ? column : row);
}

/* An element of op(A) or op(B). */
static double complex factor(const fixture *f, int operand, size_t index, size_t depth) {
    const void *data = f->operands.matrices[operand].data;
    if (f->operands.problem.transa == SP_PLAIN)
        return get(f, data, position(f, operand, index, depth));
    return mirrored(f, get(f, data, position(f, operand, depth, index)));
}

/* One running sum, rounded to the precision at every step, as a device would do it at worst. */
static double complex product(const fixture *f, int left, int right, size_t row, size_t column) {
    double complex sum = 0;
    for (size_t d = 0; d < f->operands.problem.k; d++)
        sum = rounded(f, sum + rounded(f, factor(f, left, row, d) *
                                              mirrored(f, factor(f, right, column, d))));
    return sum;
}

static double complex updated(const fixture *f, size_t row, size_t column) {
    const sp_operands *o = &f->operands;
    bool two = sp_routines[o->problem.routine].updates == 2;
    double complex alpha = pair(o->alpha[0], o->alpha[1]);
    double complex sum = alpha * product(f, SP_A, two ? SP_B : SP_A, row, column);
    if (o->problem.beta != SP_ZERO)
        sum += pair(o->beta[0], o->beta[1]) *
               get(f, o->matrices[SP_C].data, position(f, SP_C, row, column));
    if (two)
        sum = rounded(f, sum) + mirrored(f, alpha) * product(f, SP_B, SP_A, row, column);
    return f->hermitian && row == column ? creal(sum) : sum;
}

static fixture update(sp_problem p) {
    fixture f = {.precision = &sp_precisions[p.precision],
                 .hermitian = sp_routines[p.routine].structure == SP_HERMITIAN};
    sp_problem_normalize(&p);
    f.operands = fresh_operands(&p);
    assert_ok(
        sp_reference_create(&f.reference, &f.operands, (sp_reference_terms){.full = true}, NULL));
    f.output = test_malloc(sp_operands_bytes(&f.operands, SP_C));
    memcpy(f.output, f.operands.matrices[SP_C].data, sp_operands_bytes(&f.operands, SP_C));
    for (size_t row = 0; row < p.m; row++)
        for (size_t column = 0; column < p.m; column++)
            if (p.uplo == SP_UPPER ? row <= column : row >= column)
                set(&f, f.output, position(&f, SP_C, row, column), updated(&f, row, column));
    return f;
}

static sp_sample judge(fixture *f) {
    sp_sample sample = {0};
    sp_check_operand(&f->operands, &f->reference, SP_C, f->output, &sample);
    test_free(f->output);
    sp_reference_free(&f->reference);
    sp_operands_free(&f->operands);
    return sample;
}

static void assert_wrong(fixture *f, const char *cause) {
    sp_sample sample = judge(f);
    assert_int_equal(sample.outcome, SP_WRONG);
    assert_has(sample.cause, cause);
}

/* Calls `test` for each routine, precision, layout, triangle and transpose. */
static void for_each_kind(void (*test)(sp_problem)) {
    for (uint32_t routine = SP_SYRK; routine <= SP_HER2K; routine++)
        for (uint32_t i = 0; i < 8 * SP_PRECISIONS; i++) {
            sp_problem p = {.routine = routine,
                            .precision = i / 8,
                            .m = 5,
                            .k = 9,
                            .layout = i % 2,
                            .uplo = i / 2 % 2,
                            .transa = i / 4 % 2,
                            .offset = 5,
                            .pad = 3,
                            .guard = 1,
                            .seed = i};
            if (sp_problem_exists(&p))
                test(p);
        }
}

static void pass_honestly(sp_problem p) {
    for (uint32_t scalars = 0; scalars < 9; scalars++) {
        p.alpha = scalars / 3;
        p.beta = scalars % 3;
        fixture f = update(p);
        sp_sample sample = judge(&f);
        assert_int_equal(sample.outcome, SP_PASSED);
        assert_true(sample.error_ratio < 3);
    }
}

TEST(honest_results_pass) {
    for_each_kind(pass_honestly);
}

static void pass_every_deep_case(sp_problem p) {
    if (p.layout || p.uplo || p.transa)
        return;
    sp_workload cases = {0};
    for (uint32_t seed = 1; seed <= 3; seed++)
        assert_ok(sp_cases_make(&p, &(sp_case_options){.seed = seed}, &cases, NULL));
    size_t deep = 0;
    for (size_t i = 0; i < cases.count; i++) {
        if (cases.calls[i].problem.k < 1000)
            continue;
        fixture f = update(cases.calls[i].problem);
        assert_int_equal(judge(&f).outcome, SP_PASSED);
        deep++;
    }
    assert_true(deep > 0);
    sp_workload_free(&cases);
}

TEST(long_sums_of_squares_pass) {
    for_each_kind(pass_every_deep_case);
}

TEST(a_sum_of_a_million_squares_may_lose_its_smallest_but_no_more) {
    for (uint32_t seed = 1; seed <= 3; seed++) {
        sp_problem p = {SP_SYRK, .precision = SP_SINGLE, .m = 1, .k = 1000000, .seed = seed};
        fixture f = update(p);
        assert_int_equal(judge(&f).outcome, SP_PASSED);
        f = update(p);
        set(&f, f.output, 0, 0.995 * updated(&f, 0, 0));
        assert_wrong(&f, "element (0, 0)");
    }
}

static void catch_damage(sp_problem p) {
    size_t row = p.uplo == SP_UPPER ? 1 : 3, column = 4 - row;
    fixture f = update(p);
    set(&f, f.output, position(&f, SP_C, row, column), updated(&f, row, column) + 0.5);
    assert_wrong(&f, p.uplo == SP_UPPER ? "element (1, 3)" : "element (3, 1)");
    f = update(p);
    set(&f, f.output, position(&f, SP_C, 4, 4), updated(&f, 4, 4) + 0.5);
    assert_wrong(&f, "element (4, 4)");
    f = update(p);
    set(&f, f.output, sp_matrix_line(&f.operands.matrices[SP_C], 0, 2) + p.m, 0);
    assert_wrong(&f, "padding of C");
}

TEST(one_wrong_element_is_named) {
    for_each_kind(catch_damage);
}

static void catch_other_triangle(sp_problem p) {
    for (size_t low = 0; low < p.m; low++)
        for (size_t high = low + 1; high < p.m; high++) {
            fixture f = update(p);
            size_t at =
                p.uplo == SP_UPPER ? position(&f, SP_C, high, low) : position(&f, SP_C, low, high);
            ((unsigned char *)f.output)[at * sp_precision_size(p.precision)] ^= 1;
            assert_wrong(&f, "other triangle of C");
        }
}

TEST(one_changed_bit_in_the_other_triangle_is_caught) {
    for_each_kind(catch_other_triangle);
}

static void catch_imaginary_diagonal(sp_problem p) {
    if (sp_routines[p.routine].structure != SP_HERMITIAN)
        return;
    fixture f = update(p);
    set(&f, f.output, position(&f, SP_C, 2, 2), updated(&f, 2, 2) + pair(0, 1e-30));
    assert_wrong(&f, "must be real");
}

TEST(a_hermitian_diagonal_must_be_exactly_real) {
    for_each_kind(catch_imaginary_diagonal);
}

/* The rogue imaginary parts on the diagonal of C must not widen the gauge either. */
TEST(the_diagonal_is_checked_closely) {
    for (uint32_t routine = SP_SYRK; routine <= SP_HER2K; routine++)
        for (uint32_t k = 4; k <= 4096; k *= 1024) {
            fixture f = update(
                (sp_problem){.routine = routine, .precision = SP_COMPLEX_SINGLE, .m = 2, .k = k});
            set(&f, f.output, 0, updated(&f, 0, 0) + (k == 4 ? 1e-4 : 0.2));
            assert_wrong(&f, "element (0, 0)");
        }
}

static sp_problem parsed(const char *text) {
    sp_problem problem;
    assert_ok(sp_problem_parse(text, &problem, NULL));
    return problem;
}

TEST(the_order_is_m_or_n_and_transposes_are_valid) {
    sp_problem by_m = parsed("routine=syrk,m=67,k=9,transa=T"),
               by_n = parsed("n=67,k=9,transa=C,side=right,routine=syrk");
    assert_memory_equal(&by_m, &by_n, sizeof by_m);
    assert_true(by_n.m == 67 && by_n.n == 67 && by_n.k == 9 && by_n.transa == SP_TRANSPOSED);
    assert_int_equal(parsed("routine=her2k,precision=3232,n=2,k=3,transa=T").transa, SP_CONJUGATED);
    char text[SP_PROBLEM_TEXT];
    sp_problem_format(&by_n, text);
    by_n = parsed(text);
    assert_memory_equal(&by_m, &by_n, sizeof by_m);
    assert_int_equal(sp_problem_parse("routine=syrk,m=3,n=4,k=5", &by_m, NULL), SP_BAD_INPUT);
    assert_int_equal(sp_problem_parse("routine=syrk,n=4", &by_m, NULL), SP_BAD_INPUT);
}

TEST(costs_count_one_triangle_on_the_indirect_path) {
    sp_problem syrk = parsed("routine=syrk,n=4,k=10"),
               her2k = parsed("routine=her2k,precision=6464,n=4,k=3");
    double largest, total;
    assert_near(sp_problem_flops(&syrk), 10 * 4 * 5, 0);
    assert_near(sp_problem_flops(&her2k), 8 * 3 * 4 * 5, 0);
    sp_problem_bytes(&syrk, &largest, &total);
    assert_true(largest == 4 * 40 && total == 4 * (40 + 16));
    sp_problem_bytes(&her2k, &largest, &total);
    assert_true(largest == 16 * 16 && total == 16 * (12 + 12 + 16));
    assert_near(sp_problem_indirect_share(&syrk, SP_THRESHOLD_MAX), 1, 0);
    assert_near(sp_problem_indirect_share(&her2k, 0), 1, 0);
}

TEST(cases_cover_the_valid_variations_and_ignore_the_switch_point) {
    for (uint32_t routine = SP_SYRK; routine <= SP_HER2K; routine++) {
        sp_workload cases = {0};
        assert_ok(sp_cases_make(&(sp_problem){.routine = routine, .precision = SP_COMPLEX_SINGLE},
                                &(sp_case_options){.threshold = 300, .seed = 1}, &cases, NULL));
        uint32_t combinations = 0;
        for (size_t i = 0; i < cases.count; i++) {
            const sp_problem *p = &cases.calls[i].problem;
            combinations |= 1U << (p->transa * 4 + p->layout * 2 + p->uplo);
            assert_true(p->m == p->n && p->m != 300);
        }
        assert_int_equal(combinations, routine >= SP_HERK ? 0xf0f : 0x0ff);
        sp_workload_free(&cases);
    }
}

TEST(they_have_no_paths_to_tune) {
    sp_workload workload = {0};
    sp_error error;
    assert_int_equal(sp_workload_parse("m,n,k,routine\n4,4,4,syrk\n",
                                       &(sp_problem){.precision = SP_SINGLE}, &workload, &error),
                     SP_OK);
    assert_int_equal(sp_workload_keep_switching(&workload, &error), SP_BAD_INPUT);
    assert_has(error.message, "syrk in precision 32 has one path only");
    sp_workload_free(&workload);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(honest_results_pass),
        cmocka_unit_test(long_sums_of_squares_pass),
        cmocka_unit_test(a_sum_of_a_million_squares_may_lose_its_smallest_but_no_more),
        cmocka_unit_test(one_wrong_element_is_named),
        cmocka_unit_test(one_changed_bit_in_the_other_triangle_is_caught),
        cmocka_unit_test(a_hermitian_diagonal_must_be_exactly_real),
        cmocka_unit_test(the_diagonal_is_checked_closely),
        cmocka_unit_test(the_order_is_m_or_n_and_transposes_are_valid),
        cmocka_unit_test(costs_count_one_triangle_on_the_indirect_path),
        cmocka_unit_test(cases_cover_the_valid_variations_and_ignore_the_switch_point),
        cmocka_unit_test(they_have_no_paths_to_tune),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
