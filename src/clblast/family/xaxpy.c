/* Xaxpy sets the work-groups and vectors of the routines that go element by element. */
#include "clblast/family/family.h"

static const sp_span spans[] = {
    {"VW", SP_WIDTH, .on_gpu = {1, 8}, .on_cpu = {1, 16}},
    {"WGS", SP_SIZE, .on_gpu = {64, 2048}, .on_cpu = {32, 4096}},
    {"WPT", SP_SIZE, .on_gpu = {1, 8}},
    {0},
};

static sp_demands demands(const sp_parameters *p) {
    return (sp_demands){.group = {sp_value(p, "WGS"), 1},
                        .work = {sp_value(p, "VW"), sp_value(p, "WPT")},
                        .block = sp_value(p, "WGS") * sp_value(p, "WPT") * sp_value(p, "VW")};
}

const sp_kernel sp_family_xaxpy = {
    .name = "Xaxpy",
    .family = "xaxpy",
    .tuned = "XaxpyFastest",
    .reaches = {0, SP_ROUTINE(SP_AXPY) | SP_ROUTINE(SP_AXPY_BATCHED) | SP_ROUTINE(SP_COPY) |
                       SP_ROUTINE(SP_SCAL) | SP_ROUTINE(SP_SWAP) | SP_ROUTINE(SP_HAD)},
    .spans = {spans},
    .demands = demands,
    .group_names = {"WGS"},
    .calls = {{.routine = SP_AXPY, .n = 4194304}, {.routine = SP_AXPY, .n = 1000001}},
    .arguments = "n=4194304 alpha",
    .files = {{.stem = "xaxpy"}},
    .budget = 12,
    .compile_s = 1,
};
