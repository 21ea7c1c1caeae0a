/* Hooks that keep lanes from compiling more than stock CLBlast does. Each route has CLBlast call
 * them in place of clCreateProgramWithSource, clCreateProgramWithBinary and clGetProgramInfo. */
#ifndef SP_RUNTIME_PROGRAMS_H
#define SP_RUNTIME_PROGRAMS_H

#include "runtime/lanes.h"

#define SP_SWITCH_DEFINE "#define " SP_SWITCH_PARAMETER " "

SP_LINKAGE cl_program CL_API_CALL sp_hook_from_source(cl_context context, cl_uint count,
                                                      const char **strings, const size_t *lengths,
                                                      cl_int *code);
SP_LINKAGE cl_program CL_API_CALL sp_hook_from_binary(cl_context context, cl_uint count,
                                                      const cl_device_id *devices,
                                                      const size_t *lengths,
                                                      const unsigned char **binaries,
                                                      cl_int *statuses, cl_int *code);
SP_LINKAGE cl_int CL_API_CALL sp_hook_program_info(cl_program program, cl_program_info name,
                                                   size_t size, void *value, size_t *needed);

#endif
