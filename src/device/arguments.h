/* From the arguments of one of CLBlast's routines to the problem that they pose. */
#ifndef SP_DEVICE_ARGUMENTS_H
#define SP_DEVICE_ARGUMENTS_H

#include "device/gemv.h"
#include "model/problem.h"

/* Those that the routine lacks are 0, and its output is `gemm.c`. */
typedef struct sp_call_arguments {
    uint32_t routine;
    sp_gemm_call gemm;
    int side, uplo, diag;
    size_t batch;
    size_t strides[3]; /* of A, B and C */
} sp_call_arguments;

/* Gives false for sizes that no workload can hold. The problem is then one of odd sizes near the
 * limit, which gets what is right for any call. */
bool sp_call_problem(const sp_call_arguments *arguments, sp_problem *problem);

#endif
