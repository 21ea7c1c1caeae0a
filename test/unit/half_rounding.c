/* The bounds of half precision, against arithmetic that rounds to nearest or toward zero. */
#include "measure/device/check.h"

#include "support/unit.h"

typedef struct emulation {
    uint32_t routine, size, k;
    bool truncates; /* the arithmetic */
    bool declared;  /* whether the check is told that it truncates */
    uint32_t lost;  /* terms that are left out of every sum */
    double off;     /* added to the last element of the first row */
} emulation;

static double rounded(double value, bool truncates) {
    uint16_t half = sp_half_from_real(value);
    if (truncates && fabs(sp_half_to_real(half)) > fabs(value))
        half--;
    return sp_half_to_real(half);
}

/* One running sum for each element, with every product and every sum rounded. */
static sp_sample emulate(emulation e) {
    sp_problem problem = {.routine = e.routine,
                          .precision = SP_HALF,
                          .m = e.size,
                          .n = e.size,
                          .k = e.k,
                          .transb = SP_TRANSPOSED};
    sp_problem_normalize(&problem);
    sp_operands operands, wide;
    operands = fresh_operands(&problem);
    assert_ok(sp_operands_widen(&wide, &operands, NULL));
    const float *a = wide.matrices[SP_A].data, *c = wide.matrices[SP_C].data,
                *b = wide.matrices[e.routine == SP_SYRK ? SP_A : SP_B].data;
    uint16_t *output = test_malloc(sp_operands_bytes(&operands, SP_C));
    memcpy(output, operands.matrices[SP_C].data, sp_operands_bytes(&operands, SP_C));
    for (size_t row = 0; row < e.size; row++)
        for (size_t at = sp_operands_written(&operands, row).from; at < e.size; at++) {
            double sum = 0;
            for (size_t d = 0; d < e.k - e.lost; d++) {
                double term = (double)(a[row * e.k + d] * b[at * e.k + d]);
                sum = rounded(sum + rounded(term, e.truncates), e.truncates);
            }
            sum += (double)c[row * e.size + at] + (row == 0 && at == e.size - 1 ? e.off : 0);
            output[row * e.size + at] = sp_half_from_real(rounded(sum, e.truncates));
        }
    sp_reference reference;
    sp_sample sample = {0};
    assert_ok(sp_reference_create(&reference, &operands,
                                  (sp_reference_terms){.half_truncates = e.declared}, NULL));
    sp_check_operand(&operands, &reference, SP_C, output, &sample);
    sp_reference_free(&reference);
    test_free(output);
    sp_operands_free(&wide);
    sp_operands_free(&operands);
    return sample;
}

TEST(right_results_pass_in_both_modes) {
    static const uint32_t depths[] = {1, 2, 7, 30, 100, 500, 1984, 4096, 8192};
    for (size_t i = 0; i < 4 * SP_COUNT(depths); i++) {
        uint32_t k = depths[i / 4];
        sp_sample sample = emulate((emulation){.routine = i & 2 ? SP_SYRK : SP_GEMM,
                                               .size = k <= 100 ? 140 : 16,
                                               .k = k,
                                               .truncates = i & 1,
                                               .declared = i & 1});
        assert_int_equal(sample.outcome, SP_PASSED);
    }
}

TEST(truncation_is_wrong_on_a_device_that_promises_to_round_to_nearest) {
    assert_int_equal(emulate((emulation){.size = 8, .k = 1984, .truncates = true}).outcome,
                     SP_WRONG);
}

TEST(faults_are_caught_in_both_modes) {
    static const emulation faults[] = {
        {.k = 64, .lost = 1},
        {.k = 1984, .lost = 32},
        {.k = 1984, .off = 5},
        {.k = 4096, .off = 10},
        {.k = 64, .lost = 1, .truncates = true},
        {.k = 512, .lost = 32, .truncates = true},
        {.k = 1984, .lost = 1984, .truncates = true},
        {.k = 1984, .off = 55, .truncates = true},
    };
    for (size_t i = 0; i < SP_COUNT(faults); i++) {
        emulation e = faults[i];
        e.size = 16;
        e.declared = e.truncates;
        assert_int_equal(emulate(e).outcome, SP_WRONG);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_results_pass_in_both_modes),
        cmocka_unit_test(truncation_is_wrong_on_a_device_that_promises_to_round_to_nearest),
        cmocka_unit_test(faults_are_caught_in_both_modes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
