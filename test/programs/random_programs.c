/* Seeded random programs that know only CLBlast, for the differential test:
 *
 *     random_programs [-k KINDS] [-a DATABASE | -d DATABASE] STOCK_T FIRST_SEED COUNT
 *
 * Each program makes a few calls. They mix routines, layouts, offsets, strides, bad arguments,
 * scratch buffers, buffer flags, overlapping operands, threads, user events and new contexts. Near
 * the end the driver refuses some launches, and then programs also override parameters themselves.
 * All numbers are small and whole, so every order of summation gives the same bits. The exception
 * is a long sum, which must have five right digits.
 *
 * A call prints a line: its seed and number, what it is, "right" or "WRONG", its status, and a hash
 * of its whole output buffer. It is WRONG if a general product or a SYR2K differs from the host's
 * in a sample of its elements, or if a kernel read a write-only buffer. After a "|" come the main
 * kernel that ran and the size of its work-groups.
 *
 * A call that must stay on stock CLBlast has that kernel before the "|" too. If its work-items
 * race, or its launch was refused, its line leaves out what chance decides.
 *
 * -k keeps to the first KINDS routines. -a applies a database through the C library, and -d makes
 * the plain GEMM calls through a dispatcher. Built with WITH_HEADER it applies the generated
 * header, and with IN_COMPLEX it computes in precision 3232. With LARGEST_BUFFER set, as for
 * lean.c, it makes no call whose copies stock CLBlast could not allocate. */
#include "driver_hooks.h"
#include "require.h"

#include <clblast_c.h>

#include <complex.h>
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined WITH_HEADER
#define SWITCHPOINT_IMPLEMENTATION
#include "switchpoint_db.h"
#elif defined WITH_LIBRARY
#include <switchpoint/switchpoint.h>
static sp_dispatcher *dispatcher;
#endif

#ifdef IN_COMPLEX
typedef float complex number;
typedef cl_float2 scalar;
#define ROUTINE(name) CLBlastC##name
#define CLBlastCger CLBlastCgeru
#define CLBlastCdot CLBlastCdotu
#define AMAX_ROUTINE CLBlastiCamax
#define SCALAR(x) ((scalar){{crealf(x), cimagf(x)}})
enum { PRECISION = 3232 };
#else
typedef float number, scalar;
#define ROUTINE(name) CLBlastS##name
#define AMAX_ROUTINE CLBlastiSamax
#define SCALAR(x) (x)
enum { PRECISION = 32 };
#endif

enum {
    GEMM,
    STRIDED,
    BATCHED,
    LONG_SUM,
    AMAX,
    GEMV,
    SYRK,
    AXPY,
    SYMM,
    TRMM,
    TRSM,
    SYR2K,
    GER,
    DOT,
    GBMV,
    KINDS
};
static const char *const kind_names[KINDS] = {"gemm", "strided", "batched", "long-sum", "amax",
                                              "gemv", "syrk",    "axpy",    "symm",     "trmm",
                                              "trsm", "syr2k",   "ger",     "dot",      "gbmv"};
/* How C shares memory with A, or the items of a batch with each other. */
enum { APART, SAME_BUFFER, SUB_BUFFER, SAME_HOST_MEMORY, ONE_OUTPUT, SHARINGS };
static const char *const sharing_names[SHARINGS] = {"", " in-place", " sub-buffer",
                                                    " same-host-memory", " one-output"};
enum { MOST_CALLS = 6, MOST_BATCH = 3, LONG_SUM_TERMS = 240000 };

typedef struct operand {
    size_t rows, columns, offset, ld, stride, length;
    bool by_rows, conjugated;
    cl_mem_flags flags;
    char *memory;
    number *values;
    cl_mem buffer;
} operand;

typedef struct call {
    uint64_t random;
    int kind;
    CLBlastLayout layout;
    CLBlastTranspose transa, transb;
    CLBlastSide side;
    CLBlastTriangle uplo;
    size_t m, n, k, batch;
    number alpha, beta;
    operand a, b, c;
    int sharing;
    bool spoilt;
    int refused_launch; /* the number, from 1, of the main kernel whose launch is refused */
    char line[256];
} call;

static cl_device_id device;
static cl_context context;
static unsigned kinds = KINDS;
static size_t stock_threshold;
static _Thread_local char main_kernel[KERNEL_NAME];
static _Thread_local bool read_output, is_main;
static _Thread_local int launches_to_refusal;

__attribute__((visibility("default"))) cl_kernel
clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
    if ((is_main = *kernel_name == 'X'))
        snprintf(main_kernel, sizeof main_kernel, "%s", kernel_name);
    /* GEMV multiplies C by beta, and the batched GEMMs copy it in before they copy it back. */
    read_output |= strstr(kernel_name, "Xgemv") || strstr(kernel_name, "CopyMatrixStrided") ||
                   strstr(kernel_name, "CopyMatrixBatched") ||
                   strstr(kernel_name, "TransposeMatrixStrided") ||
                   strstr(kernel_name, "TransposeMatrixBatched");
    return (__extension__(__typeof__(clCreateKernel) *)
                dlsym(RTLD_NEXT, "clCreateKernel"))(program, kernel_name, errcode_ret);
}

/* CLBlast launches a kernel before it creates the next, but for the two of a reduction. */
static cl_int launch(LAUNCH_PARAMETERS) {
    char name[KERNEL_NAME];
    if (is_ours(kernel, name)) {
        is_main = true;
        memcpy(main_kernel, name, sizeof name);
    }
    if (is_main && launches_to_refusal && --launches_to_refusal == 0)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    size_t used = strlen(main_kernel);
    if (is_main && group)
        snprintf(main_kernel + used, sizeof main_kernel - used, "/%zu", *group);
    return LAUNCH;
}

static size_t below(uint64_t *random, size_t limit) {
    uint64_t z = *random += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (size_t)((z ^ z >> 31) % limit);
}

static bool one_in(uint64_t *random, size_t count) {
    return below(random, count) == 0;
}

static number small(uint64_t *random) {
    number value = (float)below(random, 5) - 2;
#ifdef IN_COMPLEX
    value += ((float)below(random, 3) - 1) * I;
#endif
    return value;
}

static void draw_sizes(call *x) {
    uint64_t *r = &x->random;
    size_t *sides[] = {&x->m, &x->n, &x->k}, style = below(r, 20);
    for (size_t i = 0; i < 3; i++)
        *sides[i] = style < 7    ? 64 * (1 + below(r, 2))
                    : style < 10 ? 16 * (2 + below(r, 6))
                                 : 20 + below(r, 120);
    if (x->kind > BATCHED)
        return;
    bool limited = getenv("LARGEST_BUFFER");
    if (style >= 16)
        *sides[below(r, 2)] = 1 + below(r, 3);
    if (style >= 16 && x->kind == GEMM)
        x->k = 64 * (2 + below(r, 8));
    /* Small operands with large padded copies. */
    if (style == 15 && limited)
        x->m = x->n = 5, x->k = 20000, x->batch = 1, x->layout = CLBlastLayoutRowMajor,
        x->transa = x->transb = CLBlastTransposeNo;
    /* Stock CLBlast takes the indirect path. */
    if (style == 15 && !limited && one_in(r, 3))
        x->m = x->n = x->k = (stock_threshold + 63) / 64 * 64 + 5 * below(r, 2);
}

static void place(call *x, operand *o, size_t rows, size_t columns, CLBlastTranspose transpose,
                  bool plain) {
    uint64_t *r = &x->random;
    *o = (operand){rows, columns, .flags = CL_MEM_READ_WRITE};
    o->by_rows = (x->layout == CLBlastLayoutRowMajor) == (transpose == CLBlastTransposeNo);
    o->conjugated = transpose == CLBlastTransposeConjugate;
    o->offset = plain || !one_in(r, 3) ? 0 : one_in(r, 2) ? 16 : 1 + below(r, 9);
    o->ld = (o->by_rows ? columns : rows) + (plain || !one_in(r, 4) ? 0 : 1 + below(r, 8));
    size_t size = (o->by_rows ? rows : columns) * o->ld;
    o->stride = one_in(r, 2) ? size : o != &x->c && one_in(r, 2) ? 0 : size + 8;
    /* There is room for the reads of a kernel that ignores the stride. */
    o->length = o->offset + x->batch * (size + 8);
    if (o == &x->c ? x->kind <= BATCHED && x->beta == 0 && one_in(r, 3) : one_in(r, 4))
        o->flags = o == &x->c ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY;
    if (o == &x->c && one_in(r, 8))
        o->flags |= CL_MEM_HOST_READ_ONLY;
    o->flags |= one_in(r, 12) ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
}

static size_t at(const operand *o, size_t item, size_t row, size_t column) {
    return o->offset + item * o->stride +
           (o->by_rows ? row * o->ld + column : column * o->ld + row);
}

static number element(const operand *o, size_t item, size_t row, size_t column) {
    number value = o->values[at(o, item, row, column)];
#ifdef IN_COMPLEX
    value = o->conjugated ? conjf(value) : value;
#endif
    return value;
}

/* C takes the place of A, whose buffer has room for both. */
static void share_memory(call *x) {
    uint64_t *r = &x->random;
    if (x->batch > 1 && one_in(r, 8) && x->m > 1 && x->n > 1) {
        x->sharing = ONE_OUTPUT;
        x->c.stride = x->kind == BATCHED && one_in(r, 2) ? 0 : x->c.ld;
    } else if (x->kind != LONG_SUM && x->kind != AMAX && x->kind != DOT && x->k < 1000 &&
               one_in(r, x->m >= stock_threshold ? 2 : 8)) {
        x->sharing = SAME_BUFFER + (int)below(r, 3);
        x->a.flags = x->c.flags =
            x->sharing == SAME_HOST_MEMORY ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
        x->a.length = x->c.length = x->a.length + x->c.length;
        x->c.offset = x->a.offset;
    }
}

static void draw(call *x, bool may_refuse) {
    uint64_t *r = &x->random;
    const CLBlastTranspose no = CLBlastTransposeNo;
    x->kind = (int)(one_in(r, 3) ? GEMM : below(r, one_in(r, 2) ? BATCHED + 1 : kinds));
    if (may_refuse && one_in(r, 2)) {
        x->kind = one_in(r, 2) ? GEMM : SYR2K;
        x->refused_launch = x->kind == GEMM ? 1 : 2;
    }
    x->layout = (CLBlastLayout)(CLBlastLayoutRowMajor + below(r, 2));
    x->transa = (CLBlastTranspose)(no + below(r, x->kind == SYRK || x->kind == SYR2K ? 2 : 3));
    x->transb = (CLBlastTranspose)(no + below(r, 3));
    x->side = (CLBlastSide)(CLBlastSideLeft + below(r, 2));
    x->uplo = (CLBlastTriangle)(CLBlastTriangleUpper + below(r, 2));
    x->batch = x->kind == STRIDED || x->kind == BATCHED ? 1 + below(r, MOST_BATCH) : 1;
    x->alpha = x->refused_launch || one_in(r, 2) ? 1 : small(r);
    x->beta = x->refused_launch ? 1 : one_in(r, 2) ? 0 : small(r);
    draw_sizes(x);
    bool plain = one_in(r, 3) || x->k > 1000, update = x->kind == SYRK || x->kind == SYR2K,
         square = x->kind >= SYMM && x->kind <= TRSM;
    x->spoilt = !x->refused_launch && one_in(r, 25);
    if (x->kind == LONG_SUM)
        x->m = x->n = 1, x->k = LONG_SUM_TERMS, plain = true;
    x->n = update ? x->m : x->n;
    size_t order = x->side == CLBlastSideLeft ? x->m : x->n;
    place(x, &x->a, square ? order : x->m, square ? order : x->k,
          square || x->kind == GEMV || x->kind == GBMV ? no : x->transa, plain);
    place(x, &x->b, update || square ? x->m : x->k, update ? x->k : x->n,
          update   ? x->transa
          : square ? no
                   : x->transb,
          plain);
    place(x, &x->c, x->m, x->n, no, plain);
    if (!x->refused_launch)
        share_memory(x);
}

/* The memory that a buffer uses is aligned as malloc's is, and no better unless ALIGNED_MEMORY is
 * set. */
static void fill(call *x, operand *o) {
    size_t bytes = o->length * sizeof(number);
    require((o->memory = aligned_alloc(256, (2 * bytes + 511) / 256 * 256)), "no memory");
    number *used =
        (number *)(void *)(o->memory +
                           (x->sharing == SAME_HOST_MEMORY || getenv("ALIGNED_MEMORY") ? 0 : 16));
    o->values = used + o->length;
    for (size_t i = 0; i < o->length; i++)
        o->values[i] = o == &x->c && x->kind <= BATCHED && x->beta == 0 ? NAN
                       : x->kind == LONG_SUM                            ? 0.1F
                                                                        : small(&x->random);
    /* With entries only in even rows and odd columns, the inverse is whole too. */
    for (size_t i = 0; x->kind == TRSM && o == &x->a && i < o->rows * o->rows; i++)
        if (i / o->rows % 2 || i % o->rows % 2 == 0)
            o->values[at(o, 0, i / o->rows, i % o->rows)] = i / o->rows == i % o->rows ? 1 : 0;
    memcpy(used, o->values, bytes);
    require((o->buffer = clCreateBuffer(context, o->flags, bytes, used, NULL)), "no buffer");
}

#define MATRIX(o) x->o.buffer, x->o.offset, x->o.ld
#define VECTOR(o) x->o.buffer, x->o.offset, 1
#define PRODUCT x->layout, x->transa, x->transb, x->m, x->n, x->k

/* A scratch buffer has the size that CLBlast asks for, or one of two fixed sizes. */
static int call_gemm(call *x, cl_command_queue *queue, cl_event *event) {
    size_t bytes = 0, style = below(&x->random, 12);
    if (style > 3 || x->spoilt) {
#ifdef WITH_LIBRARY
        if (dispatcher)
            return sp_dispatcher_gemm(dispatcher,
                                      &(sp_gemm_arguments){PRECISION, (int)x->layout,
                                                           (int)x->transa, (int)x->transb, x->m,
                                                           x->n, x->k, &x->alpha, MATRIX(a),
                                                           MATRIX(b), &x->beta, MATRIX(c)},
                                      queue, event);
#endif
        return ROUTINE(gemm)(PRODUCT, SCALAR(x->alpha), MATRIX(a), MATRIX(b), SCALAR(x->beta),
                             MATRIX(c), queue, event);
    }
    ROUTINE(GemmTempBufferSize)
    (PRODUCT, x->a.offset, x->a.ld, x->b.offset, x->b.ld, x->c.offset, x->c.ld, queue, &bytes);
    bytes = style < 2 ? (size_t)4096 << 7 * style : bytes;
    cl_mem scratch = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes ? bytes : 16, NULL, NULL);
    int code = ROUTINE(gemmWithTempBuffer)(PRODUCT, SCALAR(x->alpha), MATRIX(a), MATRIX(b),
                                           SCALAR(x->beta), MATRIX(c), queue, event, scratch);
    clReleaseMemObject(scratch);
    return code;
}

static int call_batched(const call *x, cl_command_queue *queue, cl_event *event) {
    size_t a[MOST_BATCH], b[MOST_BATCH], c[MOST_BATCH];
    scalar alphas[MOST_BATCH], betas[MOST_BATCH];
    for (size_t i = 0; i < x->batch; i++) {
        a[i] = at(&x->a, i, 0, 0), b[i] = at(&x->b, i, 0, 0), c[i] = at(&x->c, i, 0, 0);
        alphas[i] = SCALAR(x->alpha), betas[i] = SCALAR(x->beta);
    }
    return ROUTINE(gemmBatched)(PRODUCT, alphas, x->a.buffer, a, x->a.ld, x->b.buffer, b, x->b.ld,
                                betas, x->c.buffer, c, x->c.ld, x->batch, queue, event);
}

static int call_routine(call *x, cl_command_queue *q, cl_event *e) {
    scalar alpha = SCALAR(x->alpha), beta = SCALAR(x->beta);
    CLBlastDiagonal diagonal = (CLBlastDiagonal)(CLBlastDiagonalNonUnit + below(&x->random, 2));
    size_t length = x->m * (x->n < x->k ? x->n : x->k);
    switch (x->kind) {
    case GEMM:
        return call_gemm(x, q, e);
    case STRIDED:
        return ROUTINE(gemmStridedBatched)(PRODUCT, alpha, MATRIX(a), x->a.stride, MATRIX(b),
                                           x->b.stride, beta, MATRIX(c), x->c.stride, x->batch, q,
                                           e);
    case BATCHED:
        return call_batched(x, q, e);
    case GEMV:
        return ROUTINE(gemv)(x->layout, x->transa, x->m, x->k, alpha, MATRIX(a), VECTOR(b), beta,
                             VECTOR(c), q, e);
    case SYRK:
        return ROUTINE(syrk)(x->layout, x->uplo, x->transa, x->m, x->k, alpha, MATRIX(a), beta,
                             MATRIX(c), q, e);
    case AXPY:
        return ROUTINE(axpy)(length, alpha, VECTOR(a), VECTOR(c), q, e);
    case SYMM:
        return ROUTINE(symm)(x->layout, x->side, x->uplo, x->m, x->n, alpha, MATRIX(a), MATRIX(b),
                             beta, MATRIX(c), q, e);
    case TRMM:
        return ROUTINE(trmm)(x->layout, x->side, x->uplo, x->transa, diagonal, x->m, x->n, alpha,
                             MATRIX(a), MATRIX(c), q, e);
    case TRSM:
        return ROUTINE(trsm)(x->layout, x->side, x->uplo, x->transa, diagonal, x->m, x->n, alpha,
                             MATRIX(a), MATRIX(c), q, e);
    case SYR2K:
        return ROUTINE(syr2k)(x->layout, x->uplo, x->transa, x->m, x->k, alpha, MATRIX(a),
                              MATRIX(b), beta, MATRIX(c), q, e);
    case GER:
        return ROUTINE(ger)(x->layout, x->m, x->n, alpha, VECTOR(a), VECTOR(b), MATRIX(c), q, e);
    case GBMV:
        return ROUTINE(gbmv)(x->layout, x->transa, x->m, x->k, 2, 3, alpha, MATRIX(a), VECTOR(b),
                             beta, VECTOR(c), q, e);
    case AMAX:
        return AMAX_ROUTINE(length, x->c.buffer, x->c.offset, VECTOR(a), q, e);
    default:
        return ROUTINE(dot)(x->kind == DOT ? x->k * 16 : x->k, x->c.buffer, x->c.offset, VECTOR(a),
                            VECTOR(b), q, e);
    }
}

static bool sample_is_right(call *x, const number *found) {
    for (int probes = 0; probes < 200; probes++) {
        size_t item = below(&x->random, x->batch), row = below(&x->random, x->m),
               column = below(&x->random, x->n);
        if (x->kind == SYR2K)
            column = row;
        number sum = 0, old = x->beta == 0 ? 0 : x->beta * element(&x->c, item, row, column);
        for (size_t i = 0; i < x->k; i++)
            sum += x->kind == SYR2K
                       ? 2 * element(&x->a, item, row, i) * element(&x->b, item, row, i)
                       : element(&x->a, item, row, i) * element(&x->b, item, i, column);
        if (found[at(&x->c, item, row, column)] != x->alpha * sum + old)
            return false;
    }
    return true;
}

static uint64_t hash_of(const number *values, size_t count) {
    const float *parts = (const float *)values;
    uint64_t hash = 0;
    for (size_t i = 0; i < count * (PRECISION == 32 ? 1 : 2); i++) {
        /* Adding 0 drops the sign of a zero. An index has the bits of a subnormal number. */
        float part = isnan(parts[i]) ? NAN : parts[i] + 0;
        uint32_t bits;
        memcpy(&bits, &part, sizeof bits);
        hash = hash * 1000003 + bits;
    }
    return hash;
}

static void make_buffers(call *x) {
    fill(x, &x->a);
    fill(x, &x->b);
    if (x->sharing == APART || x->sharing == ONE_OUTPUT) {
        fill(x, &x->c);
        return;
    }
    cl_buffer_region whole = {0, x->a.length * sizeof(number)};
    x->c.values = x->a.values;
    x->c.buffer =
        x->sharing == SUB_BUFFER
            ? clCreateSubBuffer(x->a.buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &whole, NULL)
        : x->sharing == SAME_HOST_MEMORY
            ? clCreateBuffer(context, x->c.flags, whole.size, x->a.memory, NULL)
            : x->a.buffer;
    require(x->c.buffer && (x->sharing != SAME_BUFFER || clRetainMemObject(x->c.buffer) == 0),
            "no buffer");
}

static void describe(call *x, int code, const number *found) {
    bool right = code || (x->kind > BATCHED && x->kind != SYR2K) || x->sharing ||
                 (sample_is_right(x, found) && !(read_output && x->c.flags & CL_MEM_WRITE_ONLY));
    char outcome[64] = "0 -";
    if (x->kind == LONG_SUM && !code)
        right = fabs((double)crealf(found[0]) / (0.01 * LONG_SUM_TERMS) - 1) < 1e-5;
    else if (!x->refused_launch)
        snprintf(outcome, sizeof outcome, "%d %016llx", code,
                 x->sharing ? 0 : (unsigned long long)hash_of(found, x->c.length));
    bool stays = !x->spoilt && (x->sharing || x->kind == AMAX || x->kind == GBMV);
    snprintf(x->line + strlen(x->line), 150, " %s %s %s | %s", right ? "right" : "WRONG", outcome,
             stays ? main_kernel : "", main_kernel);
}

static void make(call *x, cl_command_queue queue) {
    operand *all[] = {&x->a, &x->b, &x->c};
    make_buffers(x);
    snprintf(x->line + strlen(x->line), 80, "%s %zux%zux%zu*%zu%s%s", kind_names[x->kind], x->m,
             x->n, x->k, x->batch, sharing_names[x->sharing], x->refused_launch ? " refused" : "");
    operand *spoilt = all[below(&x->random, 3)];
    if (x->spoilt)
        *(one_in(&x->random, 2) ? &spoilt->offset : &spoilt->ld) += 1 << 22;
    cl_event event = NULL;
    *main_kernel = '\0';
    read_output = false;
    launches_to_refusal = x->refused_launch;
    int code = call_routine(x, &queue, &event);
    number *found = malloc(x->c.length * sizeof *found);
    /* On a queue that is out of order, the event alone says that C is done. */
    require(found &&
                clEnqueueReadBuffer(queue, x->c.buffer, CL_TRUE, 0, x->c.length * sizeof *found,
                                    found, event != NULL, event ? &event : NULL, NULL) == 0,
            "no result");
    clFinish(queue);
    describe(x, code, found);
    free(found);
    if (event)
        clReleaseEvent(event);
    for (size_t i = 0; i < 3; i++) {
        clReleaseMemObject(all[i]->buffer);
        free(all[i]->memory);
    }
}

/* A thread's share of a program's calls. */
typedef struct share {
    call *calls;
    size_t count;
    cl_event gate; /* its queue waits for this; may be NULL */
} share;

static void *make_all(void *given) {
    const share *s = given;
    bool any_order = !s->gate && s->count && s->calls->kind <= STRIDED && s->count == 1;
    cl_command_queue queue = clCreateCommandQueue(
        context, device, any_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, NULL);
    queue = queue ? queue : clCreateCommandQueue(context, device, 0, NULL);
    if (s->gate)
        clEnqueueBarrierWithWaitList(queue, 1, &s->gate, NULL);
    for (size_t i = 0; i < s->count; i++)
        make(&s->calls[i], queue);
    clFinish(queue);
    clReleaseCommandQueue(queue);
    return NULL;
}

/* The first lacks two parameters, and is refused. */
static void override(uint64_t seed, uint64_t *random) {
    static const struct {
        const char *kernel;
        size_t count;
        const char *names[16];
        size_t values[16];
    } rows[] = {{"Pad", 2, {"PAD_DIMX", "PAD_DIMY"}, {8, 8}},
                {"Xaxpy", 3, {"VW", "WGS", "WPT"}, {1, 32, 1}},
                {"Pad", 4, {"PAD_DIMX", "PAD_DIMY", "PAD_WPTX", "PAD_WPTY"}, {8, 8, 1, 1}},
                {"GemmRoutine", 1, {"XGEMM_MIN_INDIRECT_SIZE"}, {100}}};
    size_t i = below(random, sizeof rows / sizeof *rows);
    const char *names[16];
    memcpy(names, rows[i].names, sizeof names);
    printf("%llu override %s right %d |\n", (unsigned long long)seed, rows[i].kernel,
           CLBlastOverrideParameters(device, rows[i].kernel, (CLBlastPrecision)PRECISION,
                                     rows[i].count, names, rows[i].values));
}

static void run_program(uint64_t seed, bool may_refuse, bool may_override) {
    uint64_t random = seed * 0x2545f4914f6cdd1dU;
    if (one_in(&random, 40)) {
        if (one_in(&random, 2))
            CLBlastClearCache();
        clReleaseContext(context);
        context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    }
    if (one_in(&random, 2) && may_override)
        override(seed, &random);
    call calls[MOST_CALLS] = {0};
    size_t count = 2 + below(&random, MOST_CALLS - 1), others = one_in(&random, 3) ? count / 2 : 0;
    for (size_t i = 0; i < count; i++) {
        calls[i].random = random + below(&random, SIZE_MAX);
        draw(&calls[i], may_refuse);
        snprintf(calls[i].line, sizeof calls[i].line, "%llu.%zu ", (unsigned long long)seed, i);
    }
    /* The other thread's calls may wait for an event that this thread sets after its own. */
    share theirs = {calls, others,
                    others && one_in(&random, 2) ? clCreateUserEvent(context, NULL) : NULL};
    pthread_t thread = pthread_self();
    require(!others || pthread_create(&thread, NULL, make_all, &theirs) == 0, "no thread");
    if (theirs.gate)
        usleep(20000);
    make_all(&(share){calls + others, count - others, NULL});
    if (theirs.gate)
        clSetUserEventStatus(theirs.gate, CL_COMPLETE);
    if (others)
        pthread_join(thread, NULL);
    if (theirs.gate)
        clReleaseEvent(theirs.gate);
    for (size_t i = 0; i < count; i++)
        puts(calls[i].line);
    fflush(stdout);
}

static void use_database(int letter, const char *path) {
#ifdef WITH_LIBRARY
    sp_database *database;
    sp_error error;
    require(sp_database_open(path, &database, &error) == SP_OK &&
                (letter == 'a'
                     ? sp_database_apply(database, device, NULL, &error)
                     : sp_dispatcher_open(database, device, &dispatcher, &error)) == SP_OK,
            error.message);
    sp_database_close(database);
#else
    require(!letter && !path, "this build has no C library");
#endif
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS,
            "no device");
    open_driver(device)->clEnqueueNDRangeKernel = launch;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    for (int letter; (letter = getopt(argc, argv, "k:a:d:")) != -1;)
        if (letter == 'k')
            kinds = (unsigned)strtoul(optarg, NULL, 10);
        else
            use_database(letter, optarg);
    require(optind + 3 == argc && kinds > BATCHED && kinds <= KINDS, "bad arguments");
#ifdef WITH_HEADER
    require(switchpoint_apply(device, SWITCHPOINT_DEVICE) >= 0, "the header was refused");
#endif
    /* CLBlast 1.5.3 can read freed memory when threads make their first calls at once. */
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    ROUTINE(GemmTempBufferSize)
    (CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, 1, 1, 1, 0, 1, 0, 1, 0, 1,
     &queue, &(size_t){0});
    clReleaseCommandQueue(queue);
    stock_threshold = strtoul(argv[optind++], NULL, 10);
    uint64_t first = strtoull(argv[optind], NULL, 10), count = strtoull(argv[optind + 1], NULL, 10);
    for (uint64_t i = 0; i < count; i++) {
        /* This ends a deadlock. */
        alarm(300);
        run_program(first + i, i >= count - count / 4, i >= count - count / 8);
    }
    return 0;
}
