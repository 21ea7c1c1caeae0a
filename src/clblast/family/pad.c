/* Pad moves a matrix of any size. An offset keeps a call away from Copy. */
#include "clblast/family/family.h"

static const sp_span spans[] = {
    {"PAD_DIMX", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {8, 64}},
    {"PAD_DIMY", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {1, 32}},
    {"PAD_WPTX", SP_SIZE, .on_gpu = {1, 4}},
    {"PAD_WPTY", SP_SIZE, .on_gpu = {1, 4}},
    {0},
};

static sp_demands demands(const sp_parameters *p) {
    return (sp_demands){.group = {sp_value(p, "PAD_DIMX"), sp_value(p, "PAD_DIMY")},
                        .work = {sp_value(p, "PAD_WPTX"), sp_value(p, "PAD_WPTY")}};
}

const sp_kernel sp_family_pad = {
    .name = "Pad",
    .family = "pad",
    .tuned = "CopyPadMatrix",
    .reaches = {SP_EXPANDING, SP_COPYING},
    .spans = {spans},
    .demands = demands,
    .group_names = {"PAD_DIMX", "PAD_DIMY"},
    .calls = {{.routine = SP_OMATCOPY, .m = 1024, .n = 1024, .offset = 16},
              {.routine = SP_OMATCOPY, .m = 300, .n = 300}},
    .arguments = "m=1024 n=1024 alpha",
    .files = {{.stem = "pad"}},
    .budget = 12,
    .compile_s = 1,
};
