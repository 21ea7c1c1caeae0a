/* CLBlast's rank updates, interposed. They never switch, but they read the same parameters as the
 * routines that do, so an override must not meet one of their calls. The build compiles this file
 * as it does hooks.c. */
#include "preload/symbols.h"

static preload_call update(uint32_t routine, CLBlastLayout layout, int uplo,
                           CLBlastTranspose transa, size_t n, size_t k) {
    return (preload_call){.given = {.routine = routine,
                                    .uplo = uplo,
                                    .gemm = {.precision = PRECISION,
                                             .layout = layout,
                                             .transa = transa,
                                             .m = n,
                                             .n = n,
                                             .k = k}}};
}

HOOK int syrk(CLBlastLayout layout, int uplo, CLBlastTranspose transa, size_t n, size_t k,
              scalar alpha, cl_mem a, size_t a_offset, size_t a_ld, scalar beta, cl_mem c,
              size_t c_offset, size_t c_ld, cl_command_queue *queue,
              cl_event *event) __asm__(NAME_SYRK);
int syrk(CLBlastLayout layout, int uplo, CLBlastTranspose transa, size_t n, size_t k, scalar alpha,
         cl_mem a, size_t a_offset, size_t a_ld, scalar beta, cl_mem c, size_t c_offset,
         size_t c_ld, cl_command_queue *queue, cl_event *event) {
    static preload_bindings real;
    __typeof__(syrk) *next = PRELOAD_NEXT(syrk, &real, NAME_SYRK);
    preload_call call = update(SP_SYRK, layout, uplo, transa, n, k);
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done ? call.status
                                          : next(layout, uplo, transa, n, k, alpha, a, a_offset,
                                                 a_ld, beta, c, c_offset, c_ld, queue, event));
}

HOOK int syr2k(CLBlastLayout layout, int uplo, CLBlastTranspose transa, size_t n, size_t k,
               scalar alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset,
               size_t b_ld, scalar beta, cl_mem c, size_t c_offset, size_t c_ld,
               cl_command_queue *queue, cl_event *event) __asm__(NAME_SYR2K);
int syr2k(CLBlastLayout layout, int uplo, CLBlastTranspose transa, size_t n, size_t k, scalar alpha,
          cl_mem a, size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld,
          scalar beta, cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue,
          cl_event *event) {
    static preload_bindings real;
    __typeof__(syr2k) *next = PRELOAD_NEXT(syr2k, &real, NAME_SYR2K);
    preload_call call = update(SP_SYR2K, layout, uplo, transa, n, k);
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done
                                    ? call.status
                                    : next(layout, uplo, transa, n, k, alpha, a, a_offset, a_ld, b,
                                           b_offset, b_ld, beta, c, c_offset, c_ld, queue, event));
}

#if HOOK_PRECISION >= 3232
HOOK int herk(CLBlastLayout layout, int uplo, CLBlastTranspose transa, size_t n, size_t k,
              real_scalar alpha, cl_mem a, size_t a_offset, size_t a_ld, real_scalar beta, cl_mem c,
              size_t c_offset, size_t c_ld, cl_command_queue *queue,
              cl_event *event) __asm__(NAME_HERK);
int herk(CLBlastLayout layout, int uplo, CLBlastTranspose transa, size_t n, size_t k,
         real_scalar alpha, cl_mem a, size_t a_offset, size_t a_ld, real_scalar beta, cl_mem c,
         size_t c_offset, size_t c_ld, cl_command_queue *queue, cl_event *event) {
    static preload_bindings real;
    __typeof__(herk) *next = PRELOAD_NEXT(herk, &real, NAME_HERK);
    preload_call call = update(SP_HERK, layout, uplo, transa, n, k);
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done ? call.status
                                          : next(layout, uplo, transa, n, k, alpha, a, a_offset,
                                                 a_ld, beta, c, c_offset, c_ld, queue, event));
}

HOOK int her2k(CLBlastLayout layout, int uplo, CLBlastTranspose transa, size_t n, size_t k,
               scalar alpha, cl_mem a, size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset,
               size_t b_ld, real_scalar beta, cl_mem c, size_t c_offset, size_t c_ld,
               cl_command_queue *queue, cl_event *event) __asm__(NAME_HER2K);
int her2k(CLBlastLayout layout, int uplo, CLBlastTranspose transa, size_t n, size_t k, scalar alpha,
          cl_mem a, size_t a_offset, size_t a_ld, cl_mem b, size_t b_offset, size_t b_ld,
          real_scalar beta, cl_mem c, size_t c_offset, size_t c_ld, cl_command_queue *queue,
          cl_event *event) {
    static preload_bindings real;
    __typeof__(her2k) *next = PRELOAD_NEXT(her2k, &real, NAME_HER2K);
    preload_call call = update(SP_HER2K, layout, uplo, transa, n, k);
    preload_enter(&call, PRELOAD_ADDRESS(next), queue);
    return preload_leave(&call, call.done
                                    ? call.status
                                    : next(layout, uplo, transa, n, k, alpha, a, a_offset, a_ld, b,
                                           b_offset, b_ld, beta, c, c_offset, c_ld, queue, event));
}
#endif
