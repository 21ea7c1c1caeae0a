/* Transpose turns a matrix that needs no padding, through local memory. */
#include "clblast/family/family.h"

static const sp_span spans[] = {
    {"TRA_DIM", SP_SIZE, .on_gpu = {4, 64}, .on_cpu = {2, 64}},
    {"TRA_PAD", SP_PADDING, .on_gpu = {0, 1}},
    {"TRA_SHUFFLE", SP_SWITCH, .on_gpu = {0, 1}},
    {"TRA_WPT", SP_WIDTH, .on_gpu = {1, 16}},
    {0},
};

static sp_demands demands(const sp_parameters *p) {
    double side = sp_value(p, "TRA_DIM"), work = sp_value(p, "TRA_WPT");
    return (sp_demands){.group = {side, side},
                        .work = {work, work},
                        .local = work * work * side * (side + sp_value(p, "TRA_PAD")),
                        .block = side * work};
}

const sp_kernel sp_family_transpose = {
    .name = "Transpose",
    .family = "transpose",
    .tuned = "TransposeMatrixFast",
    .reaches = {0, SP_COPYING},
    .spans = {spans},
    .demands = demands,
    .group_names = {"TRA_DIM", "TRA_DIM"},
    .calls = {{.routine = SP_OMATCOPY, .m = 1024, .n = 1024, .transa = SP_TRANSPOSED},
              {.routine = SP_OMATCOPY, .m = 256, .n = 256, .transa = SP_TRANSPOSED}},
    .arguments = "m=1024 n=1024 alpha",
    .files = {{.stem = "transpose"}},
    .budget = 16,
    .compile_s = 1,
};
