/* The search for a path's parameters, on made-up times with a known best. */
#include "search/surface/knobs.h"
#include "base/random.h"
#include "support/unit.h"

#include <math.h>

static const sp_device_info cpu = {.identity.type = "CPU",
                                   .compute_units = 6,
                                   .floats_in_vector = 8,
                                   .local_memory = 1 << 19,
                                   .work_group = 64,
                                   .work_items = {64, 64}};
static uint64_t seed;
static uint32_t wrong_depth;

/* Each step away from DEPTH = 512 and TASKS = 8 costs a tenth or more. Nothing else matters. */
static sp_status take_sample(sp_timer *timer, const sp_request *request, sp_sample *sample,
                             sp_error *error) {
    const sp_parameters *values = sp_settings_find(request->path.settings, "tiled");
    uint32_t depth = sp_parameters_get(values, "DEPTH");
    double apart = fabs(log(depth / 512.0)) + fabs(log(sp_parameters_get(values, "TASKS") / 8.0));
    (void)timer, (void)error;
    *sample = (sp_sample){depth == wrong_depth ? SP_WRONG : SP_PASSED,
                          .ms = exp(apart / 2) * sp_random_between(&seed, 1, 1.05)};
    return SP_OK;
}

static sp_knobs search(const sp_device_info *info, double volume) {
    static sp_timer timer = {take_sample, NULL};
    static sp_failures none;
    static sp_job job;
    sp_knobs kept;
    job =
        (sp_job){.sampler.timer = &timer, .info = info, .precision = SP_SINGLE, .failures = &none};
    assert_ok(sp_job_search_path(&job, &sp_tiled_path, volume, &kept, NULL));
    return kept;
}

static uint32_t value_of(const sp_knobs *kept, const char *name) {
    sp_variant variant = {.path = &sp_tiled_path};
    memcpy(variant.values, kept->values[0], sizeof variant.values);
    assert_int_equal(kept->count, 1);
    return *sp_variant_value(&variant, name);
}

TEST(the_search_climbs_to_the_best_values_and_leaves_the_others_alone) {
    for (uint64_t i = 1; i <= 20; i++) {
        seed = i;
        sp_knobs kept = search(&cpu, 1e9);
        assert_int_equal(value_of(&kept, "DEPTH"), 512);
        assert_int_equal(value_of(&kept, "TASKS"), 8);
        assert_int_equal(value_of(&kept, "LANES"), 8);
    }
}

TEST(a_wrong_variant_is_not_kept) {
    wrong_depth = 512;
    sp_knobs kept = search(&cpu, 1e9);
    assert_int_equal(value_of(&kept, "DEPTH"), 384);
    wrong_depth = 256;
    assert_int_equal(search(&cpu, 1e9).count, 0);
    wrong_depth = 0;
}

TEST(the_start_follows_the_device) {
    sp_device_info other = cpu;
    other.floats_in_vector = 16;
    other.compute_units = 13;
    other.local_memory = 32 << 10;
    sp_knobs kept = search(&other, 0);
    assert_int_equal(value_of(&kept, "LANES"), 16);
    assert_int_equal(value_of(&kept, "TASKS"), 12);
    assert_int_equal(value_of(&kept, "BLOCK"), 16);
    other.is_offload = true;
    kept = search(&other, 0);
    assert_int_equal(value_of(&kept, "LANES"), 0);
    assert_int_equal(value_of(&kept, "GROUP_M") * value_of(&kept, "GROUP_N"), 64);
    assert_int_equal(value_of(&kept, "TASKS"), 24);
    other = cpu;
    memcpy(other.name, "llvmpipe (LLVM 15.0.6, 256 bits)", 33);
    assert_int_equal(search(&other, 1e9).count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_climbs_to_the_best_values_and_leaves_the_others_alone),
        cmocka_unit_test(a_wrong_variant_is_not_kept),
        cmocka_unit_test(the_start_follows_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
