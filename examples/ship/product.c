#include "product.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 512, COUNT = SIDE * SIDE };

cl_command_queue open_queue(cl_device_id *device) {
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, device, NULL) != CL_SUCCESS) {
        fputs("no OpenCL device\n", stderr);
        exit(1);
    }
    cl_context context = clCreateContext(NULL, 1, device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, *device, 0, NULL);
    clReleaseContext(context);
    return queue;
}

static double now_ms(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int multiply(cl_command_queue queue) {
    static float numbers[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        numbers[i] = 1;
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    cl_mem ones = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL),
           result = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
    double start = now_ms();
    int wrong = CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SIDE,
                             SIDE, SIDE, 1, ones, 0, SIDE, ones, 0, SIDE, 0, result, 0, SIDE,
                             &queue, NULL) != CLBlastSuccess;
    clEnqueueReadBuffer(queue, result, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL);
    double ms = now_ms() - start;
    for (size_t i = 0; i < COUNT; i++)
        wrong |= numbers[i] != SIDE;
    printf("the product is %s, and took %.1f ms\n", wrong ? "wrong" : "right", ms);
    clReleaseMemObject(ones);
    clReleaseMemObject(result);
    return wrong;
}
