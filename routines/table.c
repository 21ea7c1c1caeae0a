/* The table of routines, and the translation of operands into their arguments. */
#include "os/imports.h"
#include "os/library.h"
#include "routine.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    sp_device_routine *device;
    sp_host_routine *host;
} routines[SP_ROUTINES] = {
    [SP_GEMM] = {sp_gemm_device, sp_gemm_host},
    [SP_GEMM_BATCHED] = {sp_gemm_batched_device, sp_gemm_host},
    [SP_GEMM_STRIDED] = {sp_gemm_strided_device, sp_gemm_host},
    [SP_SYMM] = {sp_symm_device, sp_symm_host},
    [SP_HEMM] = {sp_hemm_device, sp_hemm_host},
    [SP_TRMM] = {sp_trmm_device, sp_trmm_host},
    [SP_TRSM] = {sp_trsm_device, sp_trsm_host},
    [SP_TRSV] = {sp_trsv_device, sp_trsv_host},
    [SP_SYRK] = {sp_syrk_device, sp_syrk_host},
    [SP_SYR2K] = {sp_syr2k_device, sp_syr2k_host},
    [SP_HERK] = {sp_herk_device, sp_herk_host},
    [SP_HER2K] = {sp_her2k_device, sp_her2k_host},
    [SP_GEMV_ROUTINE] = {sp_gemv_device, sp_gemm_host},
    [SP_SYMV] = {sp_symv_device, sp_symm_host},
    [SP_HEMV] = {sp_hemv_device, sp_hemm_host},
    [SP_TRMV] = {sp_trmv_device, sp_trmm_host},
    [SP_GER] = {sp_ger_device, sp_gemm_host},
    [SP_SYR] = {sp_syr_device, sp_syrk_host},
    [SP_SYR2] = {sp_syr2_device, sp_syr2k_host},
    [SP_HER] = {sp_her_device, sp_herk_host},
    [SP_HER2] = {sp_her2_device, sp_her2k_host},
    [SP_AXPY] = {sp_axpy_device, sp_axpy_host},
    [SP_AXPY_BATCHED] = {sp_axpy_batched_device, sp_axpy_host},
    [SP_COPY] = {sp_copy_device, sp_copy_host},
    [SP_SCAL] = {sp_scal_device, sp_scal_host},
    [SP_SWAP] = {sp_swap_device, sp_copy_host},
    [SP_HAD] = {sp_had_device, sp_had_host},
    [SP_DOT] = {sp_dot_device, sp_dot_host},
    [SP_NRM2] = {sp_nrm2_device, sp_nrm2_host},
    [SP_ASUM] = {sp_asum_device, sp_asum_host},
    [SP_AMAX] = {sp_amax_device, sp_amax_host},
    [SP_OMATCOPY] = {sp_omatcopy_device, sp_omatcopy_host},
    [SP_IM2COL] = {sp_im2col_device, sp_im2col_host},
    [SP_COL2IM] = {sp_col2im_device, sp_col2im_host},
    [SP_CONVGEMM] = {sp_convgemm_device, sp_convgemm_host},
};

static sp_scalar scalar(uint32_t precision, const double value[2]) {
    sp_scalar packed = {.z = {{0, 0}}};
    for (size_t part = 0; part < sp_precisions[precision].parts; part++)
        sp_part_set(&packed, sp_precisions[precision].part_size, part, value[part]);
    return packed;
}

static sp_device_arguments arguments_of(const sp_operands *operands,
                                        const cl_mem buffers[SP_OPERANDS], cl_command_queue *queue,
                                        cl_event *event) {
    const sp_problem *p = &operands->problem;
    sp_device_matrix on_device[SP_OPERANDS];
    for (int i = 0; i < SP_OPERANDS; i++) {
        const sp_matrix *matrix = &operands->matrices[i];
        on_device[i] = (sp_device_matrix){buffers[i], matrix->offset, matrix->ld, matrix->stride};
    }
    return (sp_device_arguments){
        .precision = p->precision,
        .layout = CLBlastLayoutRowMajor + p->layout,
        .transa = CLBlastTransposeNo + p->transa,
        .transb = CLBlastTransposeNo + p->transb,
        .side = CLBlastSideLeft + p->side,
        .uplo = CLBlastTriangleUpper + p->uplo,
        .diag = CLBlastDiagonalNonUnit + p->diag,
        .m = p->m,
        .n = p->n,
        .k = p->k,
        .batch = p->batch,
        .alpha = scalar(p->precision, operands->alpha),
        .beta = scalar(p->precision, operands->beta),
        .a = on_device[SP_A],
        .b = on_device[SP_B],
        .c = on_device[SP_C],
        .queue = queue,
        .event = event,
    };
}

int sp_device_call(const sp_operands *operands, const cl_mem buffers[SP_OPERANDS],
                   cl_command_queue queue, cl_event *event) {
    sp_device_arguments arguments = arguments_of(operands, buffers, &queue, event);
    return routines[operands->problem.routine].device(&arguments);
}

/* A vector has its increment in this place, and a single number nothing. */
static size_t ld_of(const sp_device_arguments *x, uint32_t routine, int operand,
                    const sp_device_matrix *m) {
    bool by_rows = x->layout == CLBlastLayoutRowMajor;
    if (SP_REDUCING >> routine & 1)
        return operand == SP_C ? 0 : by_rows ? 1 : m->ld;
    bool is_column = operand != SP_A && (routine == SP_TRSV || routine == SP_GEMV_ROUTINE);
    return is_column && !by_rows ? 1 : m->ld;
}

int sp_device_call_on(sp_runner *runner, const sp_variant *variant, const sp_lane *lane,
                      const sp_operands *operands, const cl_mem buffers[SP_OPERANDS],
                      cl_command_queue queue, cl_event *event) {
    const sp_device_arguments x = arguments_of(operands, buffers, &queue, event);
    const sp_device_matrix *matrices[SP_OPERANDS] = {&x.a, &x.b, &x.c};
    uint32_t routine = operands->problem.routine;
    sp_call_key key = sp_problem_shape(&operands->problem).key;
    sp_call_arguments call = {.gemm = {x.precision, .alpha = &x.alpha, .beta = &x.beta,
                                       .queue = x.queue, .event = event}};
    sp_set_sizes(&call, &key);
    if (!sp_problem_uses(&operands->problem, SP_F_ALPHA))
        call.gemm.alpha = NULL;
    if (!sp_problem_uses(&operands->problem, SP_F_BETA))
        call.gemm.beta = NULL;
    /* A batch that lists its items has their offsets, and then their scalars. */
    size_t size = sp_precision_size(x.precision), listed = routine == SP_GEMM_BATCHED ? x.batch : 0,
           *lists = listed ? malloc(listed * (SP_OPERANDS * sizeof *lists + 2 * size)) : NULL;
    if (listed && !lists)
        return CL_OUT_OF_HOST_MEMORY;
    sp_gemm_matrix *places[SP_OPERANDS] = {&call.gemm.a, &call.gemm.b, &call.gemm.c};
    for (int i = 0; i < SP_OPERANDS; i++) {
        const sp_device_matrix *m = matrices[i];
        if (operands->matrices[i].lines)
            *places[i] =
                (sp_gemm_matrix){m->buffer, listed ? 0 : m->offset, ld_of(&x, routine, i, m)};
        call.strides[i] = routine == SP_GEMM_STRIDED ? m->stride : 0;
        call.offsets[i] = listed ? lists + (size_t)i * listed : NULL;
        for (size_t item = 0; item < listed; item++)
            lists[(size_t)i * listed + item] = m->offset + item * m->stride;
    }
    if (listed) {
        char *scalars = (char *)(lists + SP_OPERANDS * listed);
        for (size_t item = 0; item < 2 * listed; item++)
            memcpy(scalars + item * size, item < listed ? &x.alpha : &x.beta, size);
        call.gemm.alpha = scalars;
        call.gemm.beta = scalars + listed * size;
    }
    int code = sp_runner_call_on(runner, variant, lane, &call);
    free(lists);
    return code;
}

static void *of_cblas(void *library, const char *name, void *bound) {
    (void)bound;
    return strncmp(name, "cblas_", strlen("cblas_")) == 0 ? sp_os_library_symbol(library, name)
                                                          : NULL;
}

/* CLBlast can export CBLAS's functions too, and a process that has it first would check the device
 * against itself. So our imports are bound to the CBLAS that we were linked with. That is known by
 * its error handler, which CLBlast lacks. */
static void bind_to_cblas(void) {
    void *handler = sp_os_library_symbol(sp_os_library_at(routines), "cblas_xerbla");
    handler = handler ? handler : sp_os_global_symbol("cblas_xerbla");
    if (handler)
        sp_os_patch_imports(routines, of_cblas, sp_os_library_at(handler));
}

void sp_host_call(const sp_operands *operands, void *output) {
    static pthread_once_t bound = PTHREAD_ONCE_INIT;
    pthread_once(&bound, bind_to_cblas);
    const sp_problem *p = &operands->problem;
    const sp_matrix *a = &operands->matrices[SP_A], *b = &operands->matrices[SP_B],
                    *c = &operands->matrices[SP_C];
    size_t size = sp_precision_size(p->precision);
    sp_host_arguments arguments = {
        .precision = p->precision,
        .layout = CblasRowMajor + p->layout,
        .transa = CblasNoTrans + p->transa,
        .transb = CblasNoTrans + p->transb,
        .side = CblasLeft + p->side,
        .uplo = CblasUpper + p->uplo,
        .diag = CblasNonUnit + p->diag,
        .m = (int)p->m,
        .n = (int)p->n,
        .k = (int)p->k,
        .lda = (int)a->ld,
        .ldb = (int)b->ld,
        .ldc = (int)c->ld,
        .alpha = scalar(p->precision, operands->alpha),
        .beta = scalar(p->precision, operands->beta),
        .first_b = (const char *)b->data + sp_matrix_line(b, 0, 0) * size,
    };
    for (size_t item = 0; item < p->batch; item++) {
        arguments.a = (const char *)a->data + sp_matrix_line(a, item, 0) * size;
        arguments.b = (const char *)b->data + sp_matrix_line(b, item, 0) * size;
        arguments.c = (char *)output + sp_matrix_line(c, item, 0) * size;
        routines[p->routine].host(&arguments);
    }
}

int sp_host_threads(int threads) {
    int (*get)(void);
    void (*set)(int);
    *(void **)&get = sp_os_global_symbol("openblas_get_num_threads");
    *(void **)&set = sp_os_global_symbol("openblas_set_num_threads");
    int before = get ? get() : threads;
    if (set)
        set(threads);
    return before;
}
