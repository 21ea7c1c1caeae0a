/* The problems on which a device is validated. */
#ifndef SP_WORKLOAD_CASES_H
#define SP_WORKLOAD_CASES_H

#include "clblast/kernels.h"
#include "workload/workload.h"

typedef struct sp_case_options {
    /* For each field that has words, the bit set of the values to cover; 0 means all. */
    uint64_t allowed[SP_FIELDS];
    uint32_t batch; /* 0 varies it */
    uint32_t threshold;
    uint32_t max_size; /* of any dimension; 0 for no limit */
    uint32_t seed;
} sp_case_options;

/* Cases for the pattern's routine and precision. Every combination of its layouts, transposes,
 * sides, triangles and diagonals appears, and every size in each dimension. */
sp_status sp_cases_make(const sp_problem *pattern, const sp_case_options *options,
                        sp_workload *cases, sp_error *error);
/* GEMM calls with a few rows or columns, for the GEMV path. Every combination appears by rows and
 * by columns, at odd sizes and at those of GEMV's fast kernels. */
sp_status sp_cases_make_narrow(const sp_problem *pattern, const sp_case_options *options,
                               sp_workload *cases, sp_error *error);
/* Calls of whole blocks, without offsets, on which a routine of level 1 or 2 takes its fast
 * kernels. `max_size` is 0 for no limit. */
sp_status sp_cases_make_round(const sp_problem *pattern, uint32_t max_size, sp_workload *cases,
                              sp_error *error);
/* The calls on which a search times the kernel. */
sp_status sp_cases_add_tuned(const sp_kernel *kernel, uint32_t precision, sp_workload *cases,
                             sp_error *error);
/* The call with equal values. Its sums keep their length, and its other sides are cut. Returns
 * false for a routine that does not sum. */
bool sp_case_sum_of(const sp_problem *call, sp_problem *sum);
/* The same for a long sum of the pattern's routine, where there is no program to give the sizes. */
bool sp_case_long_sum(const sp_problem *pattern, sp_problem *sum);
/* One call of odd sizes, with offsets, padding and guard zones. */
sp_problem sp_case_odd(const sp_problem *pattern);

#endif
