/* The switch surface: a cost model for each way to compute a product, and the rule that chooses.
 *
 * A path's time is a weighted sum of terms, which count what CLBlast does on that path: its
 * launches, its multiplications after padding to the tiles in force, and its copies. Tuning fits
 * the weights. */
#ifndef SP_RUNTIME_SURFACE_H
#define SP_RUNTIME_SURFACE_H

#include "runtime/names.h"

enum { SWITCHPOINT_DIRECT, SWITCHPOINT_INDIRECT, SWITCHPOINT_GEMV, SWITCHPOINT_PATHS };
enum { SWITCHPOINT_TERMS = 12 };

/* How a routine comes to GEMM's kernels. The batched GEMMs have copies of their own, SYMM and HEMM
 * call GEMM on a full copy of their matrix, and so does TRMM, with beta = 0. */
enum { SWITCHPOINT_AS_GEMM, SWITCHPOINT_AS_BATCHED, SWITCHPOINT_AS_SYMM, SWITCHPOINT_AS_TRMM };

/* A call, as far as its time depends on it. */
typedef struct switchpoint_product {
    int kind;
    unsigned long m, n, k, batch;
    int column_major;
    int transa, transb; /* 0 for none, 1 for transposed and 2 for conjugated too */
    int right;          /* the side of SYMM, HEMM and TRMM */
    int beta_zero;
    int offset; /* a matrix does not start its buffer */
    int padded; /* a leading dimension is longer than it must be */
} switchpoint_product;

/* The sizes that the kernels in force pad to. None is 0. */
typedef struct switchpoint_tiles {
    unsigned long m, n, k;       /* Xgemm: MWG, NWG, and KWG times KREG */
    unsigned long rotated;       /* GEMMK + 1 */
    unsigned long direct;        /* XgemmDirect: WGD */
    unsigned long gemv_block[3]; /* Xgemv, XgemvFast and XgemvFastRot: WGS times WPT */
} switchpoint_tiles;

typedef struct switchpoint_surface {
    switchpoint_tiles tiles;
    double weights[SWITCHPOINT_PATHS][SWITCHPOINT_TERMS]; /* ms for each unit of a term */
    /* A path is surely faster if the other takes this many times as long. With 0, the model does
     * not fit the device, and is never sure. */
    double margin, gemv_margin;
    unsigned long gemv_up_to; /* the most rows or columns with which GEMV was measured to win */
    unsigned long untuned;    /* CLBlast's own T */
    /* As values of T: a path failed on a call that a T outside of these would send down it. */
    unsigned long low, high;
} switchpoint_surface;

/* The cost model of an alternative: a variant with other kernel parameters, which suit other
 * shapes. It predicts on the same scale as the surface. */
typedef struct switchpoint_model {
    switchpoint_tiles tiles;
    double weights[SWITCHPOINT_TERMS];
    int is_stock; /* it is CLBlast's own direct path */
} switchpoint_model;

/* Why a path was chosen. */
enum {
    SWITCHPOINT_BY_MODEL,
    SWITCHPOINT_BY_TUNED_T,   /* a GEMM of a cube, or the model is unsure of a shape near one */
    SWITCHPOINT_BY_UNTUNED_T, /* it is unsure of another shape */
    SWITCHPOINT_BY_FAILURE
};

SP_SMALL static inline double switchpoint_padded(unsigned long size, unsigned long tile) {
    unsigned long tiles = (size + tile - 1) / tile;
    return (double)tiles * (double)tile;
}

/* The GEMM call that the routine makes. */
SP_SMALL static inline switchpoint_product switchpoint_as_gemm(const switchpoint_product *call) {
    switchpoint_product p = *call;
    if (p.kind == SWITCHPOINT_AS_SYMM || p.kind == SWITCHPOINT_AS_TRMM) {
        int transpose = p.kind == SWITCHPOINT_AS_TRMM ? p.transa : 0;
        p.k = p.right ? p.n : p.m;
        p.transa = p.right ? 0 : transpose;
        p.transb = p.right ? transpose : 0;
        p.beta_zero |= p.kind == SWITCHPOINT_AS_TRMM;
    }
    p.batch = p.kind == SWITCHPOINT_AS_BATCHED && p.batch ? p.batch : 1;
    return p;
}

/* Whether the matrix is stored by rows once it has been transposed. */
static inline int switchpoint_by_rows(const switchpoint_product *p, int transpose) {
    return (p->column_major == 0) == (transpose == 0);
}

/* One kernel. Its work-groups at the edges take a slower way, and each runs through all of k. */
static inline void switchpoint_direct_terms(const switchpoint_tiles *t,
                                            const switchpoint_product *p, double *terms) {
    double batch = (double)p->batch, k = (double)p->k;
    double area = batch * switchpoint_padded(p->m, t->direct) * switchpoint_padded(p->n, t->direct);
    double inner = batch * (double)(p->m - p->m % t->direct) * (double)(p->n - p->n % t->direct);
    double whole_k = (double)(p->k - p->k % t->direct);
    terms[0] = 1;
    terms[1] = area * k;
    terms[2] = (area - inner) * k;
    terms[3] = inner * k;
    terms[4 + switchpoint_by_rows(p, p->transa)] = area * whole_k;
    terms[6 + switchpoint_by_rows(p, p->transb)] = area * whole_k;
    terms[8] = area * (k - whole_k);
    terms[9] = area;
    terms[10] = k;
    terms[11] = batch * (double)p->m * (double)p->n;
}

/* Counts the copy of a matrix into its padded form, if it needs one. */
SP_SMALL static inline int switchpoint_copy_terms(const switchpoint_product *p, double elements,
                                                  double padded, int transposed, int conjugated,
                                                  double *terms) {
    int placed = p->padded || (p->offset && p->kind != SWITCHPOINT_AS_BATCHED);
    if (elements == padded && !transposed && !conjugated && !placed)
        return 0;
    terms[1] += 1;
    terms[4 + transposed] += (double)p->batch * padded;
    terms[6 + transposed] += (double)p->batch * elements;
    return 1;
}

/* Copies of A, B and C into one new buffer, a kernel on whole tiles, and a copy of C back. */
static inline void switchpoint_indirect_terms(const switchpoint_tiles *t,
                                              const switchpoint_product *p, double *terms) {
    double m = (double)p->m, n = (double)p->n, k = (double)p->k, batch = (double)p->batch;
    double rows = switchpoint_padded(p->m, t->m), columns = switchpoint_padded(p->n, t->n),
           depth = switchpoint_padded(p->k, t->k);
    int rotated = t->rotated > 1, turns_c = (!p->column_major) != rotated;
    terms[0] = 1;
    terms[2] = batch * rows * columns * depth;
    terms[3] = depth;
    terms[8] = batch * rows * columns;
    if (switchpoint_copy_terms(p, m * k, rows * depth, switchpoint_by_rows(p, p->transa) != rotated,
                               p->transa == 2, terms))
        terms[9] += batch * rows * depth;
    if (switchpoint_copy_terms(p, k * n, depth * columns, !switchpoint_by_rows(p, p->transb),
                               p->transb == 2, terms))
        terms[9] += batch * depth * columns;
    if (!switchpoint_copy_terms(p, m * n, rows * columns, turns_c, 0, terms))
        return;
    terms[9] += batch * rows * columns;
    if (!p->beta_zero || p->kind == SWITCHPOINT_AS_BATCHED)
        switchpoint_copy_terms(p, m * n, rows * columns, turns_c, 0, terms);
}

/* A GEMV call for each column of C, or for each row if there are fewer of those. */
static inline unsigned long switchpoint_gemv_calls(const switchpoint_product *p) {
    return p->n <= p->m ? p->n : p->m;
}

static inline void switchpoint_gemv_terms(const switchpoint_tiles *t, const switchpoint_product *p,
                                          double *terms) {
    int by_columns = p->n <= p->m, transpose = by_columns ? p->transa : p->transb;
    unsigned long outputs = by_columns ? p->m : p->n;
    /* Whether the elements that make one output lie side by side. */
    int rotated = switchpoint_by_rows(p, transpose) == by_columns;
    unsigned long block = t->gemv_block[1 + rotated];
    int fast = outputs % block == 0 && p->k % block == 0 && !p->offset && transpose != 2;
    double calls = (double)switchpoint_gemv_calls(p), k = (double)p->k;
    double threads = fast ? (double)outputs : switchpoint_padded(outputs, t->gemv_block[0]);
    terms[0] = 1;
    terms[1] = calls;
    terms[2] = calls * (double)outputs * k;
    terms[3 + 2 * fast + rotated] = terms[2];
    terms[7] = calls * k;
    terms[8] = calls * threads;
    terms[9] = calls * threads * k;
    terms[10] = (p->beta_zero != 0) + ((by_columns ? p->transb : p->transa) == 2);
}

/* Fills in all SWITCHPOINT_TERMS terms of one path. */
static inline void switchpoint_terms(const switchpoint_tiles *tiles,
                                     const switchpoint_product *call, int path, double *terms) {
    switchpoint_product p = switchpoint_as_gemm(call);
    for (int i = 0; i < SWITCHPOINT_TERMS; i++)
        terms[i] = 0;
    if (path == SWITCHPOINT_DIRECT)
        switchpoint_direct_terms(tiles, &p, terms);
    else if (path == SWITCHPOINT_INDIRECT)
        switchpoint_indirect_terms(tiles, &p, terms);
    else
        switchpoint_gemv_terms(tiles, &p, terms);
}

SP_SMALL static inline double switchpoint_weigh(const switchpoint_tiles *tiles,
                                                const double *weights,
                                                const switchpoint_product *call, int path) {
    double terms[SWITCHPOINT_TERMS], ms = 0;
    switchpoint_terms(tiles, call, path, terms);
    for (int i = 0; i < SWITCHPOINT_TERMS; i++)
        ms += weights[i] * terms[i];
    return ms;
}

/* The predicted time, without what SYMM, HEMM and TRMM add to every path alike. */
static inline double switchpoint_ms(const switchpoint_surface *surface,
                                    const switchpoint_product *call, int path) {
    return switchpoint_weigh(&surface->tiles, surface->weights[path], call, path);
}

/* Cubes were measured, and T is what came of that. */
static inline int switchpoint_is_cube(const switchpoint_product *p) {
    return p->kind == SWITCHPOINT_AS_GEMM && p->m == p->n && p->n == p->k;
}

SP_SMALL static inline int switchpoint_path_under(unsigned long threshold,
                                                  const switchpoint_product *p) {
    double t = (double)threshold;
    return (double)p->m * (double)p->n * (double)p->k < t * t * t ? SWITCHPOINT_DIRECT
                                                                  : SWITCHPOINT_INDIRECT;
}

/* The direct or the indirect path, given the T that was tuned on cubes. */
static inline int switchpoint_gemm_path(const switchpoint_surface *surface, unsigned long tuned,
                                        const switchpoint_product *call, int *why) {
    switchpoint_product p = switchpoint_as_gemm(call);
    *why = SWITCHPOINT_BY_FAILURE;
    if (switchpoint_path_under(surface->low, &p) == switchpoint_path_under(surface->high, &p))
        return switchpoint_path_under(surface->low, &p);
    *why = SWITCHPOINT_BY_TUNED_T;
    if (switchpoint_is_cube(&p))
        return switchpoint_path_under(tuned, &p);
    double direct = switchpoint_ms(surface, call, SWITCHPOINT_DIRECT),
           indirect = switchpoint_ms(surface, call, SWITCHPOINT_INDIRECT);
    *why = SWITCHPOINT_BY_MODEL;
    if (surface->margin > 0 && indirect > surface->margin * direct)
        return SWITCHPOINT_DIRECT;
    if (surface->margin > 0 && direct > surface->margin * indirect)
        return SWITCHPOINT_INDIRECT;
    int near_cube = p.m <= 2 * p.n && p.m <= 2 * p.k && p.n <= 2 * p.m && p.n <= 2 * p.k &&
                    p.k <= 2 * p.m && p.k <= 2 * p.n;
    *why = near_cube ? SWITCHPOINT_BY_TUNED_T : SWITCHPOINT_BY_UNTUNED_T;
    return switchpoint_path_under(near_cube ? tuned : surface->untuned, &p);
}

/* Whether GEMV calls are surely faster than a path that is predicted to take that time. */
static inline int switchpoint_gemv_wins(const switchpoint_surface *surface,
                                        const switchpoint_product *call, double ms) {
    return call->kind == SWITCHPOINT_AS_GEMM && surface->gemv_margin > 0 &&
           switchpoint_gemv_calls(call) <= surface->gemv_up_to &&
           ms > surface->gemv_margin * switchpoint_ms(surface, call, SWITCHPOINT_GEMV);
}

#endif
