/* The families' spaces, and searches of them behind the real pipeline on a made-up device. */
#include "base/text.h"
#include "clblast/family/family.h"
#include "search/kernels/spaces.h"
#include "search/kernels/winners.h"
#include "search/plans/run.h"
#include "support/rig.h"
#include "support/unit.h"

#include <stdlib.h>

#define COPY_SEARCH "[{\"kernel\": \"Copy\", \"search\": 20, \"sizes\": [256]}]"
static sp_tuning tuning;

static uint32_t saved_value(const rig *r, const char *kernel, const char *name) {
    static sp_configuration configuration;
    rig_resolve(r, true, &configuration);
    const sp_parameters *parameters = sp_settings_find(&configuration.setup.overrides, kernel);
    uint32_t value = parameters ? sp_parameters_get(parameters, name) : 0;
    sp_configuration_free(&configuration);
    return value;
}

TEST(each_family_names_its_kernels_parameters_and_calls_that_launch_it) {
    for (size_t f = 0; f < SP_KERNELS; f++) {
        const sp_kernel *kernel = sp_kernels[f];
        assert_ptr_equal(sp_kernel_find(kernel->family), kernel);
        assert_int_equal(sp_kernel_index(kernel), f);
        for (size_t v = 0; v < SP_VARIANTS && kernel->spans[v]; v++) {
            size_t i = 0;
            for (; sp_kernel_parameter(kernel, i); i++)
                assert_string_equal(kernel->spans[v][i].name, sp_kernel_parameter(kernel, i));
            assert_null(kernel->spans[v][i].name);
        }
        sp_problem call;
        for (size_t i = 0; sp_family_call(kernel, i, SP_SINGLE, &call); i++)
            assert_true(kernel->reaches[kernel->direct ? SP_DIRECT : SP_INDIRECT] &
                        SP_ROUTINE(call.routine));
    }
}

/* CLBlast's tuners found those, so this fails for a space that is narrower than theirs.
 * Left out are those that fail, and those with which CLBlast's GEMV never launches the kernel at
 * 2048. */
TEST(the_spaces_hold_the_winners_of_other_devices) {
    static const sp_device_info roomy = {.identity.type = "GPU",
                                         .work_group = 8192,
                                         .work_items = {8192, 8192},
                                         .local_memory = 1 << 20};
    static sp_job job = {.info = &roomy, .precision = SP_SINGLE};
    static sp_family_space space;
    sp_text_copy(job.setup.clblast, sizeof job.setup.clblast, "1.7.0");
    sp_plan plan;
    assert_ok(sp_plan_for_kernels(SP_EVERY_KERNEL, SP_SINGLE, false, &plan, NULL));
    for (const sp_step *step = plan.steps; !sp_step_is_switch(step); step++) {
        size_t all = 0, held = 0;
        sp_winner winner;
        for (const char *cursor = NULL; sp_winners_next(step->known, &cursor, &winner);) {
            if (step->known->demands(&winner.parameters).block >
                (step->problems.calls->problem.routine == SP_GEMV_ROUTINE ? 2048 : 1e9))
                continue;
            all += winner.gpus;
            for (size_t v = 0; v < SP_VARIANTS; v++)
                if (sp_family_space_of_step(&space, step, v, &job) &&
                    sp_family_space_has(&space, &winner.parameters))
                    held += winner.gpus;
        }
        if (all == 0 || held < all)
            fail_msg("%s holds the winners of %zu of %zu GPUs", step->name, held, all);
    }
    sp_plan_free(&plan);
}

TEST(a_search_finds_the_best_and_a_rerun_measures_nothing) {
    rig *r = rig_create();
    assert_ok(rig_plan(r, "search", COPY_SEARCH, &tuning));
    assert_int_equal(saved_value(r, "Copy", "COPY_WPT"), 2);
    size_t samples = r->samples;
    assert_ok(rig_plan(r, "search", COPY_SEARCH, &tuning));
    assert_int_equal(r->samples, samples);
    rig_destroy(r);
}

TEST(a_winner_that_is_wrong_on_another_routine_gives_way) {
    rig *r = rig_create();
    rig_inject(r,
               (rig_fault){SP_WRONG, SP_INDIRECT, 1, 9999, SP_ROUTINE(SP_IM2COL), .copy_wpt = 2});
    assert_ok(rig_plan(r, "search", COPY_SEARCH, &tuning));
    assert_true(tuning.saved && !tuning.wrong);
    assert_int_equal(saved_value(r, "Copy", "COPY_WPT"), 4);
    rig_destroy(r);
}

TEST(a_search_of_xgemm_keeps_a_fallback_for_the_faster_variant) {
    static sp_configuration configuration;
    rig *r = rig_create();
    assert_ok(rig_plan(r, "search", "[{\"kernel\": \"Xgemm\", \"search\": 24}]", &tuning));
    rig_resolve(r, true, &configuration);
    assert_int_equal(saved_value(r, "Xgemm", "GEMMK"), 1);
    assert_true(configuration.setup.fallback.count);
    assert_true(sp_parameters_fault_free(&configuration.setup.fallback));
    sp_configuration_free(&configuration);
    assert_int_equal(rig_validate(r, SP_EVERY_ROUTINE, NULL), 0);
    rig_destroy(r);
}

TEST(calls_past_the_limit_are_left_out_of_a_search) {
    rig *r = rig_create();
    rig_inject(r, (rig_fault){SP_OUT_OF_REACH, SP_INDIRECT, 1024, 1024, .times = 0});
    assert_ok(rig_plan(r, "search", "[{\"kernel\": \"Xgemm\", \"search\": 12}]", &tuning));
    assert_true(tuning.saved);
    assert_has(r->notes, "without its largest calls");
    rig_destroy(r);
}

static sp_status stop_soon(void *context) {
    return ((rig *)context)->samples > 12 ? SP_INTERRUPTED : SP_OK;
}

TEST(an_interrupted_search_goes_on_where_it_stopped) {
    rig *whole = rig_create(), *r = rig_create();
    assert_ok(rig_plan(whole, "search", COPY_SEARCH, &tuning));
    r->listener.poll = stop_soon;
    assert_int_equal(rig_plan(r, "search", COPY_SEARCH, &tuning), SP_INTERRUPTED);
    assert_has(r->notes, "--save-incomplete saves it");
    r->listener.poll = NULL;
    assert_ok(rig_plan(r, "search", COPY_SEARCH, &tuning));
    assert_int_equal(r->samples, whole->samples);
    rig_destroy(whole);
    rig_destroy(r);
}

TEST(a_routine_that_is_not_faster_is_left_to_stock) {
    static sp_configuration c;
    const sp_problem update = rig_problem("routine=syrk,m=512,k=512"),
                     copy = rig_problem("routine=omatcopy,m=512,n=512");
    rig *r = rig_create();
    rig_inject(r, (rig_fault){SP_PASSED, SP_INDIRECT, 1, 9999, SP_ROUTINE(SP_SYRK), .copy_wpt = 2,
                              .slowdown = 2});
    for (int slowed = 1; slowed >= 0; slowed--, r->fault_count = 0) {
        assert_ok(rig_kernels(r, 1U << sp_kernel_index(sp_kernel_find("Copy")), &tuning));
        assert_int_equal(saved_value(r, "Copy", "COPY_WPT"), 2);
        assert_int_equal(tuning.not_faster & SP_ROUTINE(SP_SYRK), slowed ? SP_ROUTINE(SP_SYRK) : 0);
        rig_resolve(r, true, &c);
        rig_call slow = rig_run(r, &c, true, &update), fast = rig_run(r, &c, true, &copy);
        assert_int_equal(slow.kernels == slow.stock_kernels, slowed);
        assert_int_not_equal(fast.kernels, fast.stock_kernels);
        sp_configuration_free(&c);
    }
    rig_destroy(r);
}

TEST(invert_gets_a_result_although_the_librarys_values_are_unknown) {
    rig *r = rig_create();
    assert_ok(rig_kernels(r, 1U << SP_INVERT_INDEX, &tuning));
    assert_int_equal(saved_value(r, "Invert", "INTERNAL_BLOCK_SIZE"), 16);
    rig_destroy(r);
}

TEST(only_the_calls_that_gemvs_block_does_not_fit_are_left_to_stock) {
    static sp_configuration c;
    static sp_settings settings;
    const struct {
        const char *call;
        bool tuned;
    } cases[] = {{"routine=gemv,m=160,k=128", true},
                 {"routine=gemv,m=160,k=128,transa=T", false},
                 {"routine=gemv,m=160,k=128,transa=T,layout=col", true},
                 {"routine=gemv,m=256,k=128,transa=T", true},
                 {"routine=gemv,m=99,k=77,transa=T", true},
                 {"routine=trsv,m=256,transa=T", false},
                 {"routine=trsv,m=256", true}};
    rig *r = rig_create();
    rig_import(r, "XgemvFast", (const char *[]){"VW2=2 WGS2=32 WPT2=4", NULL});
    rig_resolve(r, true, &c);
    for (size_t i = 0; i < SP_COUNT(cases); i++) {
        sp_problem call = rig_problem(cases[i].call);
        assert_int_equal(sp_policy_assign(&c.policy, &call).decision.variant != NULL,
                         cases[i].tuned);
        sp_setup_for_call(&c.setup, &c.setup.overrides, &call, SP_INDIRECT, &settings);
        assert_int_equal(settings.count, cases[i].tuned);
    }
    sp_configuration_free(&c);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_family_names_its_kernels_parameters_and_calls_that_launch_it),
        cmocka_unit_test(the_spaces_hold_the_winners_of_other_devices),
        cmocka_unit_test(a_search_finds_the_best_and_a_rerun_measures_nothing),
        cmocka_unit_test(a_winner_that_is_wrong_on_another_routine_gives_way),
        cmocka_unit_test(a_search_of_xgemm_keeps_a_fallback_for_the_faster_variant),
        cmocka_unit_test(calls_past_the_limit_are_left_out_of_a_search),
        cmocka_unit_test(an_interrupted_search_goes_on_where_it_stopped),
        cmocka_unit_test(a_routine_that_is_not_faster_is_left_to_stock),
        cmocka_unit_test(invert_gets_a_result_although_the_librarys_values_are_unknown),
        cmocka_unit_test(only_the_calls_that_gemvs_block_does_not_fit_are_left_to_stock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
