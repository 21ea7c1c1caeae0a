/* The statistics of `compare`. */
#include "numeric/change.h"
#include "support/curves.h"
#include "support/unit.h"

#include <math.h>

static void add(sp_snapshot *run, uint32_t size, int path, double ms) {
    sp_problem problem = sp_problem_square(&(sp_problem){.precision = SP_SINGLE}, size);
    assert_ok(
        sp_snapshot_add(run, &problem, sp_path_names[path], "", &(sp_sample){.ms = ms}, NULL));
}

/* Eight sizes on a quiet machine. From size `from` on, each path takes its factor times as long. */
static bool alarms(double direct, double indirect, uint32_t from, double tolerance) {
    sp_snapshot old = {0}, new = {0};
    for (uint32_t i = 0; i < 8 * SP_PATHS * 3; i++) {
        uint32_t size = 1 + i % 8;
        int path = (int)(i / 8 % SP_PATHS);
        double factor = size < from ? 1 : path == SP_DIRECT ? direct : indirect;
        add(&old, size, path, size * (1 + 0.002 * (i % 5)));
        add(&new, size, path, size * factor * (1 + 0.002 * (i % 7)));
    }
    sp_change change;
    assert_ok(sp_change_find(&old, &new, tolerance, &change, NULL));
    bool slower = change.slower;
    sp_change_free(&change);
    sp_snapshot_free(&old);
    sp_snapshot_free(&new);
    return slower;
}

TEST(a_slowdown_must_pass_the_tolerance) {
    assert_false(alarms(1, 1, 1, 0));
    assert_false(alarms(1.08, 1, 1, 0.1));
    assert_true(alarms(1.08, 1, 1, 0.05));
    assert_true(alarms(1, 1.2, 1, 0.1));
    assert_true(alarms(1.2, 1.2, 1, 0.1));
    assert_false(alarms(0.5, 0.5, 1, 0.1));
}

TEST(one_size_that_is_far_slower_is_caught) {
    assert_true(alarms(3, 1, 8, 0.1));
    assert_false(alarms(3, 1, 8, 4));
}

TEST(more_samples_do_not_make_a_run_faster) {
    sp_snapshot old = {0}, new = {0};
    add(&old, 64, SP_DIRECT, 2);
    for (int ms = 1; ms <= 4; ms *= 2)
        add(&new, 64, SP_DIRECT, ms);
    sp_change change;
    assert_ok(sp_change_find(&old, &new, 0, &change, NULL));
    assert_true(fabs(change.cases->ratio.value - 1) < 1e-12);
    sp_change_free(&change);
    sp_snapshot_free(&old);
    sp_snapshot_free(&new);
}

TEST(seeded_pairs_meet_the_targets) {
    int false_alarms = 0, caught = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        false_alarms += curve_pair_alarms(seed, 1);
        caught += curve_pair_alarms(seed, 1.2);
    }
    assert_in_range(false_alarms, 0, 4);
    assert_in_range(caught, 380, 400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slowdown_must_pass_the_tolerance),
        cmocka_unit_test(one_size_that_is_far_slower_is_caught),
        cmocka_unit_test(more_samples_do_not_make_a_run_faster),
        cmocka_unit_test(seeded_pairs_meet_the_targets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
