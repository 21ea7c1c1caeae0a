/* From the arguments of one of CLBlast's routines to the problem that they pose. */
#ifndef SP_DEVICE_ARGUMENTS_H
#define SP_DEVICE_ARGUMENTS_H

#include "device/gemv.h"
#include "model/recording.h"

/* Those that the routine lacks are 0, and its output is `gemm.c`. */
typedef struct sp_call_arguments {
    uint32_t routine;
    const char *name; /* CLBlast's, where ours is not the same routine */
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
    cl_mem *temporary; /* the caller's temporary buffer for GEMM, if it can pass one */
    bool only_asks;    /* the call asks for the size of that buffer, and computes nothing */
} sp_call_arguments;

/* The call with its own offsets, leading dimensions and strides. Returns false for sizes that no
 * workload can hold. The problem is then one of odd sizes near the limit, which gets what is right
 * for any call. */
bool sp_call_exact(const sp_call_arguments *arguments, sp_problem *problem);
/* The same with its traits in place of those. */
bool sp_call_problem(const sp_call_arguments *arguments, sp_problem *problem);

#endif
