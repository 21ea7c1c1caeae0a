/* The simulated GPU's results, which OpenBLAS computes only once they are needed. All of these
 * functions need time to stand still, which also keeps other threads out. */
#ifndef GPU_RESULTS_H
#define GPU_RESULTS_H

#include "gpu_hook.h"

#include <stdbool.h>

/* Bytes of a buffer that is not a sub-buffer. */
typedef struct gpu_span {
    cl_mem buffer;
    size_t from, to;
} gpu_span;

enum { GPU_A, GPU_B, GPU_C, GPU_OPERANDS };

/* It has no padding, so that equal calls have equal bytes. */
typedef struct gpu_call {
    cl_command_queue queue;
    size_t m, n, k, ld[GPU_OPERANDS];
    gpu_span operands[GPU_OPERANDS];
    float alpha, beta;
    bool row_major, a_transposed, b_transposed, unused[5];
} gpu_call;

gpu_span gpu_span_of(cl_mem buffer, size_t offset, size_t bytes);

void gpu_results_defer(const gpu_call *call);
void gpu_results_compute(void);
void gpu_results_before_read(gpu_span span);
void gpu_results_before_write(gpu_span span);

/* Drops the calls whose C the program has released. */
void gpu_results_after_release(void);

#endif
