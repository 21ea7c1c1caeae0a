/* CLBlast's routines that switch, interposed. The build compiles this file once for each precision
 * and for each of the C and C++ interfaces, under the names in symbols.h. */
#include "preload/symbols.h"

#if !HOOK_CXX
HOOK int gemm(CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb, size_t m,
              size_t n, size_t k, scalar alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b,
              size_t b_offset, size_t b_ld, scalar beta, cl_mem c, size_t c_offset, size_t c_ld,
              cl_command_queue *queue, cl_event *event) __asm__(NAME_GEMM);
int gemm(CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb, size_t m, size_t n,
         size_t k, scalar alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset,
         size_t b_ld, scalar beta, cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue,
         cl_event *event) {
    static preload_bindings real;
    __typeof__(gemm) *next = PRELOAD_NEXT(gemm, &real, NAME_GEMM);
    preload_call call = {.given = {.routine = SP_GEMM,
                                   .gemm = {PRECISION,
                                            layout,
                                            transa,
                                            transb,
                                            m,
                                            n,
                                            k,
                                            &alpha,
                                            &beta,
                                            {a, a_offset, a_ld},
                                            {b, b_offset, b_ld},
                                            {c, c_offset, c_ld},
                                            queue,
                                            event}}};
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done ? call.status
                                          : next(layout, transa, transb, m, n, k, alpha, a,
                                                 a_offset, a_ld, b, b_offset, b_ld, beta, c,
                                                 c_offset, c_ld, queue, event));
}
#endif

HOOK int gemm_buffered(CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb,
                       size_t m, size_t n, size_t k, scalar alpha, cl_mem a, size_t a_offset,
                       size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld, scalar beta, cl_mem c,
                       size_t c_offset, size_t c_ld, cl_command_queue *queue, cl_event *event,
                       cl_mem buffer) __asm__(NAME_GEMM_BUFFERED);
int gemm_buffered(CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb, size_t m,
                  size_t n, size_t k, scalar alpha, cl_mem a, size_t a_offset, size_t a_ld,
                  cl_mem b, size_t b_offset, size_t b_ld, scalar beta, cl_mem c, size_t c_offset,
                  size_t c_ld, cl_command_queue *queue, cl_event *event, cl_mem buffer) {
    static preload_bindings real;
    __typeof__(gemm_buffered) *next = PRELOAD_NEXT(gemm_buffered, &real, NAME_GEMM_BUFFERED);
    preload_call call = {.given = {.routine = SP_GEMM,
                                   .gemm = {PRECISION,
                                            layout,
                                            transa,
                                            transb,
                                            m,
                                            n,
                                            k,
                                            &alpha,
                                            &beta,
                                            {a, a_offset, a_ld},
                                            {b, b_offset, b_ld},
                                            {c, c_offset, c_ld},
                                            queue,
                                            event}},
                         .buffer = buffer};
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done ? call.status
                                          : next(layout, transa, transb, m, n, k, alpha, a,
                                                 a_offset, a_ld, b, b_offset, b_ld, beta, c,
                                                 c_offset, c_ld, queue, event, call.buffer));
}

HOOK int buffer_size(CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb,
                     size_t m, size_t n, size_t k, size_t a_offset, size_t a_ld, size_t b_offset,
                     size_t b_ld, size_t c_offset, size_t c_ld, cl_command_queue *queue,
                     size_t *size) __asm__(NAME_BUFFER_SIZE);
int buffer_size(CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb, size_t m,
                size_t n, size_t k, size_t a_offset, size_t a_ld, size_t b_offset, size_t b_ld,
                size_t c_offset, size_t c_ld, cl_command_queue *queue, size_t *size) {
    static preload_bindings real;
    __typeof__(buffer_size) *next = PRELOAD_NEXT(buffer_size, &real, NAME_BUFFER_SIZE);
    preload_call call = {.given = {.routine = SP_GEMM,
                                   .gemm = {.precision = PRECISION,
                                            .layout = layout,
                                            .transa = transa,
                                            .transb = transb,
                                            .m = m,
                                            .n = n,
                                            .k = k,
                                            .a = {NULL, a_offset, a_ld},
                                            .b = {NULL, b_offset, b_ld},
                                            .c = {NULL, c_offset, c_ld}}},
                         .only_asks = true};
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done ? call.status
                                          : next(layout, transa, transb, m, n, k, a_offset, a_ld,
                                                 b_offset, b_ld, c_offset, c_ld, queue, size));
}

HOOK int gemm_batched(CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb,
                      size_t m, size_t n, size_t k, const scalar *alphas, cl_mem a,
                      const size_t *a_offsets, size_t a_ld, cl_mem b, const size_t *b_offsets,
                      size_t b_ld, const scalar *betas, cl_mem c, const size_t *c_offsets,
                      size_t c_ld, size_t batch, cl_command_queue *queue,
                      cl_event *event) __asm__(NAME_GEMM_BATCHED);
int gemm_batched(CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb, size_t m,
                 size_t n, size_t k, const scalar *alphas, cl_mem a, const size_t *a_offsets,
                 size_t a_ld, cl_mem b, const size_t *b_offsets, size_t b_ld, const scalar *betas,
                 cl_mem c, const size_t *c_offsets, size_t c_ld, size_t batch,
                 cl_command_queue *queue, cl_event *event) {
    static preload_bindings real;
    __typeof__(gemm_batched) *next = PRELOAD_NEXT(gemm_batched, &real, NAME_GEMM_BATCHED);
    preload_call call = {.given = {.routine = SP_GEMM_BATCHED,
                                   .batch = batch,
                                   .gemm = {.precision = PRECISION,
                                            .layout = layout,
                                            .transa = transa,
                                            .transb = transb,
                                            .m = m,
                                            .n = n,
                                            .k = k,
                                            .beta = batch ? betas : NULL,
                                            .a.ld = a_ld,
                                            .b.ld = b_ld,
                                            .c.ld = c_ld}}};
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done ? call.status
                                          : next(layout, transa, transb, m, n, k, alphas, a,
                                                 a_offsets, a_ld, b, b_offsets, b_ld, betas, c,
                                                 c_offsets, c_ld, batch, queue, event));
}

HOOK int gemm_strided(CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb,
                      size_t m, size_t n, size_t k, scalar alpha, cl_mem a, size_t a_offset,
                      size_t a_ld, size_t a_stride, cl_mem b, size_t b_offset, size_t b_ld,
                      size_t b_stride, scalar beta, cl_mem c, size_t c_offset, size_t c_ld,
                      size_t c_stride, size_t batch, cl_command_queue *queue,
                      cl_event *event) __asm__(NAME_GEMM_STRIDED);
int gemm_strided(CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb, size_t m,
                 size_t n, size_t k, scalar alpha, cl_mem a, size_t a_offset, size_t a_ld,
                 size_t a_stride, cl_mem b, size_t b_offset, size_t b_ld, size_t b_stride,
                 scalar beta, cl_mem c, size_t c_offset, size_t c_ld, size_t c_stride, size_t batch,
                 cl_command_queue *queue, cl_event *event) {
    static preload_bindings real;
    __typeof__(gemm_strided) *next = PRELOAD_NEXT(gemm_strided, &real, NAME_GEMM_STRIDED);
    preload_call call = {.given = {.routine = SP_GEMM_STRIDED,
                                   .strides = {a_stride, b_stride, c_stride},
                                   .batch = batch,
                                   .gemm = {.precision = PRECISION,
                                            .layout = layout,
                                            .transa = transa,
                                            .transb = transb,
                                            .m = m,
                                            .n = n,
                                            .k = k,
                                            .beta = &beta,
                                            .a = {a, a_offset, a_ld},
                                            .b = {b, b_offset, b_ld},
                                            .c = {c, c_offset, c_ld}}}};
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done
                                    ? call.status
                                    : next(layout, transa, transb, m, n, k, alpha, a, a_offset,
                                           a_ld, a_stride, b, b_offset, b_ld, b_stride, beta, c,
                                           c_offset, c_ld, c_stride, batch, queue, event));
}

HOOK int symm(CLBlastLayout layout, int side, int uplo, size_t m, size_t n, scalar alpha, cl_mem a,
              size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld, scalar beta,
              cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue,
              cl_event *event) __asm__(NAME_SYMM);
int symm(CLBlastLayout layout, int side, int uplo, size_t m, size_t n, scalar alpha, cl_mem a,
         size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld, scalar beta,
         cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue, cl_event *event) {
    static preload_bindings real;
    __typeof__(symm) *next = PRELOAD_NEXT(symm, &real, NAME_SYMM);
    preload_call call = {.given = {.routine = SP_SYMM,
                                   .side = side,
                                   .uplo = uplo,
                                   .gemm = {.precision = PRECISION,
                                            .layout = layout,
                                            .m = m,
                                            .n = n,
                                            .beta = &beta,
                                            .a = {a, a_offset, a_ld},
                                            .b = {b, b_offset, b_ld},
                                            .c = {c, c_offset, c_ld}}}};
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done
                                    ? call.status
                                    : next(layout, side, uplo, m, n, alpha, a, a_offset, a_ld, b,
                                           b_offset, b_ld, beta, c, c_offset, c_ld, queue, event));
}

#if HOOK_PRECISION >= 3232
HOOK int hemm(CLBlastLayout layout, int side, int uplo, size_t m, size_t n, scalar alpha, cl_mem a,
              size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld, scalar beta,
              cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue,
              cl_event *event) __asm__(NAME_HEMM);
int hemm(CLBlastLayout layout, int side, int uplo, size_t m, size_t n, scalar alpha, cl_mem a,
         size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld, scalar beta,
         cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue, cl_event *event) {
    static preload_bindings real;
    __typeof__(hemm) *next = PRELOAD_NEXT(hemm, &real, NAME_HEMM);
    preload_call call = {.given = {.routine = SP_HEMM,
                                   .side = side,
                                   .uplo = uplo,
                                   .gemm = {.precision = PRECISION,
                                            .layout = layout,
                                            .m = m,
                                            .n = n,
                                            .beta = &beta,
                                            .a = {a, a_offset, a_ld},
                                            .b = {b, b_offset, b_ld},
                                            .c = {c, c_offset, c_ld}}}};
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done
                                    ? call.status
                                    : next(layout, side, uplo, m, n, alpha, a, a_offset, a_ld, b,
                                           b_offset, b_ld, beta, c, c_offset, c_ld, queue, event));
}
#endif

HOOK int trmm(CLBlastLayout layout, int side, int uplo, CLBlastTranspose transa, int diag, size_t m,
              size_t n, scalar alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b,
              size_t b_offset, size_t b_ld, cl_command_queue *queue,
              cl_event *event) __asm__(NAME_TRMM);
int trmm(CLBlastLayout layout, int side, int uplo, CLBlastTranspose transa, int diag, size_t m,
         size_t n, scalar alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset,
         size_t b_ld, cl_command_queue *queue, cl_event *event) {
    static preload_bindings real;
    __typeof__(trmm) *next = PRELOAD_NEXT(trmm, &real, NAME_TRMM);
    preload_call call = {.given = {.routine = SP_TRMM,
                                   .side = side,
                                   .uplo = uplo,
                                   .diag = diag,
                                   .gemm = {.precision = PRECISION,
                                            .layout = layout,
                                            .m = m,
                                            .n = n,
                                            .transa = transa,
                                            .a = {a, a_offset, a_ld},
                                            .c = {b, b_offset, b_ld}}}};
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done ? call.status
                                          : next(layout, side, uplo, transa, diag, m, n, alpha, a,
                                                 a_offset, a_ld, b, b_offset, b_ld, queue, event));
}

#if HOOK_PRECISION != 16
HOOK int trsm(CLBlastLayout layout, int side, int uplo, CLBlastTranspose transa, int diag, size_t m,
              size_t n, scalar alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b,
              size_t b_offset, size_t b_ld, cl_command_queue *queue,
              cl_event *event) __asm__(NAME_TRSM);
int trsm(CLBlastLayout layout, int side, int uplo, CLBlastTranspose transa, int diag, size_t m,
         size_t n, scalar alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset,
         size_t b_ld, cl_command_queue *queue, cl_event *event) {
    static preload_bindings real;
    __typeof__(trsm) *next = PRELOAD_NEXT(trsm, &real, NAME_TRSM);
    preload_call call = {.given = {.routine = SP_TRSM,
                                   .side = side,
                                   .uplo = uplo,
                                   .diag = diag,
                                   .gemm = {.precision = PRECISION,
                                            .layout = layout,
                                            .m = m,
                                            .n = n,
                                            .transa = transa,
                                            .a = {a, a_offset, a_ld},
                                            .c = {b, b_offset, b_ld}}}};
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done ? call.status
                                          : next(layout, side, uplo, transa, diag, m, n, alpha, a,
                                                 a_offset, a_ld, b, b_offset, b_ld, queue, event));
}
#endif
