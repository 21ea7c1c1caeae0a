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

/* The rows and columns of A, B and C, by the names of the sizes in runtime/signatures.h. A vector
 * has no columns. 's' is the order of a matrix on the call's side. 'x' and 'y' are the lengths of
 * GEMV's vectors. An image counts as the whole rest of its buffer. */
static const char *sp_extents_of(uint32_t routine) {
    if (routine <= SP_TRSM)
        return routine <= SP_GEMM_STRIDED ? "mkknmn" : "ssmnmn";
    if (sp_is_rank_update(routine))
        return "mkmkmm";
    if (sp_group_of(routine) == SP_GEMV_GROUP)
        return routine == SP_GEMV_ROUTINE ? "mkx y " : "mmm m ";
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
        bool turned = i == SP_C ? x->routine == SP_OMATCOPY : general || update;
        CLBlastTranspose transpose = !turned                ? CLBlastTransposeNo
                                     : general && i == SP_B ? g->transb
                                                            : g->transa;
        views[i] = sp_view_of(g, matrices[i], transpose, sizes[strchr(names, extents[0]) - names],
                              sizes[strchr(names, extents[1]) - names]);
        views[i].by_rows |= extents[1] == ' ';
        views[i].ld += extents[0] == '*';
    }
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

static bool sp_key_of_call(const sp_call_arguments *x, sp_call_key *key) {
    const sp_gemm_call *g = &x->gemm;
    bool general = x->routine <= SP_GEMM_STRIDED, update = sp_is_rank_update(x->routine),
         triangular = x->routine == SP_TRMM || x->routine == SP_TRSM;
    size_t n = update ? g->m : g->n, k = general || update            ? g->k
                                         : x->side == CLBlastSideLeft ? g->m
                                                                      : g->n;
    bool valid =
        g->m - 1 < SP_DIMENSION_MAX && n - 1 < SP_DIMENSION_MAX && k - 1 < SP_DIMENSION_MAX;
    key->m = (uint32_t)g->m;
    key->n = (uint32_t)n;
    key->k = (uint32_t)k;
    key->batch = (uint32_t)x->batch;
    /* Each of CLBlast's constants becomes our number for it. One that the routine lacks is 0. */
    const int given[] = {(int)g->layout, (int)g->transa, (int)g->transb, x->side, x->uplo, x->diag};
    static const unsigned char firsts[] = {CLBlastLayoutRowMajor, CLBlastTransposeNo,
                                           CLBlastTransposeNo,    CLBlastSideLeft,
                                           CLBlastTriangleUpper,  CLBlastDiagonalNonUnit},
                               counts[] = {2, 3, 3, 2, 2, 2};
    const bool has[] = {true,      general || triangular, general, !general && !update, !general,
                        triangular};
    uint32_t ours[sizeof counts];
    for (size_t i = 0; i < sizeof counts; i++) {
        ours[i] = has[i] ? (uint32_t)given[i] - firsts[i] : 0;
        valid = valid && ours[i] < counts[i];
    }
    memcpy((char *)key + offsetof(sp_call_key, layout), ours, sizeof ours);
    return valid;
}

SP_LINKAGE bool sp_shape_of_call(const sp_call_arguments *x, sp_call_shape *shape) {
    const sp_gemm_call *g = &x->gemm;
    memset(shape, 0, sizeof *shape);
    shape->key.routine = x->routine;
    shape->precision = g->precision;
    if (x->likeness == SP_UNLIKE || x->batch - 1 >= SP_DIMENSION_MAX)
        return false;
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
    sp_view views[SP_OPERANDS];
    sp_views_of_call(x, views);
    for (int i = 0; i < SP_OPERANDS; i++) {
        sp_view *v = &views[i];
        if (i == SP_B && x->routine >= SP_TRMM)
            continue;
        if (x->offsets[i])
            v->offset = x->offsets[i][0];
        bool spread = x->routine == SP_GEMM_STRIDED && x->batch > 1 &&
                      x->strides[i] != sp_line_count(v) * v->ld;
        shape->displaced |= v->offset || spread ? 1U << i : 0;
        shape->padded |= v->ld != sp_line_length(v) ? 1U << i : 0;
    }
    shape->beta_zero = g->beta && sp_is_zero(g->precision, g->beta);
    return true;
}
