/* Every routine that CLBlast implements in the precision SP_FOR_PRECISION, with its symbols. The
 * file that includes this one first defines
 *
 *     SP_ENTRY(name, parameters, routine, likeness, C symbol, C++ symbol)
 *
 * `routine` is ours that poses the call's problem, and `likeness` says how well it does. With
 * SP_FOR_CXX set to 1, `scalar` is the type that the C++ interface takes. */
// clang-format off
#if SP_FOR_PRECISION == 16
#define PRECISION SP_HALF
#define LETTER "H"
#define TYPE "t"
typedef cl_half scalar, real_scalar;
#elif SP_FOR_PRECISION == 32
#define PRECISION SP_SINGLE
#define LETTER "S"
#define TYPE "f"
typedef float scalar, real_scalar;
#elif SP_FOR_PRECISION == 64
#define PRECISION SP_DOUBLE
#define LETTER "D"
#define TYPE "d"
typedef double scalar, real_scalar;
#elif SP_FOR_PRECISION == 3232
#define PRECISION SP_COMPLEX_SINGLE
#define LETTER "C"
#define REAL_LETTERS "Sc"
#define REAL_TYPE "f"
typedef float real_scalar;
#if SP_FOR_CXX
/* std::complex is passed as C passes its complex types. */
typedef float _Complex scalar;
#else
typedef cl_float2 scalar;
#endif
#else
#define PRECISION SP_COMPLEX_DOUBLE
#define LETTER "Z"
#define REAL_LETTERS "Dz"
#define REAL_TYPE "d"
typedef double real_scalar;
#if SP_FOR_CXX
typedef double _Complex scalar;
#else
typedef cl_double2 scalar;
#endif
#endif

/* A C++ symbol refers back to earlier types by number, and std::complex takes two numbers. */
#if SP_FOR_PRECISION < 3232
#define REAL_LETTERS LETTER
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
#define Z SP_MANGLED_SIZE
#define ZZ Z Z
#define MEM "P7_cl_mem"
#define LAYOUT "NS_6LayoutE"
#define TRANS "NS_9TransposeE"
#define UPLO "NS_8TriangleE"
#define SIDE "NS_4SideE"
#define DIAG "NS_8DiagonalE"
#define IMAGE "NS_10KernelModeE" Z ZZ ZZ ZZ ZZ ZZ
#define QUEUE "PP17_cl_command_queue"
#define END QUEUE "PP9_cl_event"
#define CXX_OF(name, type, parameters) "_ZN7clblast" name "I" type "EENS_10StatusCodeE" parameters
#define CXX(name, parameters) CXX_OF(name, TYPE, parameters END)
#define C(name) "CLBlast" LETTER name

#define PRODUCT LAYOUT TRANS S3 Z ZZ
#define TO_GEMM PRODUCT "T_" MEM ZZ S6 ZZ S4 S6 ZZ
#define TO_SYMM LAYOUT SIDE UPLO ZZ "T_" MEM ZZ S7 ZZ S5 S7 ZZ
#define TO_TRMM LAYOUT SIDE UPLO TRANS DIAG ZZ "T_" MEM ZZ S9 ZZ
#define TO_GEMV "T_" MEM ZZ S6 ZZ S4 S6 ZZ
#define TO_SPMV LAYOUT UPLO Z "T_" MEM Z S6 ZZ S4 S6 ZZ
#define TO_TRMV LAYOUT UPLO TRANS DIAG Z
#define TO_GER LAYOUT ZZ "T_" MEM ZZ S5 ZZ S5 ZZ
#define TO_SPR2 LAYOUT UPLO Z "T_" MEM ZZ S6 ZZ S6 Z
#define TO_ASUM Z MEM Z S3 ZZ

#if !SP_FOR_CXX
SP_ENTRY(gemm, SP_OF_GEMM, SP_GEMM, SP_SAME, C("gemm"), "")
#endif
SP_ENTRY(gemm_buffered, SP_OF_GEMM_BUFFERED, SP_GEMM, SP_SAME, C("gemmWithTempBuffer"), CXX("4Gemm", TO_GEMM) S6)
SP_ENTRY(buffer_size, SP_OF_BUFFER_SIZE, SP_GEMM, SP_SAME, C("GemmTempBufferSize"), CXX_OF("18GemmTempBufferSize", TYPE, PRODUCT ZZ ZZ ZZ QUEUE "R" Z))
SP_ENTRY(gemm_batched, SP_OF_GEMM_BATCHED, SP_GEMM_BATCHED, SP_SAME, C("gemmBatched"), CXX("11GemmBatched", PRODUCT "PKT_" MEM "PK" ZZ S8 SA Z S6 S8 SA ZZ))
SP_ENTRY(gemm_strided, SP_OF_GEMM_STRIDED, SP_GEMM_STRIDED, SP_SAME, C("gemmStridedBatched"), CXX("18GemmStridedBatched", PRODUCT "T_" MEM Z ZZ S6 Z ZZ S4 S6 ZZ ZZ))
SP_ENTRY(symm, SP_OF_SYMM, SP_SYMM, SP_SAME, C("symm"), CXX("4Symm", TO_SYMM))
SP_ENTRY(trmm, SP_OF_TRMM, SP_TRMM, SP_SAME, C("trmm"), CXX("4Trmm", TO_TRMM))
SP_ENTRY(syrk, SP_OF_SYRK, SP_SYRK, SP_SAME, C("syrk"), CXX("4Syrk", LAYOUT UPLO TRANS ZZ "T_" MEM ZZ S5 S7 ZZ))
SP_ENTRY(syr2k, SP_OF_SYR2K, SP_SYR2K, SP_SAME, C("syr2k"), CXX("5Syr2k", LAYOUT UPLO TRANS ZZ "T_" MEM ZZ S7 ZZ S5 S7 ZZ))
SP_ENTRY(gemv, SP_OF_GEMV, SP_GEMV_ROUTINE, SP_SAME, C("gemv"), CXX("4Gemv", LAYOUT TRANS ZZ TO_GEMV))
SP_ENTRY(gbmv, SP_OF_GBMV, SP_GEMV_ROUTINE, SP_UNLIKE, C("gbmv"), CXX("4Gbmv", LAYOUT TRANS ZZ ZZ TO_GEMV))
SP_ENTRY(trmv, SP_OF_TRMV, SP_TRMV, SP_SAME, C("trmv"), CXX("4Trmv", TO_TRMV MEM ZZ S7 ZZ))
SP_ENTRY(tbmv, SP_OF_TBMV, SP_GEMV_ROUTINE, SP_UNLIKE, C("tbmv"), CXX("4Tbmv", TO_TRMV Z MEM ZZ S7 ZZ))
SP_ENTRY(tpmv, SP_OF_TPMV, SP_GEMV_ROUTINE, SP_UNLIKE, C("tpmv"), CXX("4Tpmv", TO_TRMV MEM Z S7 ZZ))
SP_ENTRY(swap, SP_OF_COPY, SP_SWAP, SP_SAME, C("swap"), CXX("4Swap", Z MEM ZZ S3 ZZ))
SP_ENTRY(copy, SP_OF_COPY, SP_COPY, SP_SAME, C("copy"), CXX("4Copy", Z MEM ZZ S3 ZZ))
SP_ENTRY(scal, SP_OF_SCAL, SP_SCAL, SP_SAME, C("scal"), CXX("4Scal", Z "T_" MEM ZZ))
SP_ENTRY(axpy, SP_OF_AXPY, SP_AXPY, SP_SAME, C("axpy"), CXX("4Axpy", Z "T_" MEM ZZ S4 ZZ))
SP_ENTRY(axpy_batched, SP_OF_AXPY_BATCHED, SP_AXPY_BATCHED, SP_SAME, C("axpyBatched"), CXX("11AxpyBatched", Z "PKT_" MEM "PK" ZZ S6 S8 ZZ))
SP_ENTRY(had, SP_OF_HAD, SP_HAD, SP_SAME, C("had"), CXX("3Had", Z "T_" MEM ZZ S4 ZZ S2 S4 ZZ))
SP_ENTRY(nrm2, SP_OF_ASUM, SP_NRM2, SP_SAME, "CLBlast" REAL_LETTERS "nrm2", CXX("4Nrm2", TO_ASUM))
SP_ENTRY(asum, SP_OF_ASUM, SP_ASUM, SP_SAME, "CLBlast" REAL_LETTERS "asum", CXX("4Asum", TO_ASUM))
SP_ENTRY(sum, SP_OF_ASUM, SP_ASUM, SP_SIMILAR, "CLBlast" REAL_LETTERS "sum", CXX("3Sum", TO_ASUM))
SP_ENTRY(amax, SP_OF_ASUM, BY_KIND(SP_AMAX, SP_ASUM), BY_KIND(SP_SAME, SP_SIMILAR), "CLBlasti" LETTER "amax", CXX("4Amax", TO_ASUM))
SP_ENTRY(amin, SP_OF_ASUM, SP_ASUM, SP_SIMILAR, "CLBlasti" LETTER "amin", CXX("4Amin", TO_ASUM))
SP_ENTRY(max, SP_OF_ASUM, SP_ASUM, SP_SIMILAR, "CLBlasti" LETTER "max", CXX("3Max", TO_ASUM))
SP_ENTRY(min, SP_OF_ASUM, SP_ASUM, SP_SIMILAR, "CLBlasti" LETTER "min", CXX("3Min", TO_ASUM))
SP_ENTRY(omatcopy, SP_OF_OMATCOPY, SP_OMATCOPY, SP_SAME, C("omatcopy"), CXX("8Omatcopy", LAYOUT TRANS ZZ "T_" MEM ZZ S6 ZZ))
SP_ENTRY(im2col, SP_OF_IM2COL, SP_IM2COL, SP_SIMILAR, C("im2col"), CXX("6Im2col", IMAGE MEM Z S4 Z))
SP_ENTRY(col2im, SP_OF_IM2COL, SP_COL2IM, SP_SIMILAR, C("col2im"), CXX("6Col2im", IMAGE MEM Z S4 Z))

#if SP_FOR_PRECISION != 16
SP_ENTRY(trsm, SP_OF_TRMM, SP_TRSM, SP_SAME, C("trsm"), CXX("4Trsm", TO_TRMM))
SP_ENTRY(trsv, SP_OF_TRMV, SP_TRSV, SP_SAME, C("trsv"), CXX("4Trsv", TO_TRMV MEM ZZ S7 ZZ))
#endif

#if SP_FOR_PRECISION < 3232
SP_ENTRY(symv, SP_OF_SYMV, SP_SYMV, SP_SAME, C("symv"), CXX("4Symv", LAYOUT UPLO Z TO_GEMV))
SP_ENTRY(sbmv, SP_OF_SBMV, SP_GEMV_ROUTINE, SP_UNLIKE, C("sbmv"), CXX("4Sbmv", LAYOUT UPLO ZZ TO_GEMV))
SP_ENTRY(spmv, SP_OF_SPMV, SP_GEMV_ROUTINE, SP_UNLIKE, C("spmv"), CXX("4Spmv", TO_SPMV))
SP_ENTRY(ger, SP_OF_GER, SP_GER, SP_SAME, C("ger"), CXX("3Ger", TO_GER))
SP_ENTRY(syr, SP_OF_SYR, SP_SYR, SP_SAME, C("syr"), CXX("3Syr", LAYOUT UPLO Z "T_" MEM ZZ S6 ZZ))
SP_ENTRY(spr, SP_OF_SPR, SP_GER, SP_UNLIKE, C("spr"), CXX("3Spr", LAYOUT UPLO Z "T_" MEM ZZ S6 Z))
SP_ENTRY(syr2, SP_OF_SYR2, SP_SYR2, SP_SAME, C("syr2"), CXX("4Syr2", TO_SPR2 Z))
SP_ENTRY(spr2, SP_OF_SPR2, SP_GER, SP_UNLIKE, C("spr2"), CXX("4Spr2", TO_SPR2))
SP_ENTRY(dot, SP_OF_DOT, SP_DOT, SP_SAME, C("dot"), CXX("3Dot", TO_ASUM S3 ZZ))
SP_ENTRY(convgemm, SP_OF_CONVGEMM, SP_CONVGEMM, SP_SIMILAR, C("convgemm"), CXX("8Convgemm", IMAGE ZZ MEM Z S4 Z S4 Z))
#else
SP_ENTRY(hemm, SP_OF_SYMM, SP_HEMM, SP_SAME, C("hemm"), CXX("4Hemm", TO_SYMM))
/* The template argument of Herk, Her and Hpr is the real type, and Her2k has both types. */
SP_ENTRY(herk, SP_OF_HERK, SP_HERK, SP_SAME, C("herk"), CXX_OF("4Herk", REAL_TYPE, LAYOUT UPLO TRANS ZZ "T_" MEM ZZ "S5_S7_" ZZ END))
SP_ENTRY(her2k, SP_OF_HER2K, SP_HER2K, SP_SAME, C("her2k"), CXX_OF("5Her2k", TYPE REAL_TYPE, LAYOUT UPLO TRANS ZZ "T_" MEM ZZ S7 ZZ "T0_" S7 ZZ END))
SP_ENTRY(her, SP_OF_HER, SP_HER, SP_SAME, C("her"), CXX_OF("3Her", REAL_TYPE, LAYOUT UPLO Z "T_" MEM ZZ "S6_" ZZ END))
SP_ENTRY(hpr, SP_OF_SPR, SP_GER, SP_UNLIKE, C("hpr"), CXX_OF("3Hpr", REAL_TYPE, LAYOUT UPLO Z "T_" MEM ZZ "S6_" Z END))
SP_ENTRY(hemv, SP_OF_SYMV, SP_HEMV, SP_SAME, C("hemv"), CXX("4Hemv", LAYOUT UPLO Z TO_GEMV))
SP_ENTRY(hbmv, SP_OF_SBMV, SP_GEMV_ROUTINE, SP_UNLIKE, C("hbmv"), CXX("4Hbmv", LAYOUT UPLO ZZ TO_GEMV))
SP_ENTRY(hpmv, SP_OF_SPMV, SP_GEMV_ROUTINE, SP_UNLIKE, C("hpmv"), CXX("4Hpmv", TO_SPMV))
SP_ENTRY(geru, SP_OF_GER, SP_GER, SP_SAME, C("geru"), CXX("4Geru", TO_GER))
SP_ENTRY(gerc, SP_OF_GER, SP_GER, SP_SIMILAR, C("gerc"), CXX("4Gerc", TO_GER))
SP_ENTRY(her2, SP_OF_SYR2, SP_HER2, SP_SAME, C("her2"), CXX("4Her2", TO_SPR2 Z))
SP_ENTRY(hpr2, SP_OF_SPR2, SP_GER, SP_UNLIKE, C("hpr2"), CXX("4Hpr2", TO_SPR2))
SP_ENTRY(dotu, SP_OF_DOT, SP_DOT, SP_SAME, C("dotu"), CXX("4Dotu", TO_ASUM S3 ZZ))
SP_ENTRY(dotc, SP_OF_DOT, SP_DOT, SP_SIMILAR, C("dotc"), CXX("4Dotc", TO_ASUM S3 ZZ))
#endif
// clang-format on
