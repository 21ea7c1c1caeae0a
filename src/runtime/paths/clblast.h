/* What the paths that run CLBlast's kernels have in common. */
#ifndef SP_RUNTIME_PATHS_CLBLAST_H
#define SP_RUNTIME_PATHS_CLBLAST_H

#include "runtime/faults.h"

/* The call of GEMM that a routine makes. SYMM, HEMM and TRMM call it on a full copy of their
 * matrix, and TRMM does so with beta = 0. A real matrix is never conjugated. */
SP_SMALL static inline sp_call_shape sp_as_gemm(const sp_call_shape *call) {
    sp_call_shape gemm = *call;
    sp_call_key *key = &gemm.key;
    if (key->side == SP_RIGHT) {
        key->transb = key->transa;
        key->transa = SP_PLAIN;
    }
    gemm.beta_zero |= key->routine == SP_TRMM;
    if (call->precision < SP_COMPLEX_SINGLE) {
        key->transa = key->transa != SP_PLAIN;
        key->transb = key->transb != SP_PLAIN;
    }
    return gemm;
}

/* What those routines and the batches add to GEMM's own terms, which are the first twelve. */
static inline void sp_routine_terms(const sp_call_key *key, double *terms) {
    double k = key->k;
    terms[12] = key->batch - 1;
    terms[13] = key->routine > SP_GEMM_STRIDED ? k * k : 0;
    terms[14] = key->routine == SP_TRMM ? (double)key->m * key->n : 0;
}

/* Terms for a routine whose launches we do not count one by one. */
SP_SMALL static inline void sp_general_terms(const sp_call_shape *call, double *terms) {
    const sp_call_key *key = &call->key;
    double m = key->m, n = key->n, k = key->k, rows = sp_padded(key->m, 32),
           columns = sp_padded(key->n, 32);
    terms[0] = 1;
    terms[1] = m;
    terms[2] = n;
    terms[3] = k;
    terms[4] = m * n;
    terms[5] = k * k;
    terms[6] = rows * k;
    terms[7] = columns * k;
    terms[8] = rows * columns;
    terms[9] = rows * columns * k;
    terms[10] = rows * columns * sp_padded(key->k, 32);
    terms[11] = m * n * k;
    terms[12 + sp_by_rows(key, key->transa)] = m * n * k;
    terms[14 + (key->layout != key->side)] = m * n * k;
    sp_wave_terms(rows * columns / (64 * 64), k, terms);
}

/* Passes the call on, where CLBlast will allocate padded copies. Those stay until their kernels
 * have run, so many queued calls pile them up. What they take beyond stock's is therefore borrowed.
 */
SP_SMALL static inline sp_made
sp_forward_with_copies(const sp_variant *variant, const sp_live_call *call, sp_launcher *launcher) {
    sp_tiling tiling = sp_tiling_under(variant, call->limits.stock);
    double bytes = sp_temporary_bytes(&tiling, &call->shape),
           stock_bytes = sp_stock_temporary_bytes(call->limits.stock, &call->shape);
    if (bytes > stock_bytes && !call->limits.has_scratch)
        launcher->borrow(launcher, (size_t)bytes, NULL, (size_t)stock_bytes);
    return launcher->status ? SP_FAILED_UNTOUCHED : SP_FORWARDED;
}

#endif
