/* The distinct calls of a program, with how often each is made. */
#ifndef SP_MODEL_WORKLOAD_H
#define SP_MODEL_WORKLOAD_H

#include "base/array.h"
#include "model/problem.h"

enum { SP_WORKLOAD_MAX = 250000 };

typedef struct sp_call {
    sp_problem problem;
    uint64_t count;
} sp_call;

/* All zeros is an empty workload. */
typedef struct sp_workload {
    sp_call *calls;
    size_t count;
    sp_index index;
} sp_workload;

sp_status sp_workload_add(sp_workload *workload, const sp_problem *problem, uint64_t count,
                          sp_error *error);
/* Puts the most flops first. Nothing can be added afterwards. */
void sp_workload_sort(sp_workload *workload);
/* Identifies the calls, their counts and their order. */
uint64_t sp_workload_hash(const sp_workload *workload);
double sp_call_flops(const sp_call *call);
void sp_workload_free(sp_workload *workload);

#endif
