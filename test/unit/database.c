#include "base/random.h"
#include "db/configuration.h"
#include "db/defaults.h"
#include "formats/db_file.h"
#include "model/dispatch.h"
#include "support/unit.h"

/* Each section is pairs of a value and a time, ending with a value of 0. */
static uint32_t default_of(const char *family, const double sections[][10], size_t count) {
    sp_section made[4];
    const sp_section *group[4];
    for (size_t i = 0; i < count; i++) {
        made[i] = sp_section_start(&(sp_device_info){0}, SP_SINGLE, family, "kernel");
        for (const double *row = sections[i]; *row > 0; row += 2)
            assert_ok(sp_section_add_single(&made[i], "P", (uint32_t)row[0], row[1], NULL));
        assert_ok(sp_section_seal(&made[i], NULL));
        group[i] = &made[i];
    }
    uint32_t value;
    assert_ok(sp_defaults_compute(group, count, &value, NULL));
    for (size_t i = 0; i < count; i++)
        sp_section_free(&made[i]);
    return value;
}

TEST(defaults_sum_relative_times_and_plain_scores) {
    const double sections[][10] = {{1, 1, 2, 3}, {1, 150, 2, 100}};
    assert_int_equal(default_of("copy", sections, 2), 1);
    assert_int_equal(default_of("gemm_routine", sections, 2), 2);
    assert_int_equal(default_of("copy", (const double[][10]){{1, 0.002, 2, 0}, {1, 1, 2, 2}}, 2),
                     2);
}

TEST(defaults_fall_back_to_the_most_shared_then_the_smallest) {
    assert_int_equal(
        default_of("copy", (const double[][10]){{1, 1, 5, 9}, {2, 1, 5, 9}, {3, 1}}, 3), 5);
    assert_int_equal(default_of("copy", (const double[][10]){{8, 1, 1, 2}, {4, 1, 2, 2}}, 2), 4);
    /* Two sets shared by two outnumber the one shared by three. */
    assert_int_equal(
        default_of("copy",
                   (const double[][10]){{9, 1, 6, 2, 7, 3}, {9, 1, 6, 2, 7, 3}, {9, 1}, {3, 1}}, 4),
        6);
}

static const sp_problem big_gain = {
    .precision = SP_SINGLE, .m = 16, .n = 16, .k = 8192, .batch = 1};
static const sp_problem small_gain = {
    .precision = SP_SINGLE, .m = 512, .n = 512, .k = 8, .batch = 1};
static const sp_problem unknown = {
    .precision = SP_SINGLE, .m = 300, .n = 300, .k = 300, .batch = 1};

static sp_configuration configuration;

static sp_dispatch load_dispatch(void) {
    sp_db db;
    assert_ok(sp_db_load(TEST_DATA "/database-v1.json", &db, NULL));
    sp_situation situation = sp_situation_recorded(&db, &db.sections->device, SP_SINGLE);
    assert_ok(sp_db_resolve(&db, &situation, NULL, &configuration, NULL));
    sp_db_free(&db);
    return sp_dispatch_start(&configuration.policy);
}

static uint32_t next_for(sp_dispatch *d, uint32_t in_force, const sp_problem *problem) {
    sp_route route = sp_policy_route(d->policy, problem);
    return sp_dispatch_next(d, in_force, problem, &route);
}

TEST(dispatch_switches_only_where_it_pays) {
    sp_dispatch d = load_dispatch();
    for (int i = 0; i < 1000; i++) {
        assert_int_equal(next_for(&d, 100, &small_gain), 100);
        assert_int_equal(next_for(&d, 100, &unknown), 100);
    }
    uint32_t in_force = 100;
    for (int i = 0; i < 20; i++)
        in_force = next_for(&d, in_force, &small_gain);
    assert_int_equal(in_force, SP_THRESHOLD_MAX);
    assert_int_equal(next_for(&d, in_force, &unknown), 100);
    assert_int_equal(next_for(&d, 100, &big_gain), SP_THRESHOLD_MAX);
    sp_configuration_free(&configuration);
}

TEST(no_order_of_calls_makes_dispatch_much_slower_than_one_threshold) {
    for (uint64_t longest = 1, random = 3; longest < 40; longest++) {
        sp_dispatch d = load_dispatch();
        uint32_t in_force = d.resting;
        double plain = 0, steered = 0;
        for (int streak = 0; streak < 500; streak++) {
            for (uint64_t left = longest + sp_random_below(&random, 2); left <= longest + 1;
                 left--) {
                uint32_t next = next_for(&d, in_force, left ? &small_gain : &unknown);
                steered +=
                    (next != in_force ? SP_OVERRIDE_MS : 0) + (!left                      ? 0
                                                               : next == SP_THRESHOLD_MAX ? 1
                                                                                          : 1.5);
                plain += left ? 1.5 : 0;
                in_force = next;
            }
        }
        assert_true(steered <= 1.02 * plain);
        assert_true(longest < 30 || steered < 0.9 * plain);
        sp_configuration_free(&configuration);
    }
}

TEST(a_workloads_own_threshold_serves_its_calls_and_no_others) {
    sp_problem small = {.precision = SP_SINGLE, .m = 90, .n = 90, .k = 90, .batch = 1},
               large = sp_problem_square(&small, 400), other = sp_problem_square(&small, 120);
    static const sp_setup setup = {0};
    sp_policy policy;
    assert_ok(sp_policy_init(&policy, 64, &setup, NULL, NULL));
    assert_ok(sp_policy_add(&policy, &(sp_choice){small, SP_DIRECT, {0.1, 0.2}, 200, 0}, NULL));
    assert_ok(sp_policy_add(&policy, &(sp_choice){large, SP_INDIRECT, {3, 2}, 200, 0}, NULL));
    sp_dispatch d = sp_dispatch_start(&policy);
    assert_int_equal(next_for(&d, 64, &small), 200);
    assert_int_equal(next_for(&d, 200, &large), 200);
    assert_int_equal(next_for(&d, 200, &unknown), 200);
    assert_int_equal(next_for(&d, 200, &other), 64);
    sp_policy_free(&policy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_sum_relative_times_and_plain_scores),
        cmocka_unit_test(defaults_fall_back_to_the_most_shared_then_the_smallest),
        cmocka_unit_test(dispatch_switches_only_where_it_pays),
        cmocka_unit_test(no_order_of_calls_makes_dispatch_much_slower_than_one_threshold),
        cmocka_unit_test(a_workloads_own_threshold_serves_its_calls_and_no_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
