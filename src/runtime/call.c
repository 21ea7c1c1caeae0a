#include "runtime/call.h"

#include <string.h>

SP_LINKAGE sp_view sp_view_of(const sp_gemm_call *call, const sp_gemm_matrix *matrix,
                              CLBlastTranspose transpose, size_t rows, size_t columns) {
    sp_view view = {matrix->buffer,
                    matrix->offset,
                    rows,
                    columns,
                    matrix->ld,
                    (call->layout == CLBlastLayoutRowMajor) == (transpose == CLBlastTransposeNo),
                    transpose == CLBlastTransposeConjugate && call->precision >= SP_COMPLEX_SINGLE};
    return view;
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

/* Turns one of CLBlast's constants into our number for it. One that the routine lacks is 0. */
static uint32_t sp_index_of(int value, int first, int count, bool is_given, bool *valid) {
    *valid = *valid && (!is_given || (value >= first && value < first + count));
    return is_given ? (uint32_t)value - (uint32_t)first : 0;
}

static bool sp_key_of_call(const sp_call_arguments *x, sp_call_key *key) {
    const sp_gemm_call *g = &x->gemm;
    bool general = x->routine <= SP_GEMM_STRIDED, update = sp_is_rank_update(x->routine),
         triangular = x->routine == SP_TRMM || x->routine == SP_TRSM;
    size_t n = update ? g->m : g->n, k = general || update            ? g->k
                                         : x->side == CLBlastSideLeft ? g->m
                                                                      : g->n;
    bool valid = g->m - 1 < SP_DIMENSION_MAX && n - 1 < SP_DIMENSION_MAX &&
                 k - 1 < SP_DIMENSION_MAX && x->batch - 1 < SP_DIMENSION_MAX;
    key->m = (uint32_t)g->m;
    key->n = (uint32_t)n;
    key->k = (uint32_t)k;
    key->batch = (uint32_t)x->batch;
    key->layout = sp_index_of((int)g->layout, CLBlastLayoutRowMajor, 2, true, &valid);
    key->transa = sp_index_of((int)g->transa, CLBlastTransposeNo, 3, general || triangular, &valid);
    key->transb = sp_index_of((int)g->transb, CLBlastTransposeNo, 3, general, &valid);
    key->side = sp_index_of(x->side, CLBlastSideLeft, 2, !general && !update, &valid);
    key->uplo = sp_index_of(x->uplo, CLBlastTriangleUpper, 2, !general, &valid);
    key->diag = sp_index_of(x->diag, CLBlastDiagonalNonUnit, 2, triangular, &valid);
    return valid;
}

/* Fills in the first element of an operand's batch, and the one after its last. */
static void sp_range_of(const sp_call_arguments *x, const sp_view *views, int operand,
                        size_t range[2]) {
    const size_t *listed = x->offsets[operand];
    range[0] = views[operand].offset;
    range[1] = range[0] + (x->batch - 1) * x->strides[operand];
    for (size_t i = 0; listed && i < x->batch; i++) {
        range[0] = listed[i] < range[0] ? listed[i] : range[0];
        range[1] = listed[i] > range[1] ? listed[i] : range[1];
    }
    range[1] += sp_view_span(&views[operand]);
}

/* The indirect path copies most inputs before it writes C, so a product in place can be right there
 * and wrong on another path. Blocks that lie side by side in one matrix do not overlap. */
static bool sp_overlaps_output(const sp_call_arguments *x, const sp_view *views, int input) {
    const sp_view *in = &views[input], *out = &views[SP_C];
    size_t from[2], to[2];
    if (in->buffer != out->buffer || !in->buffer)
        return false;
    sp_range_of(x, views, input, from);
    sp_range_of(x, views, SP_C, to);
    if (from[0] >= to[1] || to[0] >= from[1])
        return false;
    if (x->batch > 1 || in->ld != out->ld || !in->ld)
        return true;
    size_t apart = (to[0] % in->ld + in->ld - from[0] % in->ld) % in->ld;
    return apart < sp_line_length(in) || apart + sp_line_length(out) > in->ld;
}

SP_LINKAGE bool sp_shape_of_call(const sp_call_arguments *x, sp_call_shape *shape) {
    const sp_gemm_call *g = &x->gemm;
    const sp_call_key *key = &shape->key;
    memset(shape, 0, sizeof *shape);
    shape->key.routine = x->routine;
    shape->precision = g->precision;
    if (!sp_switches(x->routine) && !sp_is_rank_update(x->routine)) {
        /* GEMV's one fault depends on these. */
        shape->key.layout = g->layout != CLBlastLayoutRowMajor;
        shape->key.transa = g->transa != CLBlastTransposeNo;
        shape->key.m = (uint32_t)g->m;
        shape->key.k = (uint32_t)g->k;
        return true;
    }
    if (!sp_key_of_call(x, &shape->key))
        return false;
    if (!sp_switches(x->routine))
        return true;
    bool general = x->routine <= SP_GEMM_STRIDED, in_place = x->routine >= SP_TRMM;
    sp_view views[SP_OPERANDS] = {
        sp_view_of(g, &g->a, g->transa, general ? key->m : key->k, key->k),
        sp_view_of(g, &g->b, general ? g->transb : CLBlastTransposeNo, general ? key->k : key->m,
                   key->n),
        sp_view_of(g, &g->c, CLBlastTransposeNo, key->m, key->n)};
    for (int i = 0; i < SP_OPERANDS; i++) {
        sp_view *v = &views[i];
        if (i == SP_B && in_place)
            continue;
        if (x->offsets[i])
            v->offset = x->offsets[i][0];
        bool spread = x->routine == SP_GEMM_STRIDED && x->batch > 1 &&
                      x->strides[i] != sp_line_count(v) * v->ld;
        shape->displaced |= v->offset || spread ? 1U << i : 0;
        shape->padded |= v->ld != sp_line_length(v) ? 1U << i : 0;
    }
    shape->beta_zero = g->beta && sp_is_zero(g->precision, g->beta);
    return in_place ||
           !((general && sp_overlaps_output(x, views, SP_A)) || sp_overlaps_output(x, views, SP_B));
}

/* A CPU's driver works on the program's own memory where it is given that, and loads vectors from
 * it with aligned instructions. So a kernel with wider vectors than stock's can crash on it. */
static bool sp_is_misaligned(cl_mem buffer, uint32_t precision) {
    void *memory = NULL;
    if (buffer)
        SP_LOADED(clGetMemObjectInfo)(buffer, CL_MEM_HOST_PTR, sizeof memory, &memory, NULL);
    return (uintptr_t)memory % (16 * sp_precision_size(precision)) != 0;
}

SP_LINKAGE bool sp_limits_of_call(const sp_call_arguments *x, bool on_cpu, sp_call_limits *limits) {
    const sp_gemm_call *g = &x->gemm;
    cl_mem_flags flags = 0;
    size_t bytes = 0;
    memset(limits, 0, sizeof *limits);
    if (x->routine <= SP_GEMM_STRIDED && g->c.buffer)
        SP_LOADED(clGetMemObjectInfo)(g->c.buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    limits->write_only = (flags & CL_MEM_WRITE_ONLY) != 0;
    limits->has_scratch = x->temporary != NULL;
    if (x->temporary)
        SP_LOADED(clGetMemObjectInfo)(x->temporary, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    limits->scratch_bytes = bytes;
    return !on_cpu || !(sp_is_misaligned(g->a.buffer, g->precision) ||
                        sp_is_misaligned(g->b.buffer, g->precision) ||
                        sp_is_misaligned(g->c.buffer, g->precision) ||
                        sp_is_misaligned(x->temporary, g->precision));
}
