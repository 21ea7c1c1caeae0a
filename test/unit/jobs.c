/* Jobs and plans on a made-up device whose times are known. */
#include "input/plan_file.h"
#include "input/workload_csv.h"
#include "search/plans/run.h"
#include "support/unit.h"

static const sp_device_info info = {.identity = {"GPU", "Acme", "", "Rocket"},
                                    .work_group = 256,
                                    .work_items = {256, 256},
                                    .local_memory = 32768,
                                    .memory = 1U << 30,
                                    .largest_buffer = 1U << 28,
                                    .threshold = {896, 896}};

/* Direct takes 2 ms per million products. Indirect takes 1, plus 5 for padding, 20 in column-major.
 * The host takes 1.5, and transfers 40. Copy is fastest with COPY_DIMX 16; COPY_WPT 2 halves its
 * time and is wrong on odd sizes, 4 crashes, and 8 is slow. */
static sp_status sample_model(sp_timer *timer, const sp_request *request, sp_sample *sample,
                              sp_error *error) {
    (void)timer;
    (void)error;
    const sp_problem *p = &request->problem;
    double millions = (double)p->m * p->n * p->k / 1e6,
           share = sp_problem_indirect_share(p, request->path.threshold);
    *sample =
        (sp_sample){.ms = (1 - share) * 2 * millions + share * (millions + (p->layout ? 20 : 5)) +
                          (request->path.transfers ? 40 : 0)};
    if (share > 0 && p->n == 1)
        sample->ms *= 10;
    if (request->path.engine == SP_ON_HOST)
        sample->ms = 1.5 * millions;
    const sp_parameters *copy = sp_settings_find(request->path.settings, "Copy");
    if (!copy)
        return SP_OK;
    uint32_t work = sp_parameters_get(copy, "COPY_WPT");
    sample->ms *= (sp_parameters_get(copy, "COPY_DIMX") == 16 ? 0.6 : 0.8) *
                  (work == 2   ? 0.5
                   : work == 8 ? 9
                               : 1) *
                  (1 + sp_parameters_get(copy, "COPY_VW") / 100.0);
    sample->outcome = work == 4 ? SP_BROKE : work == 2 && p->m % 2 ? SP_WRONG : SP_PASSED;
    return SP_OK;
}

static sp_job start(void) {
    static sp_timer timer = {sample_model, NULL};
    return (sp_job){.sampler.timer = &timer,
                    .search.effort = SP_NORMAL,
                    .info = &info,
                    .precision = SP_SINGLE,
                    .previous = 896};
}

static void assert_settings(const sp_settings *settings, const char *expected) {
    char text[SP_SETTINGS_TEXT];
    sp_settings_format(settings, text);
    assert_string_equal(text, expected);
}

static sp_job sweep(const sp_problem *patterns, size_t count, bool host) {
    sp_job job = start();
    sp_sweep grid = {0};
    job.search.objective = SP_LEAST_REGRET;
    assert_ok(sp_sweep_grid(&grid, 64, 1024, 64, NULL));
    assert_ok(sp_job_sweep(
        &job, &(sp_sweep_job){&grid, 64, 1024, 64, patterns, count, .host = host}, NULL));
    sp_sweep_free(&grid);
    return job;
}

TEST(several_layouts_share_one_threshold) {
    sp_job job = sweep((sp_problem[]){{.precision = SP_SINGLE},
                                      {.precision = SP_SINGLE, .layout = SP_COLUMN_MAJOR}},
                       2, false);
    const sp_result *rows = job.results.first, *columns = rows->next;
    assert_true(rows->value == 192 && columns->value == 320);
    assert_int_equal(job.threshold, 256);
    assert_true(rows->sweep.joint_loss > 0 && columns->sweep.joint_loss > 0);
    assert_int_equal(job.sections.sections->values[sp_section_best(job.sections.sections)], 256);
    sp_job_free(&job);
}

/* The indirect path wins, except at size 32, and in one kind of call at size 96. */
static sp_status sample_one_exception(sp_timer *timer, const sp_request *request, sp_sample *sample,
                                      sp_error *error) {
    (void)timer;
    (void)error;
    bool exception =
        request->problem.m == 32 || (request->problem.m == 96 && request->problem.seed == 1);
    *sample = (sp_sample){.ms = (request->path.threshold == 0) != exception ? 1 : 2};
    return SP_OK;
}

/* The scores of 32 and 64 are 1.5655 and 1.5645, which both print as 1.565. */
TEST(the_saved_threshold_is_the_chosen_one_even_if_scores_round_alike) {
    sp_job job = start();
    sp_sweep grid = {0};
    sp_problem patterns[] = {{.seed = 1}, {.seed = 2}, {.seed = 3}, {.seed = 4}};
    job.sampler.timer = &(sp_timer){sample_one_exception, NULL};
    job.search.effort = SP_EXHAUSTIVE;
    assert_ok(sp_sweep_grid(&grid, 32, 128, 32, NULL));
    assert_ok(
        sp_job_sweep(&job, &(sp_sweep_job){&grid, 32, 128, 32, patterns, 4, .host = false}, NULL));
    assert_int_equal(job.threshold, 64);
    assert_int_equal(job.sections.sections->values[sp_section_best(job.sections.sections)], 64);
    sp_sweep_free(&grid);
    sp_job_free(&job);
}

TEST(the_host_is_compared_with_and_without_transfers) {
    sp_job job = sweep(&(sp_problem){.precision = SP_SINGLE}, 1, true);
    const uint32_t *from = job.results.first->sweep.host.device_from;
    assert_true(from[0] == 256 && from[1] == 512);
    sp_job_free(&job);
}

TEST(a_workload_gets_the_best_single_threshold_and_path_per_shape) {
    sp_job job = start();
    sp_workload workload = {0};
    assert_ok(sp_workload_parse(
        "m,n,k,count\n100,100,100,2\n200,200,200,1\n10000,1,1000,1\n500,500,500,1\n",
        &(sp_problem){.precision = SP_SINGLE}, &workload, NULL));
    assert_ok(sp_job_workload(&job, &workload, NULL));
    assert_int_equal(job.threshold, 500);
    assert_near(job.results.first->workload.previous_ms, 4 + 16 + 20 + 250, 1e-6);
    assert_near(job.results.first->workload.single_ms, 4 + 16 + 20 + 130, 1e-6);
    assert_near(job.results.first->workload.per_shape_ms, 4 + 13 + 20 + 130, 1e-6);
    sp_workload_free(&workload);
    sp_job_free(&job);
}

static sp_job run_plan(const char *text) {
    sp_job job = start();
    sp_plan plan;
    sp_problem pattern = {.precision = SP_SINGLE, .batch = 1};
    assert_ok(sp_plan_parse(text, &(sp_plan_context){".", "GPU", pattern}, &plan, NULL));
    assert_ok(sp_plan_run(&plan, &job, &(sp_sweep_job){.patterns = &pattern, .count = 1}, NULL));
    sp_plan_free(&plan);
    return job;
}

#define COPY                                                                                       \
    "{\"kernel\": \"Copy\", \"sizes\": [128, 256], \"start\": {\"COPY_DIMX\": 8, \"COPY_DIMY\": "  \
    "8, \"COPY_VW\": 1, \"COPY_WPT\": 1}, "

TEST(wrong_and_crashing_candidates_never_win) {
    sp_job job = run_plan(
        "[" COPY "\"parameters\": {\"COPY_DIMX\": [8, 16, 16, 64], \"COPY_WPT\": [1, 2, 4, 8]}}]");
    assert_settings(&job.setup.overrides, "Copy: COPY_DIMX=16 COPY_DIMY=8 COPY_VW=1 COPY_WPT=1");
    const sp_step_result *step = &job.results.first->step;
    size_t fates[SP_FATES] = {0};
    for (size_t i = 0; i < step->count; i++)
        fates[step->candidates[i].fate]++;
    assert_true(step->valid == 8 && step->duplicates == 4 && step->rejected == 4);
    assert_true(fates[SP_FAILED_CHECK] == 2 && fates[SP_FAILED_TO_RUN] == 2);
    assert_int_equal(job.sections.count, 3);
    for (size_t i = 0; i < job.sections.count; i++)
        assert_true(job.sections.sections[i].count == 1 && job.sections.sections[i].values[3] == 1);
    sp_job_free(&job);
}

TEST(nothing_slower_than_the_library_is_saved) {
    sp_job job = run_plan("[" COPY "\"parameters\": {\"COPY_WPT\": [8]}}]");
    assert_true(job.setup.overrides.count == 0 && job.sections.count == 0);
    sp_job_free(&job);
}

TEST(forks_are_carried_on_and_joined) {
    sp_job job =
        run_plan("[" COPY "\"parameters\": {\"COPY_DIMX\": [8, 16]}, \"fork\": \"COPY_DIMX\"},"
                 "{\"kernel\": \"Copy\", \"sizes\": [128], \"parameters\": {\"COPY_VW\": [1, 2, "
                 "8]}, \"join\": true}, {\"kernel\": \"GemmRoutine\", \"sizes\": [64, 192, 320]}]");
    const sp_result *forked = job.results.first, *joined = forked->next;
    assert_int_equal(forked->step.winner_count, 3);
    assert_int_equal(joined->step.winner_count, 1);
    assert_int_equal(joined->step.valid, 6);
    assert_settings(&joined->next->kernel_parameters,
                    "Copy: COPY_DIMX=16 COPY_DIMY=8 COPY_VW=1 COPY_WPT=1");
    assert_int_equal(job.sections.sections->count, 2); /* COPY_VW 2 is within 3%, and 8 is not */
    assert_int_equal(job.threshold, 192);
    sp_job_free(&job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(several_layouts_share_one_threshold),
        cmocka_unit_test(the_saved_threshold_is_the_chosen_one_even_if_scores_round_alike),
        cmocka_unit_test(the_host_is_compared_with_and_without_transfers),
        cmocka_unit_test(a_workload_gets_the_best_single_threshold_and_path_per_shape),
        cmocka_unit_test(wrong_and_crashing_candidates_never_win),
        cmocka_unit_test(nothing_slower_than_the_library_is_saved),
        cmocka_unit_test(forks_are_carried_on_and_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
