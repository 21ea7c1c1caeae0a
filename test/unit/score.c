#include "search/threshold/score.h"

#include "base/random.h"
#include "support/unit.h"

/* A ratio of 0 is a failed indirect path, and one below 0 a failed direct path. */
static sp_score score_ratios(const double *ratios, size_t count, sp_objective objective) {
    sp_sweep sweep = {0};
    sp_score score = {0};
    assert_ok(sp_sweep_grid(&sweep, 64, 64 * ((uint32_t)count + 1), 64, NULL));
    for (size_t i = 0; i < count; i++) {
        sp_series_add(&sweep.points[i].series[SP_DIRECT], ratios[i] < 0 ? SP_BROKE : SP_PASSED, 1,
                      "", NULL);
        sp_series_add(&sweep.points[i].series[SP_INDIRECT], ratios[i] == 0 ? SP_WRONG : SP_PASSED,
                      fabs(ratios[i]), "", NULL);
    }
    assert_ok(sp_score_sweep(&sweep, objective, &score, NULL));
    sp_sweep_free(&sweep);
    return score;
}

static void assert_choice(const double *ratios, size_t count, sp_objective objective,
                          uint32_t value, sp_verdict verdict) {
    sp_score score = score_ratios(ratios, count, objective);
    assert_int_equal(score.found ? score.candidates[score.chosen].value : 0, value);
    assert_int_equal(score.verdict, verdict);
    sp_score_free(&score);
}

TEST(scores_follow_the_definitions) {
    for (uint64_t seed = 0, random = 7; seed < 200; seed++) {
        double ratios[40];
        size_t count = 2 + sp_random_below(&random, 38), fewest = SIZE_MAX, best = 0;
        for (size_t i = 0; i < count; i++)
            ratios[i] = (1 + sp_random_below(&random, 8)) / 4.0;
        sp_score score = score_ratios(ratios, count, SP_FEWEST_MISCLASSIFIED);
        for (size_t i = 0; i < count; i++) {
            size_t wrong = 0;
            double regret = 0;
            for (size_t j = 0; j < count; j++) {
                wrong += (j < i && ratios[j] <= 1) || (j > i && ratios[j] > 1);
                regret += (j < i ? 1 : ratios[j]) / fmin(1, ratios[j]) - 1;
            }
            assert_int_equal(score.candidates[i].misclassified, wrong);
            assert_near(score.candidates[i].score,
                        100 * pow((double)wrong / (double)(count - 1), 2) +
                            (double)(count - i) / 1000,
                        1e-9);
            assert_near(score.candidates[i].regret, regret / (double)count, 1e-9);
            best = wrong <= fewest ? i : best;
            fewest = wrong <= fewest ? wrong : fewest;
        }
        assert_int_equal(score.chosen, best);
        sp_score_free(&score);
    }
}

TEST(a_long_grid_is_not_decided_by_the_tie_break) {
    double ratios[900];
    for (size_t i = 0; i < 900; i++)
        ratios[i] = i < 100 ? 2 : 0.5;
    assert_choice(ratios, 900, SP_FEWEST_MISCLASSIFIED, 64 * 101, SP_CROSSOVER);
}

TEST(one_path_may_win_everywhere) {
    assert_choice((double[]){2, 2, 2}, 3, SP_FEWEST_MISCLASSIFIED, 192, SP_ALWAYS_DIRECT);
    assert_choice((double[]){0.5, 1, 0.5}, 3, SP_FEWEST_MISCLASSIFIED, 64, SP_ALWAYS_INDIRECT);
    assert_choice((double[]){0.5}, 1, SP_FEWEST_MISCLASSIFIED, 64, SP_ALWAYS_INDIRECT);
}

TEST(regret_weighs_what_counting_does_not) {
    const double ratios[] = {2, 0.2, 1.01, 1.01, 1.01, 0.9};
    assert_choice(ratios, 6, SP_FEWEST_MISCLASSIFIED, 384, SP_CROSSOVER);
    assert_choice(ratios, 6, SP_LEAST_REGRET, 128, SP_CROSSOVER);
}

TEST(no_size_goes_down_a_path_that_failed_there) {
    assert_choice((double[]){0.5, 0.5, 0, 0.5}, 4, SP_FEWEST_MISCLASSIFIED, 256, SP_CROSSOVER);
    assert_choice((double[]){2, -2, 2, 2}, 4, SP_FEWEST_MISCLASSIFIED, 128, SP_CROSSOVER);
    assert_choice((double[]){0.5, 0.5, 0}, 3, SP_LEAST_REGRET, SP_THRESHOLD_MAX, SP_CROSSOVER);
    assert_choice((double[]){2, -1, 0}, 3, SP_FEWEST_MISCLASSIFIED, 0, SP_CROSSOVER);
}

TEST(near_ties_widen_the_range) {
    sp_score score = score_ratios((double[]){2, 1.01, 0.99, 0.5, 0.5}, 5, SP_FEWEST_MISCLASSIFIED),
             joint;
    assert_true(score.low == 1 && score.chosen == 2 && score.high == 3);
    sp_score other = score_ratios((double[]){3, 3, 3, 0.5, 0.5}, 5, SP_FEWEST_MISCLASSIFIED);
    assert_true(other.low == 3 && other.high == 3);
    assert_ok(
        sp_score_join((const sp_score *[]){&score, &other}, 2, SP_LEAST_REGRET, &joint, NULL));
    assert_int_equal(joint.chosen, 3);
    sp_score_free(&score);
    sp_score_free(&other);
    sp_score_free(&joint);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_follow_the_definitions),
        cmocka_unit_test(a_long_grid_is_not_decided_by_the_tie_break),
        cmocka_unit_test(one_path_may_win_everywhere),
        cmocka_unit_test(regret_weighs_what_counting_does_not),
        cmocka_unit_test(no_size_goes_down_a_path_that_failed_there),
        cmocka_unit_test(near_ties_widen_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
