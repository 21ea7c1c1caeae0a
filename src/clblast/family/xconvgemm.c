/* Xconvgemm is CONVGEMM in one kernel. It is built like XgemmDirect, and has its rules. */
#include "clblast/family/family.h"

static const sp_span spans[] = {
    {"KWID", SP_SIZE, .on_gpu = {1, 2}},
    {"MDIMAD", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {2, 32}},
    {"MDIMCD", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {2, 32}},
    {"NDIMBD", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {2, 32}},
    {"NDIMCD", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {2, 32}},
    {"PADA", SP_PADDING, .on_gpu = {0, 1}},
    {"PADB", SP_PADDING, .on_gpu = {0, 1}},
    {"VWMD", SP_WIDTH, .on_gpu = {1, 8}},
    {"VWND", SP_WIDTH, .on_gpu = {1, 8}},
    {"WGD", SP_SIZE, .on_gpu = {8, 32}},
    {0},
};

static bool consistent(const sp_parameters *p, char reason[SP_REASON_SIZE]) {
    return sp_family_xgemm_direct.consistent(p, reason);
}

static sp_demands demands(const sp_parameters *p) {
    return sp_family_xgemm_direct.demands(p);
}

const sp_kernel sp_family_xconvgemm = {
    .name = "Xconvgemm",
    .family = "xconvgemm",
    .tuned = "XconvgemmNormal",
    .reaches = {0, SP_ROUTINE(SP_CONVGEMM)},
    .spans = {spans},
    .consistent = consistent,
    .most_work = 64,
    .demands = demands,
    .group_names = {"MDIMCD", "NDIMCD"},
    .calls = {{.routine = SP_CONVGEMM, .m = 64, .n = 32, .k = 32, .batch = 16},
              {.routine = SP_CONVGEMM, .m = 30, .n = 32, .k = 16, .batch = 2}},
    .arguments =
        "channels=32 height=66 width=66 kernel_h=3 kernel_w=3 num_kernels=32 batch_count=16",
    .files = {{.stem = "xconvgemm"}},
    .budget = 12,
    .compile_s = 2,
};
