/* XgemvFastRot serves matrices that are stored by rows, and turns tiles in local memory. */
#include "clblast/family/family.h"

static const sp_span spans[] = {
    {"VW3", SP_WIDTH, .on_gpu = {1, 8}, .on_cpu = {1, 16}},
    {"WGS3", SP_SIZE, .on_gpu = {16, 128}, .on_cpu = {4, 128}},
    {"WPT3", SP_SIZE, .on_gpu = {1, 32}},
    {0},
};

static bool consistent(const sp_parameters *p, char reason[SP_REASON_SIZE]) {
    static const char *const rules[][4] = {{"WPT3", "VW3"}, {"WGS3", "WPT3"}};
    return sp_multiples_hold(p, rules, SP_COUNT(rules), reason);
}

static sp_demands demands(const sp_parameters *p) {
    double group = sp_value(p, "WGS3"), work = sp_value(p, "WPT3");
    return (sp_demands){
        .group = {group, 1}, .work = {work, 1}, .local = work * (group + 1), .block = group * work};
}

const sp_kernel sp_family_xgemv_fast_rot = {
    .name = "XgemvFastRot",
    .family = "xgemv_fast_rot",
    .tuned = "XgemvFastRot",
    .reaches = {0, SP_FAST_GEMV, SP_ROUTINE(SP_GEMM)},
    .spans = {spans},
    .consistent = consistent,
    .demands = demands,
    .group_names = {"WGS3"},
    .calls = {{.routine = SP_GEMV_ROUTINE, .m = 2048, .k = 2048}},
    .arguments = "m=2048 n=2048 alpha beta",
    .files = {{.stem = "xgemv_fast_rot"}},
    .budget = 16,
    .compile_s = 1,
};
