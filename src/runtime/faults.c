#include "runtime/faults.h"

SP_LINKAGE bool sp_tiling_breaks_gemm(const sp_tiling *tiling) {
    return tiling->rotated && tiling->mwg != tiling->nwg && tiling->old;
}

static uint64_t sp_round_up(uint64_t size, uint64_t tile) {
    return (size + tile - 1) / tile * tile;
}

static sp_fault sp_batched_fault(const sp_tiling *t, const sp_call_key *c) {
    /* The operands are padded to this depth, and the kernel reads on to a multiple of both of
     * these. */
    uint64_t depth = sp_round_up(c->k, t->kwg);
    if (depth % ((uint64_t)t->kwg * t->kreg) || depth % t->vwm)
        return SP_FAULT_BATCHED_DEPTH;
    bool whole_tiles = !(c->m % t->mwg || c->m % t->nwg || c->n % t->mwg || c->n % t->nwg);
    return t->rotated && t->mwg != t->nwg && !whole_tiles ? SP_FAULT_UNEQUAL_TILES : SP_NO_FAULT;
}

SP_LINKAGE sp_fault sp_fault_of_tiles(const sp_tiling *tiling, const sp_call_key *call) {
    if (sp_is_batched_gemm(call->routine))
        return sp_batched_fault(tiling, call);
    if (sp_switches(call->routine))
        return sp_tiling_breaks_gemm(tiling) ? SP_FAULT_UNEQUAL_TILES : SP_NO_FAULT;
    return sp_is_rank_update(call->routine) && tiling->rotated ? SP_FAULT_TRIANGLE : SP_NO_FAULT;
}

/* Fills in the padded m, n and k. From 1.6.3 on, GEMMK = 1 pads m to NWG and n to MWG. */
static void sp_padded_sizes(const sp_tiling *t, const sp_call_key *c, uint64_t sizes[3]) {
    bool swapped = t->rotated && !t->old;
    sizes[0] = sp_round_up(c->m, swapped ? t->nwg : t->mwg);
    sizes[1] = sp_round_up(c->n, swapped ? t->mwg : t->nwg);
    sizes[2] = sp_round_up(c->routine == SP_TRSM ? 16 : c->k,
                           (uint64_t)t->kwg * (sp_is_batched_gemm(c->routine) ? 1 : t->kreg));
    if (sp_is_rank_update(c->routine))
        sizes[0] = sizes[1] = sp_round_up(sp_round_up(c->m, t->mwg), t->nwg);
}

/* The bit set of the matrices that are whole tiles, have no gaps and are stored as the kernel wants
 * them. CLBlast does not copy those, unless it sees that they are displaced. */
static unsigned sp_fit_in_place(const sp_tiling *t, const sp_call_shape *call) {
    const sp_call_key *c = &call->key;
    uint64_t sizes[3];
    sp_padded_sizes(t, c, sizes);
    bool m = sizes[0] == c->m, n = sizes[1] == c->n, k = sizes[2] == c->k,
         by_rows = c->layout == SP_ROW_MAJOR;
    bool a = (by_rows == (c->transa == SP_PLAIN)) == t->rotated && c->transa != SP_CONJUGATED,
         b = by_rows == (c->transb == SP_PLAIN) && c->transb != SP_CONJUGATED;
    return ((m && k && a ? 1U << SP_A : 0) | (k && n && b ? 1U << SP_B : 0) |
            (m && n && by_rows == t->rotated ? 1U << SP_C : 0)) &
           ~call->padded;
}

SP_LINKAGE bool sp_ignores_strides(const sp_tiling *tiling, const sp_call_shape *call) {
    return call->key.routine == SP_GEMM_STRIDED &&
           call->displaced & (tiling->known ? sp_fit_in_place(tiling, call) : ~0U);
}

/* CLBlast holds one side of the matrix against the block, and launches over the other if it is
 * row-major and transposed. TRSV makes GEMV calls of many sizes. */
SP_LINKAGE bool sp_misfits_gemv_block(uint32_t block, const sp_call_key *call) {
    return block && call->layout == SP_ROW_MAJOR && call->transa != SP_PLAIN &&
           (call->routine == SP_TRSV ||
            (call->routine == SP_GEMV_ROUTINE && !(call->m % block) != !(call->k % block)));
}

SP_LINKAGE double sp_temporary_bytes(const sp_tiling *tiling, const sp_call_shape *call) {
    bool exact = call->key.routine == SP_GEMM || call->key.routine == SP_GEMM_STRIDED;
    unsigned in_place = exact ? sp_fit_in_place(tiling, call) & ~call->displaced : 0;
    uint64_t sizes[3];
    sp_padded_sizes(tiling, &call->key, sizes);
    double m = (double)sizes[0], n = (double)sizes[1], k = (double)sizes[2];
    double elements = (in_place >> SP_A & 1 ? 0 : m * k) + (in_place >> SP_B & 1 ? 0 : k * n) +
                      (in_place >> SP_C & 1 ? 0 : m * n);
    return elements * call->key.batch * (double)sp_precision_size(call->precision);
}

/* CLBlast ends the process if it cannot allocate its copies, and its kernels index with ints. */
SP_LINKAGE bool sp_exceeds_device(const sp_tiling *tiling, const sp_call_shape *call,
                                  uint64_t largest_buffer) {
    double bytes = sp_temporary_bytes(tiling, call);
    return (largest_buffer && bytes > (double)largest_buffer) ||
           bytes > INT32_MAX * (double)sp_precision_size(call->precision);
}

SP_LINKAGE double sp_stock_temporary_bytes(const sp_stock *stock, const sp_call_shape *call) {
    bool copies = !sp_switches(call->key.routine) ||
                  sp_path_under(stock->threshold, &call->key) == SP_INDIRECT;
    return copies && stock->tiling.known ? sp_temporary_bytes(&stock->tiling, call) : 0;
}

/* CLBlast does not tell its own vector width, so that is taken to be the widest there is. */
SP_LINKAGE sp_tiling sp_tiling_under(const sp_variant *variant, const sp_stock *stock) {
    sp_tiling tiling = variant->tiling.known ? variant->tiling : stock->tiling;
    tiling.old = stock->tiling.old;
    if (!variant->tiling.known)
        tiling.vwm = 16;
    return tiling;
}

SP_LINKAGE sp_obstacle sp_obstacle_of_copies(const sp_tiling *tiling, const sp_call_shape *call,
                                             const sp_call_limits *limits) {
    uint32_t routine = call->key.routine;
    /* The batched GEMMs read C when they copy it. */
    if (limits->write_only && sp_is_batched_gemm(routine))
        return SP_READS_OUTPUT;
    /* A running program knows the tiles. A table that is only being read may not. */
    if (!tiling->known)
        return sp_is_batched_gemm(routine) || sp_is_rank_update(routine) ? SP_UNKNOWN_TILES
                                                                         : SP_NO_OBSTACLE;
    if (sp_fault_of_tiles(tiling, &call->key) || sp_ignores_strides(tiling, call))
        return SP_KNOWN_FAULT;
    return sp_exceeds_device(tiling, call, limits->stock->largest_buffer) ||
                   (limits->has_scratch &&
                    sp_temporary_bytes(tiling, call) > (double)limits->scratch_bytes)
               ? SP_NO_ROOM
               : SP_NO_OBSTACLE;
}
