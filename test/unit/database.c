#include "database/defaults.h"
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_sum_relative_times_and_plain_scores),
        cmocka_unit_test(defaults_fall_back_to_the_most_shared_then_the_smallest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
