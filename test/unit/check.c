#include "measure/device/check.h"

#include "support/unit.h"
#include "workload/cases.h"

#include <complex.h>
#include <stdlib.h>

typedef struct fixture {
    sp_operands operands;
    sp_reference reference;
    const sp_precision *precision;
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

static size_t position(const fixture *f, int operand, size_t row, size_t column, bool transposed) {
    bool by_rows = (f->operands.problem.layout == SP_ROW_MAJOR) != transposed;
    return sp_matrix_line(&f->operands.matrices[operand], 0, by_rows ? row : column) +
           (by_rows ? column : row);
}

static double complex element(const fixture *f, int operand, size_t row, size_t column,
                              uint32_t transpose) {
    double complex value = get(f, f->operands.matrices[operand].data,
                               position(f, operand, row, column, transpose != SP_PLAIN));
    return transpose == SP_CONJUGATED ? conj(value) : value;
}

static double complex rounded(const fixture *f, double complex value) {
    double packed[2] = {0};
    for (size_t part = 0; part < f->precision->parts; part++)
        sp_part_set(packed, f->precision->part_size, part, part ? cimag(value) : creal(value));
    return get(f, packed, 0);
}

/* GEMM as a device would do it at worst: one running sum, rounded to the precision at every step.
 */
static fixture multiply(sp_problem p) {
    fixture f = {.precision = &sp_precisions[p.precision]};
    sp_problem_normalize(&p);
    f.operands = fresh_operands(&p);
    assert_ok(
        sp_reference_create(&f.reference, &f.operands, (sp_reference_terms){.full = true}, NULL));
    f.output = test_malloc(sp_operands_bytes(&f.operands, SP_C));
    memcpy(f.output, f.operands.matrices[SP_C].data, sp_operands_bytes(&f.operands, SP_C));
    for (size_t i = 0; i < (size_t)p.m * p.n; i++) {
        size_t row = i / p.n, column = i % p.n, at = position(&f, SP_C, row, column, false);
        double complex sum = 0;
        for (size_t d = 0; d < p.k; d++)
            sum = rounded(&f, sum + rounded(&f, element(&f, SP_A, row, d, p.transa) *
                                                    element(&f, SP_B, d, column, p.transb)));
        sum *= pair(f.operands.alpha[0], f.operands.alpha[1]);
        if (p.beta != SP_ZERO)
            sum += pair(f.operands.beta[0], f.operands.beta[1]) * get(&f, f.output, at);
        for (size_t part = 0; part < f.precision->parts; part++)
            sp_part_set(f.output, f.precision->part_size, at * f.precision->parts + part,
                        part ? cimag(sum) : creal(sum));
    }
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

TEST(honest_rounding_passes_in_every_precision_and_for_large_k) {
    for (uint32_t i = 0; i < 6 * SP_PRECISIONS; i++) {
        fixture f =
            multiply((sp_problem){.precision = i % SP_PRECISIONS,
                                  .m = 5,
                                  .n = 6,
                                  .k = (uint32_t[]){1, 2, 7, 100, 1984, 8192}[i / SP_PRECISIONS],
                                  .layout = i % 2,
                                  .transa = i % 3,
                                  .transb = i / 3 % 3,
                                  .alpha = i % 4 ? SP_OTHER : SP_ONE,
                                  .beta = i / 2 % 3,
                                  .offset = 5,
                                  .pad = 3,
                                  .guard = 1,
                                  .seed = i});
        sp_sample sample = judge(&f);
        assert_int_equal(sample.outcome, SP_PASSED);
        assert_true(sample.error_ratio < 3);
    }
}

static void assert_caught(uint32_t precision, size_t row, size_t column, double value,
                          const char *cause) {
    fixture f = multiply(
        (sp_problem){.precision = precision, .m = 4, .n = 5, .k = 1984, .pad = 2, .guard = 1});
    sp_part_set(f.output, f.precision->part_size,
                position(&f, SP_C, row, column, false) * f.precision->parts, value);
    sp_sample sample = judge(&f);
    assert_int_equal(sample.outcome, SP_WRONG);
    assert_has(sample.cause, cause);
}

TEST(one_bad_element_is_named) {
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++) {
        assert_caught(precision, 2, 3, 100, "element (2, 3)");
        assert_caught(precision, 3, 0, (double)NAN, "element (3, 0) is nan");
        assert_caught(precision, 1, 5, 0, "padding of C");
        assert_caught(precision, 4, 1, 0, "guard zone of C");
    }
}

TEST(half_precision_catches_a_missing_product_at_large_k) {
    fixture f = multiply((sp_problem){.precision = SP_HALF, .m = 4, .n = 4, .k = 1984});
    memcpy(f.output, f.operands.matrices[SP_C].data, sp_operands_bytes(&f.operands, SP_C));
    assert_int_equal(judge(&f).outcome, SP_WRONG);
}

TEST(single_accuracy_is_wrong_in_double_precision) {
    fixture f = multiply((sp_problem){.precision = SP_DOUBLE, .m = 3, .n = 3, .k = 2000});
    for (size_t i = 0; i < 9; i++)
        ((double *)f.output)[i] = (double)(float)((double *)f.output)[i];
    assert_int_equal(judge(&f).outcome, SP_WRONG);
}

static sp_outcome solve_leaving_out(size_t column) {
    enum { SIZE = 3000 };
    fixture f = {.precision = &sp_precisions[SP_SINGLE]};
    sp_problem problem = sp_problem_square(
        &(sp_problem){.routine = SP_TRSV, .precision = SP_SINGLE, .uplo = SP_LOWER}, SIZE);
    f.operands = fresh_operands(&problem);
    assert_ok(
        sp_reference_create(&f.reference, &f.operands, (sp_reference_terms){.full = true}, NULL));
    const float *a = f.operands.matrices[SP_A].data, *b = f.operands.matrices[SP_C].data;
    float *x = f.output = test_malloc(SIZE * sizeof *x);
    for (size_t i = 0; i < SIZE; i++) {
        float rest = b[i];
        for (size_t j = 0; j < i; j++)
            rest -= j == column ? 0 : a[i * SIZE + j] * x[j];
        x[i] = rest / a[i * SIZE + i];
    }
    return judge(&f).outcome;
}

TEST(a_large_solve_passes_unless_it_misses_one_column) {
    assert_int_equal(solve_leaving_out(SIZE_MAX), SP_PASSED);
    assert_int_equal(solve_leaving_out(5), SP_WRONG);
}

TEST(halves_convert_exactly_and_round_to_even) {
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++)
        if (!isnan(sp_half_to_real((uint16_t)bits)))
            assert_int_equal(sp_half_from_real(sp_half_to_real((uint16_t)bits)), bits);
    static const double pairs[][2] = {
        {1, 0x3c00},           {-2, 0xc000},          {65504, 0x7bff},
        {65520, 0x7c00},       {0x1p-24, 1},          {0x1p-25, 0},
        {1 + 0x1p-11, 0x3c00}, {1 + 0x3p-11, 0x3c02}, {2 - 0x1p-12, 0x4000}};
    for (size_t i = 0; i < SP_COUNT(pairs); i++)
        assert_int_equal(sp_half_from_real(pairs[i][0]), (int)pairs[i][1]);
    assert_true(isnan(sp_half_to_real(sp_half_from_real((double)NAN))));
}

TEST(validation_covers_every_variation) {
    sp_workload cases = {0};
    assert_ok(sp_cases_make(&(sp_problem){.precision = SP_SINGLE},
                            &(sp_case_options){.threshold = 300, .seed = 1}, &cases, NULL));
    uint32_t combinations = 0, scalars = 0, around = 0, tiny = 0;
    for (size_t i = 0; i < cases.count; i++) {
        const sp_problem *p = &cases.calls[i].problem;
        combinations |= 1U << (p->layout * 9 + p->transa * 3 + p->transb);
        scalars |= 1U << (p->alpha * 3 + p->beta);
        around += p->m == p->k && p->m >= 299 && p->m <= 301;
        tiny |= p->m < 8 ? 1U << p->m : 0;
    }
    assert_true(combinations == (1U << 18) - 1 && scalars == (1U << 9) - 1 && around == 3 &&
                tiny == 0x8e);
    sp_workload_free(&cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(honest_rounding_passes_in_every_precision_and_for_large_k),
        cmocka_unit_test(one_bad_element_is_named),
        cmocka_unit_test(half_precision_catches_a_missing_product_at_large_k),
        cmocka_unit_test(single_accuracy_is_wrong_in_double_precision),
        cmocka_unit_test(a_large_solve_passes_unless_it_misses_one_column),
        cmocka_unit_test(halves_convert_exactly_and_round_to_even),
        cmocka_unit_test(validation_covers_every_variation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
