/* A program that makes one HGEMM of all ones through CLBlast: half_caller SIZE
 * It prints the path of the call, and fails unless every element of the result is SIZE. */
#include <clblast_c.h>
#include <clblast_half.h>
#include <stdio.h>
#include <stdlib.h>

/* The header has this inline, and the library does not export it. */
extern half FloatToHalf(float value);

enum { LARGEST = 1024 };

static void must(cl_int code) {
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "half_caller: status %d\n", code);
    exit(1);
}

int main(int argc, char **argv) {
    static cl_half data[LARGEST * LARGEST];
    size_t n = argc == 2 ? strtoul(argv[1], NULL, 10) : 0, bytes = n * n * sizeof *data, temporary;
    if (n == 0 || n > LARGEST)
        return 2;
    cl_platform_id platform;
    cl_device_id device;
    cl_int code;
    must(clGetPlatformIDs(1, &platform, NULL));
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    must(code);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &code);
    must(code);
    cl_half one = FloatToHalf(1);
    for (size_t i = 0; i < n * n; i++)
        data[i] = one;
    cl_mem ones = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data, &code);
    must(code);
    cl_mem c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data, &code);
    must(code);
    must(CLBlastHgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n, one,
                      ones, 0, n, ones, 0, n, 0, c, 0, n, &queue, NULL));
    must(clEnqueueReadBuffer(queue, c, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
    /* With offsets, an indirect call always needs a temporary buffer. */
    must(CLBlastHGemmTempBufferSize(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo,
                                    n, n, n, 1, n, 1, n, 1, n, &queue, &temporary));
    puts(temporary ? "indirect" : "direct");
    for (size_t i = 0; i < n * n; i++)
        if (data[i] != FloatToHalf((float)n))
            return 1;
    return 0;
}
