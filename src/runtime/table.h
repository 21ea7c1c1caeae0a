/* A table is what tuning found for one device and precision, as flat and constant data. */
#ifndef SP_RUNTIME_TABLE_H
#define SP_RUNTIME_TABLE_H

#include "runtime/names.h"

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
    bool scaled; /* alpha is not 1 */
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

enum { SP_VARIANTS_MAX = 64, SP_VALUES = 12, SP_SIZES = 4 };
/* The terms of a cost model. The last three count only on a GPU; sp_terms_of gives them. */
enum { SP_PATH_TERMS = 16, SP_GROUPS_TERM = SP_PATH_TERMS, SP_WAVES_TERM, SP_CLIFF_TERM, SP_TERMS };
#define SP_STOCK_THRESHOLD UINT32_MAX

/* A path with values for its parameters. */
typedef struct sp_variant {
    const struct sp_path_kind *path;
    uint32_t values[SP_VALUES]; /* in the order of the path's parameters */
    /* What it overrides in CLBlast: kernels, as in "Copy: A=1 B=2; Xgemm: C=3", and T. */
    const char *kernels;
    uint32_t threshold;
    /* The routines for which it is a default: it takes their calls without having been timed on
     * them, where T sends those down its path. */
    uint64_t default_for;
    /* These follow from the kernels. */
    sp_tiling tiling;    /* not known if it keeps CLBlast's own Xgemm */
    uint32_t gemv_block; /* WGS2 times WPT2 of its XgemvFast, if WPT2 is above 1; else 0 */
    sp_resources needs;
    /* The text that its parameter SOURCE stands for, if that is at hand, and then a NULL. */
    const char *source[2];
    bool breaks_rules; /* its kernels break one of CLBlast's rules; no table gives it a call */
} sp_variant;

/* The cost model of one variant on some routines. A time is the weighted sum of the path's terms.
 */
typedef struct sp_model {
    uint64_t routines;
    uint32_t variant; /* its index in the table */
    /* Whether it is the yardstick for the calls that the incumbent makes on this path. */
    bool of_incumbent;
    /* Whether it counts only once another variant has been refused. */
    bool spare;
    /* The variant takes a call if the incumbent is predicted to take this many times as long. With
     * 0 it takes none. */
    float margin;
    /* The calls on which it was timed: the range of m, n, k and the batch, and the most elements
     * and multiplications. */
    uint32_t least[SP_SIZES], most[SP_SIZES];
    float footprint, volume;
    float weights[SP_TERMS]; /* in ms */
    uint32_t cores;          /* of the GPU on which it was timed; 0 for a CPU */
} sp_model;

/* A call that was timed. */
typedef struct sp_measured {
    sp_call_key key;
    unsigned traits;
    int variant;    /* the index of the one that takes it; -1 if the times decided nothing */
    int failed;     /* a path of CLBlast on which it failed, or -1 */
    float ms;       /* on that variant */
    uint64_t tried; /* the bit set of the variants that it was timed on */
} sp_measured;

/* A shape that was wrong on a path of CLBlast. That counts for every routine that switches, since
 * they share their kernels. */
typedef struct sp_wrong_shape {
    uint32_t m, n, k;
    int path;
} sp_wrong_shape;

typedef struct sp_dispatch_table {
    const sp_variant *variants; /* of two defaults for one call, the earlier is the faster */
    size_t variant_count;
    const sp_model *models;
    size_t model_count;
    const sp_measured *measured; /* in the order of sp_key_compare */
    size_t measured_count;
    const sp_wrong_shape *wrong;
    size_t wrong_count;
    /* T is CLBlast's own, moved into this range. For a tuned T, both ends are equal. */
    uint32_t low, high;
    /* A path has failed on a call that a T outside of this range would send down it. */
    uint32_t safe_low, safe_high;
    /* Bit sets of routines: those whose incumbent is stock CLBlast, since it has a model of its
     * own, and those that are left to it altogether. */
    uint64_t against_stock, on_stock;
    const char *driver; /* on which all of it was verified; empty if there is no such driver */
} sp_dispatch_table;

#endif
