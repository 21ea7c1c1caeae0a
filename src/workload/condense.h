/* A few calls that stand for all the calls of a program. */
#ifndef SP_WORKLOAD_CONDENSE_H
#define SP_WORKLOAD_CONDENSE_H

#include "workload/workload.h"

/* 0 for calls of one kind and size, and about 1 for each side that is twice as long. Calls of
 * different routines are far apart. */
double sp_problem_distance(const sp_problem *a, const sp_problem *b);

/* Chooses at most `most` of the calls: first the one that takes the most time, and then each time
 * the one that the chosen ones cover least. Every other call is counted with the nearest chosen
 * one, by its arithmetic. Returns how many were chosen, which is 0 if memory runs out. */
size_t sp_calls_condense(const sp_call *calls, size_t count, size_t most, sp_call *chosen);
/* The same for a workload's calls in one precision. */
size_t sp_workload_condense(const sp_workload *workload, uint32_t precision, size_t most,
                            sp_call *chosen);

#endif
