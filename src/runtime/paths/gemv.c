/* A GEMM as CLBlast's GEMV. Column j of C is op(A) times column j of op(B), so there is a call for
 * each column. If C has fewer rows than columns, the same is done for the transposed product.
 *
 * GEMV multiplies the old C by beta even if that is 0, which would keep a NaN. So C is cleared
 * first. It cannot conjugate its vector, and leaves such calls to other paths. */
#include "runtime/paths/clblast.h"

/* A kernel's block is its WGS times its WPT. With CALLS of 0, the most is SP_GEMV_MOST_CALLS. */
enum { SP_GEMV_CALLS = 6 };
static const sp_path_parameter sp_gemv_parameters[] = {
    {"WGS1", 0, {0}}, {"WPT1", 0, {0}}, {"WGS2", 0, {0}},  {"WPT2", 0, {0}},
    {"WGS3", 0, {0}}, {"WPT3", 0, {0}}, {"CALLS", 0, {0}}, {NULL, 0, {0}}};

SP_SMALL static sp_obstacle sp_gemv_obstacle(const sp_variant *variant, const sp_call_shape *call,
                                             const sp_call_limits *limits) {
    const sp_call_key p = sp_as_gemm(call).key;
    uint32_t most = variant->values[SP_GEMV_CALLS];
    if ((p.n <= p.m ? p.n : p.m) > (most ? most : (uint32_t)SP_GEMV_MOST_CALLS) || limits->huge ||
        (p.n <= p.m ? p.transb : p.transa) == SP_CONJUGATED)
        return SP_UNSUITED;
    return limits->write_only ? SP_READS_OUTPUT : SP_NO_OBSTACLE;
}

static void sp_gemv_terms(const sp_variant *variant, const sp_call_shape *call, double *terms) {
    const sp_call_key p = sp_as_gemm(call).key;
    const uint32_t *v = variant->values;
    bool by_columns = p.n <= p.m;
    uint32_t transpose = by_columns ? p.transa : p.transb, outputs = by_columns ? p.m : p.n;
    /* Whether the elements that make one output lie side by side. */
    bool rotated = sp_by_rows(&p, transpose) == by_columns;
    uint64_t block = (uint64_t)v[2 + 2 * rotated] * v[3 + 2 * rotated];
    bool fast = block && outputs % block == 0 && p.k % block == 0 && !call->displaced &&
                transpose != SP_CONJUGATED;
    double calls = by_columns ? p.n : p.m, k = p.k,
           threads = fast ? outputs : sp_padded(outputs, (uint64_t)v[0] * v[1]);
    terms[0] = 1;
    terms[1] = calls;
    terms[2] = calls * outputs * k;
    terms[3 + 2 * fast + rotated] = terms[2];
    terms[7] = calls * k;
    terms[8] = calls * threads;
    terms[9] = calls * threads * k;
    terms[10] = call->beta_zero;
    /* The elements of a vector lie far apart if it runs across the lines of its matrix. */
    terms[11] = sp_by_rows(&p, by_columns ? p.transb : p.transa) == by_columns ? terms[7] : 0;
    /* Each call reads the matrix again, and one that has left the caches costs more. */
    terms[12 + rotated] = calls * sp_beyond_caches(outputs * k);
    sp_wave_terms(threads / 64, calls * k, terms);
}

/* There are fast kernels for whole blocks in either layout. */
SP_SMALL static bool sp_gemv_example(unsigned index, sp_call_key *key) {
    key->layout = index % 2;
    if (index >= 2)
        key->m = key->k = 512;
    *(index == 1 ? &key->m : &key->n) = 2;
    return index < 4;
}

SP_SMALL static sp_made sp_gemv_run(const sp_variant *variant, const sp_live_call *call,
                                    sp_launcher *launcher) {
    const sp_view *v = call->views;
    bool by_columns = call->shape.key.n <= call->shape.key.m;
    sp_view matrix = by_columns ? v[SP_A] : sp_transposed(v[SP_B]),
            vectors = by_columns ? v[SP_B] : sp_transposed(v[SP_A]),
            results = by_columns ? v[SP_C] : sp_transposed(v[SP_C]),
            stored = matrix.conjugated ? sp_transposed(matrix) : matrix;
    (void)variant;
    if (call->shape.beta_zero)
        launcher->clear(launcher, &v[SP_C]);
    for (size_t j = 0; j < results.columns; j++) {
        sp_call_arguments gemv =
            sp_gemm_of(call, matrix, sp_part_of(vectors, 0, vectors.rows, j, 1),
                       sp_part_of(results, 0, results.rows, j, 1));
        /* The matrix is described without a transpose where it can be. CLBlast tests the sizes for
         * its fast kernels before it transposes them, and could then fail to launch. */
        gemv.routine = SP_GEMV_ROUTINE;
        gemv.gemm.layout = SP_LAYOUTS + !stored.by_rows;
        gemv.gemm.transa = SP_TRANSPOSES + (matrix.conjugated ? SP_CONJUGATED : SP_PLAIN);
        gemv.gemm.m = stored.rows;
        gemv.gemm.k = stored.columns;
        gemv.gemm.b.ld = sp_step_down(&vectors);
        gemv.gemm.c.ld = sp_step_down(&results);
        launcher->clblast(launcher, &gemv);
    }
    return sp_made_by(launcher);
}

SP_SHARED const sp_path_kind sp_gemv_path = {
    "gemv", SP_ROUTINE(SP_GEMM), SP_GEMV,       sp_gemv_parameters, NULL,
    NULL,   sp_gemv_obstacle,    sp_gemv_terms, sp_gemv_example,    sp_gemv_run};
