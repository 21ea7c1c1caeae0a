/* The kernels of CLBlast 1.5.3 to 1.7.0. */
#include "model/kernels.h"

#include "base/text.h"

#include <strings.h>

#define BIT(index) (1U << (index))
enum {
    /* These first expand their square operand, with a kernel that takes Pad's parameters. */
    EXPANDING = BIT(SP_SYMM) | BIT(SP_HEMM) | BIT(SP_TRMM),
    SWITCHING =
        BIT(SP_GEMM) | BIT(SP_GEMM_BATCHED) | BIT(SP_GEMM_STRIDED) | EXPANDING | BIT(SP_TRSM),
    TILED = SWITCHING | BIT(SP_SYRK) | BIT(SP_SYR2K) | BIT(SP_HERK) | BIT(SP_HER2K),
};

// clang-format off
const sp_kernel sp_kernels[SP_KERNELS] = {
    {SP_XGEMM, "xgemm", "Xgemm", "xgemm_1",
     {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB", "NDIMC", "NWG", "SA", "SB",
      "STRM", "STRN", "VWM", "VWN"}, {0, TILED}},
    {"XgemmDirect", "xgemm_direct", "XgemmDirectTN", "xgemm_direct_1",
     {"KWID", "MDIMAD", "MDIMCD", "NDIMBD", "NDIMCD", "PADA", "PADB", "VWMD", "VWND", "WGD"},
     {SWITCHING, 0}},
    {"Copy", "copy", "CopyMatrixFast", "copy",
     {"COPY_DIMX", "COPY_DIMY", "COPY_VW", "COPY_WPT"}, {0, TILED}},
    {"Pad", "pad", "CopyPadMatrix", "pad",
     {"PAD_DIMX", "PAD_DIMY", "PAD_WPTX", "PAD_WPTY"}, {EXPANDING, TILED}},
    {"Transpose", "transpose", "TransposeMatrixFast", "transpose",
     {"TRA_DIM", "TRA_PAD", "TRA_SHUFFLE", "TRA_WPT"}, {0, TILED}},
    {"Padtranspose", "padtranspose", "TransposePadMatrix", "padtranspose",
     {"PADTRA_PAD", "PADTRA_TILE", "PADTRA_WPT"}, {0, TILED}},
    {SP_SWITCH_KERNEL, SP_SWITCH_FAMILY, "gemm_kernel_selection", NULL, {SP_SWITCH_PARAMETER}, {0}},
    {"TrsvRoutine", "trsv_routine", "trsv_routine", NULL, {"TRSV_BLOCK_SIZE"}, {0, BIT(SP_TRSV)}},
    {"Invert", "invert", "TripleMatMul16Part1Lower", NULL,
     {"INTERNAL_BLOCK_SIZE", "LOCALPAD", "TMMWGSX", "TMMWGSY"}, {BIT(SP_TRSM), BIT(SP_TRSM)}},
    {"Xaxpy", "xaxpy", "XaxpyFastest", NULL, {"VW", "WGS", "WPT"}, {0}},
    {"Xconvgemm", "xconvgemm", "XconvgemmNormal", NULL,
     {"KWID", "MDIMAD", "MDIMCD", "NDIMBD", "NDIMCD", "PADA", "PADB", "VWMD", "VWND", "WGD"}, {0}},
    {"Xdot", "xdot", "Xdot", NULL, {"WGS1", "WGS2"}, {0}},
    {"Xgemv", "xgemv", "Xgemv", NULL, {"WGS1", "WPT1"}, {0, BIT(SP_TRSV), BIT(SP_GEMM)}},
    {"XgemvFast", "xgemv_fast", "XgemvFast", NULL, {"VW2", "WGS2", "WPT2"},
     {0, BIT(SP_TRSV), BIT(SP_GEMM)}},
    {"XgemvFastRot", "xgemv_fast_rot", "XgemvFastRot", NULL, {"VW3", "WGS3", "WPT3"},
     {0, BIT(SP_TRSV), BIT(SP_GEMM)}},
    {"Xger", "xger", "Xger", NULL, {"WGS1", "WGS2", "WPT"}, {0}},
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

unsigned sp_kernels_reaching(uint32_t routine, int path) {
    unsigned kernels = 0;
    for (unsigned i = 0; i < SP_KERNELS; i++)
        kernels |= (sp_kernels[i].reaches[path] >> routine & 1) << i;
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
