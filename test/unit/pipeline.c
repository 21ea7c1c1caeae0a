/* Commands one after another on a made-up device, judged by what the saved database then gives. */
#include "base/text.h"
#include "support/rig.h"
#include "support/unit.h"

#include <stdio.h>
#include <string.h>

#define XGEMM_PLAN                                                                                 \
    "[{\"kernel\": \"Xgemm\", \"sizes\": [256], \"parameters\": {\"KWG\": 16, \"VWM\": 8}},"       \
    " {\"kernel\": \"Xgemm\", \"sizes\": [256], \"parameters\": {\"GEMMK\": 1, \"KREG\": 4, "      \
    "\"KWG\": 1, \"NWG\": [32, 64]}}, {\"kernel\": \"GemmRoutine\"}]"
#define COPY_PLAN(values)                                                                          \
    "[{\"kernel\": \"Copy\", \"sizes\": [256], \"parameters\": {\"COPY_WPT\": " values             \
    "}}, {\"kernel\": \"GemmRoutine\"}]"

static const sp_tune_request plain = {0};
static sp_tuning tuning;

static rig_call call(const rig *r, bool overridden, const char *problem) {
    static sp_configuration configuration;
    sp_problem parsed = rig_problem(problem);
    rig_resolve(r, overridden, &configuration);
    rig_call result = rig_run(r, &configuration, overridden, &parsed);
    sp_configuration_free(&configuration);
    return result;
}

static void assert_path(const rig *r, const char *problem, int path) {
    assert_int_equal(call(r, true, problem).path, path);
    assert_int_equal(call(r, false, problem).path, path);
}

/* The kernels of a call are 10000 with GEMMK = 1, plus 100 times VWM, plus COPY_WPT. */
static void assert_right_everywhere(const rig *r, uint64_t fast, uint64_t safe) {
    static const char *const affected[] = {"routine=gemm-batched,m=300,n=300,k=301,batch=2",
                                           "routine=gemm-strided-batched,m=300,n=300,k=300,batch=2",
                                           "routine=syrk,m=300,k=64"};
    assert_int_equal(call(r, true, "m=300,n=300,k=301").kernels, fast);
    assert_int_equal(call(r, true, "routine=gemm-batched,m=300,n=300,k=304,batch=2").kernels, fast);
    assert_int_equal(call(r, false, "m=300,n=300,k=301").kernels, safe);
    for (size_t i = 0; i < 2 * SP_COUNT(affected); i++)
        assert_int_equal(call(r, i % 2, affected[i / 2]).kernels, safe);
}

TEST(a_plan_keeps_its_fastest_kernel_for_the_calls_that_it_gets_right) {
    rig *r = rig_create();
    assert_ok(rig_plan(r, "tiles", XGEMM_PLAN, &tuning));
    assert_true(tuning.saved && !tuning.wrong && tuning.fault && tuning.fault_is_ours);
    assert_int_equal(tuning.verified_routines,
                     (1U << SP_GEMV_ROUTINE) - 1 -
                         (1U << SP_HEMM | 1U << SP_HERK | 1U << SP_HER2K | 1U << SP_TRSV));
    assert_right_everywhere(r, 10801, 801);
    assert_int_equal(rig_validate(r, SP_EVERY_ROUTINE, NULL), 0);
    size_t samples = r->samples;
    assert_ok(rig_plan(r, "tiles", XGEMM_PLAN, &tuning));
    assert_int_equal(r->samples, samples);
    rig_destroy(r);
}

TEST(imported_rows_are_guarded) {
    rig *r = rig_create();
    rig_import(r, "GemmRoutine", (const char *[]){"XGEMM_MIN_INDIRECT_SIZE=64", NULL});
    rig_import(r, "Xgemm", (const char *[]){RIG_ROTATED_XGEMM, NULL});
    assert_right_everywhere(r, 10801, 401);
    rig_import(r, "Xgemm", (const char *[]){RIG_ROTATED_XGEMM, RIG_FAULT_FREE_XGEMM, NULL});
    assert_right_everywhere(r, 10801, 801);
    rig_destroy(r);
}

TEST(unequal_tiles_are_used_only_by_a_version_that_has_the_fix) {
    rig *r = rig_create();
    char row[SP_PARAMETERS_TEXT];
    sp_text_format(row, sizeof row, "%s NWG=64", RIG_ROTATED_XGEMM);
    rig_import(r, "GemmRoutine", (const char *[]){"XGEMM_MIN_INDIRECT_SIZE=64", NULL});
    rig_import(r, "Xgemm", (const char *[]){row, NULL});
    assert_right_everywhere(r, 401, 401);
    sp_text_copy(r->info.clblast, sizeof r->info.clblast, "1.6.3");
    assert_int_equal(call(r, true, "m=300,n=300,k=301").kernels, 10801);
    assert_int_equal(call(r, true, "routine=gemm-batched,m=300,n=320,k=304,batch=2").kernels, 401);
    assert_int_equal(call(r, true, "routine=gemm-batched,m=320,n=320,k=304,batch=2").kernels,
                     10801);
    rig_destroy(r);
}

TEST(a_lower_threshold_does_not_expose_the_librarys_own_fault) {
    rig *r = rig_create();
    char settings[SP_PARAMETERS_TEXT];
    sp_text_format(settings, sizeof settings, "Xgemm: %s", RIG_ROTATED_XGEMM);
    rig_rebuild(r, settings);
    assert_ok(rig_sweep(r, 64, 512, 64, plain, &tuning));
    assert_true(tuning.threshold == 128 && !tuning.wrong && tuning.fault && !tuning.fault_is_ours);
    assert_true(tuning.verified_routines >> SP_GEMM_STRIDED & 1);
    assert_int_equal(call(r, true, "m=300,n=300,k=301").path, SP_INDIRECT);
    assert_int_equal(call(r, true, "routine=gemm-batched,m=300,n=300,k=304,batch=2").path,
                     SP_INDIRECT);
    assert_path(r, "routine=gemm-batched,m=300,n=300,k=301,batch=2", SP_DIRECT);
    assert_ok(rig_plan(
        r, "tiles",
        "[{\"kernel\": \"Xgemm\", \"sizes\": [256], \"parameters\": {\"GEMMK\": 0, \"KREG\": 1, "
        "\"KWG\": 16}}, {\"kernel\": \"GemmRoutine\"}]",
        &tuning));
    assert_right_everywhere(r, 10801, 801);
    rig_destroy(r);
}

TEST(a_winner_that_is_wrong_on_another_routine_gives_way_to_the_next) {
    rig *r = rig_create();
    rig_inject(
        r, (rig_fault){SP_WRONG, SP_INDIRECT, 1, 9999, .routines = 1U << SP_SYR2K, .copy_wpt = 2});
    assert_ok(rig_plan(r, "copy", COPY_PLAN("[2, 4]"), &tuning));
    assert_true(tuning.saved && !tuning.wrong);
    assert_right_everywhere(r, 404, 404);
    rig_destroy(r);
}

TEST(parameters_that_validation_finds_wrong_are_withdrawn) {
    rig *r = rig_create();
    assert_ok(rig_plan(r, "copy", COPY_PLAN("[2]"), &tuning));
    assert_right_everywhere(r, 402, 402);
    rig_inject(r, (rig_fault){SP_WRONG, SP_INDIRECT, 7, 7, .copy_wpt = 2});
    size_t failures = rig_validate(r, 1U << SP_GEMM, NULL);
    assert_true(failures > 0);
    assert_right_everywhere(r, 401, 401);
    assert_int_equal(rig_validate(r, 1U << SP_GEMM, NULL), failures);
    rig_destroy(r);
}

TEST(an_edited_plan_does_not_save_something_slower) {
    rig *r = rig_create();
    assert_ok(rig_plan(r, "copy", COPY_PLAN("[2]"), &tuning));
    assert_ok(rig_plan(r, "copy", COPY_PLAN("[4]"), &tuning));
    assert_right_everywhere(r, 402, 402);
    rig_destroy(r);
}

TEST(the_librarys_parameters_displace_slower_ones) {
    rig *r = rig_create();
    rig_rebuild(r, "Copy: COPY_DIMX=8 COPY_DIMY=8 COPY_VW=1 COPY_WPT=2");
    rig_import(r, "Copy", (const char *[]){"COPY_DIMX=8 COPY_DIMY=8 COPY_VW=1 COPY_WPT=1", NULL});
    assert_ok(rig_plan(r, "copy", COPY_PLAN("[4]"), &tuning));
    assert_right_everywhere(r, 402, 402);
    assert_int_equal(tuning.changes.kernels, 1U << sp_kernel_index(sp_kernel_find("Copy")));
    rig_destroy(r);
}

TEST(a_workload_leaves_the_swept_threshold_to_other_calls) {
    rig *r = rig_create();
    assert_ok(rig_sweep(r, 64, 512, 64, plain, &tuning));
    assert_int_equal(tuning.threshold, 192);
    assert_ok(rig_workload(r, "m,n,k\n20,20,20\n", &tuning));
    assert_int_equal(tuning.threshold, 192);
    assert_ok(rig_workload(r, "m,n,k\n8192,1,4096\n", &tuning));
    assert_int_equal(tuning.threshold, 323);
    assert_int_equal(tuning.changes.old_threshold, tuning.changes.new_threshold);
    assert_int_equal(call(r, true, "m=8192,n=1,k=4096").path, SP_DIRECT);
    assert_path(r, "m=256,n=256,k=256", SP_INDIRECT);
    rig_destroy(r);
}

TEST(a_wrong_skinny_shape_and_those_like_it_stay_off_its_path) {
    rig *r = rig_create();
    rig_inject(r, (rig_fault){SP_WRONG, SP_INDIRECT, 3, 40, .times = 0});
    assert_ok(rig_sweep(r, 96, 256, 32, plain, &tuning));
    assert_true(tuning.wrong && tuning.saved);
    assert_path(r, "m=30,n=30,k=8192", SP_DIRECT);
    assert_path(r, "m=30,n=1024,k=2048", SP_DIRECT);
    rig_destroy(r);
}

TEST(a_wrong_result_applies_to_later_runs_until_it_is_checked_again) {
    for (int saved = 0; saved < 2; saved++) {
        rig *r = rig_create();
        rig_inject(r, (rig_fault){SP_WRONG, SP_INDIRECT, 256, 256, .times = 1});
        r->no_save = !saved;
        assert_ok(rig_sweep(r, 64, 512, 64, plain, &tuning));
        assert_true(tuning.wrong && tuning.threshold == 320);
        r->no_save = false;
        /* The database is enough without the store, and the store without the database. */
        if (saved)
            assert_int_equal(remove(r->store), 0);
        assert_ok(rig_workload(r, "m,n,k\n200,200,200\n", &tuning));
        assert_true(!tuning.wrong && tuning.threshold > 256);
        assert_ok(rig_sweep(r, 100, 400, 50, plain, &tuning));
        assert_int_equal(tuning.threshold, 300);
        assert_path(r, "m=256,n=256,k=256", SP_DIRECT);
        sp_text_copy(r->info.driver, sizeof r->info.driver, "2");
        r->no_save = true;
        assert_ok(rig_sweep(r, 100, 400, 50, plain, &tuning));
        assert_int_equal(tuning.threshold, 200);
        sp_text_copy(r->info.driver, sizeof r->info.driver, "1");
        r->no_save = false;
        assert_ok(rig_sweep(r, 64, 512, 64, (sp_tune_request){.fresh = true}, &tuning));
        assert_ok(rig_sweep(r, 100, 400, 50, plain, &tuning));
        assert_path(r, "m=256,n=256,k=256", SP_INDIRECT);
        rig_destroy(r);
    }
}

TEST(a_wrong_result_holds_on_another_driver_until_it_is_right_there) {
    rig *r = rig_create();
    const char *cube = "m=256,n=256,k=256";
    rig_inject(r, (rig_fault){SP_WRONG, SP_INDIRECT, 256, 256, .times = 1});
    assert_ok(rig_sweep(r, 64, 512, 64, plain, &tuning));
    strcpy(r->info.driver, "2");
    assert_int_equal(call(r, true, cube).path, SP_DIRECT);
    for (int repeat = 0; repeat < 2; repeat++) {
        assert_ok(rig_sweep(r, 100, 400, 50, plain, &tuning));
        assert_int_equal(call(r, true, cube).path, SP_INDIRECT);
    }
    for (const char *driver = "13"; *driver; driver++) {
        *r->info.driver = *driver;
        assert_int_equal(call(r, true, cube).path, SP_DIRECT);
    }
    rig_destroy(r);
}

TEST(a_wrong_result_moves_a_threshold_that_was_saved_before_it) {
    rig *r = rig_create();
    sp_problem cube = rig_problem("m=300,n=300,k=300");
    assert_ok(rig_sweep(r, 64, 512, 64, plain, &tuning));
    rig_inject(r, (rig_fault){SP_WRONG, SP_INDIRECT, 300, 300, .times = 0});
    assert_int_equal(rig_validate(r, 1U << SP_GEMM, &cube), 1);
    assert_path(r, "m=300,n=300,k=300", SP_DIRECT);
    assert_path(r, "m=301,n=301,k=301", SP_INDIRECT);
    rig_destroy(r);
}

TEST(a_failure_is_tried_again_at_once_and_by_the_next_command) {
    rig *r = rig_create();
    rig_inject(r, (rig_fault){SP_BROKE, SP_INDIRECT, 448, 448, .times = 1});
    assert_ok(rig_sweep(r, 64, 512, 64, plain, &tuning));
    assert_int_equal(tuning.threshold, 192);
    rig_inject(r, (rig_fault){SP_BROKE, SP_INDIRECT, 448, 448, .times = 2, .waited_ms = 4000});
    assert_ok(rig_sweep(r, 64, 512, 64, (sp_tune_request){.fresh = true, .timeout_s = 4}, &tuning));
    assert_int_equal(tuning.threshold, SP_THRESHOLD_MAX);
    assert_ok(rig_sweep(r, 64, 512, 64, (sp_tune_request){.timeout_s = 60}, &tuning));
    assert_true(tuning.threshold == 192 && tuning.reused >= 13);
    assert_path(r, "m=448,n=448,k=448", SP_INDIRECT);
    rig_destroy(r);
}

TEST(trouble_on_the_host_condemns_no_path) {
    rig *r = rig_create();
    rig_inject(r, (rig_fault){SP_BROKE, SP_INDIRECT, 448, 448, .times = 2, .trouble = SP_IN_HOST});
    assert_int_equal(rig_sweep(r, 64, 512, 64, plain, &tuning), SP_FAILED);
    assert_has(r->error.message, "not the fault of either path");
    assert_false(tuning.saved);
    assert_ok(rig_sweep(r, 64, 512, 64, plain, &tuning));
    assert_true(tuning.threshold == 192 && tuning.reused >= 12);
    rig_destroy(r);
}

TEST(samples_belong_to_one_build_with_its_parameters) {
    rig *r = rig_create();
    assert_ok(rig_sweep(r, 64, 512, 64, plain, &tuning));
    assert_ok(rig_sweep(r, 64, 512, 64, plain, &tuning));
    assert_true(tuning.run == 1 && tuning.reused > 0);
    char settings[SP_PARAMETERS_TEXT];
    sp_text_format(settings, sizeof settings, "Xgemm: %s", RIG_FAULT_FREE_XGEMM);
    rig_rebuild(r, settings);
    assert_ok(rig_sweep(r, 64, 512, 64, plain, &tuning));
    assert_true(tuning.run == 2 && tuning.reused == 0 && tuning.threshold == 128);
    sp_text_copy(r->info.clblast_build, sizeof r->info.clblast_build, "second");
    assert_ok(rig_sweep(r, 64, 512, 64, plain, &tuning));
    assert_true(tuning.run == 3 && tuning.reused == 0);
    rig_destroy(r);
}

TEST(a_block_size_that_is_wrong_on_an_odd_size_is_not_saved) {
    rig *r = rig_create();
    sp_problem trsv = rig_problem("routine=trsv,m=1");
    rig_inject(r, (rig_fault){SP_WRONG, SP_INDIRECT, 67, 67, .times = 1});
    assert_ok(rig_sweep(r, 64, 128, 64, (sp_tune_request){.sweep = {.patterns = &trsv, .count = 1}},
                        &tuning));
    static sp_configuration c;
    rig_resolve(r, true, &c);
    assert_true(tuning.wrong && tuning.saved);
    assert_int_equal(sp_settings_find(&c.setup.overrides, "TrsvRoutine")->values[0], 16);
    sp_configuration_free(&c);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_keeps_its_fastest_kernel_for_the_calls_that_it_gets_right),
        cmocka_unit_test(imported_rows_are_guarded),
        cmocka_unit_test(unequal_tiles_are_used_only_by_a_version_that_has_the_fix),
        cmocka_unit_test(a_lower_threshold_does_not_expose_the_librarys_own_fault),
        cmocka_unit_test(a_winner_that_is_wrong_on_another_routine_gives_way_to_the_next),
        cmocka_unit_test(parameters_that_validation_finds_wrong_are_withdrawn),
        cmocka_unit_test(an_edited_plan_does_not_save_something_slower),
        cmocka_unit_test(the_librarys_parameters_displace_slower_ones),
        cmocka_unit_test(a_workload_leaves_the_swept_threshold_to_other_calls),
        cmocka_unit_test(a_wrong_skinny_shape_and_those_like_it_stay_off_its_path),
        cmocka_unit_test(a_wrong_result_applies_to_later_runs_until_it_is_checked_again),
        cmocka_unit_test(a_wrong_result_holds_on_another_driver_until_it_is_right_there),
        cmocka_unit_test(a_wrong_result_moves_a_threshold_that_was_saved_before_it),
        cmocka_unit_test(a_failure_is_tried_again_at_once_and_by_the_next_command),
        cmocka_unit_test(trouble_on_the_host_condemns_no_path),
        cmocka_unit_test(samples_belong_to_one_build_with_its_parameters),
        cmocka_unit_test(a_block_size_that_is_wrong_on_an_odd_size_is_not_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
