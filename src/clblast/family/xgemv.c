/* Xgemv is the general matrix-vector product. An offset keeps a call away from the fast ones. */
#include "base/text.h"
#include "clblast/family/family.h"

static const sp_span spans[] = {
    {"WGS1", SP_SIZE, .on_gpu = {32, 256}, .on_cpu = {32, 1024}},
    {"WPT1", SP_SIZE, .on_gpu = {1, 4}, .on_cpu = {1, 16}},
    {0},
};

/* The kernel's inner loop is unrolled 32 times, and would read past a smaller group's elements. */
static bool consistent(const sp_parameters *p, char reason[SP_REASON_SIZE]) {
    return sp_parameters_get(p, "WGS1") % 32 == 0 ||
           sp_reject(reason, "WGS1 is not a multiple of 32");
}

static sp_demands demands(const sp_parameters *p) {
    return (sp_demands){.group = {sp_value(p, "WGS1"), 1},
                        .work = {sp_value(p, "WPT1"), 1},
                        .local = sp_value(p, "WGS1")};
}

const sp_kernel sp_family_xgemv = {
    .name = "Xgemv",
    .family = "xgemv",
    .tuned = "Xgemv",
    .reaches = {0, SP_FAST_GEMV | SP_ROUTINE(SP_SYMV) | SP_ROUTINE(SP_HEMV) | SP_ROUTINE(SP_TRMV),
                SP_ROUTINE(SP_GEMM)},
    .spans = {spans},
    .consistent = consistent,
    .demands = demands,
    .group_names = {"WGS1"},
    .calls = {{.routine = SP_GEMV_ROUTINE,
               .m = 2048,
               .k = 2048,
               .layout = SP_COLUMN_MAJOR,
               .offset = 16},
              {.routine = SP_GEMV_ROUTINE, .m = 1000, .k = 1000}},
    .arguments = "m=2048 n=2048 alpha beta",
    .files = {{.stem = "xgemv"}},
    .budget = 12,
    .compile_s = 1,
};
