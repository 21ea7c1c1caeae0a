/* Padtranspose turns a matrix of any size. An offset keeps a call away from Transpose. */
#include "clblast/family/family.h"

static const sp_span spans[] = {
    {"PADTRA_PAD", SP_PADDING, .on_gpu = {0, 1}},
    {"PADTRA_TILE", SP_SIZE, .on_gpu = {8, 64}, .on_cpu = {4, 64}},
    {"PADTRA_WPT", SP_SIZE, .on_gpu = {1, 16}},
    {0},
};

static sp_demands demands(const sp_parameters *p) {
    double side = sp_value(p, "PADTRA_TILE"), work = sp_value(p, "PADTRA_WPT");
    return (sp_demands){.group = {side, side},
                        .work = {work, work},
                        .local = side * work * (side * work + sp_value(p, "PADTRA_PAD"))};
}

const sp_kernel sp_family_padtranspose = {
    .name = "Padtranspose",
    .family = "padtranspose",
    .tuned = "TransposePadMatrix",
    .reaches = {0, SP_COPYING},
    .spans = {spans},
    .demands = demands,
    .group_names = {"PADTRA_TILE", "PADTRA_TILE"},
    .calls = {{.routine = SP_OMATCOPY, .m = 1024, .n = 1024, .transa = SP_TRANSPOSED, .offset = 16},
              {.routine = SP_OMATCOPY, .m = 300, .n = 300, .transa = SP_TRANSPOSED}},
    .arguments = "m=1024 n=1024 alpha",
    .files = {{.stem = "padtranspose"}},
    .budget = 10,
    .compile_s = 1,
};
