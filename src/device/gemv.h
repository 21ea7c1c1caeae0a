/* A GEMM call as CLBlast's GEMV, called once for each column of C, or for each row if there are
 * fewer rows. It links neither CLBlast nor OpenCL, so the preloaded library can use it. */
#ifndef SP_DEVICE_GEMV_H
#define SP_DEVICE_GEMV_H

#include "model/precision.h"

#include <clblast_c.h>

typedef struct sp_gemv_functions {
    /* CLBlastHgemv and the like, cast. Only that of the call's precision is needed. */
    void (*gemv[SP_PRECISIONS])(void);
    __typeof__(clGetCommandQueueInfo) *queue_info;
    __typeof__(clGetMemObjectInfo) *buffer_info;
    __typeof__(clCreateBuffer) *create_buffer;
    __typeof__(clReleaseMemObject) *release_buffer;
    __typeof__(clEnqueueFillBuffer) *fill;
    __typeof__(clEnqueueWriteBufferRect) *write_rectangle;
    __typeof__(clEnqueueBarrierWithWaitList) *barrier;
    __typeof__(clReleaseEvent) *release_event;
} sp_gemv_functions;

/* Fills in the functions by their names. `find` returns NULL for one that is missing. */
void sp_gemv_find(sp_gemv_functions *functions, void *(*find)(void *context, const char *name),
                  void *context);
/* Those of the CLBlast that was loaded. This alone is in gemv_linked.c. */
const sp_gemv_functions *sp_gemv_linked(void);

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

/* Returns true if the call was made, with its status in `code`.
 *
 * Returns false if the caller must call GEMM instead, with the reason in `code`: an argument is one
 * that GEMM refuses, C overlaps A or B, a function is missing, or a command was refused before any
 * value that GEMM reads had changed. The event is then untouched. So is C, except that it may hold
 * zeros or part of the result after a refused command with beta = 0. */
bool sp_gemm_as_gemv(const sp_gemv_functions *functions, const sp_gemm_call *call,
                     CLBlastStatusCode *code);

#endif
