/* A GEMM call as CLBlast's GEMV, called once for each column of C, or for each row if there are
 * fewer rows. */
#ifndef SP_RUNTIME_GEMV_H
#define SP_RUNTIME_GEMV_H

#include "runtime/call.h"

/* Takes a call that sp_shape_of_call accepts. Returns true if it was made, with its status in
 * `code`.
 *
 * Returns false if the caller must call GEMM instead, with the reason in `code`: an argument is one
 * that GEMM refuses, or a command was refused before any value that GEMM reads had changed. The
 * event is then untouched. So is C, except that it may hold zeros or part of the result after a
 * refused command with beta = 0. */
SP_LINKAGE bool sp_gemm_as_gemv(const sp_gemm_call *call, int *code);

#endif
