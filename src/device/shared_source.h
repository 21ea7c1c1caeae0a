/* One compile for every value of T. */
#ifndef SP_DEVICE_SHARED_SOURCE_H
#define SP_DEVICE_SHARED_SOURCE_H

#include "model/parameters.h"

#include <CL/cl.h>
#include <stdbool.h>

#define SP_SWITCH_DEFINE "#define " SP_SWITCH_PARAMETER " "

/* A copy of the source without that define, to be freed. NULL if it is not such a source. */
char *sp_source_without_threshold(cl_uint count, const char **strings, const size_t *lengths);
/* Calls `create` with CLBlast's define of T left out of the source. No kernel reads that define,
 * yet it makes the driver's cache treat every T as a new program. */
cl_program sp_program_through(__typeof__(clCreateProgramWithSource) *create, cl_context context,
                              cl_uint count, const char **strings, const size_t *lengths,
                              cl_int *code);

/* Whether cli/lean_compile.c lets CLBlast have the binaries of its programs. */
extern bool sp_fetches_binaries;

#endif
