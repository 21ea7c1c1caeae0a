#include "runtime/overlap.h"

#include <stdlib.h>

/* OpenCL has no sub-buffer of a sub-buffer. */
SP_LINKAGE sp_origin sp_origin_of(cl_mem buffer) {
    cl_mem parent = NULL;
    size_t offset = 0;
    void *host = NULL;
    if (buffer) {
        __typeof__(clGetMemObjectInfo) *ask = SP_LOADED(clGetMemObjectInfo);
        ask(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), (void *)&parent, NULL);
        if (parent)
            ask(buffer, CL_MEM_OFFSET, sizeof offset, &offset, NULL);
        ask(parent ? parent : buffer, CL_MEM_HOST_PTR, sizeof host, (void *)&host, NULL);
    }
    sp_origin origin = {host ? NULL : parent ? parent : buffer, (uintptr_t)host + offset};
    return origin;
}

/* Lines of `length` bytes, which begin every `pitch` bytes from `start` and end by `end`. The pitch
 * is 0 if there are no gaps. */
typedef struct sp_block {
    uint64_t start, end, length, pitch;
} sp_block;

static sp_block sp_solid_block(uint64_t start, uint64_t end) {
    sp_block block = {start, end, end - start, 0};
    return block;
}

static sp_block sp_block_of(const sp_view *v, uint64_t origin, uint64_t size) {
    uint64_t start = origin + v->offset * size;
    sp_block block = sp_solid_block(start, start + sp_view_span(v) * size);
    if (sp_line_count(v) > 1 && v->ld > sp_line_length(v)) {
        block.length = sp_line_length(v) * size;
        block.pitch = v->ld * size;
    }
    return block;
}

static sp_block sp_moved(sp_block block, uint64_t bytes) {
    block.start += bytes;
    block.end += bytes;
    return block;
}

/* Blocks that lie side by side in one matrix do not meet, though their ranges do. */
static bool sp_blocks_meet(sp_block a, sp_block b) {
    uint64_t pitch = a.pitch ? a.pitch : b.pitch;
    if (a.start >= b.end || b.start >= a.end)
        return false;
    if (!pitch || (b.pitch && b.pitch != pitch))
        return true;
    uint64_t apart = (b.start % pitch + pitch - a.start % pitch) % pitch;
    return apart < a.length || apart + b.length > pitch;
}

/* One block that covers an operand of all the items of a batch. */
static sp_block sp_whole_batch(const sp_call_arguments *x, int operand, sp_block item,
                               uint64_t size) {
    const size_t *listed = x->offsets[operand];
    size_t first = listed ? listed[0] : 0, last = first + (x->batch - 1) * x->strides[operand];
    for (size_t i = 1; listed && i < x->batch; i++) {
        first = listed[i] < first ? listed[i] : first;
        last = listed[i] > last ? listed[i] : last;
    }
    return first == last ? sp_moved(item, first * size)
                         : sp_solid_block(item.start + first * size, item.end + last * size);
}

static int sp_compare_offsets(const void *a, const void *b) {
    size_t x = *(const size_t *)a, y = *(const size_t *)b;
    return (x > y) - (x < y);
}

/* The offsets ascend. Without them the items have one stride, and the first stands for all. */
static bool sp_ordered_items_meet(sp_block item, const size_t *offsets, size_t stride, size_t count,
                                  uint64_t size) {
    for (size_t i = 0; i < (offsets ? count : 1); i++)
        for (size_t j = i + 1; j < count; j++) {
            uint64_t apart = (offsets ? offsets[j] - offsets[i] : j * stride) * size;
            if (apart >= item.end - item.start)
                break;
            if (sp_blocks_meet(item, sp_moved(item, apart)))
                return true;
        }
    return false;
}

static bool sp_outputs_meet(const sp_call_arguments *x, sp_block item, uint64_t size) {
    const size_t *listed = x->offsets[SP_C];
    bool ascends = true;
    for (size_t i = 1; listed && i < x->batch; i++)
        ascends = ascends && listed[i - 1] <= listed[i];
    if (ascends)
        return sp_ordered_items_meet(item, listed, x->strides[SP_C], x->batch, size);
    size_t *sorted = (size_t *)malloc(x->batch * sizeof *sorted);
    if (!sorted)
        return true;
    qsort(memcpy(sorted, listed, x->batch * sizeof *sorted), x->batch, sizeof *sorted,
          sp_compare_offsets);
    bool meet = sp_ordered_items_meet(item, sorted, 0, x->batch, size);
    free(sorted);
    return meet;
}

SP_LINKAGE bool sp_call_overlaps(const sp_call_arguments *x, const sp_view *views,
                                 const sp_origin *origins, size_t temporary_bytes) {
    const sp_origin *temporary = &origins[SP_OPERANDS];
    sp_block scratch = sp_solid_block(temporary->start, temporary->start + temporary_bytes),
             blocks[SP_OPERANDS];
    uint64_t size = sp_precision_size(x->gemm.precision);
    for (int i = SP_C; i >= SP_A; i--) {
        sp_block item = sp_block_of(&views[i], origins[i].start, size);
        blocks[i] = sp_whole_batch(x, i, item, size);
        if (!views[i].buffer)
            continue;
        if (origins[i].root == temporary->root && sp_blocks_meet(blocks[i], scratch))
            return true;
        if (i == SP_C
                ? x->routine != SP_CONVGEMM && sp_outputs_meet(x, item, size)
                : origins[i].root == origins[SP_C].root && sp_blocks_meet(blocks[i], blocks[SP_C]))
            return true;
    }
    return false;
}
