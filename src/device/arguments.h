/* From the arguments of one of CLBlast's routines to the problem that they pose. */
#ifndef SP_DEVICE_ARGUMENTS_H
#define SP_DEVICE_ARGUMENTS_H

#include "model/recording.h"
#include "runtime/call.h"

/* The call with its own offsets, leading dimensions and strides. Returns false for sizes that no
 * workload can hold. */
bool sp_call_exact(const sp_call_arguments *arguments, sp_likeness likeness, sp_problem *problem);

#endif
