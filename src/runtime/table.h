/* A table is what tuning found for one device and precision, as flat and constant data. */
#ifndef SP_RUNTIME_TABLE_H
#define SP_RUNTIME_TABLE_H

#include "runtime/names.h"
#include "runtime/surface.h"

/* The members have the values of runtime/names.h. Those that the routine lacks are 0, its sizes are
 * those of the product that it forms, and the batch of a single call is 1. */
typedef struct sp_call_key {
    uint32_t routine, m, n, k, batch, layout, transa, transb, side, uplo, diag;
} sp_call_key;

/* A call, as far as its choice of a variant depends on it. */
typedef struct sp_call_shape {
    sp_call_key key;
    uint32_t precision;
    bool beta_zero;
    /* Bit sets of the operands. One is displaced if it has an offset, or a stride other than its
     * size. It is padded if its leading dimension is longer than it must be. */
    unsigned displaced, padded;
} sp_call_shape;

/* The parameters of Xgemm on which CLBlast's faults and its temporary buffer depend. */
typedef struct sp_tiling {
    bool known;
    bool rotated; /* GEMMK is 1 */
    bool old;     /* the library has the tile fault that 1.6.3 mended, or may have it */
    uint32_t mwg, nwg, kwg, kreg, vwm;
} sp_tiling;

/* The most that some kernels ask of a device at their launch, or the most that it gives. */
typedef struct sp_resources {
    uint32_t group, sides[2]; /* the work-items of a work-group, in all and in each dimension */
    uint32_t local_bytes;
} sp_resources;

static inline uint32_t sp_capped(uint64_t value) {
    return value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static inline sp_resources sp_offers_of(size_t group, const size_t *sides, uint64_t local_bytes) {
    sp_resources offers = {
        sp_capped(group), {sp_capped(sides[0]), sp_capped(sides[1])}, sp_capped(local_bytes)};
    return offers;
}

/* CLBlast as it comes, on one device and precision. */
typedef struct sp_stock {
    uint32_t threshold;
    sp_tiling tiling;
    uint64_t largest_buffer; /* in bytes; 0 for no limit */
    sp_resources offers;     /* all 0 if the device is not known */
} sp_stock;

/* TRSM makes GEMM calls of many sizes, so its variant leaves their paths to a T. */
enum { SP_BY_THRESHOLD = SP_ALL_PATHS };
enum { SP_VARIANTS_MAX = 32 };

/* One complete way to run the calls of a group of routines. */
typedef struct sp_variant {
    const char *name;
    int group, path;
    sp_tiling tiling; /* not known if it keeps CLBlast's own Xgemm */
    /* What it overrides, as in "Copy: A=1 B=2; Xgemm: C=3". Its T is among them. */
    const char *parameters;
    uint32_t gemv_block; /* WGS2 times WPT2 of its XgemvFast, if WPT2 is above 1; else 0 */
    sp_resources needs;
    /* An alternative has a model, and takes only the calls on which it was measured or is
     * predicted to be fastest. */
    const switchpoint_model *model;
} sp_variant;

/* A call that was timed. */
typedef struct sp_measured {
    sp_call_key key;
    unsigned traits;
    int path;             /* the direct or the indirect one; -1 if it follows the table's T */
    int failed;           /* a path on which it failed, or -1 */
    int gemv;             /* 1 if GEMV was faster still, 0 if not, and -1 if it was not tried */
    bool mirrored;        /* the mirrored call was faster than both paths */
    unsigned alternative; /* its number, from 1, if one was faster still; else 0 */
} sp_measured;

/* A shape that was wrong on a path. That counts for every routine that switches, since they share
 * their kernels. */
typedef struct sp_wrong_shape {
    uint32_t m, n, k;
    int path;
} sp_wrong_shape;

typedef struct sp_dispatch_table {
    /* Of the variants that are valid for a call on a path, the first is the fastest, unless an
     * alternative is. */
    const sp_variant *variants;
    size_t variant_count;
    const sp_measured *measured; /* in the order of sp_key_compare */
    size_t measured_count;
    const sp_wrong_shape *wrong;
    size_t wrong_count;
    const switchpoint_surface *surface; /* NULL if there is none */
    /* T is CLBlast's own, moved into this range. For a tuned T, both ends are equal. */
    uint32_t low, high;
    uint64_t on_stock;  /* the bit set of the routines that are left to stock CLBlast */
    const char *driver; /* on which all of it was verified; empty if there is no such driver */
} sp_dispatch_table;

#endif
