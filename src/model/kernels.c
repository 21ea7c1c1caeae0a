/* The kernels of CLBlast 1.5.3 to 1.7.0. */
#include "model/parameters.h"

#include <strings.h>

const sp_kernel sp_kernels[SP_KERNELS] = {
    {"Xgemm",
     "xgemm",
     "Xgemm",
     "xgemm_1",
     {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB", "NDIMC", "NWG", "SA", "SB",
      "STRM", "STRN", "VWM", "VWN"}},
    {"XgemmDirect",
     "xgemm_direct",
     "XgemmDirectTN",
     "xgemm_direct_1",
     {"KWID", "MDIMAD", "MDIMCD", "NDIMBD", "NDIMCD", "PADA", "PADB", "VWMD", "VWND", "WGD"}},
    {"Copy", "copy", "CopyMatrixFast", "copy", {"COPY_DIMX", "COPY_DIMY", "COPY_VW", "COPY_WPT"}},
    {"Pad", "pad", "CopyPadMatrix", "pad", {"PAD_DIMX", "PAD_DIMY", "PAD_WPTX", "PAD_WPTY"}},
    {"Transpose",
     "transpose",
     "TransposeMatrixFast",
     "transpose",
     {"TRA_DIM", "TRA_PAD", "TRA_SHUFFLE", "TRA_WPT"}},
    {"Padtranspose",
     "padtranspose",
     "TransposePadMatrix",
     "padtranspose",
     {"PADTRA_PAD", "PADTRA_TILE", "PADTRA_WPT"}},
    {SP_SWITCH_KERNEL, SP_SWITCH_FAMILY, "gemm_kernel_selection", NULL, {SP_SWITCH_PARAMETER}},
    {"TrsvRoutine", "trsv_routine", "trsv_routine", NULL, {"TRSV_BLOCK_SIZE"}},
    {"Invert",
     "invert",
     "TripleMatMul16Part1Lower",
     NULL,
     {"INTERNAL_BLOCK_SIZE", "LOCALPAD", "TMMWGSX", "TMMWGSY"}},
    {"Xaxpy", "xaxpy", "XaxpyFastest", NULL, {"VW", "WGS", "WPT"}},
    {"Xconvgemm",
     "xconvgemm",
     "XconvgemmNormal",
     NULL,
     {"KWID", "MDIMAD", "MDIMCD", "NDIMBD", "NDIMCD", "PADA", "PADB", "VWMD", "VWND", "WGD"}},
    {"Xdot", "xdot", "Xdot", NULL, {"WGS1", "WGS2"}},
    {"Xgemv", "xgemv", "Xgemv", NULL, {"WGS1", "WPT1"}},
    {"XgemvFast", "xgemv_fast", "XgemvFast", NULL, {"VW2", "WGS2", "WPT2"}},
    {"XgemvFastRot", "xgemv_fast_rot", "XgemvFastRot", NULL, {"VW3", "WGS3", "WPT3"}},
    {"Xger", "xger", "Xger", NULL, {"WGS1", "WGS2", "WPT"}},
};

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
