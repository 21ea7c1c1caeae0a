/* What the runtime reads from the arguments of a call, and how it makes one from them. */
#ifndef SP_RUNTIME_CALL_H
#define SP_RUNTIME_CALL_H

#include "runtime/choose.h"
#include "runtime/libraries.h"

/* A vector is a column of lines of one element. An operand that the routine lacks has no buffer.
 * The offsets of a batch that lists them are left out. */
SP_LINKAGE void sp_views_of_call(const sp_call_arguments *x, sp_view views[SP_OPERANDS]);

SP_LINKAGE bool sp_is_zero(uint32_t precision, const void *scalar);
/* Fills in the routine, the sizes and the options of the key's call. */
SP_LINKAGE void sp_set_sizes(sp_call_arguments *x, const sp_call_key *key);

/* Fills in the shape and the views, and reads no buffer. Returns false for a call that only stock
 * CLBlast may take: one with arguments that are out of range, or of a routine that nothing
 * verifies. */
SP_LINKAGE bool sp_read_call(const sp_call_arguments *arguments, sp_live_call *call);
/* Asks OpenCL about the buffers, and fills in the limits that they set. Returns false for a call
 * that is left to stock CLBlast because of them. */
SP_LINKAGE bool sp_read_buffers(sp_live_call *call, bool on_cpu);

/* CLBlast checks a call's arguments in the same way whatever its parameters are. */
static inline bool sp_blames_variant(int status) {
    return status != CLBlastSuccess && status != CLBlastInvalidBatchCount &&
           (status < CLBlastInvalidMatrixA || status > CLBlastInsufficientMemoryY) &&
           status != CLBlastInvalidVectorScalar && status != CLBlastInsufficientMemoryScalar;
}

/* Calls CLBlast's C interface, for a covered routine or GEMV. */
SP_LINKAGE int sp_call_clblast(const sp_call_arguments *x);

#endif
