/* Xger adds an outer product to a matrix, for GER and the other rank updates of level 2. */
#include "clblast/family/family.h"

static const sp_span spans[] = {
    {"WGS1", SP_SIZE, .on_gpu = {4, 512}},
    {"WGS2", SP_SIZE, .on_gpu = {1, 256}},
    {"WPT", SP_SIZE, .on_gpu = {1, 4}},
    {0},
};

static sp_demands demands(const sp_parameters *p) {
    return (sp_demands){.group = {sp_value(p, "WGS1"), sp_value(p, "WGS2")},
                        .work = {sp_value(p, "WPT"), sp_value(p, "WPT")}};
}

const sp_kernel sp_family_xger = {
    .name = "Xger",
    .family = "xger",
    .tuned = "Xger",
    .reaches = {0, SP_ROUTINE(SP_GER) | SP_ROUTINE(SP_SYR) | SP_ROUTINE(SP_SYR2) |
                       SP_ROUTINE(SP_HER) | SP_ROUTINE(SP_HER2)},
    .spans = {spans},
    .demands = demands,
    .group_names = {"WGS1", "WGS2"},
    .calls = {{.routine = SP_GER, .m = 1024, .n = 1024, .layout = SP_COLUMN_MAJOR},
              {.routine = SP_GER, .m = 500, .n = 500}},
    .arguments = "m=1024 n=1024 alpha",
    .files = {{.stem = "xger"}},
    .budget = 16,
    .compile_s = 1,
};
