/* Kept apart from gemv.c, which the preloaded library uses without linking these. */
#include "device/gemv.h"

typedef void (*any_function)(void);

const sp_gemv_functions *sp_gemv_linked(void) {
    static const sp_gemv_functions linked = {
        .gemv = {[SP_HALF] = (any_function)CLBlastHgemv,
                 [SP_SINGLE] = (any_function)CLBlastSgemv,
                 [SP_DOUBLE] = (any_function)CLBlastDgemv,
                 [SP_COMPLEX_SINGLE] = (any_function)CLBlastCgemv,
                 [SP_COMPLEX_DOUBLE] = (any_function)CLBlastZgemv},
        .queue_info = clGetCommandQueueInfo,
        .buffer_info = clGetMemObjectInfo,
        .create_buffer = clCreateBuffer,
        .release_buffer = clReleaseMemObject,
        .fill = clEnqueueFillBuffer,
        .write_rectangle = clEnqueueWriteBufferRect,
        .barrier = clEnqueueBarrierWithWaitList,
        .release_event = clReleaseEvent,
    };
    return &linked;
}
