/* Programs with the calls of a small transformer, for `tune -- PROGRAM` to record and speed up.
 * Each checks some elements of its products, and prints the milliseconds of its work after one
 * pass.
 *
 *     model prompt|token|batched|gemv|mixed PASSES [WIDTH]
 *
 * With 0 passes it serves until it is stopped. CLBLAST_PLATFORM and CLBLAST_DEVICE choose the
 * device. */
#include <clblast_c.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ELEMENTS = 1 << 22, HEADS = 8, MOST_DEVICES = 64 };

static cl_command_queue queue;
static cl_mem weights, inputs, outputs;
static float host[ELEMENTS];
static size_t width = 512;

static void must(int code, const char *what) {
    if (code == 0)
        return;
    fprintf(stderr, "%s: %d\n", what, code);
    exit(1);
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* The output element must be the product of two runs of the data. */
static void expect(size_t at, size_t a, size_t b, size_t k) {
    float found;
    double sum = 0;
    must(clEnqueueReadBuffer(queue, outputs, CL_TRUE, at * sizeof found, sizeof found, &found, 0,
                             NULL, NULL),
         "reading");
    for (size_t i = 0; i < k; i++)
        sum += (double)host[a + i] * (double)host[b + i];
    must(!(fabs((double)found - sum) < 1e-4 * (double)k), "a wrong result");
}

/* As ggml multiplies: by columns, with the weights transposed. */
static void layer(size_t m, size_t n, size_t k) {
    must(CLBlastSgemm(CLBlastLayoutColMajor, CLBlastTransposeYes, CLBlastTransposeNo, m, n, k, 1,
                      weights, 0, k, inputs, 0, k, 0, outputs, 0, m, &queue, NULL),
         "GEMM");
    expect(m * n - 1, (m - 1) * k, (n - 1) * k, k);
}

static void block(size_t tokens) {
    for (int projection = 0; projection < 4; projection++)
        layer(width, tokens, width);
    layer(4 * width, tokens, width);
    layer(width, tokens, 4 * width);
}

/* The heads lie side by side in the rows of the queries and the keys. */
static void attention(size_t tokens) {
    size_t head = width / HEADS;
    must(CLBlastSgemmStridedBatched(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeYes,
                                    tokens, tokens, head, 1, weights, 0, width, head, inputs, 0,
                                    width, head, 0, outputs, 0, tokens, tokens * tokens, HEADS,
                                    &queue, NULL),
         "strided GEMM");
    size_t last = (tokens - 1) * width + (HEADS - 1) * head;
    expect(HEADS * tokens * tokens - 1, last, last, head);
}

static void vector_layer(size_t m, size_t k) {
    must(CLBlastSgemv(CLBlastLayoutRowMajor, CLBlastTransposeNo, m, k, 1, weights, 0, k, inputs, 0,
                      1, 0, outputs, 0, 1, &queue, NULL),
         "GEMV");
    expect(m - 1, (m - 1) * k, 0, k);
    must(CLBlastSaxpy(m, 0.5F, inputs, 0, 1, outputs, 0, 1, &queue, NULL), "AXPY");
}

static void pass(const char *mode) {
    if (strcmp(mode, "prompt") == 0) {
        block(200);
    } else if (strcmp(mode, "token") == 0) {
        for (int token = 0; token < 8; token++)
            block(1);
    } else if (strcmp(mode, "batched") == 0) {
        attention(200);
        attention(384);
    } else if (strcmp(mode, "gemv") == 0) {
        for (int token = 0; token < 8; token++) {
            vector_layer(4 * width, width);
            vector_layer(width, 4 * width);
        }
    } else {
        vector_layer(4 * width, width);
        must(CLBlastSgemv(CLBlastLayoutColMajor, CLBlastTransposeYes, 33, 17, 2, weights, 5, 40,
                          inputs, 7, 3, 1, outputs, 9, 2, &queue, NULL),
             "GEMV with increments");
        must(CLBlastSgbmv(CLBlastLayoutColMajor, CLBlastTransposeNo, 64, 64, 1, 1, 1, weights, 0, 3,
                          inputs, 0, 1, 0, outputs, 0, 1, &queue, NULL),
             "GBMV");
    }
    must(clFinish(queue), "finishing");
}

static size_t index_in(const char *variable, cl_uint count) {
    const char *text = getenv(variable);
    size_t index = text ? strtoul(text, NULL, 10) : 0;
    must(index >= count || index >= MOST_DEVICES, variable);
    return index;
}

static cl_device_id find_device(void) {
    cl_platform_id platforms[MOST_DEVICES];
    cl_device_id devices[MOST_DEVICES];
    cl_uint count;
    must(clGetPlatformIDs(MOST_DEVICES, platforms, &count), "finding a platform");
    cl_platform_id platform = platforms[index_in("CLBLAST_PLATFORM", count)];
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count),
         "finding a device");
    return devices[index_in("CLBLAST_DEVICE", count)];
}

int main(int argc, char **argv) {
    cl_int code;
    must(argc < 3, "usage: model prompt|token|batched|gemv|mixed PASSES [WIDTH]");
    long passes = strtol(argv[2], NULL, 10);
    width = argc > 3 ? strtoul(argv[3], NULL, 10) : width;
    cl_device_id device = find_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    must(code, "making a context");
    queue = clCreateCommandQueue(context, device, 0, &code);
    for (size_t i = 0; i < ELEMENTS; i++)
        host[i] = (float)(i * 7919 % 1013) / 1013 - 0.5F;
    cl_mem *buffers[] = {&weights, &inputs, &outputs};
    for (size_t i = 0; i < 3 && code == CL_SUCCESS; i++)
        *buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof host, host, &code);
    must(code, "making the buffers");
    pass(argv[1]);
    double start = now_ms();
    for (long done = 0; done < passes || passes == 0; done++)
        pass(argv[1]);
    printf("%.1f\n", now_ms() - start);
    return 0;
}
