/* Whether a call's output shares memory with its other operands. BLAS forbids that, but CLBlast
 * does not test it, and many such calls come out right because of the order in which stock's
 * kernels happen to work. Other kernels work in another order, so these calls stay on stock
 * CLBlast. */
#ifndef SP_RUNTIME_OVERLAP_H
#define SP_RUNTIME_OVERLAP_H

#include "runtime/libraries.h"

/* Where a buffer's first byte lies. Buffers that can share bytes have the same root. */
typedef struct sp_origin {
    cl_mem root;    /* the buffer or its parent; NULL for the host's memory */
    uint64_t start; /* the offset in the root, or the address on the host */
} sp_origin;

SP_LINKAGE sp_origin sp_origin_of(cl_mem buffer);

/* The origins are those of A, B, C and the caller's temporary buffer. It is true also if the items
 * of a batch write to the same elements, or if an operand lies in the temporary buffer. It errs on
 * the side of true. */
SP_LINKAGE bool sp_call_overlaps(const sp_call_arguments *call, const sp_view *views,
                                 const sp_origin *origins, size_t temporary_bytes);

#endif
