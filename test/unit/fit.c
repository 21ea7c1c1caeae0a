#include "numeric/fit.h"
#include "base/random.h"
#include "support/unit.h"

enum { COUNT = 60 };
static const double TRUTH[SP_TERMS] = {0.5, 0, 3e-7, 0, 2e-3};

/* Terms of very different sizes, of which the last few never occur. */
static void draw(sp_observation *all, const double *weights) {
    static const double sizes[SP_TERMS] = {0, 10, 1e8, 1e4, 1e3, 1e6};
    uint64_t random = 3;
    for (sp_observation *o = all; o < all + COUNT; o++) {
        *o = (sp_observation){.terms = {1}, .ms = weights[0]};
        for (int i = 1; i < SP_PATH_TERMS; i++) {
            o->terms[i] = sizes[i] * exp(sp_random_between(&random, -5, 0));
            o->ms += weights[i] * o->terms[i];
        }
    }
}

TEST(exact_times_give_their_weights_back) {
    sp_observation all[COUNT];
    sp_fit fit;
    draw(all, TRUTH);
    sp_fit_weights(&fit, all, COUNT);
    for (int i = 0; i < SP_TERMS; i++)
        if (TRUTH[i] > 0)
            assert_near(fit.weights[i] / TRUTH[i], 1, 0.01);
    for (size_t i = 0; i < COUNT; i++)
        assert_near(sp_fit_predict(&fit, all[i].terms) / all[i].ms, 1, 0.005);
}

TEST(no_weight_is_negative) {
    sp_observation all[COUNT];
    sp_fit fit;
    draw(all, (double[SP_TERMS]){5, -0.4, 3e-7});
    sp_fit_weights(&fit, all, COUNT);
    assert_true(fit.weights[1] == 0 && fit.weights[2] > 0);
    for (int i = 0; i < SP_TERMS; i++)
        assert_true(fit.weights[i] >= 0);
}

TEST(outliers_hardly_move_the_fit) {
    sp_observation all[COUNT];
    sp_fit fit;
    draw(all, TRUTH);
    for (size_t i = 0; i < COUNT; i += 20)
        all[i].ms /= 3;
    sp_fit_weights(&fit, all, COUNT);
    for (size_t i = 1; i < 20; i++)
        assert_near(sp_fit_predict(&fit, all[i].terms) / all[i].ms, 1, 0.15);
}

TEST(a_term_that_was_never_seen_makes_a_prediction_unsure) {
    sp_observation all[COUNT];
    sp_fit fit;
    draw(all, TRUTH);
    sp_fit_weights(&fit, all, COUNT);
    sp_observation novel = all[0];
    novel.terms[11] = 1;
    sp_fit_inform(&fit, all, COUNT, (double[SP_TERMS]){[11] = 1 / novel.ms});
    assert_true(sp_fit_variance(&fit, all[0].terms) < 0.02);
    assert_near(sp_fit_variance(&fit, novel.terms), 1, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_times_give_their_weights_back),
        cmocka_unit_test(no_weight_is_negative), cmocka_unit_test(outliers_hardly_move_the_fit),
        cmocka_unit_test(a_term_that_was_never_seen_makes_a_prediction_unsure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
