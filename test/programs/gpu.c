/* Preloaded over the real CLBlast and PoCL, it makes the device a simulated GPU for SGEMM and
 * SGEMV. Other routines and precisions run on the real device. To stack it, preload libfaults.so
 * before it. Our own kernels have no simulated time, so this driver fails to build them.
 *
 *     GPU_PROFILE         phone, laptop (the default) or datacentre
 *     GPU_CROSSOVER       24 to 4000, or the path that always wins: direct or indirect
 *     GPU_SLOWDOWN        divides the profile's rates
 *     GPU_ALLOCATION_MS   what a temporary buffer costs if the last one had another size
 *     GPU_SEED            of the noise and of the governor's phase
 *     GPU_NOISE           multiplies the profile's noise and its share of outliers
 *     GPU_FULL_CLOCKS=1   the clocks never fall
 *     GPU_WATCHDOG_MS     kills a call whose kernels run for longer, leaving C as it was
 *     GPU_WATCHDOG_CRASH=1  a kill crashes the process that waits for the call
 *     GPU_VENDOR          replaces the profile's vendor
 *     GPU_IS_DEFAULT=1    its type has the bit of the default device too
 *     GPU_STATE           a file that shares time and the device, which gpu_state prints
 *     GPU_SLEEP=1         device time passes for real
 *
 * CLOCK_MONOTONIC gains the device's time, and loses the time of the shim's own work. No other
 * clock changes, so CLOCK_BOOTTIME runs ahead of it while a result is computed. */
#include "gpu_device.h"
#include "gpu_results.h"
#include "gpu_time.h"

#include <string.h>

/* Looks a function up once and off the clock, as that takes as long as a small kernel. */
#define FIND(name)                                                                                 \
    static __typeof__(name) *_Atomic real;                                                         \
    if (!real) {                                                                                   \
        gpu_stop_time();                                                                           \
        real = REAL(name);                                                                         \
        gpu_start_time();                                                                          \
    }

/* Refuses what CLBlast refuses, with its codes. */
static CLBlastStatusCode place(gpu_call *call, const cl_mem *buffers, const size_t *offsets) {
    static const CLBlastStatusCode codes[GPU_OPERANDS][3] = {
        {CLBlastInvalidLeadDimA, CLBlastInvalidMatrixA, CLBlastInsufficientMemoryA},
        {CLBlastInvalidLeadDimB, CLBlastInvalidMatrixB, CLBlastInsufficientMemoryB},
        {CLBlastInvalidLeadDimC, CLBlastInvalidMatrixC, CLBlastInsufficientMemoryC}};
    size_t rows[] = {call->m, call->k, call->m}, columns[] = {call->k, call->n, call->n};
    bool transposed[] = {call->a_transposed, call->b_transposed, false};
    if (!call->m || !call->n || !call->k)
        return CLBlastInvalidDimension;
    for (int i = 0; i < GPU_OPERANDS; i++) {
        bool by_rows = call->row_major != transposed[i];
        size_t lines = by_rows ? rows[i] : columns[i], length = by_rows ? columns[i] : rows[i];
        size_t bytes = ((lines - 1) * call->ld[i] + length) * sizeof(float), size;
        if (call->ld[i] < length)
            return codes[i][0];
        if (clGetMemObjectInfo(buffers[i], CL_MEM_SIZE, sizeof size, &size, NULL) != CL_SUCCESS)
            return codes[i][1];
        if (size < offsets[i] * sizeof(float) + bytes)
            return codes[i][2];
        call->operands[i] = gpu_span_of(buffers[i], offsets[i] * sizeof(float), bytes);
    }
    return CLBlastSuccess;
}

static CLBlastStatusCode submit(gpu_call *call, gpu_cost cost, cl_event *event) {
    bool finishes = gpu_launch(cost);
    if (finishes)
        gpu_results_defer(call);
    if (!event)
        return CLBlastSuccess;
    cl_context context = NULL;
    clGetCommandQueueInfo(call->queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    *event = clCreateUserEvent(context, NULL);
    return (CLBlastStatusCode)clSetUserEventStatus(*event,
                                                   finishes ? CL_COMPLETE : CL_OUT_OF_RESOURCES);
}

/* clblast::Gemm<float>, which CLBlast's tuner calls. */
EXPORTED CLBlastStatusCode
cxx_gemm(CLBlastLayout layout, CLBlastTranspose a_transpose, CLBlastTranspose b_transpose, size_t m,
         size_t n, size_t k, float alpha, cl_mem a_buffer, size_t a_offset, size_t a_ld,
         cl_mem b_buffer, size_t b_offset, size_t b_ld, float beta, cl_mem c_buffer,
         size_t c_offset, size_t c_ld, cl_command_queue *queue, cl_event *event,
         cl_mem temporary) __asm__("_ZN7clblast4GemmIfEENS_10StatusCodeENS_6LayoutENS_"
                                   "9TransposeES3_mmmT_P7_cl_memmmS6_"
                                   "mmS4_S6_mmPP17_cl_command_queuePP9_cl_eventS6_");

CLBlastStatusCode cxx_gemm(CLBlastLayout layout, CLBlastTranspose a_transpose,
                           CLBlastTranspose b_transpose, size_t m, size_t n, size_t k, float alpha,
                           cl_mem a_buffer, size_t a_offset, size_t a_ld, cl_mem b_buffer,
                           size_t b_offset, size_t b_ld, float beta, cl_mem c_buffer,
                           size_t c_offset, size_t c_ld, cl_command_queue *queue, cl_event *event,
                           cl_mem temporary) {
    (void)temporary;
    gpu_call call = {.queue = *queue,
                     .m = m,
                     .n = n,
                     .k = k,
                     .ld = {a_ld, b_ld, c_ld},
                     .alpha = alpha,
                     .beta = beta,
                     .row_major = layout == CLBlastLayoutRowMajor,
                     .a_transposed = a_transpose != CLBlastTransposeNo,
                     .b_transposed = b_transpose != CLBlastTransposeNo};
    gpu_device();
    gpu_stop_time();
    CLBlastStatusCode code = place(&call, (cl_mem[]){a_buffer, b_buffer, c_buffer},
                                   (size_t[]){a_offset, b_offset, c_offset});
    /* With offsets, an indirect call always needs a temporary buffer. */
    size_t bytes = 0;
    if (code == CLBlastSuccess)
        code = CLBlastSGemmTempBufferSize(CLBlastLayoutRowMajor, CLBlastTransposeNo,
                                          CLBlastTransposeNo, m, n, k, 1, k, 1, n, 1, n, queue,
                                          &bytes);
    static size_t kept_bytes;
    gpu_cost cost = gpu_model_cost(gpu_device(), m, n, k, bytes == 0);
    if (bytes && bytes != kept_bytes) {
        cost.host_ms += gpu_device()->allocation_ms;
        kept_bytes = bytes;
    }
    if (code == CLBlastSuccess)
        code = submit(&call, cost, event);
    gpu_start_time();
    return code;
}

EXPORTED CLBlastStatusCode CLBlastSgemm(CLBlastLayout layout, CLBlastTranspose a_transpose,
                                        CLBlastTranspose b_transpose, size_t m, size_t n, size_t k,
                                        float alpha, cl_mem a_buffer, size_t a_offset, size_t a_ld,
                                        cl_mem b_buffer, size_t b_offset, size_t b_ld, float beta,
                                        cl_mem c_buffer, size_t c_offset, size_t c_ld,
                                        cl_command_queue *queue, cl_event *event) {
    return cxx_gemm(layout, a_transpose, b_transpose, m, n, k, alpha, a_buffer, a_offset, a_ld,
                    b_buffer, b_offset, b_ld, beta, c_buffer, c_offset, c_ld, queue, event, NULL);
}

/* Its result is that of a row-major GEMM with one column. */
EXPORTED CLBlastStatusCode CLBlastSgemv(CLBlastLayout layout, CLBlastTranspose a_transpose,
                                        size_t m, size_t n, float alpha, cl_mem a_buffer,
                                        size_t a_offset, size_t a_ld, cl_mem x_buffer,
                                        size_t x_offset, size_t x_inc, float beta, cl_mem y_buffer,
                                        size_t y_offset, size_t y_inc, cl_command_queue *queue,
                                        cl_event *event) {
    bool transposed = a_transpose != CLBlastTransposeNo;
    gpu_call call = {.queue = *queue,
                     .m = transposed ? n : m,
                     .n = 1,
                     .k = transposed ? m : n,
                     .ld = {a_ld, x_inc, y_inc},
                     .alpha = alpha,
                     .beta = beta,
                     .row_major = true,
                     .a_transposed = transposed == (layout == CLBlastLayoutRowMajor)};
    gpu_device();
    gpu_stop_time();
    CLBlastStatusCode code = place(&call, (cl_mem[]){a_buffer, x_buffer, y_buffer},
                                   (size_t[]){a_offset, x_offset, y_offset});
    if (code == CLBlastSuccess)
        code = submit(&call, gpu_model_gemv_cost(gpu_device(), m, n), event);
    gpu_start_time();
    return code;
}

EXPORTED cl_int clBuildProgram(cl_program program, cl_uint num_devices,
                               const cl_device_id *device_list, const char *options,
                               void(CL_CALLBACK *pfn_notify)(cl_program, void *), void *user_data) {
    FIND(clBuildProgram)
    return options && strstr(options, "-DLANES=")
               ? CL_BUILD_PROGRAM_FAILURE
               : real(program, num_devices, device_list, options, pfn_notify, user_data);
}

EXPORTED cl_int clFinish(cl_command_queue command_queue) {
    FIND(clFinish)
    cl_int code = real(command_queue);
    gpu_wait();
    return gpu_take_kill() ? CL_OUT_OF_RESOURCES : code;
}

EXPORTED cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list) {
    FIND(clWaitForEvents)
    cl_int code = real(num_events, event_list);
    gpu_wait();
    return gpu_take_kill() ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : code;
}

EXPORTED cl_int clReleaseMemObject(cl_mem memobj) {
    FIND(clReleaseMemObject)
    cl_int code = real(memobj);
    gpu_stop_time();
    gpu_results_after_release();
    gpu_start_time();
    return code;
}

static void before_transfer(void (*prepare)(gpu_span), cl_mem buffer, size_t offset, size_t size) {
    gpu_wait();
    gpu_stop_time();
    prepare(gpu_span_of(buffer, offset, size));
    gpu_start_time();
}

EXPORTED cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer,
                                    cl_bool blocking_read, size_t offset, size_t size, void *ptr,
                                    cl_uint num_events_in_wait_list,
                                    const cl_event *event_wait_list, cl_event *event) {
    FIND(clEnqueueReadBuffer)
    before_transfer(gpu_results_before_read, buffer, offset, size);
    return real(command_queue, buffer, blocking_read, offset, size, ptr, num_events_in_wait_list,
                event_wait_list, event);
}

EXPORTED cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer,
                                     cl_bool blocking_write, size_t offset, size_t size,
                                     const void *ptr, cl_uint num_events_in_wait_list,
                                     const cl_event *event_wait_list, cl_event *event) {
    FIND(clEnqueueWriteBuffer)
    before_transfer(gpu_results_before_write, buffer, offset, size);
    return real(command_queue, buffer, blocking_write, offset, size, ptr, num_events_in_wait_list,
                event_wait_list, event);
}

EXPORTED cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer,
                                    const void *pattern, size_t pattern_size, size_t offset,
                                    size_t size, cl_uint num_events_in_wait_list,
                                    const cl_event *event_wait_list, cl_event *event) {
    FIND(clEnqueueFillBuffer)
    before_transfer(gpu_results_before_write, buffer, offset, size);
    return real(command_queue, buffer, pattern, pattern_size, offset, size, num_events_in_wait_list,
                event_wait_list, event);
}

EXPORTED cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer,
                                    cl_mem dst_buffer, size_t src_offset, size_t dst_offset,
                                    size_t size, cl_uint num_events_in_wait_list,
                                    const cl_event *event_wait_list, cl_event *event) {
    FIND(clEnqueueCopyBuffer)
    before_transfer(gpu_results_before_read, src_buffer, src_offset, size);
    before_transfer(gpu_results_before_write, dst_buffer, dst_offset, size);
    return real(command_queue, src_buffer, dst_buffer, src_offset, dst_offset, size,
                num_events_in_wait_list, event_wait_list, event);
}

/* A mapping or a real kernel may read or write anything. */
static void before_any_access(void) {
    gpu_wait();
    gpu_stop_time();
    gpu_results_compute();
    gpu_start_time();
}

EXPORTED void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer,
                                  cl_bool blocking_map, cl_map_flags map_flags, size_t offset,
                                  size_t size, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event,
                                  cl_int *errcode_ret) {
    FIND(clEnqueueMapBuffer)
    before_any_access();
    return real(command_queue, buffer, blocking_map, map_flags, offset, size,
                num_events_in_wait_list, event_wait_list, event, errcode_ret);
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel,
                                       cl_uint work_dim, const size_t *global_work_offset,
                                       const size_t *global_work_size,
                                       const size_t *local_work_size,
                                       cl_uint num_events_in_wait_list,
                                       const cl_event *event_wait_list, cl_event *event) {
    FIND(clEnqueueNDRangeKernel)
    before_any_access();
    return real(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                local_work_size, num_events_in_wait_list, event_wait_list, event);
}
