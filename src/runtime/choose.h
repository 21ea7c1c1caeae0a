/* Choosing the variant for a call. This needs no device, and everything that applies or explains a
 * table asks here. */
#ifndef SP_RUNTIME_CHOOSE_H
#define SP_RUNTIME_CHOOSE_H

#include "runtime/faults.h"

typedef enum sp_reason {
    SP_IS_INCUMBENT,
    SP_WAS_MEASURED,
    SP_IS_PREDICTED,
    SP_AVOIDS_FAILURE
} sp_reason;

typedef struct sp_decision {
    const sp_variant *variant; /* NULL for stock CLBlast */
    /* The rest explains the choice. */
    sp_reason reason;
    uint32_t threshold; /* the T that gave the incumbent its path */
    const sp_measured *measured;
    double ms, incumbent_ms; /* as predicted; 0 without a model */
    /* What kept the call from its measured winner, its first default or stock CLBlast's path. */
    sp_obstacle obstacle;
} sp_decision;

SP_LINKAGE sp_decision sp_choose(const sp_dispatch_table *table, const sp_call_shape *call,
                                 const sp_call_limits *limits);
/* What keeps one variant from a call, whatever a table has on record. */
SP_LINKAGE sp_obstacle sp_obstacle_of(const sp_variant *variant, const sp_call_shape *call,
                                      const sp_call_limits *limits);
/* Fills in the SP_TERMS terms of the variant's time on a GPU with so many cores, or with 0 on a
 * CPU. */
SP_LINKAGE void sp_terms_of(const sp_variant *variant, const sp_call_shape *call, uint32_t cores,
                            double *terms);
SP_LINKAGE double sp_predict(const sp_variant *variant, const sp_model *model,
                             const sp_call_shape *call);

/* The routines of which the table's variant is expected to take some calls. */
SP_LINKAGE uint64_t sp_routines_taken(const sp_dispatch_table *table, size_t variant);
/* One of the path's examples for the routine. Returns false after the last. */
SP_LINKAGE bool sp_example_of(const sp_path_kind *path, uint32_t routine, unsigned index,
                              sp_call_key *key);

SP_LINKAGE int sp_key_compare(const sp_call_key *a, const sp_call_key *b);
SP_LINKAGE unsigned sp_traits_of(const sp_call_shape *call);

/* The elements of the product's three matrices. */
static inline double sp_footprint_of(const sp_call_key *key) {
    return key->batch * ((double)key->m * key->k + (double)key->n * (key->k + key->m));
}

static inline double sp_volume_of(const sp_call_key *key) {
    return (double)key->batch * key->m * key->n * key->k;
}

#endif
