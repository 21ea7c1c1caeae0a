/* Tuning kernels for a program's calls, on the made-up device. */
#include "base/text.h"
#include "clblast/family/family.h"
#include "database/files/db_file.h"
#include "input/workload_csv.h"
#include "search/plans/run.h"
#include "support/rig.h"
#include "support/unit.h"

static char searched[256];
static sp_configuration configuration;

static void list_searches(void *context, const char *doing, double fraction) {
    (void)context;
    (void)fraction;
    if (sp_kernel_find(doing) && !strstr(searched, doing))
        sp_text_append(searched, sizeof searched, "%s ", doing);
}

/* Each call took `recorded_ms` in the program, or an unknown time if that is 0. */
static sp_tuning tune_for(rig *r, const char *csv, double recorded_ms) {
    sp_workload workload = {0};
    sp_plan plan;
    sp_tuning tuning;
    assert_ok(
        sp_workload_parse(csv, &(sp_problem){.precision = SP_SINGLE, .batch = 1}, &workload, NULL));
    for (size_t i = 0; i < workload.count; i++)
        workload.calls[i].ms = recorded_ms;
    assert_ok(sp_plan_for_kernels(SP_EVERY_KERNEL, SP_SINGLE, false, &plan, NULL));
    for (size_t i = 0; i < plan.count; i++)
        plan.steps[i].budget = plan.steps[i].budget ? 4 : 0;
    searched[0] = '\0';
    r->listener.progress = list_searches;
    r->effort = SP_NORMAL;
    sp_tune_request request = {.plan = &plan, .workload = &workload};
    assert_ok(rig_sweep(r, 64, 256, 64, request, &tuning));
    assert_false(tuning.wrong);
    sp_plan_free(&plan);
    sp_workload_free(&workload);
    return tuning;
}

TEST(the_kernel_that_matters_most_is_searched_first) {
    static const char *const cases[][2] = {
        {"routine,m,n,k,count\nger,64,64,1,3\naxpy,1,4096,1,10\n", "Xaxpy Xger "},
        {"routine,m,n,k,count\nger,64,64,1,10\naxpy,1,4096,1,3\n", "Xger Xaxpy "},
        {"routine,m,n,k,count\nger,64,64,1,1\naxpy,1,4096,1,100\n", "Xaxpy "}};
    for (size_t i = 0; i < SP_COUNT(cases); i++) {
        rig *r = rig_create();
        tune_for(r, cases[i][0], 0);
        assert_string_equal(searched, cases[i][1]);
        rig_destroy(r);
    }
}

/* GEMMK = 1 is the fastest, and would use this call's A in place and ignore its stride. */
TEST(the_winner_can_serve_the_calls_that_it_was_timed_on) {
    rig *r = rig_create();
    tune_for(r,
             "routine,m,n,k,batch,transb,has_offsets,padded_ld\n"
             "gemm-strided-batched,384,384,64,8,T,yes,yes\n",
             0);
    sp_problem call = rig_problem(
        "routine=gemm-strided-batched,m=384,n=384,k=64,batch=8,transb=T,offset=16,pad=16");
    rig_resolve(r, true, &configuration);
    assert_has(searched, "Xgemm ");
    assert_int_equal(rig_run(r, &configuration, true, &call).path, SP_INDIRECT);
    sp_configuration_free(&configuration);
    rig_destroy(r);
}

TEST(the_prediction_scales_the_recorded_times) {
    static const char csv[] = "m,n,k,count\n512,512,512,10\n";
    rig *r = rig_create();
    sp_tuning plain = tune_for(r, csv, 0);
    double stock = plain.totals[SP_GEMM].stock_ms / 10, tuned = plain.totals[SP_GEMM].tuned_ms / 10;
    assert_true(tuned < stock / 3);
    sp_tuning recorded = tune_for(r, csv, stock / 2);
    assert_near(recorded.totals[SP_GEMM].stock_ms / 10, stock / 2, 1e-6);
    assert_near(recorded.totals[SP_GEMM].tuned_ms / 10, tuned / 2, 1e-6);
    rig_destroy(r);
}

static sp_status (*rigs_sample)(sp_timer *, const sp_request *, sp_sample *, sp_error *);
static double launch_ms;
static uint32_t longest_thin;

static sp_status launch_slowly(sp_timer *timer, const sp_request *request, sp_sample *sample,
                               sp_error *error) {
    const sp_problem *p = &request->problem;
    SP_TRY(rigs_sample(timer, request, sample, error));
    sample->ms = launch_ms + sample->ms / 1e4;
    if (p->alpha == SP_AS_TUNERS && p->n == 100 * p->m && p->n > longest_thin)
        longest_thin = p->n;
    return SP_OK;
}

TEST(a_fast_device_is_searched_on_larger_calls) {
    const double launches_ms[] = {0, 0.015, 1};
    const uint32_t sides[] = {700, 1400, 2800};
    for (size_t i = 0; i < SP_COUNT(sides); i++) {
        rig *r = rig_create();
        sp_tuning tuning;
        rigs_sample = r->backend.timer.sample;
        r->backend.timer.sample = launch_slowly;
        r->effort = SP_QUICK;
        launch_ms = launches_ms[i];
        longest_thin = 0;
        assert_ok(rig_kernels(r, 1U << SP_XGEMM_INDEX, &tuning));
        assert_int_equal(longest_thin, sides[i]);
        rig_destroy(r);
    }
}

static uint64_t loaded[8];
static double load_ms[2];

/* A program's first call with some parameters takes longer: by the first time on CLBlast's own, and
 * by the second on others. */
static sp_status load_once(sp_timer *timer, const sp_request *request, sp_sample *sample,
                           sp_error *error) {
    SP_TRY(rigs_sample(timer, request, sample, error));
    uint64_t *known = loaded, program = sp_settings_hash(request->path.settings) | 1;
    while (*known && *known != program)
        known++;
    if (request->as_program && request->path.engine != SP_ON_HOST && !*known) {
        sample->warmup_ms = load_ms[request->path.settings->count > 0] + sample->ms;
        *known = program;
    }
    return SP_OK;
}

static sp_tuning tune_with_loads(double stock_ms, double tuned_ms, bool by_kernels) {
    rig *r = rig_create();
    rigs_sample = r->backend.timer.sample;
    r->backend.timer.sample = load_once;
    memset(loaded, 0, sizeof loaded);
    load_ms[0] = stock_ms;
    load_ms[1] = tuned_ms;
    /* A single column gains by the direct path alone, on CLBlast's own kernels. */
    sp_tuning tuning = tune_for(
        r, by_kernels ? "m,n,k,count\n400,400,400,10\n420,400,400,10\n" : "m,n,k\n9500,1,9500\n",
        100);
    rig_destroy(r);
    return tuning;
}

TEST(the_prediction_counts_loading_each_kernel_once) {
    sp_tuning tuning = tune_with_loads(300, 200, true);
    assert_near(tuning.load_ms[0], 300, 1e-6);
    assert_near(tuning.load_ms[1], 200, 1e-6);
    tuning = tune_with_loads(4000, 200, false);
    assert_int_equal(tuning.not_faster, 0);
    assert_near(tuning.load_ms[1], 4000, 1e-6);
}

TEST(a_gain_that_does_not_repay_compiling_in_every_run_is_not_applied) {
    assert_int_equal(tune_with_loads(4000, 5200, true).not_faster, 0);
    sp_tuning tuning = tune_with_loads(4000, 8000, true);
    assert_int_equal(tuning.not_faster, SP_ROUTINE(SP_GEMM));
    assert_near(tuning.load_ms[1], 4000, 1e-6);
}

static char last_doing[128];

static void keep_gain(void *context, const char *doing, double fraction) {
    (void)context;
    (void)fraction;
    if (strstr(doing, "best so far"))
        sp_text_copy(last_doing, sizeof last_doing, doing);
}

TEST(progress_shows_the_best_gain_so_far) {
    rig *r = rig_create();
    sp_tuning tuning;
    r->listener.progress = keep_gain;
    r->effort = SP_QUICK;
    assert_ok(rig_kernels(r, 1U << SP_XGEMM_INDEX, &tuning));
    assert_string_equal(last_doing, "Xgemm, best so far 4.0x CLBlast's own");
    rig_destroy(r);
}

static unsigned kernels_in_profile(const rig *r) {
    sp_db db;
    assert_ok(sp_db_load(r->database, &db, NULL));
    assert_non_null(db.profiles);
    unsigned kernels = sp_db_kernels(&db.profiles->db);
    sp_db_free(&db);
    return kernels;
}

TEST(paths_leave_a_profile_with_the_kernels_that_they_were_timed_with) {
    const unsigned both = 1U << SP_XGEMM_INDEX | 1U << SP_SWITCH_INDEX;
    rig *r = rig_create();
    r->profile = &(sp_profile_label){"model", "/model", "", NULL};
    tune_for(r, "m,n,k\n512,512,512\n", 0);
    assert_int_equal(kernels_in_profile(r) & both, both);
    tune_for(r, "m,n,k\n640,512,512\n", 0);
    assert_int_equal(kernels_in_profile(r) & both, both);
    assert_true(tune_for(r, "routine,m,n,k\nomatcopy,1024,1024,1\n", 0).saved);
    assert_int_equal(kernels_in_profile(r) & both, 0);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kernel_that_matters_most_is_searched_first),
        cmocka_unit_test(a_fast_device_is_searched_on_larger_calls),
        cmocka_unit_test(the_prediction_counts_loading_each_kernel_once),
        cmocka_unit_test(a_gain_that_does_not_repay_compiling_in_every_run_is_not_applied),
        cmocka_unit_test(progress_shows_the_best_gain_so_far),
        cmocka_unit_test(the_winner_can_serve_the_calls_that_it_was_timed_on),
        cmocka_unit_test(paths_leave_a_profile_with_the_kernels_that_they_were_timed_with),
        cmocka_unit_test(the_prediction_scales_the_recorded_times)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
