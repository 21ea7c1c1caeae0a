/* A program that knows only CLBlast, to be run with and without switchpoint.
 *
 *     caller [OPTION...] SHAPE...
 *
 * A shape is MxNxK, with a final c for column-major. Each round calls SGEMM on every shape and
 * checks a few elements. It prints, per shape, the path of the last call and the median time.
 *
 *     -t N, -r N, -w N   threads, rounds, and rounds before those that count
 *     -o T, -x           sets T itself, or the parameters of Xgemm
 *     -s "KERNEL: A=1"   sets those parameters itself
 *     -X                 tries an override of Xgemm that lacks a parameter
 *     -b                 brings a temporary buffer of the size that CLBlast asks for
 *     -v                 calls SGEMV, for shapes with one row or column
 *     -i                 gives each shape its rounds in a row, after a line on standard input
 *     -e                 does all rounds after each line on standard input, and prints a round's ms
 *     -q N               only asks for the path, N times, and prints the microseconds of each
 *     -n N               makes N calls that CLBlast refuses, and prints the microseconds of each
 *     -a                 asks once on every device
 *     -d N               makes N distinct tiny calls
 *     -p                 at the end, prints how many different sources its kernels came from
 *     -z, -Z             at the end, asks for a path in double precision, or makes an empty DAXPY
 *     -f                 ends by a signal
 *
 * Built with CALLER_DLOPEN it loads CLBlast itself, and with CALLER_CXX it calls the C++ interface.
 */
#include "driver_hooks.h"
#include "require.h"

#include <clblast_c.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#if defined(CALLER_DLOPEN)
#define CLBLAST(name) (__extension__(__typeof__(CLBlast##name) *) dlsym(library, "CLBlast" #name))
static void *library;
#elif defined(CALLER_CXX)
#include "cxx_calls.h"
#define CLBLAST(name) cxx_##name
#else
#define CLBLAST(name) CLBlast##name
#endif

enum { MOST = 160 };
static struct shape {
    size_t m, n, k;
    bool by_columns;
} shapes[MOST];
static size_t shape_count, rounds, warm;
static bool given[128];
static _Thread_local unsigned long programs[MOST];
static _Thread_local size_t program_count;
static cl_context context;
static cl_device_id device;
static _Thread_local const char *last_path = "none";

/* A program that was made from a binary has no source. */
static void note_source(cl_program program) {
    static char source[1 << 20];
    unsigned long hash = 0;
    size_t known = 0;
    *source = '\0';
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
    for (const char *at = source; *at; at++)
        hash = hash * 31 + (unsigned char)*at;
    while (known < program_count && programs[known] != hash)
        known++;
    if (hash && known == program_count && known < MOST)
        programs[program_count++] = hash;
}

/* The kernels that CLBlast creates tell which path it took. */
__attribute__((visibility("default"))) cl_kernel
clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
    if (strncmp(kernel_name, "Xgemm", 5) == 0)
        last_path = kernel_name[5] ? "direct" : "indirect";
    else if (strncmp(kernel_name, "Xgemv", 5) == 0)
        last_path = "gemv";
    if (given['p'])
        note_source(program);
    return (__extension__(__typeof__(clCreateKernel) *)
                dlsym(RTLD_NEXT, "clCreateKernel"))(program, kernel_name, errcode_ret);
}

static cl_int launch(LAUNCH_PARAMETERS) {
    static _Thread_local char seen[MOST][KERNEL_NAME];
    char name[KERNEL_NAME];
    size_t at = 0;
    if (!is_ours(kernel, name))
        return LAUNCH;
    while (*seen[at] && strcmp(seen[at], name) != 0)
        at++;
    last_path = memcpy(seen[at], name, sizeof name);
    return LAUNCH;
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Small whole numbers, so that products are exact. */
static float element(size_t index) {
    return (float)(index * 7 % 5) - 2;
}

static cl_mem operand(size_t length) {
    float *values = malloc(length * sizeof *values);
    require(values, "no memory");
    for (size_t i = 0; i < length; i++)
        values[i] = element(i);
    cl_mem buffer =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, length * sizeof *values, values, NULL);
    free(values);
    return buffer;
}

#if !defined(CALLER_CXX)
static void multiply_as_gemv(const struct shape *s, const cl_mem *buffers, cl_command_queue queue) {
    bool row = s->m == 1;
    require(CLBLAST(Sgemv)(CLBlastLayoutRowMajor, row ? CLBlastTransposeYes : CLBlastTransposeNo,
                           row ? s->k : s->m, row ? s->n : s->k, 1, buffers[row], 0,
                           row ? s->n : s->k, buffers[!row], 0, 1, 0, buffers[2], 0, 1, &queue,
                           NULL) == CLBlastSuccess,
            "SGEMV failed");
    clFinish(queue);
}

static void multiply_with_buffer(const struct shape *s, const cl_mem *buffers, const size_t *ld,
                                 cl_command_queue queue) {
    CLBlastLayout layout = s->by_columns ? CLBlastLayoutColMajor : CLBlastLayoutRowMajor;
    CLBlastTranspose no = CLBlastTransposeNo;
    size_t bytes = 0;
    CLBLAST(SGemmTempBufferSize)
    (layout, no, no, s->m, s->n, s->k, 0, ld[0], 0, ld[1], 0, ld[2], &queue, &bytes);
    cl_mem buffer = clCreateBuffer(context, 0, bytes ? bytes : 1, NULL, NULL);
    require(CLBLAST(SgemmWithTempBuffer)(layout, no, no, s->m, s->n, s->k, 1, buffers[0], 0, ld[0],
                                         buffers[1], 0, ld[1], 0, buffers[2], 0, ld[2], &queue,
                                         NULL, buffer) == CLBlastSuccess,
            "SGEMM failed");
    clFinish(queue);
    clReleaseMemObject(buffer);
}
#endif

static void multiply(const struct shape *s, const cl_mem *buffers, cl_command_queue queue) {
    size_t a_ld = s->by_columns ? s->m : s->k, b_ld = s->by_columns ? s->k : s->n,
           c_ld = s->by_columns ? s->m : s->n;
#if !defined(CALLER_CXX)
    if (given['v'])
        multiply_as_gemv(s, buffers, queue);
    else if (given['b'])
        multiply_with_buffer(s, buffers, (size_t[]){a_ld, b_ld, c_ld}, queue);
    if (given['v'] || given['b'])
        return;
#endif
    require(CLBLAST(Sgemm)(s->by_columns ? CLBlastLayoutColMajor : CLBlastLayoutRowMajor,
                           CLBlastTransposeNo, CLBlastTransposeNo, s->m, s->n, s->k, 1, buffers[0],
                           0, a_ld, buffers[1], 0, b_ld, 0, buffers[2], 0, c_ld, &queue,
                           NULL) == CLBlastSuccess,
            "SGEMM failed");
    clFinish(queue);
}

static void check(const struct shape *s, cl_mem output, cl_command_queue queue) {
    for (size_t probe = 0; probe < 4; probe++) {
        size_t row = (s->m - 1) * probe / 3, column = (s->n - 1) * (3 - probe) / 3;
        size_t at = (s->by_columns ? column * s->m + row : row * s->n + column) * sizeof(float);
        float expected = 0, found = 0, rogue = 0.5F;
        for (size_t i = 0; i < s->k; i++)
            expected += s->by_columns ? element(i * s->m + row) * element(column * s->k + i)
                                      : element(row * s->k + i) * element(i * s->n + column);
        clEnqueueReadBuffer(queue, output, CL_TRUE, at, sizeof found, &found, 0, NULL, NULL);
        require(found == expected, "a wrong result");
        /* The next call must write it again. In a tiny matrix, probes can coincide. */
        if (s->m > 3 || s->n > 3)
            clEnqueueWriteBuffer(queue, output, CL_TRUE, at, sizeof rogue, &rogue, 0, NULL, NULL);
    }
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void *work(void *speaks) {
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    size_t count = shape_count;
    cl_mem buffers[MOST][3];
    double *times = calloc(count * rounds + 1, sizeof *times);
    require(times, "no memory");
    const char *paths[MOST] = {0};
    for (size_t i = 0; i < count; i++) {
        buffers[i][0] = operand(shapes[i].m * shapes[i].k);
        buffers[i][1] = operand(shapes[i].k * shapes[i].n);
        buffers[i][2] = operand(shapes[i].m * shapes[i].n);
    }
    for (size_t round = 0; round < warm + rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            /* CLBlast 1.5.3 can read freed memory when threads make their first calls at once. */
            static pthread_mutex_t first_calls = PTHREAD_MUTEX_INITIALIZER;
            if (round == 0)
                pthread_mutex_lock(&first_calls);
            double start = now_ms();
            multiply(&shapes[i], buffers[i], queue);
            if (round == 0)
                pthread_mutex_unlock(&first_calls);
            times[i * rounds + (round < warm ? 0 : round - warm)] = now_ms() - start;
            paths[i] = last_path;
            check(&shapes[i], buffers[i][2], queue);
        }
    }
    double total = 0;
    for (size_t i = 0; i < count * rounds; i++)
        total += times[i];
    for (size_t i = 0; i < count && speaks && !given['e']; i++) {
        qsort(times + i * rounds, rounds, sizeof *times, compare_times);
        printf("%zux%zux%zu %s %.4f\n", shapes[i].m, shapes[i].n, shapes[i].k, paths[i],
               times[i * rounds + rounds / 2]);
    }
    if (speaks && given['e'])
        printf("round %s %.4f\n", last_path, total / (double)rounds);
    if (speaks && given['p'])
        printf("%zu programs\n", program_count);
    for (size_t i = 0; i < 3 * count; i++)
        clReleaseMemObject(buffers[i / 3][i % 3]);
    clReleaseCommandQueue(queue);
    free(times);
    return NULL;
}

/* Lets several programs take turns within milliseconds, on a machine whose speed wanders. */
static void take_turns(void) {
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    char line[16];
    for (size_t i = 0; fgets(line, sizeof line, stdin); i = (i + 1) % shape_count) {
        const struct shape *s = &shapes[i];
        cl_mem buffers[] = {operand(s->m * s->k), operand(s->k * s->n), operand(s->m * s->n)};
        double least = 1e9;
        for (size_t round = 0; round < warm + rounds; round++) {
            double start = now_ms();
            multiply(s, buffers, queue);
            double ms = now_ms() - start;
            least = round >= warm && ms < least ? ms : least;
        }
        check(s, buffers[2], queue);
        for (size_t j = 0; j < 3; j++)
            clReleaseMemObject(buffers[j]);
        printf("%zux%zux%zu %s %.4f\n", s->m, s->n, s->k, last_path, least);
        fflush(stdout);
    }
}

static void ask(size_t times) {
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    for (const struct shape *s = shapes; s < shapes + shape_count; s++) {
        size_t bytes = 0;
        double start = 0;
        /* The first question is where a preloaded library starts up. */
        for (size_t i = 0; i <= times; i++) {
            CLBLAST(SGemmTempBufferSize)
            (CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, s->m, s->n, s->k, 1,
             s->k, 1, s->n, 1, s->n, &queue, &bytes);
            if (i == 0)
                start = now_ms();
        }
        printf("%zux%zux%zu %s %.4f\n", s->m, s->n, s->k, bytes ? "indirect" : "direct",
               (now_ms() - start) * 1e3 / (double)times);
    }
}

/* The first call of each shape is where CLBlast loads its program. */
static void call_in_vain(size_t times) {
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem small = operand(1);
    double start = 0;
    for (size_t i = 0; i < shape_count + times; i++) {
        const struct shape *s = &shapes[i % shape_count];
        start = i == shape_count ? now_ms() : start;
        require(CLBLAST(Sgemm)(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, s->m,
                               s->n, s->k, 1, small, 0, s->k, small, 0, s->n, 0, small, 0, s->n,
                               &queue, NULL) == CLBlastInsufficientMemoryA,
                "no refusal");
    }
    printf("%.4f\n", (now_ms() - start) * 1e3 / (double)times);
}

static void ask_every_device(cl_platform_id platform) {
    cl_device_id devices[MOST];
    cl_uint count = 0;
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST, devices, &count);
    for (cl_uint i = 0; i < count && i < MOST; i++) {
        device = devices[i];
        context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        ask(1);
    }
}

static void call_distinct(size_t count) {
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffers[] = {operand(1 << 16), operand(1 << 16), operand(1 << 16)};
    for (size_t i = 0; i < count; i++)
        multiply(&(struct shape){1 + i % 50, 1 + i / 50 % 50, 1 + i / 2500, false}, buffers, queue);
}

#if !defined(CALLER_CXX)
static void use_double(bool asks) {
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    const struct shape *s = shapes;
    size_t bytes = 0;
    if (!asks) {
        CLBLAST(Daxpy)(0, 1, NULL, 0, 1, NULL, 0, 1, &queue, NULL);
        return;
    }
    CLBLAST(DGemmTempBufferSize)
    (CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, s->m, s->n, s->k, 1, s->k, 1,
     s->n, 1, s->n, &queue, &bytes);
    printf("double %s\n", bytes ? "indirect" : "direct");
}
#endif

static void set_xgemm(void) {
    const char *names[] = {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB",
                           "NDIMC", "NWG",  "SA",  "SB",  "STRM",  "STRN",  "VWM", "VWN"};
    const size_t values[] = {0, 1, 16, 1, 8, 8, 16, 8, 8, 16, 0, 0, 0, 0, 1, 1};
    require(CLBLAST(OverrideParameters)(device, "Xgemm", CLBlastPrecisionSingle, 16 - given['X'],
                                        names, values) ==
                (given['X'] ? CLBlastMissingOverrideParameter : CLBlastSuccess),
            "the override failed");
}

static void set_parameters(char *text) {
    const char *kernel = strtok(text, ":"), *names[MOST];
    size_t values[MOST], count = 0;
    while (count < MOST && (names[count] = strtok(NULL, " =")))
        values[count++] = strtoul(strtok(NULL, " "), NULL, 10);
    require(CLBLAST(OverrideParameters)(device, kernel, CLBlastPrecisionSingle, count, names,
                                        values) == CLBlastSuccess,
            "the override failed");
}

static void start_threads(cl_platform_id platform, const size_t *values) {
    pthread_t threads[MOST];
    size_t others = values['t'] > 1 && values['t'] <= MOST ? values['t'] - 1 : 0;
    for (size_t i = 0; i < others; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    if (given['a'])
        ask_every_device(platform);
    else if (given['i'] && shape_count)
        take_turns();
    else if (given['n'] && shape_count)
        call_in_vain(values['n']);
    else if (given['q'])
        ask(values['q']);
    else if (given['d'])
        call_distinct(values['d']);
    else
        work(stdout);
    for (size_t i = 0; i < others; i++)
        pthread_join(threads[i], NULL);
    fflush(stdout);
}

int main(int argc, char **argv) {
    size_t values[128] = {0};
    char *parameters = NULL;
    for (int letter; (letter = getopt(argc, argv, "t:r:w:o:q:d:n:s:abefipvxXzZ")) != -1;) {
        parameters = letter == 's' ? optarg : parameters;
        given[letter] = true;
        values[letter] = optarg ? strtoul(optarg, NULL, 10) : 0;
    }
    rounds = given['r'] ? values['r'] : 1;
    warm = values['w'];
    for (; optind < argc && shape_count < MOST; optind++) {
        char *rest = argv[optind];
        struct shape *s = &shapes[shape_count++];
        s->m = strtoul(rest, &rest, 10);
        s->n = strtoul(rest + 1, &rest, 10);
        s->k = strtoul(rest + 1, &rest, 10);
        s->by_columns = *rest == 'c';
    }
#if defined(CALLER_DLOPEN)
    require((library = dlopen("libclblast.so.1", RTLD_NOW | RTLD_LOCAL)), "no CLBlast");
#endif
    cl_platform_id platform;
    require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS,
            "no device");
    open_driver(device)->clEnqueueNDRangeKernel = launch;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    if (given['o'])
        CLBLAST(OverrideParameters)
    (device, "GemmRoutine", CLBlastPrecisionSingle, 1, (const char *[]){"XGEMM_MIN_INDIRECT_SIZE"},
     &values['o']);
    if (given['x'] || given['X'])
        set_xgemm();
    if (parameters)
        set_parameters(parameters);
    char line[16];
    while (given['e'] && fgets(line, sizeof line, stdin))
        start_threads(platform, values);
    if (!given['e'])
        start_threads(platform, values);
#if !defined(CALLER_CXX)
    if (given['z'] || given['Z'])
        use_double(given['z']);
#endif
    if (given['f'])
        raise(SIGKILL);
    return 0;
}
