/* The kernels of CLBlast 1.5.3 to 1.7.0. */
#include "clblast/kernels.h"

#include "base/text.h"

#include <strings.h>

#define BIT(index) (1U << (index))
#define R SP_ROUTINE
/* These first expand their square operand, with a kernel that takes Pad's parameters. */
#define EXPANDING (R(SP_SYMM) | R(SP_HEMM) | R(SP_TRMM))
#define SWITCHING (R(SP_GEMM) | R(SP_GEMM_BATCHED) | R(SP_GEMM_STRIDED) | EXPANDING | R(SP_TRSM))
#define TILED (SWITCHING | R(SP_SYRK) | R(SP_SYR2K) | R(SP_HERK) | R(SP_HER2K))
#define COPYING (TILED | R(SP_OMATCOPY))
#define FAST_GEMV (R(SP_GEMV_ROUTINE) | R(SP_TRSV))
#define ANY_GEMV (FAST_GEMV | R(SP_SYMV) | R(SP_HEMV) | R(SP_TRMV))
#define OUTER (R(SP_GER) | R(SP_SYR) | R(SP_SYR2) | R(SP_HER) | R(SP_HER2))
#define ELEMENTWISE                                                                                \
    (R(SP_AXPY) | R(SP_AXPY_BATCHED) | R(SP_COPY) | R(SP_SCAL) | R(SP_SWAP) | R(SP_HAD))

// clang-format off
const sp_kernel sp_kernels[SP_KERNELS] = {
    {SP_XGEMM, "xgemm", "Xgemm", "xgemm_1",
     {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB", "NDIMC", "NWG", "SA", "SB",
      "STRM", "STRN", "VWM", "VWN"}, {0, TILED}},
    {"XgemmDirect", "xgemm_direct", "XgemmDirectTN", "xgemm_direct_1",
     {"KWID", "MDIMAD", "MDIMCD", "NDIMBD", "NDIMCD", "PADA", "PADB", "VWMD", "VWND", "WGD"},
     {SWITCHING, 0}},
    {"Copy", "copy", "CopyMatrixFast", "copy",
     {"COPY_DIMX", "COPY_DIMY", "COPY_VW", "COPY_WPT"},
     {0, COPYING | R(SP_IM2COL) | R(SP_COL2IM)}},
    {"Pad", "pad", "CopyPadMatrix", "pad",
     {"PAD_DIMX", "PAD_DIMY", "PAD_WPTX", "PAD_WPTY"}, {EXPANDING, COPYING}},
    {"Transpose", "transpose", "TransposeMatrixFast", "transpose",
     {"TRA_DIM", "TRA_PAD", "TRA_SHUFFLE", "TRA_WPT"}, {0, COPYING}},
    {"Padtranspose", "padtranspose", "TransposePadMatrix", "padtranspose",
     {"PADTRA_PAD", "PADTRA_TILE", "PADTRA_WPT"}, {0, COPYING}},
    {SP_SWITCH_KERNEL, SP_SWITCH_FAMILY, "gemm_kernel_selection", NULL, {SP_SWITCH_PARAMETER}, {0}},
    {"TrsvRoutine", "trsv_routine", "trsv_routine", NULL, {"TRSV_BLOCK_SIZE"}, {0, R(SP_TRSV)}},
    {"Invert", "invert", "TripleMatMul16Part1Lower", NULL,
     {"INTERNAL_BLOCK_SIZE", "LOCALPAD", "TMMWGSX", "TMMWGSY"}, {R(SP_TRSM), R(SP_TRSM)}},
    {"Xaxpy", "xaxpy", "XaxpyFastest", NULL, {"VW", "WGS", "WPT"}, {0, ELEMENTWISE}},
    {"Xconvgemm", "xconvgemm", "XconvgemmNormal", NULL,
     {"KWID", "MDIMAD", "MDIMCD", "NDIMBD", "NDIMCD", "PADA", "PADB", "VWMD", "VWND", "WGD"},
     {0, R(SP_CONVGEMM)}},
    {"Xdot", "xdot", "Xdot", NULL, {"WGS1", "WGS2"}, {0, SP_REDUCING}},
    {"Xgemv", "xgemv", "Xgemv", NULL, {"WGS1", "WPT1"}, {0, ANY_GEMV, R(SP_GEMM)}},
    {"XgemvFast", "xgemv_fast", "XgemvFast", NULL, {"VW2", "WGS2", "WPT2"},
     {0, FAST_GEMV, R(SP_GEMM)}},
    {"XgemvFastRot", "xgemv_fast_rot", "XgemvFastRot", NULL, {"VW3", "WGS3", "WPT3"},
     {0, FAST_GEMV, R(SP_GEMM)}},
    {"Xger", "xger", "Xger", NULL, {"WGS1", "WGS2", "WPT"}, {0, OUTER}},
};
// clang-format on

const sp_kernel *sp_kernel_find(const char *name) {
    for (size_t i = 0; i < SP_KERNELS; i++)
        if (!strcasecmp(name, sp_kernels[i].name) || !strcasecmp(name, sp_kernels[i].family))
            return &sp_kernels[i];
    return NULL;
}

const char *sp_kernel_missing(const sp_kernel *kernel, const sp_parameters *parameters) {
    for (size_t i = 0; kernel->parameters[i]; i++)
        if (sp_parameters_find(parameters, kernel->parameters[i]) < 0)
            return kernel->parameters[i];
    return NULL;
}

sp_parameters sp_kernel_select(const sp_kernel *kernel, const sp_parameters *given) {
    sp_parameters parameters = {0};
    sp_text_copy(parameters.kernel, SP_NAME_SIZE, kernel->name);
    for (size_t i = 0; kernel->parameters[i]; i++)
        sp_parameters_set(&parameters, kernel->parameters[i],
                          sp_parameters_get(given, kernel->parameters[i]), NULL);
    return parameters;
}

unsigned sp_kernels_of_group(int group) {
    unsigned kernels = group == SP_GEMM_GROUP ? BIT(SP_SWITCH_INDEX) : 0;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
        if (sp_group_of(routine) == group)
            kernels |=
                sp_kernels_reaching(routine, SP_DIRECT) | sp_kernels_reaching(routine, SP_INDIRECT);
    return kernels;
}

sp_routine_set sp_kernel_routines(const sp_kernel *kernel) {
    return kernel->reaches[SP_DIRECT] | kernel->reaches[SP_INDIRECT];
}

unsigned sp_kernels_reaching(uint32_t routine, int path) {
    unsigned kernels = 0;
    for (unsigned i = 0; i < SP_KERNELS; i++)
        kernels |= sp_kernels[i].reaches[path] & R(routine) ? BIT(i) : 0;
    return kernels;
}

unsigned sp_settings_kernels(const sp_settings *settings) {
    unsigned kernels = 0;
    for (unsigned i = 0; i < SP_KERNELS; i++)
        kernels |= sp_settings_find(settings, sp_kernels[i].name) ? BIT(i) : 0;
    return kernels;
}

void sp_settings_keep(sp_settings *settings, unsigned kernels) {
    for (unsigned i = 0; i < SP_KERNELS; i++)
        if (!(kernels & BIT(i)))
            sp_settings_remove(settings, sp_kernels[i].name);
}

void sp_kernels_format(unsigned kernels, char *text, size_t size) {
    text[0] = '\0';
    for (unsigned i = 0; i < SP_KERNELS; i++)
        if (kernels & BIT(i))
            sp_text_append(text, size, "%s%s", *text ? ", " : "", sp_kernels[i].name);
}
