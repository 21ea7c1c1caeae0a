/* Every routine that CLBlast implements. A list calls
 *
 *     E(precision, T, R, prefix, name, C++ name, parameters, routine, likeness)
 *
 * for each. The C name is the prefix joined to the name. The parameters are a list of
 * runtime/signatures.h, which also says what T and R are. `routine` is ours that poses the call's
 * problem, and `likeness` says how well it does. L is the precision's usual prefix, I that of the
 * routines which give an index, and M that of those which give a real number.
 *
 * Where several elements are equal, the index depends on the sizes of the work-groups. So no other
 * parameters can be right for those routines. */
#ifndef SP_RUNTIME_INTERFACE_H
#define SP_RUNTIME_INTERFACE_H

// clang-format off
#define SP_IN_ALL(E, P, T, R, L, I, M) \
    E(P, T, R, L, gemmWithTempBuffer, Gemm, SP_OF_GEMM_BUFFERED, SP_GEMM, SP_SAME) \
    E(P, T, R, L, GemmTempBufferSize, GemmTempBufferSize, SP_OF_BUFFER_SIZE, SP_GEMM, SP_SAME) \
    E(P, T, R, L, gemmBatched, GemmBatched, SP_OF_GEMM_BATCHED, SP_GEMM_BATCHED, SP_SAME) \
    E(P, T, R, L, gemmStridedBatched, GemmStridedBatched, SP_OF_GEMM_STRIDED, SP_GEMM_STRIDED, SP_SAME) \
    E(P, T, R, L, symm, Symm, SP_OF_SYMM, SP_SYMM, SP_SAME) \
    E(P, T, R, L, trmm, Trmm, SP_OF_TRMM, SP_TRMM, SP_SAME) \
    E(P, T, R, L, syrk, Syrk, SP_OF_SYRK, SP_SYRK, SP_SAME) \
    E(P, T, R, L, syr2k, Syr2k, SP_OF_SYR2K, SP_SYR2K, SP_SAME) \
    E(P, T, R, L, gemv, Gemv, SP_OF_GEMV, SP_GEMV_ROUTINE, SP_SAME) \
    E(P, T, R, L, gbmv, Gbmv, SP_OF_GBMV, SP_GEMV_ROUTINE, SP_UNLIKE) \
    E(P, T, R, L, trmv, Trmv, SP_OF_TRMV, SP_TRMV, SP_SAME) \
    E(P, T, R, L, tbmv, Tbmv, SP_OF_TBMV, SP_GEMV_ROUTINE, SP_UNLIKE) \
    E(P, T, R, L, tpmv, Tpmv, SP_OF_TPMV, SP_GEMV_ROUTINE, SP_UNLIKE) \
    E(P, T, R, L, swap, Swap, SP_OF_COPY, SP_SWAP, SP_SAME) \
    E(P, T, R, L, copy, Copy, SP_OF_COPY, SP_COPY, SP_SAME) \
    E(P, T, R, L, scal, Scal, SP_OF_SCAL, SP_SCAL, SP_SAME) \
    E(P, T, R, L, axpy, Axpy, SP_OF_AXPY, SP_AXPY, SP_SAME) \
    E(P, T, R, L, axpyBatched, AxpyBatched, SP_OF_AXPY_BATCHED, SP_AXPY_BATCHED, SP_SAME) \
    E(P, T, R, L, had, Had, SP_OF_HAD, SP_HAD, SP_SAME) \
    E(P, T, R, M, nrm2, Nrm2, SP_OF_ASUM, SP_NRM2, SP_SAME) \
    E(P, T, R, M, asum, Asum, SP_OF_ASUM, SP_ASUM, SP_SAME) \
    E(P, T, R, M, sum, Sum, SP_OF_ASUM, SP_ASUM, SP_SIMILAR) \
    E(P, T, R, I, amax, Amax, SP_OF_ASUM, SP_AMAX, SP_UNLIKE) \
    E(P, T, R, I, amin, Amin, SP_OF_ASUM, SP_AMAX, SP_UNLIKE) \
    E(P, T, R, I, max, Max, SP_OF_ASUM, SP_AMAX, SP_UNLIKE) \
    E(P, T, R, I, min, Min, SP_OF_ASUM, SP_AMAX, SP_UNLIKE) \
    E(P, T, R, L, omatcopy, Omatcopy, SP_OF_OMATCOPY, SP_OMATCOPY, SP_SAME) \
    E(P, T, R, L, im2col, Im2col, SP_OF_IM2COL, SP_IM2COL, SP_SIMILAR) \
    E(P, T, R, L, col2im, Col2im, SP_OF_IM2COL, SP_COL2IM, SP_SIMILAR)

#define SP_IN_ALL_BUT_HALF(E, P, T, R, L) \
    E(P, T, R, L, trsm, Trsm, SP_OF_TRMM, SP_TRSM, SP_SAME) \
    E(P, T, R, L, trsv, Trsv, SP_OF_TRMV, SP_TRSV, SP_SAME)

#define SP_IN_REAL(E, P, T, R, L) \
    E(P, T, R, L, symv, Symv, SP_OF_SYMV, SP_SYMV, SP_SAME) \
    E(P, T, R, L, sbmv, Sbmv, SP_OF_SBMV, SP_GEMV_ROUTINE, SP_UNLIKE) \
    E(P, T, R, L, spmv, Spmv, SP_OF_SPMV, SP_GEMV_ROUTINE, SP_UNLIKE) \
    E(P, T, R, L, ger, Ger, SP_OF_GER, SP_GER, SP_SAME) \
    E(P, T, R, L, syr, Syr, SP_OF_SYR, SP_SYR, SP_SAME) \
    E(P, T, R, L, spr, Spr, SP_OF_SPR, SP_GER, SP_UNLIKE) \
    E(P, T, R, L, syr2, Syr2, SP_OF_SYR2, SP_SYR2, SP_SAME) \
    E(P, T, R, L, spr2, Spr2, SP_OF_SPR2, SP_GER, SP_UNLIKE) \
    E(P, T, R, L, dot, Dot, SP_OF_DOT, SP_DOT, SP_SAME) \
    E(P, T, R, L, convgemm, Convgemm, SP_OF_CONVGEMM, SP_CONVGEMM, SP_SIMILAR)

#define SP_IN_COMPLEX(E, P, T, R, L) \
    E(P, T, R, L, hemm, Hemm, SP_OF_SYMM, SP_HEMM, SP_SAME) \
    E(P, T, R, L, hemv, Hemv, SP_OF_SYMV, SP_HEMV, SP_SAME) \
    E(P, T, R, L, hbmv, Hbmv, SP_OF_SBMV, SP_GEMV_ROUTINE, SP_UNLIKE) \
    E(P, T, R, L, hpmv, Hpmv, SP_OF_SPMV, SP_GEMV_ROUTINE, SP_UNLIKE) \
    E(P, T, R, L, geru, Geru, SP_OF_GER, SP_GER, SP_SAME) \
    E(P, T, R, L, gerc, Gerc, SP_OF_GER, SP_GER, SP_SIMILAR) \
    E(P, T, R, L, her2, Her2, SP_OF_SYR2, SP_HER2, SP_SAME) \
    E(P, T, R, L, hpr2, Hpr2, SP_OF_SPR2, SP_GER, SP_UNLIKE) \
    E(P, T, R, L, dotu, Dotu, SP_OF_DOT, SP_DOT, SP_SAME) \
    E(P, T, R, L, dotc, Dotc, SP_OF_DOT, SP_DOT, SP_SIMILAR)

/* These are complex too. In C++ their template argument is R, and those of Her2k are T and R. */
#define SP_BY_REAL_TYPE(E, P, T, R, L) \
    E(P, T, R, L, herk, Herk, SP_OF_HERK, SP_HERK, SP_SAME) \
    E(P, T, R, L, her, Her, SP_OF_HER, SP_HER, SP_SAME) \
    E(P, T, R, L, hpr, Hpr, SP_OF_SPR, SP_GER, SP_UNLIKE)
#define SP_BY_BOTH_TYPES(E, P, T, R, L) \
    E(P, T, R, L, her2k, Her2k, SP_OF_HER2K, SP_HER2K, SP_SAME)

/* The C interface alone has a GEMM without a temporary buffer. */
#define SP_C_ONLY(E, P, T, R, L) E(P, T, R, L, gemm, Gemm, SP_OF_GEMM, SP_GEMM, SP_SAME)

/* All routines of a precision. O is called for those of SP_C_ONLY, and B for those of
 * SP_BY_REAL_TYPE. The complex precisions take the type of their scalars. */
#define SP_OF_REAL(E, O, P, T, L, I) \
    SP_C_ONLY(O, P, T, T, L) SP_IN_ALL(E, P, T, T, L, I, L) SP_IN_REAL(E, P, T, T, L)
#define SP_OF_COMPLEX(E, O, B, P, T, R, L, I, M) \
    SP_C_ONLY(O, P, T, R, L) SP_IN_ALL(E, P, T, R, L, I, M) SP_IN_ALL_BUT_HALF(E, P, T, R, L) \
    SP_IN_COMPLEX(E, P, T, R, L) SP_BY_REAL_TYPE(B, P, T, R, L) SP_BY_BOTH_TYPES(E, P, T, R, L)
#define SP_ROUTINES_16(E, O, B, T) SP_OF_REAL(E, O, SP_HALF, cl_half, CLBlastH, CLBlastiH)
#define SP_ROUTINES_32(E, O, B, T) \
    SP_OF_REAL(E, O, SP_SINGLE, float, CLBlastS, CLBlastiS) \
    SP_IN_ALL_BUT_HALF(E, SP_SINGLE, float, float, CLBlastS)
#define SP_ROUTINES_64(E, O, B, T) \
    SP_OF_REAL(E, O, SP_DOUBLE, double, CLBlastD, CLBlastiD) \
    SP_IN_ALL_BUT_HALF(E, SP_DOUBLE, double, double, CLBlastD)
#define SP_ROUTINES_3232(E, O, B, T) \
    SP_OF_COMPLEX(E, O, B, SP_COMPLEX_SINGLE, T, float, CLBlastC, CLBlastiC, CLBlastSc)
#define SP_ROUTINES_6464(E, O, B, T) \
    SP_OF_COMPLEX(E, O, B, SP_COMPLEX_DOUBLE, T, double, CLBlastZ, CLBlastiZ, CLBlastDz)

#define SP_ALL_ROUTINES(E, O, B, T3232, T6464) \
    SP_ROUTINES_16(E, O, B, void) SP_ROUTINES_32(E, O, B, void) SP_ROUTINES_64(E, O, B, void) \
    SP_ROUTINES_3232(E, O, B, T3232) SP_ROUTINES_6464(E, O, B, T6464)
#define SP_ALL_C_ROUTINES(E) SP_ALL_ROUTINES(E, E, E, cl_float2, cl_double2)
#define SP_NOT_WANTED(...)
// clang-format on

#endif
