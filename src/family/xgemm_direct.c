/* XgemmDirect is the direct path: one kernel for any size, layout and transpose. */
#include "family/family.h"

static const sp_span spans[] = {
    {"KWID", SP_SIZE, .on_gpu = {1, 16}},
    {"MDIMAD", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {2, 32}},
    {"MDIMCD", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {2, 32}},
    {"NDIMBD", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {2, 32}},
    {"NDIMCD", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {2, 32}},
    {"PADA", SP_PADDING, .on_gpu = {0, 1}},
    {"PADB", SP_PADDING, .on_gpu = {0, 1}},
    {"VWMD", SP_WIDTH, .on_gpu = {1, 8}},
    {"VWND", SP_WIDTH, .on_gpu = {1, 8}},
    {"WGD", SP_SIZE, .on_gpu = {8, 64}},
    {0},
};

static bool consistent(const sp_parameters *p, char reason[SP_REASON_SIZE]) {
    static const char *const rules[][4] = {{"WGD", "KWID"},
                                           {"WGD", "MDIMCD", "VWMD"},
                                           {"WGD", "NDIMCD", "VWND"},
                                           {"WGD", "MDIMAD", "VWMD"},
                                           {"WGD", "NDIMBD", "VWND"},
                                           {"WGD", "MDIMCD", "NDIMCD", "MDIMAD"},
                                           {"WGD", "MDIMCD", "NDIMCD", "NDIMBD"}};
    return sp_multiples_hold(p, rules, SP_COUNT(rules), reason);
}

static sp_demands demands(const sp_parameters *p) {
    double tile = sp_value(p, "WGD"), across = sp_value(p, "MDIMCD"), down = sp_value(p, "NDIMCD");
    return (sp_demands){.group = {across, down},
                        .work = {tile / across, tile / down},
                        .local = tile * (2 * tile + sp_value(p, "PADA") + sp_value(p, "PADB"))};
}

const sp_family sp_family_xgemm_direct = {
    .kernel = "XgemmDirect",
    .variants = {{.spans = spans}},
    .consistent = consistent,
    .most_work = 64,
    .direct = true,
    .demands = demands,
    .group_names = {"MDIMCD", "NDIMCD"},
    .calls = {{.routine = SP_GEMM, .m = 256, .n = 256, .k = 256},
              {.routine = SP_GEMM, .m = 100, .n = 100, .k = 100},
              {.routine = SP_GEMM, .m = 40, .n = 40, .k = 40}},
    .arguments = "m=256 n=256 k=256 alpha beta",
    .files = {{.stem = "xgemm_direct_1"}},
    .budget = 16,
    .compile_s = 3,
};
