/* Invert inverts the diagonal blocks for TRSM. CLBlast's code fixes all its parameters but
 * LOCALPAD. That one pads the kernels for blocks above 16, which CLBlast's tuner times and no
 * routine launches. So TRSM's time cannot depend on it. */
#include "clblast/family/family.h"

#include "base/text.h"

static const sp_span spans[] = {
    {"INTERNAL_BLOCK_SIZE", SP_SIZE, .on_gpu = {16, 16}},
    {"LOCALPAD", SP_PADDING, .on_gpu = {0, 1}},
    {"TMMWGSX", SP_SIZE, .on_gpu = {4, 4}},
    {"TMMWGSY", SP_SIZE, .on_gpu = {4, 4}},
    {0},
};

static bool consistent(const sp_parameters *p, char reason[SP_REASON_SIZE]) {
    if (sp_value(p, "TMMWGSX") != 4 || sp_value(p, "TMMWGSY") != 4)
        return sp_reject(reason, "TMMWGSX or TMMWGSY is not 4");
    return sp_value(p, "INTERNAL_BLOCK_SIZE") == 16 ||
           sp_reject(reason, "INTERNAL_BLOCK_SIZE is not 16");
}

static sp_demands demands(const sp_parameters *p) {
    return (sp_demands){.group = {sp_value(p, "TMMWGSX"), sp_value(p, "TMMWGSY")},
                        .work = {1, 1},
                        .local = 16 * (16 + sp_value(p, "LOCALPAD"))};
}

const sp_kernel sp_family_invert = {
    .name = "Invert",
    .family = "invert",
    .tuned = "TripleMatMul16Part1Lower",
    .reaches = {SP_ROUTINE(SP_TRSM), SP_ROUTINE(SP_TRSM)},
    .spans = {spans},
    .consistent = consistent,
    .direct = true,
    .demands = demands,
    .group_names = {"TMMWGSX", "TMMWGSY"},
    .calls = {{.routine = SP_TRSM, .m = 128, .n = 64}},
    .arguments = "m=64 n=128 k=16",
    .files = {{.stem = "invert"}},
    .budget = 2,
    .compile_s = 2,
};
