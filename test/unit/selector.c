/* The selector's rule, on tables written by hand. */
#include "database/policy.h"
#include "support/unit.h"

enum { STOCK = -1 };
static const sp_stock stock = {512, {true, false, true, 64, 64, 32, 1, 1}, .largest_buffer = 0};

static int chosen(sp_dispatch_table table, const char *text, sp_call_limits limits) {
    sp_problem problem;
    assert_ok(sp_problem_parse(text, &problem, NULL));
    sp_call_shape shape = sp_problem_shape(&problem);
    limits.stock = limits.stock ? limits.stock : &stock;
    table.safe_high = SP_THRESHOLD_MAX;
    const sp_variant *variant = sp_choose(&table, &shape, &limits).variant;
    return variant ? (int)(variant - table.variants) : STOCK;
}

#define DEFAULT .kernels = "", .default_for = SP_SWITCHING
enum { DIRECT, SMALL, STOCKS };
static const sp_variant defaults[] = {
    {&sp_direct_path, DEFAULT},
    {&sp_indirect_path, DEFAULT, .tiling = {true, false, true, 16, 16, 16, 1, 1}},
    {&sp_indirect_path, DEFAULT}};

TEST(a_call_gets_the_first_valid_default_and_else_its_path_on_stock) {
    const sp_dispatch_table all = {defaults, 3, .low = 32, .high = 32},
                            two = {defaults, 2, .low = 32, .high = 32};
    const sp_call_limits none = {0};
#define STRIDED(size)                                                                              \
    "routine=gemm-strided-batched,batch=2,b_offset=8,m=" size ",n=" size ",k=" size
    assert_int_equal(chosen(all, STRIDED("81"), none), SMALL);
    assert_int_equal(chosen(all, STRIDED("80"), none), STOCKS);
    assert_int_equal(chosen(two, STRIDED("80"), none), DIRECT);
    assert_int_equal(chosen(two, STRIDED("528"), none), STOCK);
    /* Stock CLBlast is wrong on this one. */
    assert_int_equal(chosen(all, STRIDED("640"), none), DIRECT);
    assert_int_equal(chosen(all, STRIDED("81"), (sp_call_limits){.write_only = true}), DIRECT);
    assert_int_equal(
        chosen(all, STRIDED("80"), (sp_call_limits){.stock = &(sp_stock){.threshold = 512}}),
        DIRECT);

    const char *cube = "m=100,n=100,k=100";
    const size_t needed = sizeof(float) * 3 * 112 * 112;
#define SCRATCH(bytes) (sp_call_limits){.has_scratch = true, .scratch_bytes = (bytes)}
    assert_int_equal(chosen(all, cube, SCRATCH(needed)), SMALL);
    assert_int_equal(chosen(all, cube, SCRATCH(needed - 1)), DIRECT);
    const sp_stock cramped = {512, stock.tiling, .largest_buffer = needed - 1};
    assert_int_equal(chosen(all, cube, (sp_call_limits){.stock = &cramped}), DIRECT);
    /* Stock CLBlast refuses this buffer. */
    assert_int_equal(chosen(all, "m=513,n=513,k=513", SCRATCH(3400000)), STOCK);
}

TEST(a_variant_that_the_device_cannot_launch_is_passed_over) {
    const sp_variant variant = {&sp_stock_path, DEFAULT, .needs = {256, {32, 8}, 4096}};
    const sp_dispatch_table table = {&variant, 1, .high = SP_THRESHOLD_MAX};
    const sp_resources devices[] = {{256, {32, 8}, 4096},
                                    {128, {32, 8}, 4096},
                                    {256, {16, 8}, 4096},
                                    {256, {32, 4}, 4096},
                                    {256, {32, 8}, 4095}};
    for (size_t i = 0; i < SP_COUNT(devices); i++) {
        sp_stock device = {512, .offers = devices[i]};
        assert_int_equal(
            chosen(table, "routine=trsm,m=64,n=64", (sp_call_limits){.stock = &device}),
            i == 0 ? 0 : STOCK);
    }
}

/* Stock's direct path takes 1 ms for each million multiplications. The others take a fixed time and
 * a share of that. All were timed on sides up to 200. */
enum { OF_STOCK, QUICK_START, HIGH_RATE };
static const sp_variant direct_ones[] = {{&sp_direct_path, {1}, .kernels = ""},
                                         {&sp_direct_path, {1}, .kernels = ""},
                                         {&sp_direct_path, {1}, .kernels = ""}};
#define MODEL(index, fixed, share)                                                                 \
    SP_ROUTINE(SP_GEMM), index, (index) == OF_STOCK, false, (index) == OF_STOCK ? 0 : 1.1F,        \
        {1, 1, 1, 1}, {200, 200, 200, 1}, 1e9F, 1e9F, .weights = {fixed, (share)*1e-6F}

static sp_dispatch_table modelled(const sp_model *models, size_t count) {
    return (sp_dispatch_table){direct_ones, 3, models, count, .against_stock = SP_SWITCHING};
}

TEST(the_fastest_variant_that_beats_stock_by_its_margin_takes_the_call) {
    const sp_model models[] = {
        {MODEL(OF_STOCK, 0.1F, 1)}, {MODEL(QUICK_START, 0.1F, 0.6F)}, {MODEL(HIGH_RATE, 1, 0.1F)}};
    const sp_dispatch_table table = modelled(models, 3);
    const sp_call_limits none = {0};
    assert_int_equal(chosen(table, "m=20,n=20,k=20", none), STOCK);
    assert_int_equal(chosen(table, "m=100,n=100,k=100", none), QUICK_START);
    assert_int_equal(chosen(table, "m=200,n=200,k=200", none), HIGH_RATE);
    assert_int_equal(
        chosen(table, "m=200,n=200,k=200", (sp_call_limits){.refused = 1 << HIGH_RATE}),
        QUICK_START);
    /* No model is of this routine, and none of stock's other path. */
    assert_int_equal(chosen(table, "routine=symm,m=200,n=200", none), STOCK);
    assert_int_equal(chosen(table, "m=600,n=600,k=600", none), STOCK);
}

TEST(beyond_its_range_a_variant_keeps_only_what_it_won_clearly_at_the_edge) {
    const sp_model models[] = {{MODEL(OF_STOCK, 0, 1)}, {MODEL(HIGH_RATE, 0.06F, 0.1F)}};
    const sp_dispatch_table table = modelled(models, 2);
    const sp_call_limits none = {0};
    assert_int_equal(chosen(table, "m=20,n=20,k=200", none), HIGH_RATE);
    assert_int_equal(chosen(table, "m=20,n=20,k=100000", none), STOCK);
    assert_int_equal(chosen(table, "m=2,n=2,k=1000000", none), STOCK);
    assert_int_equal(chosen(table, "m=30,n=30,k=100000", none), HIGH_RATE);
}

TEST(a_measured_call_keeps_its_winner_unless_an_untried_variant_is_clearly_faster) {
    const sp_model models[] = {{MODEL(OF_STOCK, 0, 1)}, {MODEL(HIGH_RATE, 0, 0.1F)}};
    const char *cube = "m=100,n=100,k=100";
    sp_measured measured = {{SP_GEMM, 100, 100, 100, .batch = 1}, 0, QUICK_START, -1, 0.5F, 7};
    sp_dispatch_table table = modelled(models, 2);
    table.measured = &measured;
    table.measured_count = 1;
    assert_int_equal(chosen(table, cube, (sp_call_limits){0}), QUICK_START);
    measured.tried = 3;
    assert_int_equal(chosen(table, cube, (sp_call_limits){0}), HIGH_RATE);
    measured.ms = 0.12F;
    assert_int_equal(chosen(table, cube, (sp_call_limits){0}), QUICK_START);
}

TEST(a_spare_counts_only_once_another_variant_is_refused) {
    sp_model models[] = {
        {MODEL(OF_STOCK, 0, 1)}, {MODEL(QUICK_START, 0, 0.1F)}, {MODEL(HIGH_RATE, 0, 0.5F)}};
    models[1].spare = true;
    const char *cube = "m=100,n=100,k=100";
    assert_int_equal(chosen(modelled(models, 3), cube, (sp_call_limits){0}), HIGH_RATE);
    assert_int_equal(chosen(modelled(models, 3), cube, (sp_call_limits){.refused = 1 << HIGH_RATE}),
                     QUICK_START);
}

TEST(a_gemm_is_mirrored_where_that_saves_transposes_and_nothing_was_wrong) {
    enum { MIRRORED = 1 };
    const sp_tiling tiling = {true, true, true, 16, 16, 1, 4, 1};
    const sp_variant variants[] = {
        {&sp_indirect_path, {16, 16, 1, 4, 1, 0}, DEFAULT, .tiling = tiling},
        {&sp_indirect_path, {16, 16, 1, 4, 1, 1}, .kernels = "", .tiling = tiling},
        {&sp_direct_path, DEFAULT}};
#define TRANSPOSES {1, 1, 1, 1}, {4096, 4096, 4096, 8}, 1e9F, 1e9F, .weights = { 1, [5] = 1 }
    const sp_model models[] = {{SP_SWITCHING, 0, true, false, 0, TRANSPOSES},
                               {SP_SWITCHING, MIRRORED, false, false, 1.04F, TRANSPOSES}};
    const sp_wrong_shape wrong = {64, 32, 32, SP_INDIRECT};
    const sp_dispatch_table table = {variants,         3,        models,   2, .wrong = &wrong,
                                     .wrong_count = 1, .low = 1, .high = 1};
    const sp_call_limits none = {0};
    assert_int_equal(chosen(table, "m=64,n=32,k=48", none), 0);
    assert_int_equal(chosen(table, "m=64,n=32,k=48,layout=col", none), MIRRORED);
    assert_int_equal(chosen(table, "m=64,n=32,k=48,layout=col,routine=gemm-batched,batch=2", none),
                     0);
    assert_int_equal(chosen(table, "m=64,n=32,k=32,layout=col", none), 2);
    assert_int_equal(chosen(table, "m=32,n=64,k=32,layout=col", none), 2);
}

/* The tiles have a side of 32. */
static double waves_of(uint32_t m, uint32_t cores) {
    const sp_variant direct = {&sp_direct_path, {32}, .kernels = ""};
    double terms[SP_TERMS];
    sp_terms_of(&direct, &(sp_call_shape){.key = {SP_GEMM, m, 32, 64, .batch = 1}}, cores, terms);
    return terms[SP_WAVES_TERM] / 64;
}

TEST(a_gpu_takes_whole_waves_of_tiles) {
    assert_near(waves_of(1, 20), 1, 0);
    assert_near(waves_of(640, 20), 1, 0);
    assert_near(waves_of(641, 20), 2, 0);
    assert_near(waves_of(641, 0), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_takes_whole_waves_of_tiles),
        cmocka_unit_test(a_call_gets_the_first_valid_default_and_else_its_path_on_stock),
        cmocka_unit_test(a_variant_that_the_device_cannot_launch_is_passed_over),
        cmocka_unit_test(the_fastest_variant_that_beats_stock_by_its_margin_takes_the_call),
        cmocka_unit_test(beyond_its_range_a_variant_keeps_only_what_it_won_clearly_at_the_edge),
        cmocka_unit_test(
            a_measured_call_keeps_its_winner_unless_an_untried_variant_is_clearly_faster),
        cmocka_unit_test(a_spare_counts_only_once_another_variant_is_refused),
        cmocka_unit_test(a_gemm_is_mirrored_where_that_saves_transposes_and_nothing_was_wrong)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
