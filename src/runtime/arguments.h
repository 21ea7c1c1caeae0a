/* The arguments of one of CLBlast's routines, and how the runtime reaches CLBlast and OpenCL. */
#ifndef SP_RUNTIME_ARGUMENTS_H
#define SP_RUNTIME_ARGUMENTS_H

#include "runtime/names.h"

/* An application may have included it by another path. */
#ifndef CLBLAST_CLBLAST_C_H_
#include <clblast_c.h>
#endif

/* SP_LOADED(clFinish)(queue) calls that function of OpenCL or CLBlast. The generated header links
 * both libraries, and has its own definition. Our own programs and libraries find them at run time.
 * In place of a missing function they get one that returns an error. */
#ifndef SP_LOADED
#define SP_LOADED(function) SP_LOADED_AS(function)
#define SP_LOADED_AS(function)                                                                     \
    (__extension__({                                                                               \
        static void *known_function;                                                               \
        void *found_function = __atomic_load_n(&known_function, __ATOMIC_ACQUIRE);                 \
        (__typeof__(function) *)(found_function ? found_function                                   \
                                                : sp_library_bind(&known_function, #function));    \
    }))
void *sp_library_bind(void **known, const char *name);
#endif

/* A generated file names those of its tables, so that the code for the others is left out. */
#ifndef SP_TUNED_PRECISIONS
#define SP_TUNED_PRECISIONS 31
#endif

/* The function for a precision, of five whose names differ in one letter and whose types do not. */
#define SP_IS_IN(precision, P) (SP_TUNED_PRECISIONS >> (P)&1 && (precision) == (P))
#define SP_FOR_EACH_LETTER(precision, name)                                                        \
    (SP_IS_IN(precision, SP_HALF)             ? SP_LOADED(CLBlastH##name)                          \
     : SP_IS_IN(precision, SP_DOUBLE)         ? SP_LOADED(CLBlastD##name)                          \
     : SP_IS_IN(precision, SP_COMPLEX_SINGLE) ? SP_LOADED(CLBlastC##name)                          \
     : SP_IS_IN(precision, SP_COMPLEX_DOUBLE) ? SP_LOADED(CLBlastZ##name)                          \
                                              : SP_LOADED(CLBlastS##name))

/* A scalar of any precision. A caller's is copied into one, since std::complex may be less aligned.
 */
typedef union sp_scalar {
    cl_half h;
    float s;
    double d;
    cl_float2 c;
    cl_double2 z;
} sp_scalar;

typedef struct sp_gemm_matrix {
    cl_mem buffer;
    size_t offset, ld;
} sp_gemm_matrix;

/* The arguments of CLBlast's GEMM. */
typedef struct sp_gemm_call {
    uint32_t precision; /* SP_HALF and the like */
    CLBlastLayout layout;
    CLBlastTranspose transa, transb;
    size_t m, n, k;
    const void *alpha, *beta; /* one element of the precision each */
    sp_gemm_matrix a, b, c;
    cl_command_queue *queue;
    cl_event *event; /* may be NULL; it completes when all of C is done, on any kind of queue */
} sp_gemm_call;

/* Those of any routine. What the routine lacks is 0, and its output is `gemm.c`. */
typedef struct sp_call_arguments {
    uint32_t routine;
    sp_likeness likeness;
    sp_gemm_call gemm;
    int side, uplo, diag;
    size_t batch;
    /* Of A, B and C in a batch: either their strides, or each item's offset. */
    size_t strides[SP_OPERANDS];
    const size_t *offsets[SP_OPERANDS];
    struct sp_image_arguments {
        bool flipped;
        size_t size[2], window[2], border[2], stride[2], dilation[2];
    } image;
    cl_mem temporary; /* the caller's temporary buffer for GEMM, or NULL */
    size_t *answer;   /* not NULL if the call only asks for the size of that buffer */
} sp_call_arguments;

#endif
