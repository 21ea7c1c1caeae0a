#include "runtime/compile.h"

#include <stdlib.h>

/* No example has a larger matrix, or more items in a batch. */
enum { SP_EXAMPLE_ELEMENTS = 1 << 19, SP_EXAMPLE_BATCH = 2 };

/* `x` has the buffers, the scalars and the queue. */
static int sp_make_example(sp_runner *runner, const sp_variant *variant, const sp_call_key *key,
                           sp_call_arguments x) {
    sp_gemm_matrix *matrices[SP_OPERANDS] = {&x.gemm.a, &x.gemm.b, &x.gemm.c};
    size_t offsets[SP_OPERANDS][SP_EXAMPLE_BATCH];
    sp_view views[SP_OPERANDS];
    bool reduces = SP_REDUCING >> key->routine & 1;
    sp_set_sizes(&x, key);
    if (x.routine == SP_TRSV || reduces)
        x.gemm.alpha = NULL;
    if (sp_is_triangular(x.routine) || reduces)
        x.gemm.beta = NULL;
    x.gemm.b.buffer = sp_has_b(x.routine) ? x.gemm.b.buffer : NULL;
    sp_views_of_call(&x, views);
    for (int i = 0; i < SP_OPERANDS; i++) {
        matrices[i]->ld = i == SP_C && reduces ? 0 : sp_line_length(&views[i]);
        offsets[i][0] = 0;
        offsets[i][1] = views[i].rows * views[i].columns;
        x.offsets[i] = x.routine == SP_GEMM_BATCHED ? offsets[i] : NULL;
        x.strides[i] = x.routine == SP_GEMM_STRIDED ? offsets[i][1] : 0;
    }
    int code = sp_runner_call_on(runner, variant, NULL, &x);
    return code == SP_NOT_TAKEN ? (int)CLBlastSuccess : code;
}

static int sp_make_examples(sp_runner *runner, const sp_call_arguments *x) {
    const sp_dispatch_table *table = runner->table;
    uint64_t called = SP_ROUTINE(SP_GEMM);
    for (size_t i = 0; i < table->measured_count; i++)
        called |= SP_ROUTINE(table->measured[i].key.routine);
    int code = CLBlastSuccess;
    for (size_t i = 0; i < table->variant_count; i++) {
        const sp_variant *variant = &table->variants[i];
        uint64_t routines = sp_routines_taken(table, i) &
                            (variant->path->uses == SP_OUR_KERNELS ? SP_COVERED : called);
        sp_call_key key;
        for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
            for (unsigned n = 0;
                 routines >> routine & 1 && !code && sp_example_of(variant->path, routine, n, &key);
                 n++)
                code = sp_make_example(runner, variant, &key, *x);
    }
    return code;
}

SP_LINKAGE int sp_runner_compile(sp_runner *runner, cl_command_queue queue) {
    sp_call_arguments x;
    memset(&x, 0, sizeof x);
    x.gemm.precision = runner->site->precision;
    x.gemm.queue = &queue;
    /* These bytes make an ordinary number in every precision. */
    sp_scalar scalars[SP_EXAMPLE_BATCH];
    memset(scalars, 0x3c, sizeof scalars);
    x.gemm.alpha = x.gemm.beta = scalars;

    cl_context context;
    size_t bytes = SP_EXAMPLE_ELEMENTS * sp_precision_size(x.gemm.precision);
    cl_mem *buffers[SP_OPERANDS] = {&x.gemm.a.buffer, &x.gemm.b.buffer, &x.gemm.c.buffer};
    void *numbers = malloc(bytes);
    cl_int code = numbers ? SP_LOADED(clGetCommandQueueInfo)(
                                queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL)
                          : CL_OUT_OF_HOST_MEMORY;
    for (int i = 0; i < SP_OPERANDS && !code; i++)
        *buffers[i] = SP_LOADED(clCreateBuffer)(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                                bytes, memset(numbers, 0x3c, bytes), &code);
    free(numbers);
    if (!code)
        code = sp_make_examples(runner, &x);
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

SP_LINKAGE void sp_site_fill_cache(const sp_site *site) {
    cl_command_queue queue = site && SP_READ(site->runner) ? sp_make_queue(site->device) : NULL;
    if (!queue)
        return;
    sp_this_thread()->fills_cache = true;
    sp_site_compile(site, queue);
    sp_this_thread()->fills_cache = false;
    SP_LOADED(clReleaseCommandQueue)(queue);
}
