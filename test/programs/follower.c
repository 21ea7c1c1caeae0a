/* Makes the calls that test/programs/expected_paths.c prints, without launching their kernels:
 *
 *     follower [-a DATABASE | -d DATABASE] <CALLS
 *
 * For each it prints the path that it took, and on the indirect path the kernel's MWG. -a applies
 * the database through the C library. -d makes the calls, which must be plain GEMM, through a
 * dispatcher, and requires that the dispatcher names the same path. */
#include <switchpoint/switchpoint.h>

#include "driver_hooks.h"
#include "require.h"

#include <clblast_c.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

enum { SOME = 16, MOST_BATCH = 9, MOST_PROGRAMS = 64 };
static const char *path;
static long tile;

static long tile_of(cl_program program) {
    static struct {
        cl_program program;
        long tile;
    } known[MOST_PROGRAMS];
    static char source[1 << 20];
    size_t at = 0;
    while (at + 1 < MOST_PROGRAMS && known[at].program && known[at].program != program)
        at++;
    if (known[at].program != program) {
        clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
        const char *define = strstr(source, "#define MWG ");
        known[at].program = program;
        known[at].tile = define ? strtol(define + strlen("#define MWG "), NULL, 10) : -1;
    }
    return known[at].tile;
}

EXPORTED cl_kernel clCreateKernel(cl_program program, const char *kernel_name,
                                  cl_int *errcode_ret) {
    if (strncmp(kernel_name, "Xgem", 4) == 0) {
        path = kernel_name[4] == 'v'           ? "gemv"
               : strstr(kernel_name, "Direct") ? "direct"
                                               : "indirect";
        tile = *path == 'i' ? tile_of(program) : 0;
    }
    return (__extension__(__typeof__(clCreateKernel) *)
                dlsym(RTLD_NEXT, "clCreateKernel"))(program, kernel_name, errcode_ret);
}

static cl_int launch(LAUNCH_PARAMETERS) {
    static char ours[KERNEL_NAME];
    char name[KERNEL_NAME];
    if (is_ours(kernel, name)) {
        path = memcpy(ours, name, sizeof name);
        tile = 0;
    }
    (void)dimensions, (void)start, (void)items, (void)group, (void)waits, (void)wait_list;
    return event ? clEnqueueMarkerWithWaitList(on, 0, NULL, event) : CL_SUCCESS;
}

/* The members have the order of a line. */
typedef struct call {
    size_t m, n, k, batch, layout, transa, transb, side, uplo, diag, traits;
} call;

typedef struct matrix {
    cl_mem buffer;
    size_t offset, ld, stride, offsets[MOST_BATCH];
} matrix;

static matrix place(const call *x, cl_mem buffer, size_t rows, size_t columns, size_t transpose) {
    bool by_rows = (x->layout == CLBlastLayoutRowMajor) == (transpose == CLBlastTransposeNo);
    matrix o = {buffer, x->traits & 2 ? SOME : 0,
                .ld = (by_rows ? columns : rows) + (x->traits & 4 ? SOME : 0)};
    o.stride = o.ld * (by_rows ? rows : columns);
    for (size_t i = 0; i < MOST_BATCH; i++)
        o.offsets[i] = o.offset + i * o.stride;
    return o;
}

#define SIDED (CLBlastLayout) x->layout, (CLBlastSide)x->side, (CLBlastTriangle)x->uplo
#define AT(o) (o).buffer, (o).offset, (o).ld
#define PRODUCT                                                                                    \
    (CLBlastLayout) x->layout, (CLBlastTranspose)x->transa, (CLBlastTranspose)x->transb, x->m,     \
        x->n, x->k

static int make(const char *routine, const call *x, const cl_mem *buffers, cl_command_queue *queue,
                const sp_dispatcher *dispatcher) {
    const size_t no = CLBlastTransposeNo;
    bool general = strncmp(routine, "gemm", 4) == 0;
    float alphas[MOST_BATCH] = {1}, betas[MOST_BATCH] = {x->traits & 1 ? 0 : 1};
    matrix a = place(x, buffers[0], general ? x->m : x->k, x->k, x->transa),
           b = place(x, buffers[1], general ? x->k : x->m, x->n, general ? x->transb : no),
           c = place(x, buffers[2], x->m, x->n, no);
    sp_gemm_arguments arguments = {32,    (int)x->layout, (int)x->transa, (int)x->transb,
                                   x->m,  x->n,           x->k,           alphas,
                                   AT(a), AT(b),          betas,          AT(c)};
    if (dispatcher) {
        int code = sp_dispatcher_gemm(dispatcher, &arguments, queue, NULL);
        require(strcmp(sp_dispatcher_path(dispatcher, &arguments), path) == 0, "another path");
        return code;
    }
    if (strcmp(routine, "gemm") == 0)
        return CLBlastSgemm(PRODUCT, 1, AT(a), AT(b), *betas, AT(c), queue, NULL);
    if (strcmp(routine, "gemm-batched") == 0)
        return CLBlastSgemmBatched(PRODUCT, alphas, a.buffer, a.offsets, a.ld, b.buffer, b.offsets,
                                   b.ld, betas, c.buffer, c.offsets, c.ld, x->batch, queue, NULL);
    if (general)
        return CLBlastSgemmStridedBatched(PRODUCT, 1, AT(a), a.stride, AT(b), b.stride, *betas,
                                          AT(c), c.stride, x->batch, queue, NULL);
    if (strcmp(routine, "trmm") == 0)
        return CLBlastStrmm(SIDED, (CLBlastTranspose)x->transa, (CLBlastDiagonal)x->diag, x->m,
                            x->n, 1, AT(a), AT(c), queue, NULL);
    return CLBlastSsymm(SIDED, x->m, x->n, 1, AT(a), AT(b), *betas, AT(c), queue, NULL);
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    cl_device_id device = NULL;
    require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS,
            "no device");
    open_driver(device)->clEnqueueNDRangeKernel = launch;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    sp_database *database = NULL;
    sp_dispatcher *dispatcher = NULL;
    if (argc == 3)
        require(sp_database_open(argv[2], &database, NULL) == SP_OK &&
                    (argv[1][1] == 'a'
                         ? sp_database_apply(database, device, NULL, NULL)
                         : sp_dispatcher_open(database, device, &dispatcher, NULL)) == SP_OK,
                "no database");
    cl_mem buffers[3];
    for (size_t i = 0; i < 3; i++)
        buffers[i] =
            clCreateBuffer(context, 0, sizeof(float) * MOST_BATCH * 4200 * 4200, NULL, NULL);
    for (char line[256], *rest; fgets(line, sizeof line, stdin); clFinish(queue)) {
        const char *routine = strtok_r(line, " ", &rest);
        size_t numbers[sizeof(call) / sizeof(size_t)];
        call x;
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
            numbers[i] = strtoul(rest, &rest, 10);
        memcpy(&x, numbers, sizeof x);
        require(make(routine, &x, buffers, &queue, dispatcher) == CLBlastSuccess, "a call failed");
        printf("%s %ld\n", path, tile);
    }
    return 0;
}
