#include "gpu_results.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The calls that have yet to be computed, oldest first. None reads what an earlier one writes as
 * its A or B. Each holds a reference to its queue and its buffers. */
static struct {
    gpu_call call;
    double repeats;
} pending[1024];
static size_t count;

gpu_span gpu_span_of(cl_mem buffer, size_t offset, size_t bytes) {
    cl_mem whole = NULL;
    size_t origin = 0;
    clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &whole, NULL);
    if (whole)
        clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof origin, &origin, NULL);
    return (gpu_span){whole ? whole : buffer, origin + offset, origin + offset + bytes};
}

static bool is_pending(gpu_span span, int operand) {
    for (size_t i = 0; i < count; i++) {
        gpu_span used = pending[i].call.operands[operand];
        if (used.buffer == span.buffer && used.from < span.to && span.from < used.to)
            return true;
    }
    return false;
}

static void drop(size_t at) {
    for (int i = 0; i < GPU_OPERANDS; i++)
        REAL(clReleaseMemObject)(pending[at].call.operands[i].buffer);
    clReleaseCommandQueue(pending[at].call.queue);
    memmove(&pending[at], &pending[at + 1], (--count - at) * sizeof *pending);
}

/* n equal calls give beta^n C + alpha (1 + beta + ... + beta^(n-1)) A B. */
static void multiply(const gpu_call *call, double repeats) {
    float *data[GPU_OPERANDS];
    for (int i = 0; i < GPU_OPERANDS; i++) {
        gpu_span span = call->operands[i];
        cl_int code;
        data[i] = REAL(clEnqueueMapBuffer)(call->queue, span.buffer, CL_TRUE,
                                           CL_MAP_READ | (i == GPU_C ? CL_MAP_WRITE : 0), span.from,
                                           span.to - span.from, 0, NULL, NULL, &code);
        if (code != CL_SUCCESS) {
            fprintf(stderr, "simulated GPU: mapping an operand failed with error %d\n", code);
            abort();
        }
    }
    double beta = (double)call->beta, power = pow(beta, repeats);
    double series = beta == 1 ? repeats : (1 - power) / (1 - beta);
    cblas_sgemm(call->row_major ? CblasRowMajor : CblasColMajor,
                call->a_transposed ? CblasTrans : CblasNoTrans,
                call->b_transposed ? CblasTrans : CblasNoTrans, (int)call->m, (int)call->n,
                (int)call->k, (float)((double)call->alpha * series), data[GPU_A],
                (int)call->ld[GPU_A], data[GPU_B], (int)call->ld[GPU_B], (float)power, data[GPU_C],
                (int)call->ld[GPU_C]);
    for (int i = 0; i < GPU_OPERANDS; i++)
        clEnqueueUnmapMemObject(call->queue, call->operands[i].buffer, data[i], 0, NULL, NULL);
    REAL(clFinish)(call->queue);
}

void gpu_results_compute(void) {
    for (; count > 0; drop(0))
        multiply(&pending[0].call, pending[0].repeats);
}

void gpu_results_defer(const gpu_call *call) {
    gpu_results_before_read(call->operands[GPU_A]);
    gpu_results_before_read(call->operands[GPU_B]);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant. */
    if (count > 0 && memcmp(&pending[count - 1].call, call, sizeof *call) == 0) {
        pending[count - 1].repeats++;
        return;
    }
    if (count == sizeof pending / sizeof *pending)
        gpu_results_compute();
    for (int i = 0; i < GPU_OPERANDS; i++)
        clRetainMemObject(call->operands[i].buffer);
    clRetainCommandQueue(call->queue);
    pending[count].call = *call;
    pending[count++].repeats = 1;
}

void gpu_results_before_read(gpu_span span) {
    if (is_pending(span, GPU_C))
        gpu_results_compute();
}

void gpu_results_before_write(gpu_span span) {
    for (size_t i = count; i-- > 0;) {
        gpu_span c = pending[i].call.operands[GPU_C];
        if (c.buffer == span.buffer && span.from <= c.from && c.to <= span.to)
            drop(i);
    }
    if (is_pending(span, GPU_A) || is_pending(span, GPU_B) || is_pending(span, GPU_C))
        gpu_results_compute();
}

void gpu_results_after_release(void) {
    for (size_t i = count; i-- > 0;) {
        cl_mem c = pending[i].call.operands[GPU_C].buffer;
        cl_uint references = 0, ours = 0;
        for (size_t j = 0; j < count; j++)
            for (int operand = 0; operand < GPU_OPERANDS; operand++)
                ours += pending[j].call.operands[operand].buffer == c;
        clGetMemObjectInfo(c, CL_MEM_REFERENCE_COUNT, sizeof references, &references, NULL);
        if (references == ours)
            drop(i);
    }
}
