#include "base/formats/csv.h"
#include "base/text.h"
#include "blas/problem.h"
#include "clblast/library/query.h"
#include "os/file.h"
#include "search/kernels/rules.h"
#include "support/unit.h"

#include <stdlib.h>

static sp_problem parsed(const char *text) {
    sp_problem problem;
    assert_ok(sp_problem_parse(text, &problem, NULL));
    return problem;
}

TEST(flops_count_complex_numbers_batches_and_triangles) {
    const char *const problems[] = {
        "m=2,n=3,k=5", "routine=gemm-batched,precision=3232,m=2,n=3,k=5,batch=7",
        "routine=symm,m=2,n=3,side=right", "routine=trsm,m=4,n=3", "routine=trsv,m=9"};
    const double flops[] = {60, 1680, 36, 48, 81};
    for (size_t i = 0; i < SP_COUNT(flops); i++) {
        sp_problem problem = parsed(problems[i]);
        assert_near(sp_problem_flops(&problem), flops[i], 0);
    }
}

TEST(the_threshold_acts_on_volumes_and_on_trsm_inner_products) {
    sp_problem gemm = parsed("m=16,n=16,k=8192"), trsm = parsed("routine=trsm,m=1024,n=1024");
    assert_int_equal(sp_problem_direct_from(&gemm), 129);
    /* The largest inner product is 1008 x 1024 x 16, and the smallest 16 x 1024 x 16 = 64 cubed. */
    assert_int_equal(sp_problem_direct_from(&trsm), 255);
    assert_near(sp_problem_indirect_share(&trsm, 64), 1, 0);
    assert_near(sp_problem_indirect_share(&trsm, 128), (2016.0 - 28) / (2016 + 64), 1e-12);
}

static void assert_rule(const char *kernel, const char *base, const char *change,
                        const char *expected) {
    static const sp_device_info device = {
        .work_group = 256, .work_items = {128, 128}, .local_memory = 8192};
    sp_parameters parameters = {0};
    char reason[SP_REASON_SIZE] = "allowed";
    sp_text_copy(parameters.kernel, SP_NAME_SIZE, kernel);
    assert_ok(sp_parameters_parse(&parameters, base, NULL));
    assert_ok(sp_parameters_parse(&parameters, change, NULL));
    assert_int_equal(sp_rules_allow(&parameters, &device, SP_SINGLE, reason),
                     strcmp(expected, "allowed") == 0);
    assert_has(reason, expected);
}

TEST(candidates_are_rejected_with_their_reason) {
    const char *xgemm = "GEMMK=0 KREG=1 KWG=32 KWI=2 MDIMA=8 MDIMC=8 MWG=32 NDIMB=8 NDIMC=8 NWG=32 "
                        "SA=0 SB=0 STRM=0 STRN=0 VWM=4 VWN=4";
    assert_rule("Xgemm", xgemm, "", "allowed");
    assert_rule("Xgemm", xgemm, "VWM=8", "MWG is not a multiple of MDIMC * VWM");
    assert_rule("Xgemm", xgemm, "KWI=0", "KWI is 0");
    assert_rule("Xgemm", xgemm, "VWN=3", "vector width");
    assert_rule("Xgemm", xgemm, "GEMMK=1 KREG=2", "KREG is not a multiple of VWN");
    assert_rule("Xgemm", xgemm, "SA=1 SB=1 MWG=64", "local memory");
    assert_rule("Copy", "COPY_DIMX=32 COPY_DIMY=16 COPY_VW=1 COPY_WPT=1", "",
                "work-group limit of 256");
    assert_rule("Xgemv", "WGS1=16 WPT1=1", "", "WGS1 is not a multiple of 32");
    assert_rule("Xdot", "WGS1=96 WGS2=32", "", "power of two");
    assert_rule("XgemvFastRot", "VW3=1 WGS3=16 WPT3=32", "", "WGS3 is not a multiple of WPT3");
    assert_rule("mine", "GROUP_M=1 GROUP_N=256 WORK_M=1 WORK_N=1", "", "one dimension");
}

TEST(csv_text_is_never_a_formula) {
    sp_os_memory memory;
    FILE *out = sp_os_memory_open(&memory);
    sp_csv_write_text(out, " =1+\"2\"");
    sp_csv_write_text(out, "plain, -1");
    char *text = sp_os_memory_close(&memory);
    assert_string_equal(text, "\"' =1+\"\"2\"\"\"\"plain, -1\"");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flops_count_complex_numbers_batches_and_triangles),
        cmocka_unit_test(the_threshold_acts_on_volumes_and_on_trsm_inner_products),
        cmocka_unit_test(candidates_are_rejected_with_their_reason),
        cmocka_unit_test(csv_text_is_never_a_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
