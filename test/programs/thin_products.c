/* GEMM calls with a few rows or columns, checked in every element:
 *
 *     thin_products [-d DATABASE.json [-n]] PRECISION
 *     thin_products -r
 *
 * It covers every layout and pair of transposes, by rows and by columns, with offsets, padding and
 * a C of NaN under beta = 0. It waits for the call's event alone, on two threads, of which one has
 * an out-of-order queue if the device allows. Bad arguments must give GEMM's errors.
 *
 * -d makes the calls through a dispatcher, and adds wide ones. -n leaves out those and the bad
 * arguments, which compile GEMM. -r makes only a few small calls, for `record`. */
#include <switchpoint/switchpoint.h>

#include <clblast_c.h>
#include <clblast_half.h>
#include <complex.h>
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* CLBlast's header defines these inline, so a build that does not inline them needs them here. */
// NOLINTBEGIN(readability-redundant-declaration)
extern half FloatToHalf(float value);
extern float HalfToFloat(half value);
// NOLINTEND(readability-redundant-declaration)

#define EXPECT(condition) expect(condition, __LINE__)

static cl_context context;
static cl_device_id device;
static int precision = 32;
static sp_dispatcher *dispatcher;
static atomic_int calls, as_gemv;
static _Thread_local bool launched_gemm;

__attribute__((visibility("default"))) cl_kernel
clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
    launched_gemm |= strncmp(kernel_name, "Xgemm", 5) == 0;
    return (__extension__(__typeof__(clCreateKernel) *)
                dlsym(RTLD_NEXT, "clCreateKernel"))(program, kernel_name, errcode_ret);
}

static void expect(bool holds, int line) {
    if (holds)
        return;
    fprintf(stderr, "thin_products.c:%d failed after %d calls\n", line, calls);
    exit(1);
}

static size_t element_size(void) {
    return precision == 3232 ? 8 : precision == 6464 ? 16 : (size_t)precision / 8;
}

static void store(void *all, size_t at, double complex value) {
    if (precision == 16)
        ((cl_half *)all)[at] = FloatToHalf((float)creal(value));
    else if (precision == 32)
        ((float *)all)[at] = (float)creal(value);
    else if (precision == 64)
        ((double *)all)[at] = creal(value);
    else if (precision == 3232)
        ((float complex *)all)[at] = (float complex)value;
    else
        ((double complex *)all)[at] = value;
}

static double complex load(const void *all, size_t at) {
    if (precision == 16)
        return (double)HalfToFloat(((const cl_half *)all)[at]);
    if (precision <= 64)
        return precision == 32 ? (double)((const float *)all)[at] : ((const double *)all)[at];
    return precision == 3232 ? (double complex)((const float complex *)all)[at]
                             : ((const double complex *)all)[at];
}

typedef struct matrix {
    void *values;
    cl_mem buffer;
    size_t offset, ld, length, down, across;
    bool conjugated;
} matrix;

/* Small whole numbers, so that products are exact even in half precision. */
static matrix make(size_t rows, size_t columns, int layout, int transpose, size_t offset,
                   size_t pad) {
    bool by_rows = (layout == CLBlastLayoutRowMajor) == (transpose == CLBlastTransposeNo);
    matrix x = {.offset = offset,
                .ld = (by_rows ? columns : rows) + pad,
                .conjugated = transpose == CLBlastTransposeConjugate};
    x.length = offset + (by_rows ? rows : columns) * x.ld;
    x.down = by_rows ? x.ld : 1;
    x.across = by_rows ? 1 : x.ld;
    x.values = malloc(x.length * element_size());
    EXPECT(x.values);
    for (size_t i = 0; i < x.length; i++)
        store(x.values, i, (double)(i * 7 % 3) - 1 + ((double)(i * i % 5) - 2) * (double complex)I);
    return x;
}

static size_t place(const matrix *x, size_t row, size_t column) {
    return x->offset + row * x->down + column * x->across;
}

static double complex element(const matrix *x, size_t row, size_t column) {
    double complex value = load(x->values, place(x, row, column));
    return x->conjugated ? conj(value) : value;
}

static int call_gemm(const sp_gemm_arguments *x, cl_command_queue *queue, cl_event *event) {
#define GEMM(name, type)                                                                           \
    name((CLBlastLayout)x->layout, (CLBlastTranspose)x->transa, (CLBlastTranspose)x->transb, x->m, \
         x->n, x->k, *(const type *)x->alpha, x->a, x->a_offset, x->a_ld, x->b, x->b_offset,       \
         x->b_ld, *(const type *)x->beta, x->c, x->c_offset, x->c_ld, queue, event)
    return dispatcher          ? sp_dispatcher_gemm(dispatcher, x, queue, event)
           : precision == 16   ? GEMM(CLBlastHgemm, cl_half)
           : precision == 32   ? GEMM(CLBlastSgemm, float)
           : precision == 64   ? GEMM(CLBlastDgemm, double)
           : precision == 3232 ? GEMM(CLBlastCgemm, cl_float2)
                               : GEMM(CLBlastZgemm, cl_double2);
}

static void expect_errors(sp_gemm_arguments x, cl_command_queue queue) {
    cl_event event = NULL;
    sp_gemm_arguments short_ld = x, no_depth = x, past_the_end = x;
    short_ld.b_ld = no_depth.k = 0;
    past_the_end.c_offset = 1 << 20;
    EXPECT(call_gemm(&short_ld, &queue, &event) == CLBlastInvalidLeadDimB);
    EXPECT(call_gemm(&no_depth, &queue, &event) == CLBlastInvalidDimension);
    EXPECT(call_gemm(&past_the_end, &queue, &event) == CLBlastInsufficientMemoryC && !event);
}

/* Gives C its expected values, and leaves the rest of its buffer as it is. */
static void compute(const sp_gemm_arguments *x, const matrix *a, const matrix *b, matrix *c) {
    double complex alpha = load(x->alpha, 0), beta = load(x->beta, 0);
    for (size_t at = 0; at < x->m * x->n; at++) {
        size_t row = at / x->n, column = at % x->n;
        double complex sum = 0, old = beta == 0 ? 0 : beta * element(c, row, column);
        for (size_t i = 0; i < x->k; i++)
            sum += element(a, row, i) * element(b, i, column);
        store(c->values, place(c, row, column), alpha * sum + old);
    }
}

/* `variant` chooses the layout, the transposes and the traits. Returns the path. */
static const char *multiply(cl_command_queue queue, size_t m, size_t n, size_t k, int variant,
                            bool errs) {
    static const struct {
        int beta;
        size_t offset, pad;
    } traits[] = {{0, 0, 0}, {2, 0, 0}, {0, 5, 3}, {1, 5, 0}, {1, 0, 3}};
    int layout = 101 + variant % 2, transa = 111 + variant / 2 % 3, transb = 111 + variant / 6 % 3;
    size_t offset = traits[variant % 5].offset, pad = traits[variant % 5].pad;
    matrix all[] = {make(m, k, layout, transa, offset, pad),
                    make(k, n, layout, transb, offset, pad),
                    make(m, n, layout, CLBlastTransposeNo, offset, pad)},
           *c = &all[2];
    cl_double2 alpha, beta;
    store(&alpha, 0, 2 - (double complex)I);
    store(&beta, 0, traits[variant % 5].beta);
    for (size_t at = 0; at < m * n && !traits[variant % 5].beta; at++)
        store(c->values, place(c, at / n, at % n), (double)NAN);
    for (matrix *x = all; x <= c; x++)
        x->buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, x->length * element_size(),
                                   x->values, NULL);
    sp_gemm_arguments x = {precision, layout,    transa,        transb,    m,         n,
                           k,         &alpha,    all[0].buffer, offset,    all[0].ld, all[1].buffer,
                           offset,    all[1].ld, &beta,         c->buffer, offset,    c->ld};
    if (errs)
        expect_errors(x, queue);
    cl_event event = NULL;
    launched_gemm = false;
    EXPECT(call_gemm(&x, &queue, &event) == CLBlastSuccess && event);
    void *found = malloc(c->length * element_size());
    EXPECT(found && clEnqueueReadBuffer(queue, c->buffer, CL_TRUE, 0, c->length * element_size(),
                                        found, 1, &event, NULL) == CL_SUCCESS);
    clReleaseEvent(event);
    compute(&x, &all[0], &all[1], c);
    for (size_t i = 0; i < c->length; i++)
        EXPECT(load(found, i) == load(c->values, i));
    free(found);
    for (matrix *y = all; y <= c; y++) {
        clReleaseMemObject(y->buffer);
        free(y->values);
    }
    const char *path = dispatcher      ? sp_dispatcher_path(dispatcher, &x)
                       : launched_gemm ? "gemm"
                                       : "gemv";
    calls++;
    as_gemv += strcmp(path, "gemv") == 0 && !launched_gemm;
    return path;
}

static void *work(void *in_order) {
    cl_command_queue queue =
        in_order
            ? NULL
            : clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    queue = queue ? queue : clCreateCommandQueue(context, device, 0, NULL);
    for (int variant = 0; variant < 59; variant++) {
        size_t narrow = 1 + (size_t)variant / 5 % 2, wide = variant < 36 ? 601 : 512;
        bool by_rows = variant / 18 % 2;
        multiply(queue, by_rows ? narrow : wide, by_rows ? wide : narrow, variant < 36 ? 259 : 256,
                 variant, false);
    }
    clReleaseCommandQueue(queue);
    return NULL;
}

static void open_dispatcher(const char *path) {
    sp_database *database;
    EXPECT(sp_database_open(path, &database, NULL) == SP_OK);
    EXPECT(sp_dispatcher_open(database, NULL, &dispatcher, NULL) != SP_OK && !dispatcher);
    EXPECT(sp_dispatcher_open(database, device, &dispatcher, NULL) == SP_OK);
    sp_database_close(database);
    EXPECT(!sp_dispatcher_path(dispatcher, &(sp_gemm_arguments){.precision = 33}));
    EXPECT(sp_dispatcher_gemm(dispatcher, NULL, NULL, NULL) == CLBlastInvalidValue);
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    EXPECT(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
           clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    bool compiles = true;
    for (int letter; (letter = getopt(argc, argv, "d:nr")) != -1;) {
        compiles &= letter != 'n';
        if (letter == 'd')
            open_dispatcher(optarg);
        for (int variant = 0; letter == 'r' && variant < 5; variant++)
            multiply(queue, 7, 8, 9, 36 * variant, false);
    }
    if (optind == argc)
        return 0;
    precision = (int)strtol(argv[optind], NULL, 10);
    /* CLBlast's own first calls are not safe side by side. */
    multiply(queue, 600, 1, 300, 0, compiles && precision == 32);
    multiply(queue, 1, 600, 300, 1, false);
    pthread_t other;
    pthread_create(&other, NULL, work, NULL);
    work(queue);
    pthread_join(other, NULL);
    printf("%d: %d calls, %d as GEMV\n", precision, calls, as_gemv);
    if (dispatcher && compiles) {
        printf("wide calls: %s", multiply(queue, 4000, 8, 100, 0, false));
        printf(" %s\n", multiply(queue, 128, 128, 60, 0, false));
    }
    sp_dispatcher_close(dispatcher);
    return 0;
}
