/* Learning and following the switch surface, on the made-up device with its shaped times. */
#include "base/random.h"
#include "database/arbitrary_shapes.h"
#include "input/workload_csv.h"
#include "search/plans/run.h"
#include "support/rig.h"
#include "support/unit.h"

#include <math.h>

static sp_configuration c;

static rig *shaped_rig(void) {
    rig *r = rig_create();
    rig_shape(r);
    r->effort = SP_NORMAL;
    return r;
}

static sp_tuning tune(rig *r, sp_tune_request options) {
    sp_tuning tuning;
    assert_ok(rig_sweep(r, 64, 2048, 64, options, &tuning));
    sp_configuration_free(&c);
    rig_resolve(r, true, &c);
    return tuning;
}

static int path_of(const char *text) {
    sp_problem problem = rig_problem(text);
    return sp_policy_route(&c.policy, &problem).path;
}

typedef struct losses {
    double surface, alone,
        worst; /* regrets, and the most by which a shape is slower than untuned */
} losses;

static losses on_fresh_shapes(const rig *r, uint32_t routine) {
    enum { SHAPES = 300 };
    losses found = {0};
    uint64_t random = 77;
    for (int i = 0; i < SHAPES; i++) {
        sp_problem p = sp_shape_draw(sp_shape_range_around(0), SP_SINGLE, &random);
        p.routine = routine;
        p.batch = 1 + sp_random_below(&random, 16);
        p.side = sp_random_below(&random, 2);
        sp_problem_normalize(&p);
        double ms[] = {rig_ms(r, &p, SP_DIRECT), rig_ms(r, &p, SP_INDIRECT)};
        double least = fmin(ms[0], ms[1]),
               taken = ms[sp_policy_route(&c.policy, &p).decision.preferred];
        found.surface += (taken / least - 1) / SHAPES;
        found.alone += (ms[sp_path_taken(c.policy.threshold, &p)] / least - 1) / SHAPES;
        found.worst = fmax(found.worst, taken / ms[sp_path_taken(RIG_THRESHOLD, &p)]);
    }
    return found;
}

TEST(shapes_that_were_never_timed_get_their_path_under_noise) {
    static const uint32_t routines[] = {SP_GEMM, SP_GEMM_STRIDED, SP_SYMM, SP_TRMM};
    for (uint64_t seed = 1; seed <= 4; seed++) {
        rig *r = shaped_rig();
        r->noise = 0.2;
        r->random = seed;
        assert_true(tune(r, (sp_tune_request){0}).saved);
        for (size_t i = 0; i < SP_COUNT(routines); i++) {
            losses found = on_fresh_shapes(r, routines[i]);
            assert_true(found.surface <= 0.025 && found.worst <= 1.25);
            assert_true(routines[i] != SP_GEMM || found.alone > 0.05);
        }
        assert_true(c.policy.surface.held_out == 16);
        assert_int_equal(path_of("m=2048,n=1,k=1024"), SP_GEMV);
        assert_int_equal(path_of("m=1,n=4096,k=1024,layout=col,transa=T"), SP_GEMV);
        assert_int_not_equal(path_of("m=2048,n=64,k=1024"), SP_GEMV);
        assert_int_not_equal(path_of("routine=gemm-batched,m=2048,n=1,k=1024"), SP_GEMV);
        rig_destroy(r);
    }
}

TEST(cubes_follow_t_and_trsm_keeps_the_librarys) {
    rig *r = shaped_rig();
    uint32_t tuned = tune(r, (sp_tune_request){0}).threshold;
    assert_true(tuned < RIG_THRESHOLD);
    for (uint32_t size = 1; size < 600; size++) {
        sp_problem cube = sp_problem_square(&(sp_problem){.precision = SP_SINGLE}, size);
        sp_route route = sp_policy_route(&c.policy, &cube);
        assert_int_equal(sp_path_taken(route.threshold, &cube), size >= tuned);
    }
    sp_problem solve = rig_problem("routine=trsm,m=900,n=900");
    assert_int_equal(sp_policy_route(&c.policy, &solve).threshold, RIG_THRESHOLD);
    rig_destroy(r);
}

/* The most time that a fresh shape of stock CLBlast's direct path takes, as a multiple of its time
 * there. */
static double worst_against_stock(const rig *r) {
    uint64_t random = 7;
    double worst = 0;
    for (int i = 0; i < 300; i++) {
        sp_problem p = sp_shape_draw(sp_shape_range_around(0), SP_SINGLE, &random);
        rig_call call = rig_run(r, &c, true, &p);
        if (call.stock_path == SP_DIRECT)
            worst = fmax(worst, call.ms / rig_ms(r, &p, SP_DIRECT));
    }
    return worst;
}

TEST(large_tiles_of_the_direct_path_leave_thin_shapes_to_stocks) {
    rig *r = shaped_rig();
    rig_import(r, "XgemmDirect", (const char *[]){RIG_DIRECT "WGD=64", NULL});
    tune(r, (sp_tune_request){0});
    assert_true(worst_against_stock(r) < 1.1);
    c.policy.table.variant_count--;
    assert_true(worst_against_stock(r) > 1.5);
    c.policy.table.variant_count++;
    rig_destroy(r);
}

TEST(a_set_that_differs_only_by_noise_takes_no_call) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        rig *r = shaped_rig();
        r->noise = 0.1;
        r->random = seed;
        rig_import(
            r, "XgemmDirect",
            (const char *[]){
                "KWID=2 MDIMAD=8 MDIMCD=8 NDIMBD=8 NDIMCD=8 PADA=1 PADB=1 VWMD=1 VWND=1 WGD=8",
                NULL});
        tune(r, (sp_tune_request){0});
        assert_true(c.policy.has_surface);
        assert_int_equal(c.policy.surface.alternative_count, 0);
        rig_destroy(r);
    }
}

static const sp_variant *variant_of(const char *text) {
    sp_problem problem = rig_problem(text);
    return sp_policy_route(&c.policy, &problem).decision.variant;
}

TEST(a_search_keeps_smaller_tiles_for_thin_shapes_and_a_later_tune_does_too) {
    rig *r = shaped_rig();
    sp_tuning tuning;
    assert_ok(rig_kernels(r, 1U << SP_XGEMM_INDEX, &tuning));
    for (int again = 0; again < 2; again++) {
        sp_configuration_free(&c);
        rig_resolve(r, true, &c);
        const sp_variant *square = variant_of("m=1024,n=1024,k=1024"),
                         *thin = variant_of("m=30,n=30,k=100000");
        assert_true(square->model || thin->model);
        assert_true(thin->tiling.mwg < square->tiling.mwg);
        tune(r, (sp_tune_request){0});
    }
    rig_destroy(r);
}

static const char MIXED[] = "m,n,k,count\n1024,1024,1024,1\n30,30,100000,10\n";

static void assert_each_takes_its_own_tiles(const rig *r) {
    sp_configuration_free(&c);
    rig_resolve(r, true, &c);
    sp_problem thin = rig_problem("m=30,n=30,k=100000");
    assert_non_null(sp_policy_route(&c.policy, &thin).choice);
    assert_true(variant_of("m=30,n=30,k=100000")->tiling.mwg <
                variant_of("m=1024,n=1024,k=1024")->tiling.mwg);
}

TEST(a_measured_call_takes_the_alternative_that_won_on_it) {
    rig *r = shaped_rig();
    sp_tuning tuning;
    assert_ok(rig_kernels(r, 1U << SP_XGEMM_INDEX, &tuning));
    assert_ok(rig_workload(r, MIXED, &tuning));
    assert_each_takes_its_own_tiles(r);
    rig_destroy(r);
}

TEST(a_profile_keeps_the_alternatives_that_its_calls_gain_by) {
    rig *r = shaped_rig();
    sp_workload workload = {0};
    sp_plan plan;
    r->profile = &(sp_profile_label){"model", "/model", "", NULL};
    assert_ok(sp_workload_parse(MIXED, &(sp_problem){.precision = SP_SINGLE, .batch = 1}, &workload,
                                NULL));
    assert_ok(sp_plan_for_kernels(1U << SP_XGEMM_INDEX, SP_SINGLE, &plan, NULL));
    tune(r, (sp_tune_request){.plan = &plan, .workload = &workload, .recorded = &workload});
    assert_each_takes_its_own_tiles(r);
    sp_plan_free(&plan);
    sp_workload_free(&workload);
    rig_destroy(r);
}

TEST(an_alternative_that_validate_finds_wrong_is_no_longer_taken) {
    rig *r = shaped_rig();
    rig_import(r, "XgemmDirect", (const char *[]){RIG_DIRECT "WGD=64", NULL});
    tune(r, (sp_tune_request){0});
    const char *thin = "m=20,n=20,k=2000";
    assert_string_equal(variant_of(thin)->name, "stock direct");
    rig_inject(r, (rig_fault){SP_WRONG, SP_DIRECT, 13, 13, .direct_tile = 8});
    assert_int_not_equal(rig_validate(r, SP_ROUTINE(SP_GEMM), NULL), 0);
    sp_configuration_free(&c);
    rig_resolve(r, true, &c);
    assert_null(variant_of(thin)->model);
    rig_destroy(r);
}

TEST(where_the_model_does_not_fit_other_shapes_keep_their_untuned_path) {
    rig *r = shaped_rig();
    r->erratic = true;
    tune(r, (sp_tune_request){0});
    assert_true(c.policy.has_surface && c.policy.surface.rule.margin == 0);
    assert_int_equal(path_of("m=4000,n=40,k=500"), SP_DIRECT);
    assert_int_equal(path_of("m=4000,n=40,k=600"), SP_INDIRECT);
    assert_int_equal(path_of("m=400,n=300,k=350"), SP_INDIRECT);
    rig_destroy(r);
}

TEST(a_spell_of_load_does_not_cost_the_surface) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        rig *r = shaped_rig();
        r->spell = 250;
        r->random = seed;
        tune(r, (sp_tune_request){0});
        assert_true(c.policy.surface.rule.margin > 0);
        rig_destroy(r);
    }
}

TEST(a_repeat_takes_no_sample_and_the_surface_outlives_other_tunings) {
    rig *r = shaped_rig();
    r->noise = 0.2;
    tune(r, (sp_tune_request){0});
    switchpoint_surface first = c.policy.surface.rule;
    size_t samples = r->samples;
    tune(r, (sp_tune_request){0});
    assert_int_equal(r->samples, samples);
    assert_memory_equal(&first, &c.policy.surface.rule, sizeof first);

    /* A measured shape overrides the model, whatever its traits. */
    assert_int_equal(path_of("m=700,n=900,k=800"), SP_INDIRECT);
    rig_inject(r, (rig_fault){SP_PASSED, SP_INDIRECT, 700, 700, .slowdown = 10});
    rig_inject(r, (rig_fault){SP_PASSED, SP_GEMV, 2048, 2048, .slowdown = 100});
    sp_tuning tuning;
    assert_ok(rig_workload(r, "m,n,k,beta\n700,900,800,0\n2048,1,1024,1\n", &tuning));
    sp_configuration_free(&c);
    rig_resolve(r, true, &c);
    assert_int_equal(path_of("m=700,n=900,k=800,beta=0"), SP_DIRECT);
    assert_int_equal(path_of("m=700,n=900,k=800,offset=3"), SP_DIRECT);
    assert_int_equal(path_of("m=701,n=900,k=800"), SP_INDIRECT);
    assert_int_equal(path_of("m=2048,n=1,k=1024"), SP_DIRECT);
    assert_int_equal(path_of("m=2049,n=1,k=1024"), SP_GEMV);

    tune(r, (sp_tune_request){.sweep.cubes_only = true});
    assert_memory_equal(&first, &c.policy.surface.rule, sizeof first);
    /* With another driver it no longer holds, and the user is told. */
    strcpy(r->info.driver, "2");
    assert_true(tune(r, (sp_tune_request){.sweep.cubes_only = true}).changes.surface);
    assert_false(c.policy.has_surface);
    rig_destroy(r);
}

TEST(gemv_that_fails_anywhere_is_never_taken_and_leaves_t_alone) {
    rig *safe = shaped_rig();
    uint32_t threshold = tune(safe, (sp_tune_request){0}).threshold;
    /* The last strikes only the calls that verify. */
    const rig_fault faults[] = {{SP_WRONG, SP_GEMV, 1, 1, .times = 0},
                                {SP_BROKE, SP_GEMV, 1, 4096, .times = 0},
                                {SP_WRONG, SP_GEMV, 67, 67, .times = 0},
                                {SP_BROKE, SP_GEMV, 67, 67, .times = 0}};
    for (size_t i = 0; i < SP_COUNT(faults); i++) {
        rig *r = shaped_rig();
        rig_inject(r, faults[i]);
        sp_tuning tuning = tune(r, (sp_tune_request){0});
        assert_true(tuning.saved && tuning.wrong == (faults[i].outcome == SP_WRONG));
        assert_int_equal(tuning.threshold, threshold);
        assert_int_equal(path_of("m=2048,n=1,k=1024"), SP_DIRECT);
        rig_destroy(r);
    }
    /* So it is after a validation has found the fault. */
    rig_inject(safe, faults[0]);
    assert_true(rig_validate(safe, 1U << SP_GEMM, NULL) > 0);
    sp_configuration_free(&c);
    rig_resolve(safe, true, &c);
    assert_int_equal(path_of("m=2048,n=1,k=1024"), SP_DIRECT);
    rig_destroy(safe);
}

TEST(the_surface_sends_nothing_past_a_wrong_result) {
    rig *r = shaped_rig();
    tune(r, (sp_tune_request){0});
    sp_problem wrong = rig_problem("m=300,n=310,k=320");
    assert_int_equal(path_of("m=290,n=300,k=310"), SP_INDIRECT);
    rig_inject(r, (rig_fault){SP_WRONG, SP_INDIRECT, 300, 300, .times = 0});
    assert_int_equal(rig_validate(r, 1U << SP_GEMM, &wrong), 1);
    sp_configuration_free(&c);
    rig_resolve(r, true, &c);
    assert_int_equal(path_of("m=300,n=310,k=320"), SP_DIRECT);
    assert_int_equal(path_of("m=290,n=300,k=310"), SP_DIRECT);
    assert_int_equal(path_of("m=600,n=700,k=800"), SP_INDIRECT);
    rig_destroy(r);
}

TEST(the_best_t_for_all_shapes_loses_least) {
    rig *r = shaped_rig();
    uint32_t tuned = tune(r, (sp_tune_request){0}).threshold;
    sp_threshold_costs costs = sp_threshold_costs_of(&c.policy.surface, tuned);
    assert_true(costs.untuned.slowed == 0 && costs.tuned.slowed > 0);
    assert_true(costs.best.regret < costs.tuned.regret &&
                costs.best.regret <= costs.untuned.regret);
    c.policy.surface.rule.high = tuned + 10;
    assert_true(sp_threshold_costs_of(&c.policy.surface, tuned).best.threshold <= tuned + 10);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_that_were_never_timed_get_their_path_under_noise),
        cmocka_unit_test(cubes_follow_t_and_trsm_keeps_the_librarys),
        cmocka_unit_test(large_tiles_of_the_direct_path_leave_thin_shapes_to_stocks),
        cmocka_unit_test(a_search_keeps_smaller_tiles_for_thin_shapes_and_a_later_tune_does_too),
        cmocka_unit_test(a_measured_call_takes_the_alternative_that_won_on_it),
        cmocka_unit_test(a_profile_keeps_the_alternatives_that_its_calls_gain_by),
        cmocka_unit_test(an_alternative_that_validate_finds_wrong_is_no_longer_taken),
        cmocka_unit_test(where_the_model_does_not_fit_other_shapes_keep_their_untuned_path),
        cmocka_unit_test(a_set_that_differs_only_by_noise_takes_no_call),
        cmocka_unit_test(a_spell_of_load_does_not_cost_the_surface),
        cmocka_unit_test(a_repeat_takes_no_sample_and_the_surface_outlives_other_tunings),
        cmocka_unit_test(gemv_that_fails_anywhere_is_never_taken_and_leaves_t_alone),
        cmocka_unit_test(the_surface_sends_nothing_past_a_wrong_result),
        cmocka_unit_test(the_best_t_for_all_shapes_loses_least)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    sp_configuration_free(&c);
    return failed;
}
