/* CLBlast's direct path is one kernel, which reads the matrices where they lie. Its work-groups at
 * the edges take a slower way, and each runs through all of k. */
#include "runtime/paths/clblast.h"

static const sp_path_parameter sp_direct_parameters[] = {{"WGD", 0, {0}}, {NULL, 0, {0}}};

static void sp_direct_terms(const sp_variant *variant, const sp_call_shape *call, double *terms) {
    if (call->key.routine == SP_TRSM) {
        sp_general_terms(call, terms);
        return;
    }
    const sp_call_key p = sp_as_gemm(call).key;
    uint32_t tile = variant->values[0] ? variant->values[0] : 1;
    double batch = p.batch, k = p.k, whole_k = p.k - p.k % tile,
           area = batch * sp_padded(p.m, tile) * sp_padded(p.n, tile),
           inner = batch * (p.m - p.m % tile) * (p.n - p.n % tile);
    terms[0] = 1;
    terms[1] = area * k;
    terms[2] = (area - inner) * k;
    terms[3] = inner * k;
    terms[4 + sp_by_rows(&p, p.transa)] = area * whole_k;
    terms[6 + sp_by_rows(&p, p.transb)] = area * whole_k;
    terms[8] = area * (k - whole_k);
    terms[9] = area;
    terms[10] = k;
    terms[11] = batch * p.m * p.n;
    sp_routine_terms(&p, terms);
    terms[15] = sp_beyond_caches(batch * ((double)p.m + p.n) * k);
    sp_wave_terms(area / tile / tile, sp_padded(p.k, tile), terms);
}

/* There is a kernel for each way in which A and B can lie. */
SP_SMALL static bool sp_direct_example(unsigned index, sp_call_key *key) {
    bool general = key->routine <= SP_GEMM_STRIDED;
    key->layout = general ? 0 : index;
    key->transa = general ? index % 2 : 0;
    key->transb = index / 2;
    return index < (general ? 4U : 2U);
}

SP_SMALL static sp_made sp_direct_run(const sp_variant *variant, const sp_live_call *call,
                                      sp_launcher *launcher) {
    (void)variant, (void)call, (void)launcher;
    return SP_FORWARDED;
}

SP_SHARED const sp_path_kind sp_direct_path = {
    "direct", SP_SWITCHING, SP_DIRECT,       sp_direct_parameters, NULL,
    NULL,     NULL,         sp_direct_terms, sp_direct_example,    sp_direct_run};
