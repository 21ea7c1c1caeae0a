/* The scalar types and the symbol names for one compilation of hooks.c or rank_hooks.c. */
#ifndef SP_PRELOAD_SYMBOLS_H
#define SP_PRELOAD_SYMBOLS_H

#include "preload/preload.h"

#if HOOK_PRECISION == 16
#define PRECISION SP_HALF
#define LETTER "H"
#define MANGLED "t"
typedef cl_half c_scalar;
typedef cl_half cxx_scalar;
#elif HOOK_PRECISION == 32
#define PRECISION SP_SINGLE
#define LETTER "S"
#define MANGLED "f"
typedef float c_scalar;
typedef float cxx_scalar;
#elif HOOK_PRECISION == 64
#define PRECISION SP_DOUBLE
#define LETTER "D"
#define MANGLED "d"
typedef double c_scalar;
typedef double cxx_scalar;
#elif HOOK_PRECISION == 3232
#define PRECISION SP_COMPLEX_SINGLE
#define LETTER "C"
#define MANGLED "St7complexIfE"
#define MANGLED_REAL "f"
typedef float real_scalar;
typedef cl_float2 c_scalar;
typedef float _Complex cxx_scalar;
#elif HOOK_PRECISION == 6464
#define PRECISION SP_COMPLEX_DOUBLE
#define LETTER "Z"
#define MANGLED "St7complexIdE"
#define MANGLED_REAL "d"
typedef double real_scalar;
typedef cl_double2 c_scalar;
typedef double _Complex cxx_scalar;
#endif

#if !HOOK_CXX
typedef c_scalar scalar;
#define NAME_GEMM "CLBlast" LETTER "gemm"
#define NAME_GEMM_BUFFERED "CLBlast" LETTER "gemmWithTempBuffer"
#define NAME_BUFFER_SIZE "CLBlast" LETTER "GemmTempBufferSize"
#define NAME_GEMM_BATCHED "CLBlast" LETTER "gemmBatched"
#define NAME_GEMM_STRIDED "CLBlast" LETTER "gemmStridedBatched"
#define NAME_SYMM "CLBlast" LETTER "symm"
#define NAME_HEMM "CLBlast" LETTER "hemm"
#define NAME_TRMM "CLBlast" LETTER "trmm"
#define NAME_TRSM "CLBlast" LETTER "trsm"
#define NAME_SYRK "CLBlast" LETTER "syrk"
#define NAME_SYR2K "CLBlast" LETTER "syr2k"
#define NAME_HERK "CLBlast" LETTER "herk"
#define NAME_HER2K "CLBlast" LETTER "her2k"
#elif HOOK_PRECISION < 3232
typedef cxx_scalar scalar;
#define NAME_GEMM_BUFFERED                                                                         \
    "_ZN7clblast4GemmI" MANGLED "EENS_10StatusCodeENS_6LayoutENS_9TransposeES3_" Z Z Z             \
    "T_P7_cl_mem" Z Z "S6_" Z Z "S4_S6_" Z Z "PP17_cl_command_queuePP9_cl_eventS6_"
#define NAME_BUFFER_SIZE                                                                           \
    "_ZN7clblast18GemmTempBufferSizeI" MANGLED                                                     \
    "EENS_10StatusCodeENS_6LayoutENS_9TransposeES3_" Z Z Z Z Z Z Z Z Z "PP17_cl_command_queueR" Z  \
    ""
#define NAME_GEMM_BATCHED                                                                          \
    "_ZN7clblast11GemmBatchedI" MANGLED "EENS_10StatusCodeENS_6LayoutENS_9TransposeES3_" Z Z Z     \
    "PKT_P7_cl_memPK" Z Z "S8_SA_" Z "S6_S8_SA_" Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_GEMM_STRIDED                                                                          \
    "_ZN7clblast18GemmStridedBatchedI" MANGLED                                                     \
    "EENS_10StatusCodeENS_6LayoutENS_9TransposeES3_" Z Z Z "T_P7_cl_mem" Z Z Z "S6_" Z Z Z         \
    "S4_S6_" Z Z Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_SYMM                                                                                  \
    "_ZN7clblast4SymmI" MANGLED "EENS_10StatusCodeENS_6LayoutENS_4SideENS_8TriangleE" Z Z          \
    "T_P7_cl_mem" Z Z "S7_" Z Z "S5_S7_" Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_TRMM                                                                                  \
    "_ZN7clblast4TrmmI" MANGLED                                                                    \
    "EENS_10StatusCodeENS_6LayoutENS_4SideENS_8TriangleENS_9TransposeENS_8DiagonalE" Z Z           \
    "T_P7_cl_mem" Z Z "S9_" Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_TRSM                                                                                  \
    "_ZN7clblast4TrsmI" MANGLED                                                                    \
    "EENS_10StatusCodeENS_6LayoutENS_4SideENS_8TriangleENS_9TransposeENS_8DiagonalE" Z Z           \
    "T_P7_cl_mem" Z Z "S9_" Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_SYRK                                                                                  \
    "_ZN7clblast4SyrkI" MANGLED "EENS_10StatusCodeENS_6LayoutENS_8TriangleENS_9TransposeE" Z Z     \
    "T_P7_cl_mem" Z Z "S5_S7_" Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_SYR2K                                                                                 \
    "_ZN7clblast5Syr2kI" MANGLED "EENS_10StatusCodeENS_6LayoutENS_8TriangleENS_9TransposeE" Z Z    \
    "T_P7_cl_mem" Z Z "S7_" Z Z "S5_S7_" Z Z "PP17_cl_command_queuePP9_cl_event"
#else
/* std::complex is passed as C passes its complex types, and renumbers the back-references. */
typedef cxx_scalar scalar;
#define NAME_GEMM_BUFFERED                                                                         \
    "_ZN7clblast4GemmI" MANGLED "EENS_10StatusCodeENS_6LayoutENS_9TransposeES5_" Z Z Z             \
    "T_P7_cl_mem" Z Z "S8_" Z Z "S6_S8_" Z Z "PP17_cl_command_queuePP9_cl_eventS8_"
#define NAME_BUFFER_SIZE                                                                           \
    "_ZN7clblast18GemmTempBufferSizeI" MANGLED                                                     \
    "EENS_10StatusCodeENS_6LayoutENS_9TransposeES5_" Z Z Z Z Z Z Z Z Z "PP17_cl_command_queueR" Z  \
    ""
#define NAME_GEMM_BATCHED                                                                          \
    "_ZN7clblast11GemmBatchedI" MANGLED "EENS_10StatusCodeENS_6LayoutENS_9TransposeES5_" Z Z Z     \
    "PKT_P7_cl_memPK" Z Z "SA_SC_" Z "S8_SA_SC_" Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_GEMM_STRIDED                                                                          \
    "_ZN7clblast18GemmStridedBatchedI" MANGLED                                                     \
    "EENS_10StatusCodeENS_6LayoutENS_9TransposeES5_" Z Z Z "T_P7_cl_mem" Z Z Z "S8_" Z Z Z         \
    "S6_S8_" Z Z Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_SYMM                                                                                  \
    "_ZN7clblast4SymmI" MANGLED "EENS_10StatusCodeENS_6LayoutENS_4SideENS_8TriangleE" Z Z          \
    "T_P7_cl_mem" Z Z "S9_" Z Z "S7_S9_" Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_HEMM                                                                                  \
    "_ZN7clblast4HemmI" MANGLED "EENS_10StatusCodeENS_6LayoutENS_4SideENS_8TriangleE" Z Z          \
    "T_P7_cl_mem" Z Z "S9_" Z Z "S7_S9_" Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_TRMM                                                                                  \
    "_ZN7clblast4TrmmI" MANGLED                                                                    \
    "EENS_10StatusCodeENS_6LayoutENS_4SideENS_8TriangleENS_9TransposeENS_8DiagonalE" Z Z           \
    "T_P7_cl_mem" Z Z "SB_" Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_TRSM                                                                                  \
    "_ZN7clblast4TrsmI" MANGLED                                                                    \
    "EENS_10StatusCodeENS_6LayoutENS_4SideENS_8TriangleENS_9TransposeENS_8DiagonalE" Z Z           \
    "T_P7_cl_mem" Z Z "SB_" Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_SYRK                                                                                  \
    "_ZN7clblast4SyrkI" MANGLED "EENS_10StatusCodeENS_6LayoutENS_8TriangleENS_9TransposeE" Z Z     \
    "T_P7_cl_mem" Z Z "S7_S9_" Z Z "PP17_cl_command_queuePP9_cl_event"
#define NAME_SYR2K                                                                                 \
    "_ZN7clblast5Syr2kI" MANGLED "EENS_10StatusCodeENS_6LayoutENS_8TriangleENS_9TransposeE" Z Z    \
    "T_P7_cl_mem" Z Z "S9_" Z Z "S7_S9_" Z Z "PP17_cl_command_queuePP9_cl_event"
/* Herk's template argument is the real type, and Her2k has both types as arguments. */
#define NAME_HERK                                                                                  \
    "_ZN7clblast4HerkI" MANGLED_REAL                                                               \
    "EENS_10StatusCodeENS_6LayoutENS_8TriangleENS_9TransposeE" Z Z "T_P7_cl_mem" Z Z "S5_S7_" Z Z  \
    "PP17_cl_command_queuePP9_cl_event"
#define NAME_HER2K                                                                                 \
    "_ZN7clblast5Her2kI" MANGLED MANGLED_REAL                                                      \
    "EENS_10StatusCodeENS_6LayoutENS_8TriangleENS_9TransposeE" Z Z "T_P7_cl_mem" Z Z "S9_" Z Z     \
    "T0_S9_" Z Z "PP17_cl_command_queuePP9_cl_event"
#endif

#endif
