#include "runtime/call.h"

#include "runtime/overlap.h"
#include "runtime/signatures.h"

#include <string.h>

static sp_view sp_view_of(const sp_gemm_call *call, const sp_gemm_matrix *matrix, int transpose,
                          size_t rows, size_t columns) {
    sp_view view = {matrix->buffer,
                    matrix->offset,
                    rows,
                    columns,
                    matrix->ld,
                    (call->layout == CLBlastLayoutRowMajor) == (transpose == CLBlastTransposeNo),
                    transpose == CLBlastTransposeConjugate && call->precision >= SP_COMPLEX_SINGLE,
                    0,
                    0};
    return view;
}

/* The rows and columns of A, B and C, by the names of the sizes in runtime/signatures.h. A vector
 * has no columns. 's' is the order of a matrix on the call's side. 'x' and 'y' are the lengths of
 * GEMV's vectors. An image counts as the whole rest of its buffer. */
static const char *sp_extents_of(uint32_t routine) {
    if (routine <= SP_TRSM)
        return routine <= SP_GEMM_STRIDED ? "mkknmn" : "ssmnmn";
    if (sp_is_rank_update(routine))
        return "mkmkmm";
    if (sp_group_of(routine) == SP_GEMV_GROUP)
        return routine == SP_GEMV_ROUTINE ? "yxx y " : "mmm m ";
    if (sp_group_of(routine) == SP_GER_GROUP)
        return routine == SP_GER ? "m n mn" : "m m mm";
    if (routine < SP_OMATCOPY)
        return routine < SP_DOT ? "n n n " : "n n 1 ";
    return routine == SP_OMATCOPY ? "mn1 mn" : "* * * ";
}

SP_LINKAGE void sp_views_of_call(const sp_call_arguments *x, sp_view views[SP_OPERANDS]) {
    const sp_gemm_call *g = &x->gemm;
    const sp_gemm_matrix *matrices[SP_OPERANDS] = {&g->a, &g->b, &g->c};
    const char *names = "mnksxy1 *", *extents = sp_extents_of(x->routine);
    bool plain = g->transa == CLBlastTransposeNo, general = x->routine <= SP_GEMM_STRIDED,
         update = sp_is_rank_update(x->routine);
    const size_t sizes[] = {g->m,
                            g->n,
                            g->k,
                            x->side == CLBlastSideLeft ? g->m : g->n,
                            plain ? g->k : g->m,
                            plain ? g->m : g->k,
                            1,
                            1,
                            INT32_MAX};
    for (size_t i = 0; i < SP_OPERANDS; i++, extents += 2) {
        bool turned = i == SP_C ? x->routine == SP_OMATCOPY
                                : general || update ||
                                      (i == SP_A && (sp_is_triangular(x->routine) ||
                                                     x->routine == SP_GEMV_ROUTINE));
        int transpose = !turned                ? (int)CLBlastTransposeNo
                        : general && i == SP_B ? g->transb
                                               : g->transa;
        views[i] = sp_view_of(g, matrices[i], transpose, sizes[strchr(names, extents[0]) - names],
                              sizes[strchr(names, extents[1]) - names]);
        views[i].by_rows |= extents[1] == ' ';
        views[i].ld += extents[0] == '*' || extents[0] == '1';
    }
    if (general || x->routine > SP_HER2K)
        return;
    sp_view *half_stored = &views[update ? SP_C : SP_A];
    bool triangular = sp_is_triangular(x->routine);
    half_stored->triangle = (x->uplo == CLBlastTriangleUpper) == (plain || !triangular) ? 1 : -1;
    half_stored->fill = !triangular                      ? (int)sp_is_hermitian(x->routine)
                        : x->diag == CLBlastDiagonalUnit ? SP_FILL_ZEROS_AND_ONES
                                                         : SP_FILL_ZEROS;
}

SP_LINKAGE void sp_set_sizes(sp_call_arguments *x, const sp_call_key *key) {
    bool swapped = key->routine == SP_GEMV_ROUTINE && key->transa != SP_PLAIN;
    x->routine = key->routine;
    x->batch = key->batch;
    x->gemm.layout = SP_LAYOUTS + (int)key->layout;
    x->gemm.transa = SP_TRANSPOSES + (int)key->transa;
    x->gemm.transb = SP_TRANSPOSES + (int)key->transb;
    x->side = SP_SIDES + (int)key->side;
    x->uplo = SP_UPLOS + (int)key->uplo;
    x->diag = SP_DIAGS + (int)key->diag;
    x->gemm.m = swapped ? key->k : key->m;
    x->gemm.n = key->n;
    x->gemm.k = swapped ? key->m : key->k;
}

SP_LINKAGE bool sp_is_zero(uint32_t precision, const void *scalar) {
    sp_scalar value;
    memset(&value, 0, sizeof value);
    memcpy(&value, scalar, sp_precision_size(precision));
    if (precision == SP_HALF)
        return (value.h & 0x7fff) == 0;
    if (precision == SP_SINGLE || precision == SP_COMPLEX_SINGLE)
        return value.c.s[0] == 0 && value.c.s[1] == 0;
    return value.z.s[0] == 0 && value.z.s[1] == 0;
}

static bool sp_key_of_call(const sp_call_arguments *x, const sp_view *views, sp_call_key *key) {
    const sp_gemm_call *g = &x->gemm;
    bool general = x->routine <= SP_GEMM_STRIDED, triangular = sp_is_triangular(x->routine),
         reduces = SP_REDUCING >> x->routine & 1, sided = !general && x->routine <= SP_TRSM;
    size_t m = views[SP_C].rows, n = reduces ? g->n : views[SP_C].columns, k = views[SP_A].columns;
    bool valid = m - 1 < SP_DIMENSION_MAX && n - 1 < SP_DIMENSION_MAX && k - 1 < SP_DIMENSION_MAX;
    key->m = (uint32_t)m;
    key->n = (uint32_t)n;
    key->k = (uint32_t)k;
    key->batch = (uint32_t)x->batch;
    /* Each of CLBlast's constants becomes our number for it. One that the routine lacks is 0. */
    const int given[] = {g->layout, g->transa, g->transb, x->side, x->uplo, x->diag};
    static const unsigned char firsts[] = {CLBlastLayoutRowMajor, CLBlastTransposeNo,
                                           CLBlastTransposeNo,    CLBlastSideLeft,
                                           CLBlastTriangleUpper,  CLBlastDiagonalNonUnit},
                               counts[] = {2, 3, 3, 2, 2, 2};
    const bool has[] = {!reduces, !reduces && (!sided || triangular), general,
                        sided,    !general && x->routine <= SP_HER2K, triangular};
    uint32_t ours[sizeof counts];
    for (size_t i = 0; i < sizeof counts; i++) {
        ours[i] = has[i] ? (uint32_t)given[i] - firsts[i] : 0;
        valid = valid && ours[i] < counts[i];
    }
    memcpy((char *)key + offsetof(sp_call_key, layout), ours, sizeof ours);
    return valid;
}

SP_LINKAGE bool sp_read_call(const sp_call_arguments *x, sp_live_call *call) {
    const sp_gemm_call *g = &x->gemm;
    sp_call_shape *shape = &call->shape;
    memset(call, 0, sizeof *call);
    call->given = x;
    shape->key.routine = x->routine;
    shape->precision = g->precision;
    if (x->likeness == SP_UNLIKE || x->batch - 1 >= SP_DIMENSION_MAX)
        return false;
    sp_views_of_call(x, call->views);
    if (!(SP_COVERED >> x->routine & 1))
        return true;
    if (!sp_key_of_call(x, call->views, &shape->key))
        return false;
    for (int i = 0; i < SP_OPERANDS; i++) {
        const sp_view *v = &call->views[i];
        if (i == SP_B && !sp_has_b(x->routine))
            continue;
        bool spread = x->routine == SP_GEMM_STRIDED && x->batch > 1 &&
                      x->strides[i] != sp_line_count(v) * v->ld;
        shape->displaced |= (x->offsets[i] ? x->offsets[i][0] : v->offset) || spread ? 1U << i : 0;
        shape->padded |= v->ld != sp_line_length(v) ? 1U << i : 0;
    }
    const sp_number one = sp_unit(g->precision, false), alpha = sp_scalar_of(x, false, 0),
                    beta = sp_scalar_of(x, true, 0);
    shape->beta_zero = g->beta && sp_is_zero(g->precision, &beta);
    shape->scaled = memcmp(alpha.bytes, one.bytes, sizeof one) != 0;
    return true;
}

/* Whether CLBlast accepts the operand. Its end is counted in doubles, which cannot overflow. */
static bool sp_operand_fits(sp_live_call *call, int operand) {
    const sp_call_arguments *x = call->given;
    const sp_view *v = &call->views[operand];
    size_t bytes = 0, last = 0;
    for (size_t i = 0; x->offsets[operand] && i < x->batch; i++)
        last = x->offsets[operand][i] > last ? x->offsets[operand][i] : last;
    double end = (double)v->offset + (double)last +
                 (double)(x->batch - 1) * (double)x->strides[operand] +
                 (double)(sp_line_count(v) - 1) * (double)v->ld + (double)sp_line_length(v);
    if (v->buffer)
        SP_LOADED(clGetMemObjectInfo)(v->buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    call->limits.huge |= end > INT32_MAX || v->ld > INT32_MAX;
    return v->ld >= sp_line_length(v) &&
           end * (double)sp_precision_size(x->gemm.precision) <= (double)bytes;
}

SP_LINKAGE bool sp_read_buffers(sp_live_call *call, bool on_cpu) {
    const sp_call_arguments *x = call->given;
    const sp_gemm_call *g = &x->gemm;
    sp_call_limits *limits = &call->limits;
    const cl_mem buffers[] = {g->a.buffer, g->b.buffer, g->c.buffer, x->temporary};
    sp_origin origins[SP_OPERANDS + 1];
    cl_mem_flags flags = 0;
    /* A call that CLBlast refuses goes to CLBlast, for its status. */
    for (int i = 0; i < SP_OPERANDS && SP_COVERED >> x->routine & 1; i++)
        if ((i != SP_B || sp_has_b(x->routine)) && !sp_operand_fits(call, i))
            return false;
    if (g->c.buffer)
        SP_LOADED(clGetMemObjectInfo)(g->c.buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    limits->write_only = (flags & CL_MEM_WRITE_ONLY) != 0;
    limits->has_scratch = x->temporary != NULL;
    if (x->temporary)
        SP_LOADED(clGetMemObjectInfo)
    (x->temporary, CL_MEM_SIZE, sizeof(size_t), &limits->scratch_bytes, NULL);
    /* A CPU's driver works on the program's own memory where it is given that, and loads vectors
     * from it with aligned instructions. So a kernel with wider vectors than stock's can crash. */
    for (int i = 0; i <= SP_OPERANDS; i++) {
        origins[i] = sp_origin_of(buffers[i]);
        if (on_cpu && !origins[i].root && origins[i].start % (16 * sp_precision_size(g->precision)))
            return false;
    }
    return !sp_call_overlaps(x, call->views, origins, limits->scratch_bytes);
}

/* The variables have the names that runtime/signatures.h gives the parameters. */
SP_LINKAGE int sp_call_clblast(const sp_call_arguments *x) {
    const sp_gemm_call *g = &x->gemm;
    CLBlastLayout layout = (CLBlastLayout)g->layout;
    CLBlastTranspose transa = (CLBlastTranspose)g->transa, transb = (CLBlastTranspose)g->transb;
    CLBlastSide side = (CLBlastSide)x->side;
    CLBlastTriangle uplo = (CLBlastTriangle)x->uplo;
    CLBlastDiagonal diag = (CLBlastDiagonal)x->diag;
    size_t m = g->m, n = g->n, k = g->k, batch = x->batch, a_ld = g->a.ld, b_ld = g->b.ld,
           c_ld = g->c.ld, a_offset = g->a.offset, b_offset = g->b.offset, c_offset = g->c.offset,
           a_stride = x->strides[SP_A], b_stride = x->strides[SP_B], c_stride = x->strides[SP_C];
    const size_t *a_offsets = x->offsets[SP_A], *b_offsets = x->offsets[SP_B],
                 *c_offsets = x->offsets[SP_C];
    cl_mem a = g->a.buffer, b = g->b.buffer, c = g->c.buffer, temporary = x->temporary;
    cl_command_queue *queue = g->queue;
    cl_event *event = g->event;
    sp_scalar scalars[2];
    for (int i = 0; i < 2; i++) {
        const sp_number number = sp_scalar_of(x, i, 0);
        memcpy(&scalars[i], &number, sizeof number);
    }
#define SP_CALL(ours, P, T, member, function, PARAMETERS)                                          \
    if (SP_IS_IN(g->precision, P) && (SP_TUNED_ROUTINES) >> (ours)&1 && x->routine == (ours)) {    \
        const T *alphas = (const T *)g->alpha, *betas = (const T *)g->beta,                        \
                alpha = scalars[0].member, beta = scalars[1].member;                               \
        (void)alphas, (void)betas, (void)alpha, (void)beta;                                        \
        return SP_LOADED(function)(PARAMETERS(SP_PASS, SP_PASS_LAST, , ));                         \
    }
#define SP_CALL_IN_ALL(P, T, member, L)                                                            \
    SP_CALL(SP_GEMM, P, T, member, L##gemmWithTempBuffer, SP_OF_GEMM_BUFFERED)                     \
    SP_CALL(SP_GEMM_BATCHED, P, T, member, L##gemmBatched, SP_OF_GEMM_BATCHED)                     \
    SP_CALL(SP_GEMM_STRIDED, P, T, member, L##gemmStridedBatched, SP_OF_GEMM_STRIDED)              \
    SP_CALL(SP_SYMM, P, T, member, L##symm, SP_OF_SYMM)                                            \
    SP_CALL(SP_TRMM, P, T, member, L##trmm, SP_OF_TRMM)                                            \
    SP_CALL(SP_GEMV_ROUTINE, P, T, member, L##gemv, SP_OF_GEMV)
#define SP_CALL_IN_FULL(P, T, member, L)                                                           \
    SP_CALL_IN_ALL(P, T, member, L) SP_CALL(SP_TRSM, P, T, member, L##trsm, SP_OF_TRMM)
#define SP_CALL_IN_COMPLEX(P, T, member, L)                                                        \
    SP_CALL_IN_FULL(P, T, member, L) SP_CALL(SP_HEMM, P, T, member, L##hemm, SP_OF_SYMM)
    SP_CALL_IN_ALL(SP_HALF, cl_half, h, CLBlastH)
    SP_CALL_IN_FULL(SP_SINGLE, float, s, CLBlastS)
    SP_CALL_IN_FULL(SP_DOUBLE, double, d, CLBlastD)
    SP_CALL_IN_COMPLEX(SP_COMPLEX_SINGLE, cl_float2, c, CLBlastC)
    SP_CALL_IN_COMPLEX(SP_COMPLEX_DOUBLE, cl_double2, z, CLBlastZ)
    return CLBlastNotImplemented;
}
