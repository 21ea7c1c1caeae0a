/* The symbols of CLBlast's C++ routines in the precision SP_FOR_PRECISION, by the Itanium ABI. */
#include "os/platform.h"

// clang-format off
#if SP_FOR_PRECISION == 16
#define REAL_TYPE "t"
#elif SP_FOR_PRECISION == 32 || SP_FOR_PRECISION == 3232
#define REAL_TYPE "f"
#else
#define REAL_TYPE "d"
#endif

/* A symbol refers back to earlier types by number, and std::complex takes two numbers. */
#if SP_FOR_PRECISION < 3232
#define TYPE REAL_TYPE
#define BY_KIND(real, complex) real
#else
#define TYPE "St7complexI" REAL_TYPE "E"
#define BY_KIND(real, complex) complex
#endif
#define S2 BY_KIND("S2_", "S4_")
#define S3 BY_KIND("S3_", "S5_")
#define S4 BY_KIND("S4_", "S6_")
#define S5 BY_KIND("S5_", "S7_")
#define S6 BY_KIND("S6_", "S8_")
#define S7 BY_KIND("S7_", "S9_")
#define S8 BY_KIND("S8_", "SA_")
#define S9 BY_KIND("S9_", "SB_")
#define SA BY_KIND("SA_", "SC_")
#define SZ SP_MANGLED_SIZE
#define ZZ SZ SZ
#define MEM "P7_cl_mem"
#define LAYOUT "NS_6LayoutE"
#define TRANS "NS_9TransposeE"
#define UPLO "NS_8TriangleE"
#define SIDE "NS_4SideE"
#define DIAG "NS_8DiagonalE"
#define IMAGE "NS_10KernelModeE" SZ ZZ ZZ ZZ ZZ ZZ
#define QUEUE "PP17_cl_command_queue"
#define END QUEUE "PP9_cl_event"
#define CXX_OF(name, type, parameters) "_ZN7clblast" name "I" type "EENS_10StatusCodeE" parameters
#define CXX(name, parameters) CXX_OF(name, TYPE, parameters END)

#define PRODUCT LAYOUT TRANS S3 SZ ZZ
#define TO_GEMM PRODUCT "T_" MEM ZZ S6 ZZ S4 S6 ZZ
#define TO_SYMM LAYOUT SIDE UPLO ZZ "T_" MEM ZZ S7 ZZ S5 S7 ZZ
#define TO_TRMM LAYOUT SIDE UPLO TRANS DIAG ZZ "T_" MEM ZZ S9 ZZ
#define TO_GEMV "T_" MEM ZZ S6 ZZ S4 S6 ZZ
#define TO_SPMV LAYOUT UPLO SZ "T_" MEM SZ S6 ZZ S4 S6 ZZ
#define TO_TRMV LAYOUT UPLO TRANS DIAG SZ
#define TO_GER LAYOUT ZZ "T_" MEM ZZ S5 ZZ S5 ZZ
#define TO_SPR2 LAYOUT UPLO SZ "T_" MEM ZZ S6 ZZ S6 SZ
#define TO_ASUM SZ MEM SZ S3 ZZ

#define MANGLED_Gemm CXX("4Gemm", TO_GEMM) S6
#define MANGLED_GemmTempBufferSize CXX_OF("18GemmTempBufferSize", TYPE, PRODUCT ZZ ZZ ZZ QUEUE "R" SZ)
#define MANGLED_GemmBatched CXX("11GemmBatched", PRODUCT "PKT_" MEM "PK" ZZ S8 SA SZ S6 S8 SA ZZ)
#define MANGLED_GemmStridedBatched CXX("18GemmStridedBatched", PRODUCT "T_" MEM SZ ZZ S6 SZ ZZ S4 S6 ZZ ZZ)
#define MANGLED_Symm CXX("4Symm", TO_SYMM)
#define MANGLED_Trmm CXX("4Trmm", TO_TRMM)
#define MANGLED_Syrk CXX("4Syrk", LAYOUT UPLO TRANS ZZ "T_" MEM ZZ S5 S7 ZZ)
#define MANGLED_Syr2k CXX("5Syr2k", LAYOUT UPLO TRANS ZZ "T_" MEM ZZ S7 ZZ S5 S7 ZZ)
#define MANGLED_Gemv CXX("4Gemv", LAYOUT TRANS ZZ TO_GEMV)
#define MANGLED_Gbmv CXX("4Gbmv", LAYOUT TRANS ZZ ZZ TO_GEMV)
#define MANGLED_Trmv CXX("4Trmv", TO_TRMV MEM ZZ S7 ZZ)
#define MANGLED_Tbmv CXX("4Tbmv", TO_TRMV SZ MEM ZZ S7 ZZ)
#define MANGLED_Tpmv CXX("4Tpmv", TO_TRMV MEM SZ S7 ZZ)
#define MANGLED_Swap CXX("4Swap", SZ MEM ZZ S3 ZZ)
#define MANGLED_Copy CXX("4Copy", SZ MEM ZZ S3 ZZ)
#define MANGLED_Scal CXX("4Scal", SZ "T_" MEM ZZ)
#define MANGLED_Axpy CXX("4Axpy", SZ "T_" MEM ZZ S4 ZZ)
#define MANGLED_AxpyBatched CXX("11AxpyBatched", SZ "PKT_" MEM "PK" ZZ S6 S8 ZZ)
#define MANGLED_Had CXX("3Had", SZ "T_" MEM ZZ S4 ZZ S2 S4 ZZ)
#define MANGLED_Nrm2 CXX("4Nrm2", TO_ASUM)
#define MANGLED_Asum CXX("4Asum", TO_ASUM)
#define MANGLED_Sum CXX("3Sum", TO_ASUM)
#define MANGLED_Amax CXX("4Amax", TO_ASUM)
#define MANGLED_Amin CXX("4Amin", TO_ASUM)
#define MANGLED_Max CXX("3Max", TO_ASUM)
#define MANGLED_Min CXX("3Min", TO_ASUM)
#define MANGLED_Omatcopy CXX("8Omatcopy", LAYOUT TRANS ZZ "T_" MEM ZZ S6 ZZ)
#define MANGLED_Im2col CXX("6Im2col", IMAGE MEM SZ S4 SZ)
#define MANGLED_Col2im CXX("6Col2im", IMAGE MEM SZ S4 SZ)
#define MANGLED_Trsm CXX("4Trsm", TO_TRMM)
#define MANGLED_Trsv CXX("4Trsv", TO_TRMV MEM ZZ S7 ZZ)
#define MANGLED_Symv CXX("4Symv", LAYOUT UPLO SZ TO_GEMV)
#define MANGLED_Sbmv CXX("4Sbmv", LAYOUT UPLO ZZ TO_GEMV)
#define MANGLED_Spmv CXX("4Spmv", TO_SPMV)
#define MANGLED_Ger CXX("3Ger", TO_GER)
#define MANGLED_Syr CXX("3Syr", LAYOUT UPLO SZ "T_" MEM ZZ S6 ZZ)
#define MANGLED_Spr CXX("3Spr", LAYOUT UPLO SZ "T_" MEM ZZ S6 SZ)
#define MANGLED_Syr2 CXX("4Syr2", TO_SPR2 SZ)
#define MANGLED_Spr2 CXX("4Spr2", TO_SPR2)
#define MANGLED_Dot CXX("3Dot", TO_ASUM S3 ZZ)
#define MANGLED_Convgemm CXX("8Convgemm", IMAGE ZZ MEM SZ S4 SZ S4 SZ)
#define MANGLED_Hemm CXX("4Hemm", TO_SYMM)
#define MANGLED_Herk CXX_OF("4Herk", REAL_TYPE, LAYOUT UPLO TRANS ZZ "T_" MEM ZZ "S5_S7_" ZZ END)
#define MANGLED_Her2k CXX_OF("5Her2k", TYPE REAL_TYPE, LAYOUT UPLO TRANS ZZ "T_" MEM ZZ S7 ZZ "T0_" S7 ZZ END)
#define MANGLED_Her CXX_OF("3Her", REAL_TYPE, LAYOUT UPLO SZ "T_" MEM ZZ "S6_" ZZ END)
#define MANGLED_Hpr CXX_OF("3Hpr", REAL_TYPE, LAYOUT UPLO SZ "T_" MEM ZZ "S6_" SZ END)
#define MANGLED_Hemv CXX("4Hemv", LAYOUT UPLO SZ TO_GEMV)
#define MANGLED_Hbmv CXX("4Hbmv", LAYOUT UPLO ZZ TO_GEMV)
#define MANGLED_Hpmv CXX("4Hpmv", TO_SPMV)
#define MANGLED_Geru CXX("4Geru", TO_GER)
#define MANGLED_Gerc CXX("4Gerc", TO_GER)
#define MANGLED_Her2 CXX("4Her2", TO_SPR2 SZ)
#define MANGLED_Hpr2 CXX("4Hpr2", TO_SPR2)
#define MANGLED_Dotu CXX("4Dotu", TO_ASUM S3 ZZ)
#define MANGLED_Dotc CXX("4Dotc", TO_ASUM S3 ZZ)
// clang-format on
