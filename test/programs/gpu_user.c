/* gpu_user SIZE T CALLS: makes that many SGEMM calls, C = A A + C with A all ones, then rests for
 * GPU_USER_REST_MS and makes one more. Prints their times, their statuses and C's last element. */
#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static cl_mem filled(cl_context context, cl_command_queue queue, size_t bytes, float value) {
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
    clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, bytes, 0, NULL, NULL);
    clFinish(queue);
    return buffer;
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    cl_device_id device;
    if (argc != 4 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) != CL_SUCCESS)
        return 2;
    size_t n = strtoul(argv[1], NULL, 10), threshold = strtoul(argv[2], NULL, 10),
           calls = strtoul(argv[3], NULL, 10), bytes = n * n * sizeof(float);
    const char *rest = getenv("GPU_USER_REST_MS");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem a = filled(context, queue, bytes, 1), c = filled(context, queue, bytes, 0);
    CLBlastOverrideParameters(device, "GemmRoutine", CLBlastPrecisionSingle, 1,
                              (const char *[]){"XGEMM_MIN_INDIRECT_SIZE"}, &threshold);
    printf("{\"calls\": [");
    for (size_t i = 0; i <= calls; i++) {
        if (i == calls && rest)
            usleep((useconds_t)strtoul(rest, NULL, 10) * 1000);
        double start = now_ms();
        int code = CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n,
                                n, 1, a, 0, n, a, 0, n, 1, c, 0, n, &queue, NULL);
        if (code == CL_SUCCESS)
            code = clFinish(queue);
        printf("%s{\"ms\": %.6f, \"status\": %d}", i ? ", " : "", now_ms() - start, code);
    }
    float last = -1;
    clEnqueueReadBuffer(queue, c, CL_TRUE, bytes - sizeof last, sizeof last, &last, 0, NULL, NULL);
    printf("], \"last\": %.1f}\n", (double)last);
    return 0;
}
