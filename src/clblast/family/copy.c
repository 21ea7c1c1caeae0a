/* Copy moves a matrix that needs no padding and no transpose. */
#include "clblast/family/family.h"

#include <math.h>

static const sp_span spans[] = {
    {"COPY_DIMX", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {4, 32}},
    {"COPY_DIMY", SP_SIZE, .on_gpu = {8, 32}, .on_cpu = {1, 32}},
    {"COPY_VW", SP_WIDTH, .on_gpu = {1, 8}, .on_cpu = {1, 16}},
    {"COPY_WPT", SP_SIZE, .on_gpu = {1, 8}},
    {0},
};

static sp_demands demands(const sp_parameters *p) {
    return (sp_demands){.group = {sp_value(p, "COPY_DIMX"), sp_value(p, "COPY_DIMY")},
                        .work = {sp_value(p, "COPY_VW"), sp_value(p, "COPY_WPT")},
                        .block = fmax(sp_value(p, "COPY_DIMX") * sp_value(p, "COPY_VW"),
                                      sp_value(p, "COPY_DIMY") * sp_value(p, "COPY_WPT"))};
}

const sp_kernel sp_family_copy = {
    .name = "Copy",
    .family = "copy",
    .tuned = "CopyMatrixFast",
    .reaches = {0, SP_COPYING | SP_ROUTINE(SP_IM2COL) | SP_ROUTINE(SP_COL2IM)},
    .spans = {spans},
    .demands = demands,
    .group_names = {"COPY_DIMX", "COPY_DIMY"},
    .calls = {{.routine = SP_OMATCOPY, .m = 1024, .n = 1024}},
    .arguments = "m=1024 n=1024 alpha",
    .files = {{.stem = "copy"}},
    .budget = 12,
    .compile_s = 1,
};
