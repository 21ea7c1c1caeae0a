/* What the runtime reads from the arguments of a call. */
#ifndef SP_RUNTIME_CALL_H
#define SP_RUNTIME_CALL_H

#include "runtime/arguments.h"
#include "runtime/choose.h"

/* A matrix after its transpose. */
typedef struct sp_view {
    cl_mem buffer;
    size_t offset, rows, columns, ld;
    bool by_rows, conjugated;
} sp_view;

SP_LINKAGE sp_view sp_view_of(const sp_gemm_call *call, const sp_gemm_matrix *matrix,
                              CLBlastTranspose transpose, size_t rows, size_t columns);

/* A vector is a column of lines of one element. An operand that the routine lacks has no buffer.
 * The offsets of a batch that lists them are left out. */
SP_LINKAGE void sp_views_of_call(const sp_call_arguments *x, sp_view views[SP_OPERANDS]);

static inline size_t sp_line_count(const sp_view *v) {
    return v->by_rows ? v->rows : v->columns;
}

static inline size_t sp_line_length(const sp_view *v) {
    return v->by_rows ? v->columns : v->rows;
}

/* The elements from its first to its last. */
static inline size_t sp_view_span(const sp_view *v) {
    return (sp_line_count(v) - 1) * v->ld + sp_line_length(v);
}

/* CLBlast checks a call's arguments in the same way whatever its parameters are. */
static inline bool sp_blames_variant(int status) {
    return status != CLBlastSuccess && status != CLBlastInvalidBatchCount &&
           (status < CLBlastInvalidMatrixA || status > CLBlastInsufficientMemoryY) &&
           status != CLBlastInvalidVectorScalar && status != CLBlastInsufficientMemoryScalar;
}

SP_LINKAGE bool sp_is_zero(uint32_t precision, const void *scalar);

/* Reads no buffer. Returns false for a call that only stock CLBlast may take: one with arguments
 * that are out of range, or of a routine that nothing verifies. */
SP_LINKAGE bool sp_shape_of_call(const sp_call_arguments *arguments, sp_call_shape *shape);

#endif
