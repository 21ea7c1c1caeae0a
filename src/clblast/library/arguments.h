/* From the arguments of one of CLBlast's routines to the problem that they pose. */
#ifndef SP_CLBLAST_LIBRARY_ARGUMENTS_H
#define SP_CLBLAST_LIBRARY_ARGUMENTS_H

#include "runtime/call.h"
#include "workload/recording.h"

/* The call with its own offsets, leading dimensions and strides. Returns false for sizes that no
 * workload can hold. */
bool sp_call_exact(const sp_call_arguments *arguments, sp_problem *problem);

#endif
