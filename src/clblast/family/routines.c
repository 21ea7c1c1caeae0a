/* These two hold parameters of a routine's host code, and are no OpenCL kernels. Every value is
 * scored, as by CLBlast's routine tuners, so they have no budget. */
#include "clblast/family/family.h"

const sp_kernel sp_family_gemm_routine = {
    .name = SP_SWITCH_KERNEL,
    .family = SP_SWITCH_FAMILY,
    .tuned = "gemm_kernel_selection",
    .spans = {(const sp_span[]){{.name = SP_SWITCH_PARAMETER}, {0}}},
    .arguments = "from=64 to=2048 step=64",
    .files = {{.stem = SP_SWITCH_FAMILY}},
};

static sp_demands trsv_demands(const sp_parameters *p) {
    double block = sp_value(p, "TRSV_BLOCK_SIZE");
    return (sp_demands){.group = {block, 1}, .work = {1, 1}, .local = block * (block + 1)};
}

/* The block sizes are the multiples of the first. */
const sp_kernel sp_family_trsv_routine = {
    .name = "TrsvRoutine",
    .family = "trsv_routine",
    .tuned = "trsv_routine",
    .reaches = {0, SP_ROUTINE(SP_TRSV)},
    .spans = {(const sp_span[]){{"TRSV_BLOCK_SIZE", SP_SIZE, .on_gpu = {8, 32}}, {0}}},
    .demands = trsv_demands,
    .group_names = {"TRSV_BLOCK_SIZE"},
    .calls = {{.routine = SP_TRSV, .m = 1024}},
    .arguments = "n=1024",
    .files = {{.stem = "routine_xtrsv"}},
};
