/* What a program pays besides its calls' own time:
 *
 *     costs first | contexts | queue | memory | choose DATABASE
 *
 * It prints one number. bench/dispatch.sh says what each is. */
#include <switchpoint/switchpoint.h>

#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { ELEMENTS = 1 << 18, CONTEXTS = 30, CALLS = 10000 };
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem a, c;

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void open_context(void) {
    static float zeros[ELEMENTS];
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
    c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
}

static void multiply(size_t side, size_t k) {
    if (CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, side, side, k,
                     1, a, 0, k, a, 0, side, 0, c, 0, side, &queue, NULL))
        exit(1);
}

static double one_job(void) {
    double start = now_ms();
    open_context();
    multiply(64, 64);
    clFinish(queue);
    return now_ms() - start;
}

/* The calls wait for an event, so that the host alone is at work. Every second one has a long k.
 * Returns the microseconds of each. */
static double queue_calls(int count) {
    multiply(8, 30000);
    clFinish(queue);
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
    double start = now_ms();
    for (int i = 0; i < count; i++)
        multiply(i % 2 ? 8 : 130, i % 2 ? 30000 : 130);
    double ms = now_ms() - start;
    clSetUserEventStatus(gate, CL_COMPLETE);
    clFinish(queue);
    return 1e3 * ms / count;
}

/* Reads and checks a call's arguments and buffers, and chooses its variant. */
static double choose(const char *file) {
    sp_database *database;
    sp_dispatcher *dispatcher;
    const float one = 1;
    if (sp_database_open(file, &database, NULL) != SP_OK ||
        sp_dispatcher_open(database, device, &dispatcher, NULL) != SP_OK)
        exit(1);
    sp_gemm_arguments x = {32,
                           CLBlastLayoutRowMajor,
                           CLBlastTransposeNo,
                           CLBlastTransposeNo,
                           1,
                           1,
                           1,
                           &one,
                           a,
                           0,
                           500,
                           a,
                           0,
                           500,
                           &one,
                           c,
                           0,
                           500};
    sp_dispatcher_gemm(dispatcher, &x, &queue, NULL);
    clFinish(queue);
    double start = now_ms();
    for (size_t i = 0; i < (size_t)100 * CALLS; i++) {
        x.m = 1 + i % 40;
        x.n = 1 + i % 499;
        x.k = 1 + i % 401;
        sp_dispatcher_path(dispatcher, &x);
    }
    return 1e3 * (now_ms() - start) / (100 * CALLS);
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    double start = now_ms(), figure = 0;
    if (argc < 2 || clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 2;
    one_job();
    if (strcmp(argv[1], "first") == 0) {
        figure = now_ms() - start;
    } else if (strcmp(argv[1], "contexts") == 0) {
        for (int i = 0; i < CONTEXTS; i++)
            figure += one_job() / CONTEXTS;
    } else if (strcmp(argv[1], "queue") == 0) {
        figure = queue_calls(200);
    } else if (strcmp(argv[1], "memory") == 0) {
        struct rusage usage;
        queue_calls(CALLS);
        getrusage(RUSAGE_SELF, &usage);
        figure = (double)usage.ru_maxrss / 1e3;
    } else if (argc == 3) {
        figure = choose(argv[2]);
    }
    printf("%.3f\n", figure);
    return 0;
}
