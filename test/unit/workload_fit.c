/* Which calls of a workload a device is given. */
#include "input/workload_csv.h"
#include "support/unit.h"

static const sp_device_info small = {
    .memory = 1 << 24, .largest_buffer = 1 << 22, .supports = {[SP_SINGLE] = true}};

static sp_workload mixed(void) {
    sp_workload workload = {0};
    assert_ok(sp_workload_parse("m,n,k,precision\n2000,2000,10,32\n10,10,10,32\n20,10,10,64\n",
                                &(sp_problem){.precision = SP_SINGLE}, &workload, NULL));
    return workload;
}

TEST(calls_beyond_the_memory_or_the_precisions_are_left_out) {
    sp_workload workload = mixed();
    assert_ok(sp_workload_fit(&workload, &small, 1U << SP_SINGLE | 1U << SP_DOUBLE, NULL));
    assert_int_equal(workload.count, 1);
    assert_int_equal(workload.calls->problem.m, 10);
    assert_int_equal(workload.left_out.count, 2);
    assert_has(workload.left_out.named[0].reason, "too large for the device's memory");
    assert_has(workload.left_out.named[1].reason, "does not support precision 64");
    assert_near(workload.left_out.flops[SP_SINGLE], 8e7, 1);
    sp_workload_free(&workload);
}

TEST(calls_in_other_precisions_do_not_make_up_for_those_asked_for) {
    sp_workload workload = mixed();
    sp_error error;
    assert_int_equal(sp_workload_fit(&workload, &small, 1U << SP_DOUBLE, &error), SP_BAD_INPUT);
    assert_has(error.message, "does not support precision 64");
    sp_workload_free(&workload);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_beyond_the_memory_or_the_precisions_are_left_out),
        cmocka_unit_test(calls_in_other_precisions_do_not_make_up_for_those_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
