/* Workloads: CSV of m,n,k and optionally count and the problem's other fields. */
#ifndef SP_INPUT_WORKLOAD_CSV_H
#define SP_INPUT_WORKLOAD_CSV_H

#include "workload/workload.h"

#include <stdio.h>

/* Adds the rows to the workload, with notes on all that was not read. What a row leaves out comes
 * from the pattern. */
sp_status sp_workload_parse(const char *text, const sp_problem *pattern, sp_workload *workload,
                            sp_error *error);
sp_status sp_workload_read(const char *path, const sp_problem *pattern, sp_workload *workload,
                           sp_error *error);
void sp_workload_write(FILE *out, const sp_workload *workload);

#endif
