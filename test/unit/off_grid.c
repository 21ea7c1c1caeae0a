#include "base/random.h"
#include "search/job.h"
#include "support/unit.h"

/* The direct path multiplies half as fast. The indirect one copies, which evens out at `cross`. */
typedef struct model {
    sp_timer timer;
    double cross, gflops, limit_ms, noise;
    uint32_t breaks_from; /* on the direct path */
    uint64_t memory, seed;
    uint32_t largest;
    size_t refused;
} model;

static double true_ms(const model *m, double size, bool indirect) {
    return 2 * size * size * (indirect ? size + m->cross : 2 * size) / m->gflops / 1e6;
}

static sp_status sample_model(sp_timer *timer, const sp_request *request, sp_sample *sample,
                              sp_error *error) {
    (void)error;
    model *m = (model *)timer;
    const sp_problem *p = &request->problem;
    bool indirect = request->path.threshold == 0, cube = p->m == p->n && p->n == p->k;
    double ms = true_ms(m, cbrt((double)p->m * p->n * p->k), indirect);
    *sample = (sp_sample){.ms = ms * (1 + sp_random_between(&m->seed, 0, m->noise))};
    if (m->limit_ms > 0 && ms > m->limit_ms) {
        *sample = (sp_sample){SP_OUT_OF_REACH, ms, .waited_ms = m->limit_ms};
        m->refused++;
    } else if (m->breaks_from && p->m >= m->breaks_from && cube && !indirect) {
        *sample = (sp_sample){.outcome = request->optional ? SP_OUT_OF_REACH : SP_BROKE};
    } else if (cube && p->m > m->largest) {
        m->largest = p->m;
    }
    return SP_OK;
}

typedef struct found {
    uint32_t value, on_grid, ceiling;
    size_t rows, failures;
} found;

static found tune(model *m, bool open, size_t patterns, const sp_bounds *limits) {
    sp_device_info info = {.identity = {"GPU", "vendor", "", "name"},
                           .memory = m->memory ? m->memory : UINT64_C(1) << 36,
                           .largest_buffer = UINT64_C(1) << 36,
                           .threshold[SP_SINGLE] = 512};
    m->timer.sample = sample_model;
    sp_job job = {.sampler.timer = &m->timer,
                  .search = {SP_NORMAL, .limit_ms = m->limit_ms, .steady = true},
                  .info = &info,
                  .precision = SP_SINGLE,
                  .limits = limits};
    sp_sweep grid = {0};
    sp_problem kinds[] = {{.precision = SP_SINGLE, .batch = 1},
                          {.precision = SP_SINGLE, .batch = 1, .layout = SP_COLUMN_MAJOR}};
    assert_ok(sp_sweep_grid(&grid, 64, 2048, 64, NULL));
    assert_ok(sp_job_sweep(
        &job,
        &(sp_sweep_job){&grid, 64, 2048, 64, kinds, patterns, false, open, .cubes_only = true},
        NULL));
    found f = {job.threshold, .ceiling = job.results.first->sweep.sweep.ceiling,
               .failures = job.sampler.failed};
    if (job.sections.count) {
        const sp_section *section = job.sections.sections;
        assert_int_equal(sp_section_threshold(section), job.threshold);
        f.on_grid = section->values[sp_section_best(section)];
        f.rows = section->count;
    }
    sp_job_free(&job);
    sp_sweep_free(&grid);
    return f;
}

TEST(crossovers_from_5_to_6000_are_found_and_the_grid_keeps_its_rows) {
    static const double crossings[] = {5, 24, 50, 90, 150, 700, 1900, 2300, 4000, 6000};
    for (size_t i = 0; i < SP_COUNT(crossings); i++) {
        for (size_t patterns = 1; patterns <= 2; patterns++) {
            model m = {.cross = crossings[i], .gflops = 1000, .noise = 0.02, .seed = i};
            found f = tune(&m, true, patterns, NULL);
            assert_near(log(f.value / m.cross), 0, 0.22);
            assert_int_equal(f.rows, 31);
            assert_int_equal(f.on_grid % 64, 0);
            assert_in_range(f.on_grid, 64, 1984);
        }
    }
}

TEST(a_chosen_grid_is_kept) {
    model low = {.cross = 24, .gflops = 1000}, high = {.cross = 4000, .gflops = 1000};
    assert_int_equal(tune(&low, false, 1, NULL).value, 64);
    assert_int_equal(tune(&high, false, 1, NULL).value, 1984);
    assert_int_equal(high.largest, 1984);
}

TEST(under_a_limit_the_trend_stands_for_the_sizes_out_of_reach) {
    static const double crossings[] = {24, 300, 900, 1500, 3000};
    for (size_t i = 0; i < SP_COUNT(crossings); i++) {
        model m = {.cross = crossings[i], .gflops = 20, .limit_ms = 375, .noise = 0.02, .seed = i};
        found f = tune(&m, true, 1, NULL);
        assert_near(log(f.value / m.cross), 0, 0.22);
        assert_in_range(f.ceiling, 768, 1280);
        assert_int_equal(f.failures, 0);
        assert_in_range(m.refused, 0, 2);
    }
}

TEST(nothing_is_chosen_if_every_size_is_out_of_reach) {
    model m = {.cross = 300, .gflops = 1, .limit_ms = 0.01};
    found f = tune(&m, true, 1, NULL);
    assert_int_equal(f.value, 0);
    assert_int_equal(f.ceiling, 64);
}

TEST(sizes_stay_within_memory) {
    static const uint32_t fitting[] = {1000, 2500};
    for (size_t i = 0; i < SP_COUNT(fitting); i++) {
        model m = {.cross = 3500, .gflops = 1000, .memory = UINT64_C(24) * fitting[i] * fitting[i]};
        assert_near(log(tune(&m, true, 1, NULL).value / m.cross), 0, 0.1);
        assert_in_range(m.largest, fitting[i] - 200, fitting[i]);
    }
}

TEST(t_stays_below_a_size_at_which_the_direct_path_broke) {
    model m = {.cross = 6000, .gflops = 1000, .breaks_from = 3000};
    assert_in_range(tune(&m, true, 1, NULL).value, 1984, 3000);
}

TEST(known_failures_bound_a_t_off_the_grid) {
    model low = {.cross = 24, .gflops = 1000}, high = {.cross = 4000, .gflops = 1000};
    assert_int_equal(tune(&low, true, 1, &(sp_bounds){40, SP_THRESHOLD_MAX}).value, 40);
    assert_int_equal(tune(&high, true, 1, &(sp_bounds){0, 2500}).value, 2500);
}

TEST(heavy_noise_leaves_t_on_the_grid) {
    size_t moved = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        model m = {.cross = 670, .gflops = 1000, .noise = 0.5, .seed = seed};
        moved += tune(&m, true, 1, NULL).value % 64 != 0;
    }
    assert_in_range(moved, 0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossovers_from_5_to_6000_are_found_and_the_grid_keeps_its_rows),
        cmocka_unit_test(a_chosen_grid_is_kept),
        cmocka_unit_test(under_a_limit_the_trend_stands_for_the_sizes_out_of_reach),
        cmocka_unit_test(nothing_is_chosen_if_every_size_is_out_of_reach),
        cmocka_unit_test(sizes_stay_within_memory),
        cmocka_unit_test(t_stays_below_a_size_at_which_the_direct_path_broke),
        cmocka_unit_test(known_failures_bound_a_t_off_the_grid),
        cmocka_unit_test(heavy_noise_leaves_t_on_the_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
