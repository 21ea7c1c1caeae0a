/* Choosing the variant for a call. This needs no device, and everything that applies or explains a
 * table asks here. */
#ifndef SP_RUNTIME_CHOOSE_H
#define SP_RUNTIME_CHOOSE_H

#include "runtime/faults.h"

/* What only a running program knows of a call. A zeroed struct restricts nothing. */
typedef struct sp_call_limits {
    bool has_scratch; /* the caller has brought the temporary buffer */
    size_t scratch_bytes;
    bool write_only;  /* the kernels may not read C */
    uint32_t refused; /* the bit set of the variants that cannot be used */
} sp_call_limits;

/* Why a path is preferred. */
typedef enum sp_reason { SP_FOLLOWS_THRESHOLD, SP_WAS_MEASURED, SP_BY_SURFACE } sp_reason;

/* Why a variant is not valid for a call. */
typedef enum sp_obstacle {
    SP_NO_OBSTACLE,
    SP_NO_VARIANT,
    SP_LEFT_TO_STOCK,
    SP_UNKNOWN_TILES,
    SP_KNOWN_FAULT,
    SP_FAILED_BEFORE,
    SP_NO_ROOM,
    SP_CANNOT_LAUNCH,
    SP_READS_OUTPUT
} sp_obstacle;

typedef struct sp_decision {
    const sp_variant *variant; /* NULL for stock CLBlast */
    int path;
    bool mirrored;          /* the variant gets the mirrored call */
    double temporary_bytes; /* that the variant needs for a plain GEMM */
    /* The rest explains the choice. */
    uint32_t threshold; /* the table's T */
    int preferred;      /* the faster of the direct and the indirect path */
    sp_reason reason;
    int why; /* the surface's own reason */
    const sp_measured *measured;
    /* What kept the call from the fastest variant of the preferred path. */
    sp_obstacle obstacle;
    sp_fault fault;
} sp_decision;

SP_LINKAGE sp_decision sp_choose(const sp_dispatch_table *table, const sp_stock *stock,
                                 const sp_call_shape *call, const sp_call_limits *limits);

/* A GEMM in the other layout and with its operands swapped computes the transposed product from the
 * transposed matrices, and so the same bytes. The indirect path then transposes other matrices. */
SP_LINKAGE sp_call_shape sp_mirrored_shape(const sp_call_shape *call);

SP_LINKAGE int sp_key_compare(const sp_call_key *a, const sp_call_key *b);
SP_LINKAGE unsigned sp_traits_of(const sp_call_shape *call);
/* Returns false for a routine that the surface does not cover. */
SP_LINKAGE bool sp_product_of(const sp_call_shape *call, switchpoint_product *product);

#endif
