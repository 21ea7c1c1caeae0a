#include "model/workload.h"

#include <stdlib.h>
#include <string.h>

sp_status sp_workload_add(sp_workload *workload, const sp_problem *problem, uint64_t count,
                          sp_error *error) {
    workload->index.item_size = sizeof(sp_call);
    workload->index.key_size = sizeof(sp_problem);
    if (workload->count == SP_WORKLOAD_MAX &&
        sp_index_find(&workload->index, workload->calls, problem) == SP_ABSENT)
        return sp_fail(error, SP_BAD_INPUT, "more than the limit of %d distinct calls",
                       SP_WORKLOAD_MAX);
    size_t at;
    sp_call *grown = sp_index_obtain(&workload->index, workload->calls, problem, &at);
    if (!grown)
        return sp_fail_memory(error);
    workload->calls = grown;
    workload->count = workload->index.count;
    workload->calls[at].count += count;
    return SP_OK;
}

uint64_t sp_workload_hash(const sp_workload *workload) {
    return sp_hash(SP_HASH_START, workload->calls, workload->count * sizeof(sp_call));
}

double sp_call_flops(const sp_call *call) {
    return sp_problem_flops(&call->problem) * (double)call->count;
}

static int heaviest_first(const void *a, const void *b) {
    double x = sp_call_flops(a), y = sp_call_flops(b);
    return x != y ? (x < y) - (x > y) : memcmp(a, b, sizeof(sp_problem));
}

void sp_workload_sort(sp_workload *workload) {
    sp_index_free(&workload->index);
    if (workload->count)
        qsort(workload->calls, workload->count, sizeof(sp_call), heaviest_first);
}

void sp_workload_free(sp_workload *workload) {
    sp_index_free(&workload->index);
    free(workload->calls);
    *workload = (sp_workload){0};
}
