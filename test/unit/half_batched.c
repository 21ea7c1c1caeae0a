/* Tuning in half precision, where CLBlast's GEMM batched is wrong on both paths. */
#include "base/text.h"
#include "support/rig.h"
#include "support/unit.h"

#include <stdio.h>

#define HEAD "routine,m,n,k,batch\n"
#define BATCHED "gemm-batched,300,300,300,4\n"
#define OTHERS "gemm,256,256,256,1\ngemm-strided-batched,64,64,64,2\n"

static rig *half_rig(const char *calls) {
    rig *r = rig_create();
    r->precision = SP_HALF;
    char path[128];
    sp_text_format(path, sizeof path, "%s/calls.csv", r->folder);
    FILE *out = fopen(path, "we");
    assert_non_null(out);
    fputs(calls, out);
    fclose(out);
    return r;
}

static void assert_saved(const rig *r, const sp_tuning *tuning) {
    assert_true(tuning->saved && tuning->threshold && !tuning->wrong && !tuning->unsolved);
    sp_configuration saved;
    rig_resolve(r, true, &saved);
    sp_problem gemm = rig_problem("precision=16,m=256,n=256,k=256");
    rig_call call = rig_run(r, &saved, true, &gemm);
    assert_int_equal(call.stock_path, SP_DIRECT);
    assert_int_equal(call.path, SP_INDIRECT);
    sp_configuration_free(&saved);
}

TEST(a_workload_is_tuned_for_its_other_calls) {
    rig *r = half_rig("");
    sp_tuning tuning;
    assert_ok(rig_workload(r, HEAD BATCHED OTHERS, &tuning));
    assert_saved(r, &tuning);
    rig_destroy(r);
}

TEST(a_workload_of_nothing_else_is_refused) {
    rig *r = half_rig("");
    sp_tuning tuning;
    assert_int_equal(rig_workload(r, HEAD BATCHED, &tuning), SP_BAD_INPUT);
    assert_has(r->error.message, "known fault of CLBlast");
    assert_int_equal(r->samples, 0);
    r->precision = SP_SINGLE;
    assert_ok(rig_workload(r, HEAD BATCHED, &tuning));
    rig_destroy(r);
}

static const char PLAN[] = "{\"steps\": [{\"kernel\": \"Copy\", \"sizes\": \"calls.csv\", "
                           "\"parameters\": {\"COPY_WPT\": [1, 2]}},"
                           "{\"kernel\": \"GemmRoutine\", \"sizes\": \"calls.csv\"}]}";

TEST(each_step_of_a_plan_leaves_such_calls_out_aloud) {
    rig *r = half_rig(HEAD BATCHED OTHERS);
    sp_tuning tuning;
    assert_ok(rig_plan(r, "mixed", PLAN, &tuning));
    assert_saved(r, &tuning);
    assert_has(r->notes, "Left out 1 of the 3 calls of the step Copy: a known fault");
    assert_has(r->notes, "Left out 1 of the 3 calls of the step GemmRoutine: a known fault");
    rig_destroy(r);
}

TEST(a_step_of_nothing_else_is_refused) {
    rig *r = half_rig(HEAD BATCHED);
    sp_tuning tuning;
    assert_int_equal(rig_plan(r, "batched", PLAN, &tuning), SP_BAD_INPUT);
    assert_has(r->error.message, "step 1 (Copy): no call is left to tune: a known fault");
    rig_destroy(r);
}

TEST(a_validation_that_meets_the_fault_affects_no_later_tuning) {
    rig *r = half_rig("");
    sp_tuning first, second;
    assert_ok(rig_sweep(r, 64, 512, 64, (sp_tune_request){0}, &first));
    sp_problem batched = rig_problem("routine=gemm-batched,precision=16,m=200,n=200,k=200,batch=2");
    assert_int_equal(rig_validate(r, 1U << SP_GEMM_BATCHED, &batched), 2);
    assert_ok(rig_sweep(r, 64, 512, 64, (sp_tune_request){0}, &second));
    assert_saved(r, &second);
    assert_int_equal(second.threshold, first.threshold);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_workload_is_tuned_for_its_other_calls),
        cmocka_unit_test(a_workload_of_nothing_else_is_refused),
        cmocka_unit_test(each_step_of_a_plan_leaves_such_calls_out_aloud),
        cmocka_unit_test(a_step_of_nothing_else_is_refused),
        cmocka_unit_test(a_validation_that_meets_the_fault_affects_no_later_tuning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
