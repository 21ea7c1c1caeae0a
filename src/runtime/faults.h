/* Where CLBlast 1.5.3 to 1.7.0 is known to compute wrongly or to fail, and how much
 * memory the indirect path takes. docs/safety.md has the evidence. */
#ifndef SP_RUNTIME_FAULTS_H
#define SP_RUNTIME_FAULTS_H

#include "runtime/path.h"

typedef enum sp_fault {
    SP_NO_FAULT,
    SP_FAULT_BATCHED_DEPTH,
    SP_FAULT_UNEQUAL_TILES,
    SP_FAULT_TRIANGLE,
    SP_FAULT_HALF_BATCHED,
    SP_FAULT_STRIDES,
    SP_FAULT_HALF_AXPY,
    SP_FAULT_GEMV_BLOCK,
    SP_FAULT_KEEPS_NAN,
    SP_FAULT_HALF_SUMS,
    SP_FAULTS
} sp_fault;

/* Whether even plain GEMM is wrong. */
SP_LINKAGE bool sp_tiling_breaks_gemm(const sp_tiling *tiling);
/* The fault that the call meets because of the tiling, wherever its operands lie. */
SP_LINKAGE sp_fault sp_fault_of_tiles(const sp_tiling *tiling, const sp_call_key *call);
/* Whether the offset or the stride of one of the call's matrices would be ignored. Every tiling
 * does that to some calls. */
SP_LINKAGE bool sp_ignores_strides(const sp_tiling *tiling, const sp_call_shape *call);
/* Whether the call may get a launch of XgemvFast that does not fit it. `block` is as in a variant.
 */
SP_LINKAGE bool sp_misfits_gemv_block(uint32_t block, const sp_call_key *call);
/* The bytes of the padded copies. That is exact for plain GEMM, and an upper bound otherwise. */
SP_LINKAGE double sp_temporary_bytes(const sp_tiling *tiling, const sp_call_shape *call);
/* Whether they are too large for the device. `largest_buffer` is 0 for no limit. */
SP_LINKAGE bool sp_exceeds_device(const sp_tiling *tiling, const sp_call_shape *call,
                                  uint64_t largest_buffer);
/* What stock CLBlast allocates for the call. */
SP_LINKAGE double sp_stock_temporary_bytes(const sp_stock *stock, const sp_call_shape *call);
SP_LINKAGE sp_tiling sp_tiling_under(const sp_variant *variant, const sp_stock *stock);
/* What keeps a call from the kernels that work on padded copies. */
SP_LINKAGE sp_obstacle sp_obstacle_of_copies(const sp_tiling *tiling, const sp_call_shape *call,
                                             const sp_call_limits *limits);

/* The direct or the indirect path, as CLBlast chooses it. */
SP_SMALL static inline int sp_path_under(uint32_t threshold, const sp_call_key *key) {
    double t = threshold;
    return (double)key->m * key->n * key->k < t * t * t ? SP_DIRECT : SP_INDIRECT;
}

#endif
