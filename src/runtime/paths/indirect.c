/* CLBlast's indirect path copies A, B and C into one temporary buffer, padded to whole tiles and
 * transposed as its kernel wants them. It multiplies there, and copies C back. Plain GEMM accepts
 * that buffer from its caller, so it gets the launcher's, and allocates nothing.
 *
 * A GEMM in the other layout and with its operands swapped computes the transposed product from the
 * transposed matrices, and so the same bytes. CLBlast then transposes other matrices. That is the
 * mirrored call. */
#include "runtime/paths/clblast.h"

enum { SP_MWG, SP_NWG, SP_KWG, SP_KREG, SP_GEMMK, SP_MIRRORED };
static const sp_path_parameter sp_indirect_parameters[] = {
    {"MWG", 0, {0}},   {"NWG", 0, {0}},         {"KWG", 0, {0}}, {"KREG", 0, {0}},
    {"GEMMK", 0, {0}}, {"MIRRORED", 2, {0, 1}}, {NULL, 0, {0}}};

SP_SMALL static bool sp_indirect_start(const sp_processor *on, unsigned index, uint32_t *values) {
    (void)on;
    values[SP_MIRRORED] = index;
    return index < 2;
}

static unsigned sp_swap_inputs(unsigned operands) {
    return (operands & 1U << SP_C) | (operands >> SP_A & 1) << SP_B |
           (operands >> SP_B & 1) << SP_A;
}

/* The call that CLBlast gets. */
SP_SMALL static sp_call_shape sp_indirect_call(const sp_variant *variant,
                                               const sp_call_shape *call) {
    sp_call_shape made = *call;
    if (!variant->values[SP_MIRRORED])
        return made;
    made.key.layout = !call->key.layout;
    made.key.m = call->key.n;
    made.key.n = call->key.m;
    made.key.transa = call->key.transb;
    made.key.transb = call->key.transa;
    made.displaced = sp_swap_inputs(call->displaced);
    made.padded = sp_swap_inputs(call->padded);
    return made;
}

SP_SMALL static sp_obstacle sp_indirect_obstacle(const sp_variant *variant,
                                                 const sp_call_shape *call,
                                                 const sp_call_limits *limits) {
    /* The size of the caller's buffer is for the call as it was made. */
    if (variant->values[SP_MIRRORED] && (call->key.routine != SP_GEMM || limits->has_scratch))
        return SP_UNSUITED;
    sp_tiling tiling = sp_tiling_under(variant, limits->stock);
    sp_call_shape made = sp_indirect_call(variant, call);
    return sp_obstacle_of_copies(&tiling, &made, limits);
}

/* Counts the copy of a matrix into its padded form, and returns its size if it needs one. */
SP_SMALL static double sp_copy_terms(const sp_call_shape *call, double elements, double padded,
                                     bool transposed, bool conjugated, double *terms) {
    bool placed = call->padded || (call->displaced && !sp_is_batched_gemm(call->key.routine));
    if (elements == padded && !transposed && !conjugated && !placed)
        return 0;
    terms[1] += 1;
    terms[4 + transposed] += call->key.batch * padded;
    terms[6 + transposed] += call->key.batch * elements;
    return call->key.batch * padded;
}

static void sp_indirect_terms(const sp_variant *variant, const sp_call_shape *given,
                              double *terms) {
    if (given->key.routine == SP_TRSM) {
        sp_general_terms(given, terms);
        return;
    }
    const uint32_t *v = variant->values;
    const sp_call_shape made = sp_indirect_call(variant, given), call = sp_as_gemm(&made);
    const sp_call_key *p = &call.key;
    double m = p->m, n = p->n, k = p->k, rows = sp_padded(p->m, v[SP_MWG]),
           columns = sp_padded(p->n, v[SP_NWG]),
           depth = sp_padded(p->k, (uint64_t)v[SP_KWG] * v[SP_KREG]);
    bool rotated = v[SP_GEMMK] != 0, turns_c = (p->layout == SP_ROW_MAJOR) != rotated;
    double a = sp_copy_terms(&call, m * k, rows * depth, sp_by_rows(p, p->transa) != rotated,
                             p->transa == SP_CONJUGATED, terms),
           b = sp_copy_terms(&call, k * n, depth * columns, !sp_by_rows(p, p->transb),
                             p->transb == SP_CONJUGATED, terms),
           c = sp_copy_terms(&call, m * n, rows * columns, turns_c, false, terms);
    if (!call.beta_zero || sp_is_batched_gemm(p->routine))
        sp_copy_terms(&call, m * n, rows * columns, turns_c, false, terms);
    terms[0] = 1;
    terms[2] = p->batch * rows * columns * depth;
    terms[3] = depth;
    terms[8] = p->batch * rows * columns;
    terms[9] = a + b + c;
    terms[10] = sp_beyond_caches(a + b + c);
    sp_routine_terms(p, terms);
    if (v[SP_MWG] && v[SP_NWG])
        sp_wave_terms(terms[8] / v[SP_MWG] / v[SP_NWG], depth, terms);
}

/* It copies or transposes, with or without padding. */
SP_SMALL static bool sp_indirect_example(unsigned index, sp_call_key *key) {
    key->layout = index % 2;
    if (index >= 2)
        key->m = key->n = key->k = 128;
    return index < 4;
}

SP_SMALL static sp_made sp_indirect_run(const sp_variant *variant, const sp_live_call *call,
                                        sp_launcher *launcher) {
    if (call->shape.key.routine != SP_GEMM || call->limits.has_scratch)
        return sp_forward_with_copies(variant, call, launcher);
    const sp_view *v = call->views;
    sp_tiling tiling = sp_tiling_under(variant, call->limits.stock);
    sp_call_shape made = sp_indirect_call(variant, &call->shape);
    sp_call_arguments gemm = variant->values[SP_MIRRORED]
                                 ? sp_gemm_of(call, sp_transposed(v[SP_B]), sp_transposed(v[SP_A]),
                                              sp_transposed(v[SP_C]))
                                 : *call->given;
    size_t bytes = (size_t)sp_temporary_bytes(&tiling, &made);
    if (bytes)
        gemm.temporary =
            launcher->borrow(launcher, bytes, NULL,
                             (size_t)sp_stock_temporary_bytes(call->limits.stock, &call->shape));
    launcher->clblast(launcher, &gemm);
    return sp_made_by(launcher);
}

SP_SHARED const sp_path_kind sp_indirect_path = {
    "indirect", SP_SWITCHING,         SP_INDIRECT,       sp_indirect_parameters, sp_indirect_start,
    NULL,       sp_indirect_obstacle, sp_indirect_terms, sp_indirect_example,    sp_indirect_run};
