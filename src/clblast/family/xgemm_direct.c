/* XgemmDirect is the direct path: one kernel for any size, layout and transpose. */
#include "clblast/family/family.h"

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

/* These are fast on PoCL. */
static const char *const cpu_starts[] = {
    "KWID=2 MDIMAD=4 MDIMCD=2 NDIMBD=4 NDIMCD=4 PADA=1 PADB=1 VWMD=4 VWND=4 WGD=16",
    "KWID=2 MDIMAD=4 MDIMCD=2 NDIMBD=4 NDIMCD=2 PADA=1 PADB=1 VWMD=1 VWND=1 WGD=8", NULL};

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

const sp_kernel sp_family_xgemm_direct = {
    .name = "XgemmDirect",
    .family = "xgemm_direct",
    .tuned = "XgemmDirectTN",
    .reaches = {SP_SWITCHING, 0},
    .spans = {spans},
    .cpu_starts = cpu_starts,
    .consistent = consistent,
    .most_work = 64,
    .direct = true,
    .demands = demands,
    .group_names = {"MDIMCD", "NDIMCD"},
    /* The path is for small and thin calls. Each other layout would cost a compile. */
    .calls = {{SP_GEMM, .m = 256, .n = 256, .k = 256},
              {SP_GEMM, .m = 100, .n = 76, .k = 130},
              {SP_GEMM, .m = 900, .n = 20, .k = 14},
              {SP_GEMM, .m = 11, .n = 300, .k = 60},
              {SP_GEMM, .m = 21, .n = 7, .k = 400}},
    .arguments = "m=256 n=256 k=256 alpha beta",
    .files = {{.stem = "xgemm_direct_1"}},
    .budget = 16,
    .compile_s = 3,
};
