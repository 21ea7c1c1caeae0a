/* A program's calls: as they were made, condensed, and shortened for a search. */
#include "blas/operands.h"
#include "clblast/library/arguments.h"
#include "search/workloads/weighing.h"
#include "support/unit.h"
#include "workload/condense.h"

static sp_problem gemm(uint32_t m, uint32_t n, uint32_t k) {
    return (sp_problem){.precision = SP_SINGLE, .m = m, .n = n, .k = k, .batch = 1};
}

static void a_call_keeps_its_places(void **state) {
    (void)state;
    const float two = 2, zero = 0;
    sp_call_arguments call = {.routine = SP_GEMM_STRIDED,
                              .gemm = {SP_SINGLE, CLBlastLayoutRowMajor, CLBlastTransposeNo,
                                       CLBlastTransposeYes, 20, 30, 8, &two, &zero,
                                       .a = {NULL, 3, 64}, .b = {NULL, 0, 8}, .c = {NULL, 5, 32}},
                              .batch = 4,
                              .strides = {8, 0, 700}};
    sp_problem exact, read;
    sp_operands operands;
    char text[SP_PROBLEM_TEXT];
    assert_true(sp_call_exact(&call, &exact));
    sp_problem_format(&exact, text);
    assert_int_equal(sp_problem_parse(text, &read, NULL), SP_OK);
    assert_memory_equal(&read, &exact, sizeof read);
    sp_operands_lay_out(&operands, &exact);
    const sp_gemm_matrix *given[] = {&call.gemm.a, &call.gemm.b, &call.gemm.c};
    for (int i = 0; i < SP_OPERANDS; i++) {
        assert_int_equal(operands.matrices[i].offset, given[i]->offset);
        assert_int_equal(operands.matrices[i].ld, given[i]->ld);
        assert_int_equal(operands.matrices[i].stride, call.strides[i]);
    }
    assert_int_equal(exact.alpha, SP_OTHER);
    assert_int_equal(sp_problem_traits(&exact), SP_BETA_ZERO | SP_HAS_OFFSETS | SP_PADDED_LD);
}

static void condensing_keeps_the_arithmetic_and_each_kind(void **state) {
    (void)state;
    sp_call calls[201], chosen[3];
    double flops = 0, kept = 0;
    for (uint32_t i = 0; i < 200; i++) {
        calls[i] = (sp_call){.problem = i % 2 ? gemm(500 + i, 500, 500) : gemm(4096, 1, 3000 + i),
                             .count = i % 2 ? 1 : 20};
        flops += sp_call_flops(&calls[i]);
    }
    calls[200] =
        (sp_call){{SP_AXPY, SP_SINGLE, .m = 1, .n = 1000000, .k = 1, .batch = 1}, .count = 900};
    assert_int_equal(sp_calls_condense(calls, 201, 3, chosen), 3);
    unsigned kinds = 0;
    for (size_t i = 0; i < 3; i++) {
        bool axpy = chosen[i].problem.routine == SP_AXPY;
        kinds |= axpy ? 1 : chosen[i].problem.n == 1 ? 2 : 4;
        kept += axpy ? 0 : sp_call_flops(&chosen[i]);
    }
    assert_int_equal(kinds, 7);
    assert_true(kept > 0.99 * flops && kept < 1.01 * flops);
}

static void a_long_call_is_shortened_for_the_search(void **state) {
    (void)state;
    struct sp_stake stake = {{{gemm(4099, 4096, 4096), 2, 8000}}, 1};
    sp_workload problems = {0};
    assert_int_equal(sp_stake_problems(&stake, &problems, NULL), SP_OK);
    const sp_call *call = problems.calls;
    double share = sp_problem_flops(&call->problem) / sp_problem_flops(&stake.calls->problem);
    assert_true(8000 * share <= 250 && 8000 * share > 100);
    assert_int_equal(call->problem.m % 128, 3);
    assert_true(share * (double)call->count > 1.95 && share * (double)call->count < 2.05);
    sp_workload_free(&problems);
}

static void a_spent_allowance_repeats_itself(void **state) {
    (void)state;
    sp_allowance allowance = {.until_ms = sp_clock_ms() + 1e6, .end_ms = sp_clock_ms() + 1e6};
    assert_true(sp_allowance_permits(&allowance, 0) && sp_allowance_permits(&allowance, 1));
    allowance.until_ms = sp_clock_ms() - 1;
    assert_false(sp_allowance_permits(&allowance, 2));
    assert_true(sp_allowance_permits(&allowance, 0) && sp_allowance_permits(&allowance, 1));
    assert_false(sp_allowance_permits(&allowance, 2));
}

/* Steps of 10 s may go on until 70 s, and three more steps' time must be left of 100 s. */
static void slow_steps_leave_more_time_for_what_follows(void **state) {
    (void)state;
    const double step_s[] = {2, 10, 20, 30}, ends_s[] = {70, 70, 40, 30};
    for (size_t i = 0; i < SP_COUNT(step_s); i++) {
        sp_allowance allowance = {70e3, 3, .end_ms = 100e3};
        size_t done = 0;
        while (sp_allowance_permits_at(&allowance, done, (double)done * step_s[i] * 1e3))
            done++;
        assert_true((double)done * step_s[i] == ends_s[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_keeps_its_places),
        cmocka_unit_test(condensing_keeps_the_arithmetic_and_each_kind),
        cmocka_unit_test(a_long_call_is_shortened_for_the_search),
        cmocka_unit_test(slow_steps_leave_more_time_for_what_follows),
        cmocka_unit_test(a_spent_allowance_repeats_itself)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
