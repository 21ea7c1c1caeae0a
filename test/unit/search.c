#include "base/array.h"
#include "support/curves.h"
#include "support/unit.h"

typedef struct model {
    sp_timer timer;
    uint32_t cross, back, fails_from, slow_after;
    size_t calls;
    bool proxies;
} model;

/* Indirect wins from `cross` up to `back`. After `slow_after` calls the machine is twice as slow.
 */
static sp_status sample_model(sp_timer *timer, const sp_request *request, sp_sample *sample,
                              sp_error *error) {
    (void)error;
    model *m = (model *)timer;
    uint32_t size = request->problem.m;
    bool indirect = request->path.threshold == 0,
         wins = size >= m->cross && (!m->back || size < m->back);
    *sample =
        (sp_sample){.ms = (double)size * request->problem.n * request->problem.k / pow(64, 3) *
                          (!indirect ? 1
                           : wins    ? 0.5
                                     : 2)};
    if (m->slow_after && ++m->calls > m->slow_after)
        sample->ms *= 2;
    if (indirect && m->fails_from && size >= m->fails_from)
        sample->outcome = SP_BROKE;
    return SP_OK;
}

static uint32_t search_model(model m, sp_effort effort, sp_sweep *sweep, sp_search_report *report) {
    sp_path paths[SP_PATHS];
    sp_score score = {0};
    m.timer.sample = sample_model;
    sp_path_pair(paths, &sp_no_settings);
    sp_sweep_free(sweep);
    assert_ok(sp_sweep_grid(sweep, 64, 2048, 64, NULL));
    assert_ok(sp_search_run(sweep, paths,
                            &(sp_search_options){.effort = effort, .proxies = m.proxies},
                            &(sp_sampler){.timer = &m.timer}, report, NULL));
    assert_ok(sp_score_sweep(sweep, SP_FEWEST_MISCLASSIFIED, &score, NULL));
    uint32_t value = score.candidates[score.chosen].value;
    sp_score_free(&score);
    return value;
}

TEST(every_clean_crossover_is_found_exactly) {
    sp_sweep sweep = {0};
    sp_search_report report;
    for (sp_effort effort = SP_QUICK; effort <= SP_EXHAUSTIVE; effort++) {
        for (uint32_t cross = 64; cross < 2048; cross += 64) {
            assert_int_equal(search_model((model){.cross = cross}, effort, &sweep, &report), cross);
            assert_true(report.settled && !report.disturbed);
            assert_int_equal(sp_sweep_measured(&sweep) == 31, effort == SP_EXHAUSTIVE);
        }
    }
    sp_sweep_free(&sweep);
}

TEST(a_second_crossing_is_seen) {
    sp_sweep sweep = {0};
    sp_search_report report;
    assert_int_equal(search_model((model){.cross = 256, .back = 768}, SP_NORMAL, &sweep, &report),
                     1984);
    assert_int_equal(search_model((model){.cross = 256, .back = 1792}, SP_NORMAL, &sweep, &report),
                     256);
    assert_int_equal(sweep.points[30].faster, SP_DIRECT);
    sp_sweep_free(&sweep);
}

TEST(a_failure_is_followed_to_its_first_size) {
    sp_sweep sweep = {0};
    sp_search_report report;
    assert_int_equal(
        search_model((model){.cross = 128, .fails_from = 1152}, SP_NORMAL, &sweep, &report),
        SP_THRESHOLD_MAX);
    assert_true(sp_point_timed(&sweep.points[16]) &&
                sweep.points[17].series[SP_INDIRECT].outcome == SP_BROKE);
    sp_sweep_free(&sweep);
}

TEST(proxies_stand_in_for_large_cubes_until_one_disagrees) {
    sp_sweep sweep = {0};
    sp_search_report report;
    assert_int_equal(
        search_model((model){.cross = 256, .proxies = true}, SP_NORMAL, &sweep, &report), 256);
    assert_true(report.settled && sweep.proxy_count == 3 && sweep.proxies[2].problem.n == 1984);
    for (size_t i = 15; i < sweep.count; i++)
        assert_false(sp_point_measured(&sweep.points[i]));
    search_model((model){.cross = 256, .back = 1792, .proxies = true}, SP_NORMAL, &sweep, &report);
    assert_true(sp_point_timed(&sweep.points[30]) && sweep.points[30].faster == SP_DIRECT);
    assert_int_equal(search_model((model){.cross = 128, .fails_from = 1984, .proxies = true},
                                  SP_NORMAL, &sweep, &report),
                     SP_THRESHOLD_MAX);
    sp_sweep_free(&sweep);
}

TEST(drift_is_noticed) {
    sp_sweep sweep = {0};
    sp_search_report report;
    assert_int_equal(
        search_model((model){.cross = 1024, .slow_after = 60}, SP_NORMAL, &sweep, &report), 1024);
    assert_true(report.disturbed && report.drift > 0.9);
    sp_sweep_free(&sweep);
}

static void meet_the_targets(bool proxies) {
    enum { CURVES = 400 };
    double costs[CURVES];
    size_t near = 0;
    for (size_t i = 0; i < CURVES; i++) {
        curve_trial trial =
            curve_replay((curve_kind)(i % CURVE_KINDS), i,
                         &(sp_search_options){.effort = SP_NORMAL, .proxies = proxies});
        assert_true(trial.excess <= 5);
        near += trial.excess <= 1;
        costs[i] = trial.cost;
    }
    assert_true(near >= CURVES * 95 / 100);
    assert_true(sp_median(costs, CURVES) <= 1.0 / 30);
}

TEST(noisy_curves_meet_the_targets) {
    meet_the_targets(false);
    meet_the_targets(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_clean_crossover_is_found_exactly),
        cmocka_unit_test(a_second_crossing_is_seen),
        cmocka_unit_test(a_failure_is_followed_to_its_first_size),
        cmocka_unit_test(proxies_stand_in_for_large_cubes_until_one_disagrees),
        cmocka_unit_test(drift_is_noticed),
        cmocka_unit_test(noisy_curves_meet_the_targets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
