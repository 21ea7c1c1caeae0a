/* The parameters of CLBlast's routines. Every route makes its wrappers from these lists.
 *
 * A list calls X(type, name, assignment) for each parameter but the last, and L for that one. The
 * assignment stores the argument in an sp_call_arguments, where the operands have the roles A, B
 * and C that the tuner gives them. T is the precision's scalar type, and R that of its real part.
 */
#ifndef SP_RUNTIME_SIGNATURES_H
#define SP_RUNTIME_SIGNATURES_H

#include "runtime/libraries.h"

/* The C++ interface has other types in these places; see runtime/wrappers.h. */
typedef CLBlastLayout sp_layout_type;
typedef CLBlastTranspose sp_transpose_type;
typedef CLBlastSide sp_side_type;
typedef CLBlastTriangle sp_uplo_type;
typedef CLBlastDiagonal sp_diag_type;
typedef CLBlastKernelMode sp_mode_type;
typedef size_t *sp_answer_type;

static inline size_t *sp_answer_address(size_t *answer) {
    return answer;
}

// clang-format off
#define SP_DECLARE(type, name, assignment) type name,
#define SP_DECLARE_LAST(type, name, assignment) type name
#define SP_PASS(type, name, assignment) name,
#define SP_PASS_LAST(type, name, assignment) name
#define SP_STORE(type, name, assignment) given.assignment;

#define SP_P_LAYOUT(X) X(sp_layout_type, layout, gemm.layout = (int)layout)
#define SP_P_TRANSA(X) X(sp_transpose_type, transa, gemm.transa = (int)transa)
#define SP_P_TRANSB(X) X(sp_transpose_type, transb, gemm.transb = (int)transb)
#define SP_P_SIDE(X) X(sp_side_type, side, side = (int)side)
#define SP_P_UPLO(X) X(sp_uplo_type, uplo, uplo = (int)uplo)
#define SP_P_DIAG(X) X(sp_diag_type, diag, diag = (int)diag)
#define SP_P_SIZE(X, name) X(size_t, name, gemm.name = (name))
#define SP_P_BAND(X, name) X(size_t, name, gemm.k += (name))
#define SP_P_BATCH(X) X(size_t, batch, batch = batch)
#define SP_P_ALPHA(X, T) X(T, alpha, gemm.alpha = &alpha)
#define SP_P_BETA(X, T) X(T, beta, gemm.beta = &beta)
#define SP_P_BUFFER(X, o) X(cl_mem, o, gemm.o.buffer = (o))
#define SP_P_PACKED(X, o) SP_P_BUFFER(X, o) X(size_t, o##_offset, gemm.o.offset = o##_offset)
/* A vector's increment has the place of the leading dimension. */
#define SP_P_OPERAND(X, o) SP_P_PACKED(X, o) X(size_t, o##_ld, gemm.o.ld = o##_ld)
#define SP_P_STRIDED(X, o, i) SP_P_OPERAND(X, o) X(size_t, o##_stride, strides[i] = o##_stride)
#define SP_P_LISTED(X, o, i) \
    SP_P_BUFFER(X, o) X(const size_t *, o##_offsets, offsets[i] = o##_offsets) \
    X(size_t, o##_ld, gemm.o.ld = o##_ld)
#define SP_P_QUEUE(X) X(cl_command_queue *, queue, gemm.queue = queue)
#define SP_P_END(X, L) SP_P_QUEUE(X) L(cl_event *, event, gemm.event = event)
#define SP_P_PRODUCT(X) \
    SP_P_LAYOUT(X) SP_P_TRANSA(X) SP_P_TRANSB(X) SP_P_SIZE(X, m) SP_P_SIZE(X, n) SP_P_SIZE(X, k)
#define SP_P_SCALED_SUM(X, T) \
    SP_P_ALPHA(X, T) SP_P_OPERAND(X, a) SP_P_OPERAND(X, b) SP_P_BETA(X, T) SP_P_OPERAND(X, c)
#define SP_P_SQUARE(X) SP_P_LAYOUT(X) SP_P_UPLO(X) SP_P_SIZE(X, m)
#define SP_P_TRIANGLE(X) SP_P_LAYOUT(X) SP_P_UPLO(X) SP_P_TRANSA(X) SP_P_DIAG(X) SP_P_SIZE(X, m)
#define SP_P_UPDATE(X) SP_P_LAYOUT(X) SP_P_UPLO(X) SP_P_TRANSA(X) SP_P_SIZE(X, m) SP_P_SIZE(X, k)
#define SP_P_BY_AXIS(X, name) \
    X(size_t, name##_h, image.name[0] = name##_h) X(size_t, name##_w, image.name[1] = name##_w)
#define SP_P_IMAGE(X) \
    X(sp_mode_type, mode, image.flipped = (int)mode == CLBlastKernelModeConvolution) \
    SP_P_SIZE(X, k) \
    SP_P_BY_AXIS(X, size) SP_P_BY_AXIS(X, window) SP_P_BY_AXIS(X, border) SP_P_BY_AXIS(X, stride) \
    SP_P_BY_AXIS(X, dilation)

#define SP_OF_GEMM(X, L, T, R) SP_P_PRODUCT(X) SP_P_SCALED_SUM(X, T) SP_P_END(X, L)
#define SP_OF_GEMM_BUFFERED(X, L, T, R) \
    SP_OF_GEMM(X, X, T, R) L(cl_mem, temporary, temporary = temporary)
#define SP_OF_BUFFER_SIZE(X, L, T, R) \
    SP_P_PRODUCT(X) X(size_t, a_offset, gemm.a.offset = a_offset) \
    X(size_t, a_ld, gemm.a.ld = a_ld) \
    X(size_t, b_offset, gemm.b.offset = b_offset) X(size_t, b_ld, gemm.b.ld = b_ld) \
    X(size_t, c_offset, gemm.c.offset = c_offset) X(size_t, c_ld, gemm.c.ld = c_ld) SP_P_QUEUE(X) \
    L(sp_answer_type, size, answer = sp_answer_address(size))
#define SP_OF_GEMM_BATCHED(X, L, T, R) \
    SP_P_PRODUCT(X) X(const T *, alphas, gemm.alpha = alphas) SP_P_LISTED(X, a, 0) \
    SP_P_LISTED(X, b, 1) \
    X(const T *, betas, gemm.beta = betas) SP_P_LISTED(X, c, 2) SP_P_BATCH(X) SP_P_END(X, L)
#define SP_OF_GEMM_STRIDED(X, L, T, R) \
    SP_P_PRODUCT(X) SP_P_ALPHA(X, T) SP_P_STRIDED(X, a, 0) SP_P_STRIDED(X, b, 1) \
    SP_P_BETA(X, T) SP_P_STRIDED(X, c, 2) \
    SP_P_BATCH(X) SP_P_END(X, L)
#define SP_OF_SYMM(X, L, T, R) \
    SP_P_LAYOUT(X) SP_P_SIDE(X) SP_P_UPLO(X) SP_P_SIZE(X, m) SP_P_SIZE(X, n) \
    SP_P_SCALED_SUM(X, T) SP_P_END(X, L)
#define SP_OF_TRMM(X, L, T, R) \
    SP_P_LAYOUT(X) SP_P_SIDE(X) SP_P_UPLO(X) SP_P_TRANSA(X) SP_P_DIAG(X) SP_P_SIZE(X, m) \
    SP_P_SIZE(X, n) SP_P_ALPHA(X, T) \
    SP_P_OPERAND(X, a) SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_SYRK(X, L, T, R) \
    SP_P_UPDATE(X) SP_P_ALPHA(X, T) SP_P_OPERAND(X, a) SP_P_BETA(X, T) SP_P_OPERAND(X, c) \
    SP_P_END(X, L)
#define SP_OF_SYR2K(X, L, T, R) SP_P_UPDATE(X) SP_P_SCALED_SUM(X, T) SP_P_END(X, L)
#define SP_OF_HERK(X, L, T, R) \
    SP_P_UPDATE(X) SP_P_ALPHA(X, R) SP_P_OPERAND(X, a) SP_P_BETA(X, R) \
    SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_HER2K(X, L, T, R) \
    SP_P_UPDATE(X) SP_P_ALPHA(X, T) SP_P_OPERAND(X, a) SP_P_OPERAND(X, b) \
    SP_P_BETA(X, R) SP_P_OPERAND(X, c) SP_P_END(X, L)

#define SP_OF_GEMV(X, L, T, R) \
    SP_P_LAYOUT(X) SP_P_TRANSA(X) SP_P_SIZE(X, m) SP_P_SIZE(X, k) SP_P_SCALED_SUM(X, T) \
    SP_P_END(X, L)
#define SP_OF_GBMV(X, L, T, R) \
    SP_P_LAYOUT(X) SP_P_TRANSA(X) SP_P_SIZE(X, m) SP_P_SIZE(X, n) SP_P_BAND(X, below) \
    SP_P_BAND(X, above) \
    SP_P_SCALED_SUM(X, T) SP_P_END(X, L)
#define SP_OF_SYMV(X, L, T, R) SP_P_SQUARE(X) SP_P_SCALED_SUM(X, T) SP_P_END(X, L)
#define SP_OF_SBMV(X, L, T, R) \
    SP_P_SQUARE(X) SP_P_BAND(X, band) SP_P_SCALED_SUM(X, T) SP_P_END(X, L)
#define SP_OF_SPMV(X, L, T, R) \
    SP_P_SQUARE(X) SP_P_ALPHA(X, T) SP_P_PACKED(X, a) SP_P_OPERAND(X, b) SP_P_BETA(X, T) \
    SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_TRMV(X, L, T, R) SP_P_TRIANGLE(X) SP_P_OPERAND(X, a) SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_TBMV(X, L, T, R) \
    SP_P_TRIANGLE(X) SP_P_BAND(X, band) SP_P_OPERAND(X, a) SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_TPMV(X, L, T, R) SP_P_TRIANGLE(X) SP_P_PACKED(X, a) SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_GER(X, L, T, R) \
    SP_P_LAYOUT(X) SP_P_SIZE(X, m) SP_P_SIZE(X, n) SP_P_ALPHA(X, T) SP_P_OPERAND(X, a) \
    SP_P_OPERAND(X, b) \
    SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_SYR(X, L, T, R) \
    SP_P_SQUARE(X) SP_P_ALPHA(X, T) SP_P_OPERAND(X, a) SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_HER(X, L, T, R) \
    SP_P_SQUARE(X) SP_P_ALPHA(X, R) SP_P_OPERAND(X, a) SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_SPR(X, L, T, R) \
    SP_P_SQUARE(X) SP_P_ALPHA(X, R) SP_P_OPERAND(X, a) SP_P_PACKED(X, c) SP_P_END(X, L)
#define SP_OF_SYR2(X, L, T, R) \
    SP_P_SQUARE(X) SP_P_ALPHA(X, T) SP_P_OPERAND(X, a) SP_P_OPERAND(X, b) \
    SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_SPR2(X, L, T, R) \
    SP_P_SQUARE(X) SP_P_ALPHA(X, T) SP_P_OPERAND(X, a) SP_P_OPERAND(X, b) SP_P_PACKED(X, c) \
    SP_P_END(X, L)

#define SP_OF_COPY(X, L, T, R) SP_P_SIZE(X, n) SP_P_OPERAND(X, a) SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_SCAL(X, L, T, R) SP_P_SIZE(X, n) SP_P_ALPHA(X, T) SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_AXPY(X, L, T, R) \
    SP_P_SIZE(X, n) SP_P_ALPHA(X, T) SP_P_OPERAND(X, a) SP_P_OPERAND(X, c) SP_P_END(X, L)
#define SP_OF_AXPY_BATCHED(X, L, T, R) \
    SP_P_SIZE(X, n) X(const T *, alphas, gemm.alpha = alphas) SP_P_LISTED(X, a, 0) \
    SP_P_LISTED(X, c, 2) \
    SP_P_BATCH(X) SP_P_END(X, L)
#define SP_OF_HAD(X, L, T, R) SP_P_SIZE(X, n) SP_P_SCALED_SUM(X, T) SP_P_END(X, L)
#define SP_OF_DOT(X, L, T, R) \
    SP_P_SIZE(X, n) SP_P_PACKED(X, c) SP_P_OPERAND(X, a) SP_P_OPERAND(X, b) SP_P_END(X, L)
#define SP_OF_ASUM(X, L, T, R) SP_P_SIZE(X, n) SP_P_PACKED(X, c) SP_P_OPERAND(X, a) SP_P_END(X, L)

#define SP_OF_OMATCOPY(X, L, T, R) \
    SP_P_LAYOUT(X) SP_P_TRANSA(X) SP_P_SIZE(X, m) SP_P_SIZE(X, n) SP_P_ALPHA(X, T) \
    SP_P_OPERAND(X, a) SP_P_OPERAND(X, c) \
    SP_P_END(X, L)
#define SP_OF_IM2COL(X, L, T, R) SP_P_IMAGE(X) SP_P_PACKED(X, a) SP_P_PACKED(X, c) SP_P_END(X, L)
#define SP_OF_CONVGEMM(X, L, T, R) \
    SP_P_IMAGE(X) SP_P_SIZE(X, n) SP_P_BATCH(X) SP_P_PACKED(X, a) SP_P_PACKED(X, b) \
    SP_P_PACKED(X, c) SP_P_END(X, L)
// clang-format on

#endif
