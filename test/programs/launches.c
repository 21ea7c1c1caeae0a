/* Calls that put the launcher to the test, in a program that knows only CLBlast:
 *
 *     launches CASE...
 *
 * Each case prints its name and the kernel of its last call, or ends the program with a message.
 * The cases are in the table at the end. */
#include "driver_hooks.h"
#include "require.h"

#include <clblast_c.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static cl_device_id device;
static cl_context current;
static cl_command_queue queue;
static char last_kernel[KERNEL_NAME];
static bool breaks_builds, lacks_memory;
static int launches_to_refusal;
static size_t live_bytes, most_bytes, sources;

static cl_int build(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                    const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                    void *user_data) {
    return breaks_builds && options && strstr(options, "-DNAME=")
               ? CL_BUILD_PROGRAM_FAILURE
               : driver.clBuildProgram(program, num_devices, device_list, options, pfn_notify,
                                       user_data);
}

static cl_program create_program(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_int *code) {
    sources++;
    return driver.clCreateProgramWithSource(context, count, strings, lengths, code);
}

static cl_int launch(LAUNCH_PARAMETERS) {
    char name[KERNEL_NAME];
    bool ours = is_ours(kernel, name);
    if ((ours && lacks_memory) || (launches_to_refusal && --launches_to_refusal == 0))
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (ours || *name == 'X')
        memcpy(last_kernel, name, sizeof name);
    return LAUNCH;
}

static void CL_CALLBACK note_release(cl_mem buffer, void *size) {
    (void)buffer;
    __atomic_fetch_sub(&live_bytes, *(size_t *)size, __ATOMIC_RELAXED);
    free(size);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                            cl_int *errcode_ret) {
    cl_mem buffer = driver.clCreateBuffer(context, flags, size, host_ptr, errcode_ret);
    size_t *noted = malloc(sizeof size),
           now = __atomic_add_fetch(&live_bytes, size, __ATOMIC_RELAXED);
    require(buffer && noted, "no buffer");
    *noted = size;
    most_bytes = now > most_bytes ? now : most_bytes;
    clSetMemObjectDestructorCallback(buffer, note_release, noted);
    return buffer;
}

static void open_queue(cl_command_queue_properties properties) {
    current = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    require((queue = clCreateCommandQueue(current, device, properties, NULL)), "no queue");
}

/* Whole numbers make every order of summation exact, and thirds make the order matter. */
static cl_mem numbers(size_t count, float unit) {
    float *values = malloc(count * sizeof *values);
    require(values, "no memory");
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i % 7) * unit;
    cl_mem buffer =
        clCreateBuffer(current, CL_MEM_COPY_HOST_PTR, count * sizeof *values, values, NULL);
    free(values);
    return buffer;
}

static float element_of(cl_mem buffer, size_t index, const cl_event *after) {
    float value;
    require(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value,
                                 after != NULL, after, NULL),
            "no result");
    return value;
}

/* An element of the row-major product of two such matrices of whole numbers. */
static float expected(size_t a_start, size_t b_start, size_t n, size_t k) {
    size_t sum = 0;
    for (size_t p = 0; p < k; p++)
        sum += (a_start + p) % 7 * ((b_start + p * n) % 7);
    return (float)sum;
}

static void multiply(size_t m, size_t n, size_t k, cl_mem a, cl_mem b, cl_mem c, size_t c_offset,
                     cl_event *event) {
    require(!CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, m, n, k, 1,
                          a, 0, k, b, 0, n, 0, c, c_offset, n, &queue, event),
            "a call failed");
}

static void check_product(size_t m, size_t n, size_t k) {
    cl_mem a = numbers(m * k, 1), b = numbers(k * n, 1), c = numbers(m * n, 1);
    multiply(m, n, k, a, b, c, 0, NULL);
    require(element_of(c, m * n - 1, NULL) == expected((m - 1) * k, n - 1, n, k), "a wrong result");
    clReleaseMemObject(a), clReleaseMemObject(b), clReleaseMemObject(c);
}

enum { SIDE = 20, DEEP = 30000 };

static void deep_product(void) {
    check_product(SIDE, SIDE, DEEP);
}

/* Calls that each borrow a buffer are all under way at once, and each is awaited by its event. */
static void out_of_order(void) {
    enum { CALLS = 12 };
    cl_event events[CALLS];
    open_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem a = numbers((size_t)SIDE * DEEP, 1), b = numbers((size_t)SIDE * DEEP, 1), c[CALLS];
    for (size_t i = 0; i < CALLS; i++)
        multiply(SIDE, SIDE, DEEP - 100 * i, a, b, c[i] = numbers((size_t)SIDE * SIDE, 1), 0,
                 &events[i]);
    for (size_t i = 0; i < CALLS; i++)
        require(element_of(c[i], 3, &events[i]) == expected(0, 3, SIDE, DEEP - 100 * i),
                "a wrong result");
    open_queue(0);
}

static void same_bits(void) {
    cl_mem a = numbers((size_t)SIDE * DEEP, 1.0F / 3), c = numbers((size_t)SIDE * SIDE, 1);
    float first = 0;
    for (int i = 0; i < 30; i++) {
        multiply(SIDE, SIDE, DEEP, a, a, c, 0, NULL);
        first = i ? first : element_of(c, 5, NULL);
        require(element_of(c, 5, NULL) == first, "the bits differ");
    }
}

/* The offsets are in no order, and each item has its own scalars. */
static void uneven_batch(void) {
    enum { ITEMS = 5, SIZE = SIDE * SIDE };
    static const size_t inputs[ITEMS] = {9, 0, 9, 31, 2},
                        outputs[ITEMS] = {800, 0, 1600, 400, 1200};
    static const float alphas[ITEMS] = {1, 2, 3, 4, 5}, betas[ITEMS] = {0, 1, 0, 2, 3};
    cl_mem a = numbers((size_t)ITEMS * SIZE, 1), c = numbers((size_t)ITEMS * SIZE, 1);
    require(!CLBlastSgemmBatched(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo,
                                 SIDE, SIDE, SIDE, alphas, a, inputs, SIDE, a, outputs, SIDE, betas,
                                 c, outputs, SIDE, ITEMS, &queue, NULL),
            "a call failed");
    for (size_t i = 0; i < ITEMS; i++)
        require(element_of(c, outputs[i] + 1, NULL) ==
                    alphas[i] * expected(inputs[i], outputs[i] + 1, SIDE, SIDE) +
                        betas[i] * (float)((outputs[i] + 1) % 7),
                "a wrong result");
}

/* None of these calls can start before the last is queued. Each could have a megabyte of copies. */
static void many_queued(void) {
    cl_mem a = numbers(90000, 1), c = numbers(90000, 1);
    cl_event gate = clCreateUserEvent(current, NULL);
    size_t before = most_bytes = live_bytes;
    clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
    for (int i = 0; i < 150; i++) {
        multiply(290, 290, 290, a, a, c, 0, NULL);
        require(!CLBlastSgemmStridedBatched(CLBlastLayoutRowMajor, CLBlastTransposeNo,
                                            CLBlastTransposeNo, 130, 130, 130, 1, a, 0, 130, 16900,
                                            a, 0, 130, 16900, 0, c, 0, 130, 16900, 4, &queue, NULL),
                "a call failed");
    }
    clSetUserEventStatus(gate, CL_COMPLETE);
    require(element_of(c, 0, NULL) == expected(0, 0, 130, 130), "a wrong result");
    require(most_bytes - before < 65 << 20, "the calls' buffers piled up");
}

static cl_uint references(void) {
    cl_uint count = 0;
    clGetContextInfo(current, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL);
    return count;
}

/* A buffer and a program each hold their context. The driver lets go of a command a little late. */
static void clear_cache(void) {
    open_queue(0);
    cl_uint before = references();
    deep_product();
    require(references() > before, "nothing was kept");
    CLBlastClearCache();
    for (int wait = 0; wait < 5000 && references() > before; wait++)
        usleep(1000);
    require(references() == before, "something is still held");
    deep_product();
}

static void *in_thread(void *unused) {
    deep_product();
    return unused;
}

/* The driver's compiler needs more than that, so the kernel is built first. */
static void small_stack(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    deep_product();
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 64 << 10);
    require(!pthread_create(&thread, &attributes, in_thread, NULL) && !pthread_join(thread, NULL),
            "no thread");
}

/* The kernel comes from the binary of the first context. */
static void later_context(void) {
    deep_product();
    size_t before = sources;
    open_queue(0);
    deep_product();
    require(sources == before, "a source was compiled again");
}

static void no_memory(void) {
    lacks_memory = true;
    deep_product();
    lacks_memory = false;
}

static void no_build(void) {
    breaks_builds = true;
    open_queue(0);
    deep_product();
    breaks_builds = false;
}

enum { ORDER = 150, SIDES = 9 };

static int solve(cl_mem t, cl_mem x) {
    return CLBlastStrsm(CLBlastLayoutRowMajor, CLBlastSideLeft, CLBlastTriangleLower,
                        CLBlastTransposeNo, CLBlastDiagonalNonUnit, ORDER, SIDES, 1, t, 0, ORDER, x,
                        0, SIDES, &queue, NULL);
}

/* Random entries give a triangle a condition number that grows exponentially with its order. In
 * place of a kernel, this case prints the residual, in millionths of what its terms add up to. */
static void ill_conditioned(void) {
    static float t[ORDER][ORDER], b[ORDER][SIDES], x[ORDER][SIDES];
    uint32_t random = 1;
    for (size_t i = 0; i < ORDER; i++) {
        for (size_t j = 0; j <= i; j++) {
            random = random * 1664525 + 1013904223;
            t[i][j] = (float)(random >> 8) / (1 << 23) - 1 + (float)(i == j) * 1.1F;
            for (size_t side = 0; side < SIDES; side++)
                b[i][side] += t[i][j] * (float)((j + side) % 5);
        }
    }
    cl_mem solved = clCreateBuffer(current, CL_MEM_COPY_HOST_PTR, sizeof b, b, NULL);
    require(!solve(clCreateBuffer(current, CL_MEM_COPY_HOST_PTR, sizeof t, t, NULL), solved) &&
                !clEnqueueReadBuffer(queue, solved, CL_TRUE, 0, sizeof x, x, 0, NULL, NULL),
            "a call failed");
    double worst = 0;
    for (size_t at = 0; at < (size_t)ORDER * SIDES; at++) {
        double residual = -(double)b[at / SIDES][at % SIDES], size = 1e-30;
        for (size_t j = 0; j <= at / SIDES; j++) {
            double term = (double)t[at / SIDES][j] * (double)x[j][at % SIDES];
            residual += term;
            size += fabs(term);
        }
        worst = fabs(residual) / size <= worst ? worst : fabs(residual) / size;
    }
    snprintf(last_kernel, sizeof last_kernel, "%.3f", 1e6 * worst);
}

/* The third launch comes after B has changed, so its failure is reported and nothing is repeated.
 */
static void solve_cut_short(void) {
    cl_mem t = numbers((size_t)ORDER * ORDER, 1), x = numbers((size_t)ORDER * SIDES, 1);
    launches_to_refusal = 3;
    require(solve(t, x) == CL_MEM_OBJECT_ALLOCATION_FAILURE && !launches_to_refusal,
            "a failure was hidden");
    /* PoCL crashes if the process ends while it compiles the earlier steps. */
    clFinish(queue);
}

/* C starts past element 2^31. Untouched, the buffer takes no memory. The bits are those of 1
 * and 20. */
static void far_in_half(void) {
    const size_t offset = ((size_t)1 << 31) + 5, size = (size_t)SIDE * SIDE;
    cl_half values[SIDE * SIDE], one = 0x3c00;
    for (size_t i = 0; i < size; i++)
        values[i] = one;
    cl_mem a = clCreateBuffer(current, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL),
           c = clCreateBuffer(current, 0, (offset + size) * sizeof one, NULL, NULL);
    require(!CLBlastHgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SIDE, SIDE,
                          SIDE, one, a, 0, SIDE, a, 0, SIDE, 0, c, offset, SIDE, &queue, NULL) &&
                !clEnqueueReadBuffer(queue, c, CL_TRUE, offset * sizeof one, sizeof values, values,
                                     0, NULL, NULL) &&
                values[0] == 0x4d00 && values[size - 1] == 0x4d00,
            "a wrong result");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"deep-product", deep_product},
                 {"out-of-order", out_of_order},
                 {"same-bits", same_bits},
                 {"uneven-batch", uneven_batch},
                 {"many-queued", many_queued},
                 {"clear-cache", clear_cache},
                 {"small-stack", small_stack},
                 {"later-context", later_context},
                 {"no-memory", no_memory},
                 {"no-build", no_build},
                 {"far-in-half", far_in_half},
                 {"ill-conditioned", ill_conditioned},
                 {"solve-cut-short", solve_cut_short}};
    cl_platform_id platform;
    require(!clGetPlatformIDs(1, &platform, NULL) &&
                !clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL),
            "no device");
    cl_icd_dispatch *table = open_driver(device);
    table->clEnqueueNDRangeKernel = launch;
    table->clBuildProgram = build;
    table->clCreateProgramWithSource = create_program;
    table->clCreateBuffer = create_buffer;
    open_queue(0);
    for (int i = 1; i < argc; i++) {
        for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
            if (strcmp(argv[i], cases[c].name) != 0)
                continue;
            cases[c].run();
            printf("%s:%s\n", argv[i], last_kernel);
        }
    }
    return 0;
}
