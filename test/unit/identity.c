/* One device under changing names, and several under one, through commands one after another. */
#include "clblast/identity.h"

#include "base/text.h"
#include "database/files/db_file.h"
#include "support/rig.h"
#include "support/unit.h"

#define MESA "AMD Radeon RX 6600 (radeonsi, navi23, LLVM 15.0.6, DRM "
#define A640 "OpenCL C 2.0 Adreno(TM) 640"
#define A730 "OpenCL C 3.0 Adreno(TM) 730"

static const sp_identity old_kernel = {"GPU", "AMD", "", MESA "3.49, 6.1.0-13-amd64)"},
                         new_kernel = {"GPU", "AMD", "", MESA "3.54, 6.5.0-1-amd64)"},
                         generic = {"GPU", "QUALCOMM", "", "QUALCOMM Adreno(TM)"},
                         adreno_640 = {"GPU", "QUALCOMM", A640, "QUALCOMM Adreno(TM)"},
                         adreno_730 = {"GPU", "QUALCOMM", A730, "QUALCOMM Adreno(TM)"};

/* Tunes as that device, and gives the number of new samples. */
static size_t tune_as(rig *r, const sp_identity *identity, bool fresh) {
    static sp_tuning tuning;
    size_t before = r->samples;
    r->info.identity = *identity;
    assert_ok(rig_sweep(r, 64, 512, 64, (sp_tune_request){.fresh = fresh}, &tuning));
    return r->samples - before;
}

/* The T that the database applies to that device, or 0. */
static uint32_t threshold_of(rig *r, const sp_identity *identity) {
    static sp_configuration c;
    r->info.identity = *identity;
    rig_resolve(r, true, &c);
    uint32_t threshold = c.tuned ? c.policy.threshold : 0;
    sp_configuration_free(&c);
    return threshold;
}

static void assert_saved(const rig *r, size_t sections, size_t failures) {
    sp_db db;
    assert_ok(sp_db_load(r->database, &db, NULL));
    assert_int_equal(db.count, sections);
    assert_int_equal(db.failures.count, failures);
    sp_db_free(&db);
}

TEST(a_kernel_update_keeps_results_and_samples) {
    rig *r = rig_create();
    assert_true(tune_as(r, &old_kernel, false) > 0);
    uint32_t threshold = threshold_of(r, &old_kernel);
    assert_true(threshold > 0);
    assert_int_equal(threshold_of(r, &new_kernel), threshold);
    assert_int_equal(tune_as(r, &new_kernel, false), 0);
    assert_true(tune_as(r, &new_kernel, true) > 0);
    assert_saved(r, 1, 0);
    rig_destroy(r);
}

TEST(the_fiftieth_byte_is_the_last_that_counts) {
    rig *r = rig_create();
    tune_as(r, &old_kernel, false);
    sp_identity other = old_kernel;
    other.name[50] = '#';
    assert_true(threshold_of(r, &other) > 0);
    other.name[49] = '#';
    assert_int_equal(threshold_of(r, &other), 0);
    assert_true(tune_as(r, &other, false) > 0);
    assert_saved(r, 2, 0);
    rig_destroy(r);
}

TEST(generations_stay_apart) {
    rig *r = rig_create();
    tune_as(r, &adreno_730, false);
    assert_int_equal(threshold_of(r, &adreno_640), 0);
    assert_true(tune_as(r, &adreno_640, false) > 0);
    assert_saved(r, 2, 0);
    rig_destroy(r);
}

TEST(generic_results_serve_until_a_generation_claims_them) {
    rig *r = rig_create();
    tune_as(r, &generic, false);
    uint32_t threshold = threshold_of(r, &generic);
    assert_true(threshold > 0);
    assert_int_equal(threshold_of(r, &adreno_640), threshold);
    assert_int_equal(tune_as(r, &adreno_730, false), 0);
    assert_saved(r, 1, 0);
    assert_int_equal(threshold_of(r, &adreno_730), threshold);
    assert_int_equal(threshold_of(r, &adreno_640), 0);
    assert_true(tune_as(r, &adreno_640, false) > 0);
    rig_destroy(r);
}

TEST(generic_results_of_another_driver_stay_generic) {
    rig *r = rig_create();
    tune_as(r, &generic, false);
    sp_text_copy(r->info.driver, sizeof r->info.driver, "2");
    assert_true(tune_as(r, &adreno_730, false) > 0);
    assert_saved(r, 2, 0);
    assert_true(threshold_of(r, &adreno_640) > 0);
    rig_destroy(r);
}

TEST(a_generations_own_import_comes_before_a_generic_result) {
    rig *r = rig_create();
    tune_as(r, &generic, false);
    r->info.identity = adreno_730;
    rig_import(r, "GemmRoutine", (const char *[]){"XGEMM_MIN_INDIRECT_SIZE=999", NULL});
    assert_int_equal(threshold_of(r, &adreno_730), 999);
    assert_in_range(threshold_of(r, &adreno_640), 64, 512);
    rig_destroy(r);
}

static void assert_wrong_result_follows(const sp_identity *then, const sp_identity *now) {
    rig *r = rig_create();
    rig_inject(r, (rig_fault){.outcome = SP_WRONG, .path = SP_INDIRECT, .from = 384, .to = 384});
    tune_as(r, then, false);
    assert_saved(r, 1, 1);
    assert_true(threshold_of(r, now) > 384);
    tune_as(r, now, true);
    assert_saved(r, 1, 1);
    /* The store alone remembers it too, when a sweep passes over that size. */
    sp_tuning tuning;
    assert_int_equal(remove(r->database), 0);
    assert_ok(rig_sweep(r, 100, 500, 100, (sp_tune_request){0}, &tuning));
    assert_true(threshold_of(r, now) > 384);
    rig_destroy(r);
}

TEST(wrong_results_follow_the_device) {
    assert_wrong_result_follows(&old_kernel, &new_kernel);
    assert_wrong_result_follows(&generic, &adreno_730);
}

TEST(the_stores_text_reads_back) {
    const sp_identity all[] = {old_kernel,
                               generic,
                               adreno_730,
                               {"CPU", "Intel", "", "Core (x GPU, y) (TM)"},
                               {"accelerator", "Acme, Inc.", "R (1)", "x"},
                               {"default", "", "", ""}};
    for (size_t i = 0; i < SP_COUNT(all); i++) {
        char text[SP_IDENTITY_TEXT];
        sp_identity read;
        sp_identity_format(&all[i], text);
        sp_identity_parse(text, &read);
        assert_string_equal(read.name, all[i].name);
        assert_string_equal(read.vendor, all[i].vendor);
        assert_string_equal(read.type, all[i].type);
        assert_string_equal(read.architecture, all[i].architecture);
    }
    assert_false(sp_identity_text_overlaps("", "x"));
    assert_false(sp_identity_text_overlaps("x (Acme GPU)", "x (Acme GPU, R1)"));
    assert_true(sp_identity_text_overlaps("x (QUALCOMM GPU)", "x (QUALCOMM GPU, R1)"));
    assert_false(sp_identity_text_same("x (QUALCOMM GPU)", "x (QUALCOMM GPU, R1)"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_update_keeps_results_and_samples),
        cmocka_unit_test(the_fiftieth_byte_is_the_last_that_counts),
        cmocka_unit_test(generations_stay_apart),
        cmocka_unit_test(generic_results_serve_until_a_generation_claims_them),
        cmocka_unit_test(generic_results_of_another_driver_stay_generic),
        cmocka_unit_test(a_generations_own_import_comes_before_a_generic_result),
        cmocka_unit_test(wrong_results_follow_the_device),
        cmocka_unit_test(the_stores_text_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
