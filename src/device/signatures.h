/* The parameters of CLBlast's routines. The hooks are made from these lists.
 *
 * A list calls X(type, name, assignment) for each parameter but the last, and L for that one. The
 * assignment stores the argument in an sp_call_arguments, where the operands have the roles A, B
 * and C that routines/ gives them. `scalar` and `real_scalar` are the precision's types. */
#ifndef SP_DEVICE_SIGNATURES_H
#define SP_DEVICE_SIGNATURES_H

// clang-format off
#define SP_DECLARE(type, name, assignment) type name,
#define SP_DECLARE_LAST(type, name, assignment) type name
#define SP_PASS(type, name, assignment) name,
#define SP_PASS_LAST(type, name, assignment) name

#define P_LAYOUT(X) X(CLBlastLayout, layout, gemm.layout = layout)
#define P_TRANSA(X) X(CLBlastTranspose, transa, gemm.transa = transa)
#define P_TRANSB(X) X(CLBlastTranspose, transb, gemm.transb = transb)
#define P_SIDE(X) X(int, side, side = side)
#define P_UPLO(X) X(int, uplo, uplo = uplo)
#define P_DIAG(X) X(int, diag, diag = diag)
#define P_SIZE(X, name) X(size_t, name, gemm.name = (name))
#define P_BAND(X, name) X(size_t, name, gemm.k += (name))
#define P_BATCH(X) X(size_t, batch, batch = batch)
#define P_ALPHA(X) X(scalar, alpha, gemm.alpha = &alpha)
#define P_BETA(X) X(scalar, beta, gemm.beta = &beta)
#define P_REAL_ALPHA(X) X(real_scalar, alpha, gemm.alpha = NULL)
#define P_REAL_BETA(X) X(real_scalar, beta, gemm.beta = NULL)
#define P_BUFFER(X, o) X(cl_mem, o, gemm.o.buffer = (o))
#define P_PACKED(X, o) P_BUFFER(X, o) X(size_t, o##_offset, gemm.o.offset = o##_offset)
/* A vector's increment has the place of the leading dimension. */
#define P_OPERAND(X, o) P_PACKED(X, o) X(size_t, o##_ld, gemm.o.ld = o##_ld)
#define P_STRIDED(X, o, i) P_OPERAND(X, o) X(size_t, o##_stride, strides[i] = o##_stride)
#define P_LISTED(X, o, i) \
    P_BUFFER(X, o) X(const size_t *, o##_offsets, offsets[i] = o##_offsets) \
    X(size_t, o##_ld, gemm.o.ld = o##_ld)
#define P_QUEUE(X) X(cl_command_queue *, queue, gemm.queue = queue)
#define P_END(X, L) P_QUEUE(X) L(cl_event *, event, gemm.event = event)
#define P_PRODUCT(X) P_LAYOUT(X) P_TRANSA(X) P_TRANSB(X) P_SIZE(X, m) P_SIZE(X, n) P_SIZE(X, k)
#define P_SCALED_SUM(X) P_ALPHA(X) P_OPERAND(X, a) P_OPERAND(X, b) P_BETA(X) P_OPERAND(X, c)
#define P_SQUARE(X) P_LAYOUT(X) P_UPLO(X) P_SIZE(X, m)
#define P_TRIANGLE(X) P_LAYOUT(X) P_UPLO(X) P_TRANSA(X) P_DIAG(X) P_SIZE(X, m)
#define P_UPDATE(X) P_LAYOUT(X) P_UPLO(X) P_TRANSA(X) P_SIZE(X, m) P_SIZE(X, k)
#define P_BY_AXIS(X, name) X(size_t, name##_h, image.name[0] = name##_h) X(size_t, name##_w, image.name[1] = name##_w)
#define P_IMAGE(X) \
    X(CLBlastKernelMode, mode, image.flipped = mode == CLBlastKernelModeConvolution) P_SIZE(X, k) \
    P_BY_AXIS(X, size) P_BY_AXIS(X, window) P_BY_AXIS(X, border) P_BY_AXIS(X, stride) \
    P_BY_AXIS(X, dilation)

#define SP_OF_GEMM(X, L) P_PRODUCT(X) P_SCALED_SUM(X) P_END(X, L)
#define SP_OF_GEMM_BUFFERED(X, L) SP_OF_GEMM(X, X) L(cl_mem, temporary, temporary = temporary)
#define SP_OF_BUFFER_SIZE(X, L) \
    P_PRODUCT(X) X(size_t, a_offset, gemm.a.offset = a_offset) X(size_t, a_ld, gemm.a.ld = a_ld) \
    X(size_t, b_offset, gemm.b.offset = b_offset) X(size_t, b_ld, gemm.b.ld = b_ld) \
    X(size_t, c_offset, gemm.c.offset = c_offset) X(size_t, c_ld, gemm.c.ld = c_ld) P_QUEUE(X) \
    L(size_t *, size, answer = size)
#define SP_OF_GEMM_BATCHED(X, L) \
    P_PRODUCT(X) X(const scalar *, alphas, gemm.alpha = alphas) P_LISTED(X, a, 0) P_LISTED(X, b, 1) \
    X(const scalar *, betas, gemm.beta = betas) P_LISTED(X, c, 2) P_BATCH(X) P_END(X, L)
#define SP_OF_GEMM_STRIDED(X, L) \
    P_PRODUCT(X) P_ALPHA(X) P_STRIDED(X, a, 0) P_STRIDED(X, b, 1) P_BETA(X) P_STRIDED(X, c, 2) \
    P_BATCH(X) P_END(X, L)
#define SP_OF_SYMM(X, L) \
    P_LAYOUT(X) P_SIDE(X) P_UPLO(X) P_SIZE(X, m) P_SIZE(X, n) P_SCALED_SUM(X) P_END(X, L)
#define SP_OF_TRMM(X, L) \
    P_LAYOUT(X) P_SIDE(X) P_UPLO(X) P_TRANSA(X) P_DIAG(X) P_SIZE(X, m) P_SIZE(X, n) P_ALPHA(X) \
    P_OPERAND(X, a) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_SYRK(X, L) P_UPDATE(X) P_ALPHA(X) P_OPERAND(X, a) P_BETA(X) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_SYR2K(X, L) P_UPDATE(X) P_SCALED_SUM(X) P_END(X, L)
#define SP_OF_HERK(X, L) \
    P_UPDATE(X) P_REAL_ALPHA(X) P_OPERAND(X, a) P_REAL_BETA(X) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_HER2K(X, L) \
    P_UPDATE(X) P_ALPHA(X) P_OPERAND(X, a) P_OPERAND(X, b) P_REAL_BETA(X) P_OPERAND(X, c) P_END(X, L)

#define SP_OF_GEMV(X, L) P_LAYOUT(X) P_TRANSA(X) P_SIZE(X, m) P_SIZE(X, k) P_SCALED_SUM(X) P_END(X, L)
#define SP_OF_GBMV(X, L) \
    P_LAYOUT(X) P_TRANSA(X) P_SIZE(X, m) P_SIZE(X, n) P_BAND(X, below) P_BAND(X, above) \
    P_SCALED_SUM(X) P_END(X, L)
#define SP_OF_SYMV(X, L) P_SQUARE(X) P_SCALED_SUM(X) P_END(X, L)
#define SP_OF_SBMV(X, L) P_SQUARE(X) P_BAND(X, band) P_SCALED_SUM(X) P_END(X, L)
#define SP_OF_SPMV(X, L) \
    P_SQUARE(X) P_ALPHA(X) P_PACKED(X, a) P_OPERAND(X, b) P_BETA(X) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_TRMV(X, L) P_TRIANGLE(X) P_OPERAND(X, a) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_TBMV(X, L) P_TRIANGLE(X) P_BAND(X, band) P_OPERAND(X, a) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_TPMV(X, L) P_TRIANGLE(X) P_PACKED(X, a) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_GER(X, L) \
    P_LAYOUT(X) P_SIZE(X, m) P_SIZE(X, n) P_ALPHA(X) P_OPERAND(X, a) P_OPERAND(X, b) \
    P_OPERAND(X, c) P_END(X, L)
#define SP_OF_SYR(X, L) P_SQUARE(X) P_ALPHA(X) P_OPERAND(X, a) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_HER(X, L) P_SQUARE(X) P_REAL_ALPHA(X) P_OPERAND(X, a) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_SPR(X, L) P_SQUARE(X) P_REAL_ALPHA(X) P_OPERAND(X, a) P_PACKED(X, c) P_END(X, L)
#define SP_OF_SYR2(X, L) \
    P_SQUARE(X) P_ALPHA(X) P_OPERAND(X, a) P_OPERAND(X, b) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_SPR2(X, L) \
    P_SQUARE(X) P_ALPHA(X) P_OPERAND(X, a) P_OPERAND(X, b) P_PACKED(X, c) P_END(X, L)

#define SP_OF_COPY(X, L) P_SIZE(X, n) P_OPERAND(X, a) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_SCAL(X, L) P_SIZE(X, n) P_ALPHA(X) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_AXPY(X, L) P_SIZE(X, n) P_ALPHA(X) P_OPERAND(X, a) P_OPERAND(X, c) P_END(X, L)
#define SP_OF_AXPY_BATCHED(X, L) \
    P_SIZE(X, n) X(const scalar *, alphas, gemm.alpha = alphas) P_LISTED(X, a, 0) P_LISTED(X, c, 2) \
    P_BATCH(X) P_END(X, L)
#define SP_OF_HAD(X, L) P_SIZE(X, n) P_SCALED_SUM(X) P_END(X, L)
#define SP_OF_DOT(X, L) P_SIZE(X, n) P_PACKED(X, c) P_OPERAND(X, a) P_OPERAND(X, b) P_END(X, L)
#define SP_OF_ASUM(X, L) P_SIZE(X, n) P_PACKED(X, c) P_OPERAND(X, a) P_END(X, L)

#define SP_OF_OMATCOPY(X, L) \
    P_LAYOUT(X) P_TRANSA(X) P_SIZE(X, m) P_SIZE(X, n) P_ALPHA(X) P_OPERAND(X, a) P_OPERAND(X, c) \
    P_END(X, L)
#define SP_OF_IM2COL(X, L) P_IMAGE(X) P_PACKED(X, a) P_PACKED(X, c) P_END(X, L)
#define SP_OF_CONVGEMM(X, L) \
    P_IMAGE(X) P_SIZE(X, n) P_BATCH(X) P_PACKED(X, a) P_PACKED(X, b) P_PACKED(X, c) P_END(X, L)
// clang-format on

#endif
