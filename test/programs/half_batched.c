/* Shows how CLBlast's batched GEMMs read alpha and beta in half precision. It knows only CLBlast.
 *
 * Every matrix is 1x1. With A = B = 1 and C = 0 a call returns the alpha that the kernel used, and
 * with A = B = 0 and C = 1 its beta. Each line has a path, a kind of call, and those values for
 * every item of the batch.
 *
 * xgemmbatched.cpp copies the scalars into buffers of halves, and the kernels read those as
 * real_arg, which is float. So item i gets the float made of halves 2i and 2i + 1, and the second
 * half of the batch reads past the buffer. The halves 0 and 2.125 have the bits of the float 3, and
 * 0 and 2.3125 those of 5. A planted value is a float of 11 behind the halves. The strided routine
 * converts its scalars on the host, and is right. Oclgrind cannot confirm this, since it lacks
 * cl_khr_fp16.
 *
 * It interposes clCreateBuffer to plant values behind CLBlast's buffers, so link with -rdynamic. */
#include <clblast_c.h>
#include <clblast_half.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEXT(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

/* The header has these inline, and the library does not export them. */
extern half FloatToHalf(float value);
extern float HalfToFloat(half value);

enum { MOST = 4 };
/* The upper 16 bits of these floats. As halves, the same bits are 2.125, 2.3125 and so on. */
enum { FLOAT_3 = 0x4040, FLOAT_5 = 0x40A0, FLOAT_7 = 0x40E0, FLOAT_9 = 0x4110, FLOAT_11 = 0x4130 };

static cl_context own_context;
static cl_command_queue queue;
/* If not 0, a buffer of this size gets twice the room, filled with floats of 11. */
static size_t planted_size;

static void must(cl_int code) {
    if (code == CL_SUCCESS)
        return;
    fprintf(stderr, "half_batched: status %d\n", code);
    exit(1);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    cl_half floats[2 * MOST] = {0, FLOAT_11, 0, FLOAT_11, 0, FLOAT_11, 0, FLOAT_11};
    if (host_ptr || size != planted_size)
        return NEXT(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
    return NEXT(clCreateBuffer)(context, flags | CL_MEM_COPY_HOST_PTR, 2 * size, floats,
                                errcode_ret);
}

static cl_mem filled(float value) {
    cl_half data[MOST];
    for (size_t i = 0; i < MOST; i++)
        data[i] = FloatToHalf(value);
    cl_int code;
    cl_mem buffer = clCreateBuffer(own_context, CL_MEM_COPY_HOST_PTR, sizeof data, data, &code);
    must(code);
    return buffer;
}

static void probe(const char *path, const char *kind, size_t batch, const cl_half *alphas,
                  const cl_half *betas) {
    static const size_t offsets[MOST] = {0, 1, 2, 3};
    printf("%s %s", path, kind);
    for (int of_beta = 0; of_beta < 2; of_beta++) {
        cl_mem ab = filled(of_beta ? 0 : 1), c = filled(of_beta ? 1 : 0);
        if (strcmp(kind, "strided") == 0)
            must(CLBlastHgemmStridedBatched(CLBlastLayoutRowMajor, CLBlastTransposeNo,
                                            CLBlastTransposeNo, 1, 1, 1, *alphas, ab, 0, 1, 1, ab,
                                            0, 1, 1, *betas, c, 0, 1, 1, batch, &queue, NULL));
        else
            must(CLBlastHgemmBatched(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo,
                                     1, 1, 1, alphas, ab, offsets, 1, ab, offsets, 1, betas, c,
                                     offsets, 1, batch, &queue, NULL));
        cl_half found[MOST];
        must(clEnqueueReadBuffer(queue, c, CL_TRUE, 0, sizeof found, found, 0, NULL, NULL));
        printf(of_beta ? " beta" : " alpha");
        for (size_t i = 0; i < batch; i++)
            printf(" %g", (double)HalfToFloat(found[i]));
        clReleaseMemObject(ab);
        clReleaseMemObject(c);
    }
    putchar('\n');
    fflush(stdout);
}

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    cl_int code;
    must(clGetPlatformIDs(1, &platform, NULL));
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    own_context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    must(code);
    queue = clCreateCommandQueue(own_context, device, 0, &code);
    must(code);

    const cl_half alphas[MOST] = {0, FLOAT_3, 0, FLOAT_5}, betas[MOST] = {0, FLOAT_7, 0, FLOAT_9};
    for (size_t indirect = 0; indirect < 2; indirect++) {
        const char *path = indirect ? "indirect" : "direct", *name = "XGEMM_MIN_INDIRECT_SIZE";
        size_t threshold = indirect ? 0 : 64;
        must(CLBlastOverrideParameters(device, "GemmRoutine", CLBlastPrecisionHalf, 1, &name,
                                       &threshold));
        probe(path, "untouched", MOST, alphas, betas);
        planted_size = sizeof alphas;
        probe(path, "planted", MOST, alphas, betas);
        planted_size = sizeof *alphas;
        probe(path, "planted", 1, alphas, betas);
        planted_size = 0;
        probe(path, "strided", 2, alphas + 1, betas + 1);
    }
    return 0;
}
