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
    options.sweep.modelled = options.sweep.modelled ? options.sweep.modelled : SP_ROUTINE(SP_GEMM);
    assert_ok(rig_sweep(r, 64, 2048, 64, options, &tuning));
    sp_configuration_free(&c);
    rig_resolve(r, true, &c);
    return tuning;
}

static sp_surface *surface_in_force(void) {
    return c.sources[SP_SWITCH_INDEX]->extras.surface;
}

static int path_of(const char *text) {
    sp_problem problem = rig_problem(text);
    return sp_policy_assign(&c.policy, &problem).path;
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
        p.batch = 1U << sp_random_below(&random, fmax(fmax(p.m, p.n), p.k) < 100 ? 12 : 4);
        p.side = sp_random_below(&random, 2);
        sp_problem_normalize(&p);
        double ms[] = {rig_ms(r, &p, SP_DIRECT), rig_ms(r, &p, SP_INDIRECT)};
        double least = fmin(ms[0], ms[1]), taken = rig_run(r, &c, true, &p).ms;
        found.surface += fmax(taken / least - 1, 0) / SHAPES;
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
        assert_true(tune(r, (sp_tune_request){.sweep.modelled = SP_COVERED}).saved);
        for (size_t i = 0; i < SP_COUNT(routines); i++) {
            losses found = on_fresh_shapes(r, routines[i]);
            assert_true(found.surface <= 0.025 && found.worst <= 1.25);
            assert_true(routines[i] != SP_GEMM || found.alone > 0.05);
        }
        assert_true(surface_in_force()->held_out >= 16);
        assert_int_equal(path_of("m=2048,n=1,k=1024"), SP_GEMV);
        assert_int_equal(path_of("m=1,n=4096,k=1024,layout=col,transa=T"), SP_GEMV);
        assert_int_not_equal(path_of("m=2048,n=64,k=1024"), SP_GEMV);
        assert_int_not_equal(path_of("routine=gemm-batched,m=2048,n=1,k=1024"), SP_GEMV);
        rig_destroy(r);
    }
}

TEST(a_cliff_beyond_the_range_is_seen_on_a_gpu) {
    rig *r = shaped_rig();
    r->has_cliff = true;
    r->info.compute_units = 8;
    memcpy(r->info.identity.vendor, "AMD", 4); /* whose watchdog allows a long call */
    tune(r, (sp_tune_request){0});
    assert_int_equal(path_of("m=1000,n=1000,k=1000"), SP_INDIRECT);
    assert_int_equal(path_of("m=3500,n=3500,k=3500"), SP_DIRECT);
    rig_destroy(r);
}

TEST(a_large_switch_point_does_not_make_the_other_routines_time_long_calls) {
    rig *r = shaped_rig();
    memcpy(r->info.identity.type, "CPU", 4); /* where no watchdog limits a call */
    rig_inject(r, (rig_fault){SP_PASSED, SP_INDIRECT, 0, UINT32_MAX, .slowdown = 5});
    assert_true(tune(r, (sp_tune_request){.sweep.modelled = SP_COVERED}).threshold >= 1984);
    assert_true(r->longest_ms[SP_SYMM] < 500 && r->longest_ms[SP_TRMM] < 500);
    rig_destroy(r);
}

TEST(a_routine_that_was_not_timed_stays_on_stock) {
    rig *r = shaped_rig();
    assert_true(tune(r, (sp_tune_request){0}).threshold < 400);
    assert_int_equal(path_of("m=400,n=400,k=400"), SP_INDIRECT);
    assert_int_equal(path_of("routine=gemm-batched,m=400,n=400,k=400,batch=1000"), SP_DIRECT);
    sp_problem solve = rig_problem("routine=trsm,m=900,n=900");
    assert_null(sp_policy_assign(&c.policy, &solve).decision.variant);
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
    c.policy.table.model_count = c.policy.table.against_stock = 0;
    assert_true(worst_against_stock(r) > 1.5);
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
        for (size_t i = 0; i < c.policy.table.variant_count; i++)
            if (c.policy.table.variants[i].path == &sp_direct_path &&
                !*c.policy.table.variants[i].kernels)
                assert_int_equal(sp_routines_taken(&c.policy.table, i), 0);
        rig_destroy(r);
    }
}

static const sp_variant *variant_of(const char *text) {
    sp_problem problem = rig_problem(text);
    return sp_policy_assign(&c.policy, &problem).decision.variant;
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
        assert_true(!square->default_for || !thin->default_for);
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
    assert_non_null(sp_policy_assign(&c.policy, &thin).choice);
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
    assert_ok(sp_plan_for_kernels(1U << SP_XGEMM_INDEX, SP_SINGLE, false, &plan, NULL));
    tune(r, (sp_tune_request){.plan = &plan, .workload = &workload, .recorded = &workload});
    assert_each_takes_its_own_tiles(r);
    sp_plan_free(&plan);
    sp_workload_free(&workload);
    rig_destroy(r);
}

TEST(an_alternative_that_validate_finds_wrong_is_no_longer_taken) {
    rig *r = shaped_rig();
    sp_tuning tuning;
    assert_ok(rig_kernels(r, 1U << SP_XGEMM_INDEX, &tuning));
    sp_configuration_free(&c);
    rig_resolve(r, true, &c);
    uint32_t in_force = sp_setup_tiling(&c.setup, &c.setup.overrides).mwg, tile = 0;
    for (size_t i = 0; i < c.policy.table.variant_count; i++) {
        const sp_variant *v = &c.policy.table.variants[i];
        if (v->path == &sp_indirect_path && v->tiling.known && v->tiling.mwg != in_force)
            tile = v->tiling.mwg;
    }
    assert_int_not_equal(tile, 0);
    rig_inject(r, (rig_fault){SP_WRONG, SP_INDIRECT, 13, 13, .tile = tile});
    assert_int_not_equal(rig_validate(r, SP_ROUTINE(SP_GEMM), NULL), 0);
    sp_configuration_free(&c);
    rig_resolve(r, true, &c);
    for (size_t i = 0; i < c.policy.table.variant_count; i++)
        assert_int_not_equal(c.policy.table.variants[i].tiling.mwg, tile);
    assert_int_equal(sp_setup_tiling(&c.setup, &c.setup.overrides).mwg, in_force);
    rig_destroy(r);
}

TEST(a_profile_hides_nothing_that_the_device_has_learnt) {
    rig *r = shaped_rig();
    sp_workload workload = {0};
    sp_plan plan;
    tune(r, (sp_tune_request){.sweep.modelled = SP_COVERED});
    r->profile = &(sp_profile_label){"model", "/model", "", NULL};
    assert_ok(sp_workload_parse(MIXED, &(sp_problem){.precision = SP_SINGLE, .batch = 1}, &workload,
                                NULL));
    assert_ok(sp_plan_for_kernels(1U << SP_XGEMM_INDEX, SP_SINGLE, false, &plan, NULL));
    tune(r, (sp_tune_request){.plan = &plan, .workload = &workload, .sweep.cubes_only = true});
    assert_true(*variant_of("m=1024,n=1024,k=1024")->kernels);
    assert_int_equal(path_of("m=2048,n=1,k=1024"), SP_GEMV);
    assert_int_equal(path_of("routine=symm,m=400,n=400"), SP_INDIRECT);
    assert_false(*variant_of("routine=symm,m=400,n=400")->kernels);
    sp_plan_free(&plan);
    sp_workload_free(&workload);
    rig_destroy(r);
}

TEST(the_models_of_other_parameters_take_no_call) {
    rig *r = shaped_rig();
    tune(r, (sp_tune_request){0});
    const char *flat = "m=150,n=600,k=400";
    assert_int_equal(path_of(flat), SP_INDIRECT);
    rig_import(r, "Xgemm", (const char *[]){RIG_FAULT_FREE_XGEMM, NULL});
    sp_configuration_free(&c);
    rig_resolve(r, true, &c);
    assert_int_equal(path_of(flat), SP_DIRECT);
    assert_true(*variant_of("m=1024,n=1024,k=1024")->kernels);
    rig_destroy(r);
}

TEST(where_no_model_fits_the_calls_keep_their_path_on_stock) {
    rig *r = shaped_rig();
    r->erratic = true;
    tune(r, (sp_tune_request){0});
    uint64_t random = 5;
    int moved = 0;
    for (int i = 0; i < 300; i++) {
        sp_problem p = sp_shape_draw(sp_shape_range_around(0), SP_SINGLE, &random);
        rig_call call = rig_run(r, &c, true, &p);
        moved += call.path != call.stock_path;
    }
    assert_in_range(moved, 0, 15);
    rig_destroy(r);
}

/* A spell may leave a thin shape on stock's path, but must not do so as a rule. */
TEST(a_spell_of_load_does_not_cost_the_surface) {
    int found_gemv = 0;
    for (uint64_t seed = 1; seed <= 8; seed++) {
        rig *r = shaped_rig();
        r->spell = 250;
        r->random = seed;
        tune(r, (sp_tune_request){0});
        found_gemv += path_of("m=2048,n=1,k=1024") == SP_GEMV;
        losses found = on_fresh_shapes(r, SP_GEMM);
        assert_true(found.surface <= 0.025 && found.worst <= 1.25);
        rig_destroy(r);
    }
    assert_in_range(found_gemv, 6, 8);
}

TEST(a_repeat_takes_no_sample_and_the_surface_outlives_other_tunings) {
    rig *r = shaped_rig();
    r->noise = 0.2;
    tune(r, (sp_tune_request){0});
    sp_surface first = *surface_in_force();
    size_t samples = r->samples;
    tune(r, (sp_tune_request){0});
    assert_int_equal(r->samples, samples);
    assert_memory_equal(first.weights, surface_in_force()->weights, sizeof first.weights);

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
    assert_memory_equal(first.weights, surface_in_force()->weights, sizeof first.weights);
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
    assert_true(rig_validate(r, 1U << SP_GEMM, &wrong) > 0);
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
    sp_threshold_costs costs = sp_threshold_costs_of(surface_in_force(), tuned);
    assert_true(costs.of_stock.slowed == 0 && costs.tuned.slowed > 0);
    assert_true(costs.best.regret < costs.tuned.regret &&
                costs.best.regret <= costs.of_stock.regret);
    surface_in_force()->high = tuned + 10;
    assert_true(sp_threshold_costs_of(surface_in_force(), tuned).best.threshold <= tuned + 10);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_that_were_never_timed_get_their_path_under_noise),
        cmocka_unit_test(a_cliff_beyond_the_range_is_seen_on_a_gpu),
        cmocka_unit_test(a_large_switch_point_does_not_make_the_other_routines_time_long_calls),
        cmocka_unit_test(a_routine_that_was_not_timed_stays_on_stock),
        cmocka_unit_test(large_tiles_of_the_direct_path_leave_thin_shapes_to_stocks),
        cmocka_unit_test(a_set_that_differs_only_by_noise_takes_no_call),
        cmocka_unit_test(a_search_keeps_smaller_tiles_for_thin_shapes_and_a_later_tune_does_too),
        cmocka_unit_test(a_measured_call_takes_the_alternative_that_won_on_it),
        cmocka_unit_test(a_profile_keeps_the_alternatives_that_its_calls_gain_by),
        cmocka_unit_test(an_alternative_that_validate_finds_wrong_is_no_longer_taken),
        cmocka_unit_test(a_profile_hides_nothing_that_the_device_has_learnt),
        cmocka_unit_test(the_models_of_other_parameters_take_no_call),
        cmocka_unit_test(where_no_model_fits_the_calls_keep_their_path_on_stock),
        cmocka_unit_test(a_spell_of_load_does_not_cost_the_surface),
        cmocka_unit_test(a_repeat_takes_no_sample_and_the_surface_outlives_other_tunings),
        cmocka_unit_test(gemv_that_fails_anywhere_is_never_taken_and_leaves_t_alone),
        cmocka_unit_test(the_surface_sends_nothing_past_a_wrong_result),
        cmocka_unit_test(the_best_t_for_all_shapes_loses_least)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    sp_configuration_free(&c);
    return failed;
}
