/* A program that mixes GEMM, strided batched GEMM and SYRK, and checks every element:
 *
 *     known_faults [-g] [-l] [-s] [-t THREADS] [-a DATABASE.json]
 *
 * For each call it prints the name, the kernel's GEMMK or "direct", and "right" or "WRONG". -g
 * first sets an Xgemm with GEMMK = 1 itself, and -l a T of 32. -s makes one other call, a strided
 * batched GEMM of whole tiles whose items share B. -a applies a database through the C library.
 * Built with WITH_HEADER, it applies the generated header instead. */
#include <clblast_c.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef WITH_HEADER
#include "switchpoint_db.h"
#else
#include <switchpoint/switchpoint.h>
#endif

enum { ORDER = 131, DEEPEST = 40, BATCH = 2, INPUT = BATCH * ORDER * DEEPEST, MOST_THREADS = 8 };
enum { OUTPUT = BATCH * ORDER * ORDER };
enum { GEMM, BATCHED, SYRK };

static cl_context context;
static cl_device_id device;
static _Thread_local const char *last_kernel;

/* The source of the kernel that CLBlast creates tells which parameters the call has. */
__attribute__((visibility("default"))) cl_kernel
clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = calloc(size + 1, 1);
    if (source && strncmp(kernel_name, "Xgemm", 5) == 0) {
        clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
        last_kernel = strstr(kernel_name, "Direct")         ? "direct"
                      : strstr(source, "#define GEMMK 1\n") ? "1"
                                                            : "0";
    }
    free(source);
    return (__extension__(__typeof__(clCreateKernel) *)
                dlsym(RTLD_NEXT, "clCreateKernel"))(program, kernel_name, errcode_ret);
}

/* Small whole numbers, so that products are exact. */
static float element(size_t index) {
    return (float)(index * index % 7) - 3;
}

/* Every call computes A times its own transpose. */
static int is_right(const float *found, int routine, size_t k) {
    for (size_t at = 0; at < (routine == BATCHED ? OUTPUT : OUTPUT / BATCH); at++) {
        size_t item = at / ORDER / ORDER * ORDER, row = at / ORDER % ORDER, column = at % ORDER;
        float expected = 0;
        for (size_t d = 0; d < k && (routine != SYRK || column >= row); d++)
            expected += element((item + row) * k + d) * element((item + column) * k + d);
        if (found[at] != expected)
            return 0;
    }
    return 1;
}

static void call(cl_command_queue queue, const char *name, int routine, size_t k) {
    float input[INPUT], *output = calloc(OUTPUT, sizeof *output);
    if (!output)
        exit(1);
    for (size_t i = 0; i < INPUT; i++)
        input[i] = element(i);
    cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof input, input, NULL),
           c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, OUTPUT * sizeof *output, output, NULL);
    const CLBlastLayout rows = CLBlastLayoutRowMajor;
    const CLBlastTranspose no = CLBlastTransposeNo, yes = CLBlastTransposeYes;
    if (routine == GEMM)
        CLBlastSgemm(rows, no, yes, ORDER, ORDER, k, 1, a, 0, k, a, 0, k, 0, c, 0, ORDER, &queue,
                     NULL);
    else if (routine == BATCHED)
        CLBlastSgemmStridedBatched(rows, no, yes, ORDER, ORDER, k, 1, a, 0, k, ORDER * k, a, 0, k,
                                   ORDER * k, 0, c, 0, ORDER, OUTPUT / BATCH, BATCH, &queue, NULL);
    else
        CLBlastSsyrk(rows, CLBlastTriangleUpper, no, ORDER, k, 1, a, 0, k, 0, c, 0, ORDER, &queue,
                     NULL);
    clEnqueueReadBuffer(queue, c, CL_TRUE, 0, OUTPUT * sizeof *output, output, 0, NULL, NULL);
    printf("%s:%s:%s\n", name, last_kernel, is_right(output, routine, k) ? "right" : "WRONG");
    clReleaseMemObject(a);
    clReleaseMemObject(c);
    free(output);
}

static void share_b(void) {
    enum { SIDE = 128, AREA = SIDE * SIDE };
    static float input[BATCH * AREA], output[BATCH * AREA];
    for (size_t i = 0; i < sizeof input / sizeof *input; i++)
        input[i] = element(i);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof input, input, NULL),
           c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof output, output, NULL);
    CLBlastSgemmStridedBatched(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SIDE,
                               SIDE, SIDE, 1, a, 0, SIDE, AREA, a, 0, SIDE, 0, 0, c, 0, SIDE, AREA,
                               BATCH, &queue, NULL);
    clEnqueueReadBuffer(queue, c, CL_TRUE, 0, sizeof output, output, 0, NULL, NULL);
    int right = 1;
    for (size_t at = 0; at < sizeof output / sizeof *output; at++) {
        float expected = 0;
        for (size_t d = 0; d < SIDE; d++)
            expected += input[at / SIDE * SIDE + d] * input[d * SIDE + at % SIDE];
        right &= output[at] == expected;
    }
    printf("shared:%s:%s\n", last_kernel, right ? "right" : "WRONG");
}

static void *work(void *unused) {
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    call(queue, "gemm", GEMM, 35);
    call(queue, "odd", BATCHED, 35);
    call(queue, "even", BATCHED, DEEPEST);
    call(queue, "syrk", SYRK, 35);
    clReleaseCommandQueue(queue);
    return unused;
}

static void set_rotated(void) {
    const char *names[] = {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB",
                           "NDIMC", "NWG",  "SA",  "SB",  "STRM",  "STRN",  "VWM", "VWN"};
    const size_t values[] = {1, 4, 1, 1, 4, 4, 16, 4, 4, 16, 0, 0, 0, 0, 4, 4};
    CLBlastOverrideParameters(device, "Xgemm", CLBlastPrecisionSingle, 16, names, values);
}

static void apply(const char *path) {
#ifdef WITH_HEADER
    (void)path;
    if (switchpoint_apply(device, SWITCHPOINT_DEVICE) < 0)
        exit(1);
#else
    sp_database *database;
    if (sp_database_open(path, &database, NULL) != SP_OK ||
        sp_database_apply(database, device, NULL, NULL) != SP_OK)
        exit(1);
    sp_database_close(database);
#endif
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return 1;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    size_t others = 0;
    for (int letter; (letter = getopt(argc, argv, "glst:a:")) != -1;) {
        if (letter == 's') {
            share_b();
            return 0;
        }
        if (letter == 'g')
            set_rotated();
        else if (letter == 'l')
            CLBlastOverrideParameters(device, "GemmRoutine", CLBlastPrecisionSingle, 1,
                                      (const char *[]){"XGEMM_MIN_INDIRECT_SIZE"}, &(size_t){32});
        else if (letter == 'a')
            apply(optarg);
        else if (letter == 't')
            others = (strtoul(optarg, NULL, 10) - 1) % MOST_THREADS;
    }
    /* CLBlast's own first calls are not safe side by side. */
    work(NULL);
    pthread_t threads[MOST_THREADS];
    for (size_t i = 0; i < others; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    if (others)
        work(NULL);
    for (size_t i = 0; i < others; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
