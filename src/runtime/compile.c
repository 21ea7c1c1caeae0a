#include "runtime/compile.h"

#include "runtime/signatures.h"

enum { SP_ODD_SIDE = 67, SP_WHOLE_SIDE = 128, SP_GEMV_SIDE = 512 };

SP_LINKAGE uint32_t sp_variants_for(const sp_dispatch_table *table, uint32_t routine) {
    uint32_t variants = 0, paths = 0;
    for (size_t i = 0; i < table->variant_count && !(table->on_stock >> routine & 1); i++) {
        const sp_variant *v = &table->variants[i];
        bool serves = v->path == SP_GEMV ? routine == SP_GEMM
                                         : v->group == SP_GEMM_GROUP &&
                                               (v->path == SP_BY_THRESHOLD) == (routine == SP_TRSM);
        /* Beside the alternatives, only the batched GEMMs can take a second variant of a path. */
        if (serves && (v->model ? routine == SP_GEMM || v->model->is_stock
                                : !(paths >> v->path & 1) || sp_is_batched_gemm(routine)))
            variants |= 1U << i;
        paths |= (uint32_t)serves << v->path;
    }
    return variants;
}

/* The direct path has a kernel for each pair of transposes. The indirect path copies or transposes,
 * with or without padding, and GEMV has its fast kernels for whole blocks in either layout. */
SP_LINKAGE sp_call_key sp_small_call(uint32_t routine, int path, uint32_t index) {
    bool direct = path == SP_DIRECT && routine <= SP_GEMM_STRIDED;
    uint32_t side = direct || index / 2 ? SP_ODD_SIDE
                    : path == SP_GEMV   ? SP_GEMV_SIDE
                                        : SP_WHOLE_SIDE;
    sp_call_key key = {routine,
                       side,
                       path == SP_GEMV ? 1 : side,
                       side,
                       sp_is_batched_gemm(routine) ? 2U : 1U,
                       direct ? 0 : index % 2,
                       direct ? index % 2 : 0,
                       direct ? index / 2 : 0,
                       0,
                       0,
                       0};
    return key;
}

/* The arguments have the names that runtime/signatures.h gives them. */
static int sp_make_small_call(const sp_call_arguments *x) {
    const sp_gemm_call *g = &x->gemm;
    CLBlastLayout layout = g->layout;
    CLBlastTranspose transa = g->transa, transb = g->transb;
    CLBlastSide side = CLBlastSideLeft;
    CLBlastTriangle uplo = CLBlastTriangleUpper;
    CLBlastDiagonal diag = CLBlastDiagonalNonUnit;
    size_t m = g->m, n = g->n, k = g->k, batch = x->batch, a_ld = g->a.ld, b_ld = g->b.ld,
           c_ld = g->c.ld, a_offset = 0, b_offset = 0, c_offset = 0, a_stride = m * k,
           b_stride = a_stride, c_stride = a_stride;
    const size_t a_offsets[2] = {0, m * k}, *b_offsets = a_offsets, *c_offsets = a_offsets;
    cl_mem a = g->a.buffer, b = g->b.buffer, c = g->c.buffer;
    cl_command_queue *queue = g->queue;
    cl_event *event = NULL;
#define SP_MAKE(function, PARAMETERS) SP_LOADED(function)(PARAMETERS(SP_PASS, SP_PASS_LAST, , ))
#define SP_MAKE_IN(P, T, prefix, hemm, trsm)                                                       \
    if (SP_IS_IN(g->precision, P)) {                                                               \
        const T *alphas = (const T *)g->alpha, *betas = alphas, alpha = *alphas, beta = alpha;     \
        return x->routine == SP_GEMM           ? SP_MAKE(prefix##gemm, SP_OF_GEMM)                 \
               : x->routine == SP_GEMM_BATCHED ? SP_MAKE(prefix##gemmBatched, SP_OF_GEMM_BATCHED)  \
               : x->routine == SP_GEMM_STRIDED                                                     \
                   ? SP_MAKE(prefix##gemmStridedBatched, SP_OF_GEMM_STRIDED)                       \
               : x->routine == SP_SYMM ? SP_MAKE(prefix##symm, SP_OF_SYMM)                         \
               : x->routine == SP_HEMM && (P) >= SP_COMPLEX_SINGLE                                 \
                   ? SP_MAKE(prefix##hemm, SP_OF_SYMM)                                             \
               : x->routine == SP_TRMM ? SP_MAKE(prefix##trmm, SP_OF_TRMM)                         \
                                       : SP_MAKE(prefix##trsm, SP_OF_TRMM);                        \
    }
    /* No table has measured a routine that its precision lacks, so any other may stand for it. */
    SP_MAKE_IN(SP_HALF, cl_half, CLBlastH, symm, trmm)
    SP_MAKE_IN(SP_SINGLE, float, CLBlastS, symm, trsm)
    SP_MAKE_IN(SP_DOUBLE, double, CLBlastD, symm, trsm)
    SP_MAKE_IN(SP_COMPLEX_SINGLE, cl_float2, CLBlastC, hemm, trsm)
    SP_MAKE_IN(SP_COMPLEX_DOUBLE, cl_double2, CLBlastZ, hemm, trsm)
#undef SP_MAKE_IN
#undef SP_MAKE
    return CLBlastNotImplemented;
}

/* The call goes through a table that has only this variant, so it is tested and made as any other
 * is. */
static int sp_launch_small(sp_runner *runner, size_t index, sp_call_key key, sp_call_arguments x) {
    sp_variant variant = runner->table->variants[index];
    bool gemv = variant.group == SP_GEMV_GROUP;
    variant.model = NULL;
    variant.path = gemv ? (int)SP_GEMV : variant.path;
    uint32_t threshold = variant.path == SP_DIRECT ? SP_THRESHOLD_MAX : 0;
    sp_measured measured = {key, 0, -1, -1, gemv, false, 0};
    sp_dispatch_table table = {
        &variant,  1,         &measured, 1, runner->table->wrong, runner->table->wrong_count, NULL,
        threshold, threshold, 0,         ""};
    sp_runner alone = {runner->site, &table, {NULL}, {0}};
    x.routine = key.routine;
    x.batch = key.batch;
    x.gemm.layout = (CLBlastLayout)(CLBlastLayoutRowMajor + key.layout);
    x.gemm.transa = (CLBlastTranspose)(CLBlastTransposeNo + key.transa);
    x.gemm.transb = (CLBlastTranspose)(CLBlastTransposeNo + key.transb);
    x.gemm.m = x.gemm.k = x.gemm.a.ld = x.gemm.b.ld = x.gemm.c.ld = key.m;
    x.gemm.n = key.n;
    if (key.n == 1 && key.layout == SP_ROW_MAJOR)
        x.gemm.b.ld = x.gemm.c.ld = 1;
    x.strides[SP_A] = x.strides[SP_B] = x.strides[SP_C] = (size_t)key.m * key.m;
    sp_dispatch d;
    if (!sp_runner_choose(&alone, &x, 0).variant)
        return CLBlastSuccess;
    if (sp_dispatch_begin(&d, &alone, &x))
        do
            d.status = sp_make_small_call(&x);
        while (sp_dispatch_again(&d));
    __atomic_fetch_or(&runner->refused[key.routine], alone.refused[key.routine] << index,
                      __ATOMIC_RELEASE);
    return d.status;
}

static int sp_launch_routine(sp_runner *runner, uint32_t routine, const sp_call_arguments *x) {
    const sp_dispatch_table *table = runner->table;
    uint32_t variants = sp_variants_for(table, routine);
    int code = CLBlastSuccess;
    for (size_t i = 0; i < table->variant_count; i++) {
        /* The GEMV path launches the kernels of the program's own GEMV calls too. */
        bool gemv = routine == SP_GEMM && table->variants[i].group == SP_GEMV_GROUP;
        for (uint32_t call = 0; (gemv || variants >> i & 1) && call < SP_SMALL_CALLS && !code;
             call++)
            code = sp_launch_small(
                runner, i,
                sp_small_call(routine, gemv ? (int)SP_GEMV : table->variants[i].path, call), *x);
    }
    return code;
}

SP_LINKAGE int sp_runner_compile(sp_runner *runner, cl_command_queue queue) {
    uint32_t routines = 1U << SP_GEMM;
    for (size_t i = 0; i < runner->table->measured_count; i++)
        routines |= 1U << runner->table->measured[i].key.routine;
    sp_call_arguments x;
    memset(&x, 0, sizeof x);
    x.side = CLBlastSideLeft;
    x.uplo = CLBlastTriangleUpper;
    x.diag = CLBlastDiagonalNonUnit;
    x.gemm.precision = runner->site->precision;
    x.gemm.queue = &queue;
    /* These bytes make an ordinary number in every precision. */
    sp_scalar scalars[2];
    memset(scalars, 0x3c, sizeof scalars);
    x.gemm.alpha = x.gemm.beta = scalars;

    cl_context context;
    size_t bytes = (size_t)SP_GEMV_SIDE * SP_GEMV_SIDE * sp_precision_size(x.gemm.precision);
    cl_mem *buffers[SP_OPERANDS] = {&x.gemm.a.buffer, &x.gemm.b.buffer, &x.gemm.c.buffer};
    void *numbers = malloc(bytes);
    cl_int code = numbers ? SP_LOADED(clGetCommandQueueInfo)(
                                queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL)
                          : CL_OUT_OF_HOST_MEMORY;
    for (int i = 0; i < SP_OPERANDS && !code; i++)
        *buffers[i] = SP_LOADED(clCreateBuffer)(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                                bytes, memset(numbers, 0x3c, bytes), &code);
    free(numbers);
    for (uint32_t routine = SP_GEMM; sp_switches(routine) && !code; routine++)
        if (routines >> routine & 1)
            code = sp_launch_routine(runner, routine, &x);
    cl_int finished = SP_LOADED(clFinish)(queue);
    for (int i = 0; i < SP_OPERANDS; i++)
        if (*buffers[i])
            SP_LOADED(clReleaseMemObject)(*buffers[i]);
    return code ? code : finished;
}

SP_LINKAGE int sp_site_compile(const sp_site *site, cl_command_queue queue) {
    sp_runner *runner = site ? SP_READ(site->runner) : NULL;
    return runner ? sp_runner_compile(runner, queue) : site ? CLBlastSuccess : CLBlastInvalidValue;
}
