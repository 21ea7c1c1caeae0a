/* XgemvFast serves matrices that are stored by columns. With WPT2 above 1 some transposed calls
 * fail, and the runtime leaves those to stock CLBlast. */
#include "clblast/family/family.h"

static const sp_span spans[] = {
    {"VW2", SP_WIDTH, .on_gpu = {1, 8}},
    {"WGS2", SP_SIZE, .on_gpu = {16, 256}, .on_cpu = {4, 1024}},
    {"WPT2", SP_SIZE, .on_gpu = {1, 4}},
    {0},
};

static bool consistent(const sp_parameters *p, char reason[SP_REASON_SIZE]) {
    static const char *const rules[][4] = {{"WPT2", "VW2"}};
    return sp_multiples_hold(p, rules, SP_COUNT(rules), reason);
}

static sp_demands demands(const sp_parameters *p) {
    return (sp_demands){.group = {sp_value(p, "WGS2"), 1},
                        .work = {sp_value(p, "WPT2"), 1},
                        .local = sp_value(p, "WGS2"),
                        .block = sp_value(p, "WGS2") * sp_value(p, "WPT2")};
}

const sp_kernel sp_family_xgemv_fast = {
    .name = "XgemvFast",
    .family = "xgemv_fast",
    .tuned = "XgemvFast",
    .reaches = {0, SP_FAST_GEMV, SP_ROUTINE(SP_GEMM)},
    .spans = {spans},
    .consistent = consistent,
    .demands = demands,
    .group_names = {"WGS2"},
    .calls = {{.routine = SP_GEMV_ROUTINE, .m = 2048, .k = 2048, .layout = SP_COLUMN_MAJOR},
              {.routine = SP_GEMV_ROUTINE, .m = 768, .k = 768, .layout = SP_COLUMN_MAJOR}},
    .arguments = "m=2048 n=2048 alpha beta",
    .files = {{.stem = "xgemv_fast"}},
    .budget = 10,
    .compile_s = 1,
};
