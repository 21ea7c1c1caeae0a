#include "measure/device/pace.h"
#include "measure/watchdog.h"
#include "support/unit.h"

/* A GPU whose clock is a third of its best when idle, and rises with the time that kernels run. */
typedef struct gpu {
    sp_calls calls;
    const sp_request *request;
    double gflops, ramp_ms, step_ms;  /* without a step, the clock rises smoothly */
    double allocation_ms, last_flops; /* a call of a new size takes that much longer */
    double now_ms, loaded_ms, longest_ms;
    size_t own, others, kept, since_refresh;
} gpu;

static const double LAUNCH_MS = 0.05;

static double true_ms(const gpu *g, const sp_problem *problem) {
    return LAUNCH_MS + sp_problem_flops(problem) / g->gflops / 1e6;
}

static double run(gpu *g, const sp_problem *problem) {
    double left = true_ms(g, problem) - LAUNCH_MS, ms = LAUNCH_MS;
    ms += sp_problem_flops(problem) == g->last_flops ? 0 : g->allocation_ms;
    g->last_flops = sp_problem_flops(problem);
    while (left > 1e-9) {
        double seen = g->step_ms > 0 ? floor(g->loaded_ms / g->step_ms) * g->step_ms : g->loaded_ms;
        double clock = (1 + 2 * fmin(seen / g->ramp_ms, 1)) / 3, span = fmin(left / clock, 0.5);
        left -= span * clock;
        ms += span;
        g->loaded_ms += span;
    }
    g->now_ms += ms;
    g->longest_ms = fmax(g->longest_ms, ms);
    return ms;
}

static sp_status refresh(sp_calls *calls, sp_error *error) {
    (void)error;
    ((gpu *)calls)->since_refresh = 0;
    return SP_OK;
}

static sp_status own(sp_calls *calls, double *ms, sp_error *error) {
    (void)error;
    gpu *g = (gpu *)calls;
    g->own++;
    g->since_refresh++;
    *ms = run(g, &g->request->problem);
    return SP_OK;
}

static sp_status keep(sp_calls *calls, sp_error *error) {
    (void)error;
    gpu *g = (gpu *)calls;
    assert_int_equal(g->since_refresh, 1);
    g->kept++;
    return SP_OK;
}

static sp_status other(sp_calls *calls, const sp_problem *problem, double *ms, sp_error *error) {
    (void)error;
    gpu *g = (gpu *)calls;
    g->others++;
    *ms = run(g, problem);
    return SP_OK;
}

static double now_ms(sp_calls *calls) {
    return ((gpu *)calls)->now_ms;
}

static sp_request request_of(uint32_t size, sp_purpose purpose, double limit_ms) {
    return (sp_request){sp_problem_square(&(sp_problem){.precision = SP_SINGLE}, size),
                        sp_path_clblast(0, &sp_no_settings), purpose, .limit_ms = limit_ms};
}

static sp_sample take_cold(gpu *g, sp_pace *pace, const sp_request *request) {
    sp_sample sample = {0};
    g->calls = (sp_calls){refresh, own, keep, other, now_ms};
    g->request = request;
    g->now_ms += 500;
    g->loaded_ms = 0;
    assert_ok(sp_pace_sample(pace, &g->calls, request, false, &sample, NULL));
    g->request = NULL;
    return sample;
}

TEST(every_size_is_timed_at_full_clocks) {
    const gpu models[] = {{.gflops = 100, .ramp_ms = 200},
                          {.gflops = 100, .ramp_ms = 60, .step_ms = 20},
                          {.gflops = 1000, .ramp_ms = 30},
                          {.gflops = 15000, .ramp_ms = 100}};
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        gpu g = models[i];
        sp_pace pace = {.idles = true};
        for (uint32_t size = 64; size < 2048; size += 320) {
            sp_request request = request_of(size, size / 64 % 2 ? SP_TIME : SP_TIME_AND_CHECK, 0);
            size_t kept = g.kept;
            sp_sample sample = take_cold(&g, &pace, &request);
            assert_near(sample.ms / true_ms(&g, &request.problem), 1, 0.13);
            assert_int_equal(g.kept - kept, request.purpose == SP_TIME_AND_CHECK);
        }
    }
}

TEST(an_allocation_counts_unless_the_program_has_one_size) {
    for (uint32_t size = 64; size < 3000; size *= 2) {
        for (int one_size = 0; one_size < 2; one_size++) {
            gpu g = {.gflops = 15000, .ramp_ms = 1, .allocation_ms = 0.4};
            sp_pace pace = {.idles = true};
            sp_request request = request_of(size, SP_TIME_AND_CHECK, 0);
            request.one_size = one_size;
            assert_near(take_cold(&g, &pace, &request).ms - true_ms(&g, &request.problem),
                        one_size ? 0 : 0.4, 0.01);
        }
    }
}

TEST(a_long_call_is_made_once) {
    gpu g = {.gflops = 20, .ramp_ms = 50};
    sp_pace pace = {.idles = true};
    sp_request request = request_of(1984, SP_TIME_AND_CHECK, 0);
    take_cold(&g, &pace, &request);
    assert_int_equal(g.own, 1);
}

TEST(one_call_shows_that_a_device_is_still_warm) {
    gpu g = {.gflops = 100, .ramp_ms = 100};
    sp_pace pace = {.idles = true};
    sp_request request = request_of(128, SP_TIME, 0);
    sp_sample sample = take_cold(&g, &pace, &request);
    g.others = 0;
    request.one_size = true;
    g.request = &request;
    assert_ok(sp_pace_sample(&pace, &g.calls, &request, false, &sample, NULL));
    assert_int_equal(g.others, 1);
}

TEST(a_second_try_makes_no_other_call) {
    gpu g = {.gflops = 100, .ramp_ms = 100};
    sp_pace pace = {.idles = true};
    sp_request request = request_of(128, SP_TIME_AND_CHECK, 400);
    request.alone = true;
    assert_int_equal(take_cold(&g, &pace, &request).outcome, SP_PASSED);
    assert_int_equal(g.others, 0);
}

TEST(a_call_past_the_limit_is_not_made) {
    for (int idles = 0; idles < 2; idles++) {
        gpu g = {.gflops = 20, .ramp_ms = 50};
        sp_pace pace = {.idles = idles};
        sp_request request = request_of(1984, SP_TIME_AND_CHECK, 400);
        sp_sample sample = take_cold(&g, &pace, &request);
        assert_int_equal(sample.outcome, SP_OUT_OF_REACH);
        assert_true(sample.ms >= true_ms(&g, &request.problem));
        assert_true(g.longest_ms < 60);
        assert_near(sp_watchdog_next_limit(&sample, 400), 400, 0);
        request = request_of(1024, SP_TIME_AND_CHECK, 400);
        assert_int_equal(take_cold(&g, &pace, &request).outcome, SP_PASSED);
    }
}

TEST(a_cpu_gets_no_calls_for_its_clocks) {
    gpu g = {.gflops = 20, .ramp_ms = 1};
    sp_pace pace = {0};
    sp_request request = request_of(512, SP_TIME, 0);
    take_cold(&g, &pace, &request);
    assert_int_equal(g.own + g.others, 1);
}

TEST(only_a_long_call_is_taken_for_a_kill) {
    static const struct {
        double expected_ms, ran_ms;
        sp_outcome outcome;
    } errors[] = {{700, 500, SP_OUT_OF_REACH},
                  {300, 2000, SP_OUT_OF_REACH},
                  {700, 0.1, SP_BROKE},
                  {2, 2000, SP_BROKE}};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        sp_sample sample = {.outcome = SP_BROKE};
        sp_watchdog_judge_error(&sample, errors[i].expected_ms, errors[i].ran_ms);
        assert_int_equal(sample.outcome, errors[i].outcome);
        assert_int_equal(sp_watchdog_next_limit(&sample, 5000) < errors[i].ran_ms,
                         sample.outcome == SP_OUT_OF_REACH);
    }
    sp_device_info cpu = {.identity.type = "CPU"}, phone = {.identity = {"GPU", "ARM", "", ""}};
    sp_sample sample = {.outcome = SP_BROKE};
    sp_watchdog_judge_loss(&sample, &cpu, 900);
    sp_watchdog_judge_loss(&sample, &phone, 20);
    assert_int_equal(sample.outcome, SP_BROKE);
    sp_watchdog_judge_loss(&sample, &phone, 900);
    assert_int_equal(sample.outcome, SP_OUT_OF_REACH);
    assert_near(sp_watchdog_default_ms(&cpu), 0, 0);
    assert_in_range(sp_watchdog_default_ms(&phone), 100, 499);
}

TEST(a_programs_call_is_timed_by_the_mean_of_a_stretch) {
    gpu g = {.gflops = 100, .ramp_ms = 50};
    sp_pace pace = {0};
    sp_request request = request_of(256, SP_TIME, 0);
    double cold = take_cold(&g, &pace, &request).ms;
    request.as_program = true;
    g.own = 0;
    double mean = take_cold(&g, &pace, &request).ms, last = run(&g, &request.problem);
    assert_true(g.own > 20);
    /* The device speeds up all the while, so the least time would be the last one. */
    assert_true(mean < 0.9 * cold && mean > 1.1 * last);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_is_timed_at_full_clocks),
        cmocka_unit_test(an_allocation_counts_unless_the_program_has_one_size),
        cmocka_unit_test(a_long_call_is_made_once),
        cmocka_unit_test(a_programs_call_is_timed_by_the_mean_of_a_stretch),
        cmocka_unit_test(one_call_shows_that_a_device_is_still_warm),
        cmocka_unit_test(a_second_try_makes_no_other_call),
        cmocka_unit_test(a_call_past_the_limit_is_not_made),
        cmocka_unit_test(a_cpu_gets_no_calls_for_its_clocks),
        cmocka_unit_test(only_a_long_call_is_taken_for_a_kill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
