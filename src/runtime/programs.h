/* Hooks that keep lanes from compiling more than stock CLBlast does. */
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
SP_LINKAGE cl_int CL_API_CALL sp_hook_build(cl_program program, cl_uint count,
                                            const cl_device_id *devices, const char *options,
                                            void(CL_CALLBACK *notify)(cl_program, void *),
                                            void *context);
/* Whether what stands for a binary is the source of one of CLBlast's programs. */
SP_LINKAGE bool sp_is_source(const void *text, size_t size);
/* A program of ours is known by its build options. Once it has been kept, another context gets it
 * from its binary, still to be built. The second function returns NULL if there is none. */
SP_LINKAGE void sp_program_keep(cl_program program, cl_device_id device, const char *options);
SP_LINKAGE cl_program sp_program_again(cl_context context, cl_device_id device,
                                       const char *options);
/* Releases the programs that these hooks hold. */
SP_LINKAGE void sp_programs_clear(void);

/* The functions of OpenCL in whose place each route has CLBlast call a hook. */
#define SP_EACH_HOOK(X)                                                                            \
    X(clGetDeviceInfo, sp_hook_device_info)                                                        \
    X(clCreateProgramWithSource, sp_hook_from_source)                                              \
    X(clCreateProgramWithBinary, sp_hook_from_binary)                                              \
    X(clGetProgramInfo, sp_hook_program_info)                                                      \
    X(clBuildProgram, sp_hook_build)

#endif
