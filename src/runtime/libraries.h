/* How the runtime reaches CLBlast and OpenCL. */
#ifndef SP_RUNTIME_LIBRARIES_H
#define SP_RUNTIME_LIBRARIES_H

#include "runtime/arguments.h"

/* An application may have included it by another path. */
#ifndef CLBLAST_CLBLAST_C_H_
#include <clblast_c.h>
#endif

/* SP_LOADED(clFinish)(queue) calls that function of OpenCL or CLBlast. The generated header links
 * both libraries, and has its own definition. Our own programs and libraries find them at run time.
 * In place of a missing function they get one that returns an error. */
#ifndef SP_LOADED
#define SP_LOADED(function) SP_LOADED_AS(function)
#define SP_LOADED_AS(function)                                                                     \
    (__extension__({                                                                               \
        static void *known_function;                                                               \
        void *found_function = __atomic_load_n(&known_function, __ATOMIC_ACQUIRE);                 \
        (__typeof__(function) *)(found_function ? found_function                                   \
                                                : sp_library_bind(&known_function, #function));    \
    }))
void *sp_library_bind(void **known, const char *name);
#endif

/* A generated file names what its tables use, so that the code for the rest is left out. These are
 * bit sets of the precisions, of the routines that a path may pass to CLBlast, and of the values of
 * a path's `uses`. */
#ifndef SP_TUNED_PRECISIONS
#define SP_TUNED_PRECISIONS 31
#define SP_TUNED_ROUTINES SP_EVERY_ROUTINE
#define SP_TUNED_USES 31
#endif

/* The function for a precision, of five whose names differ in one letter and whose types do not. */
#define SP_IS_IN(precision, P) (SP_TUNED_PRECISIONS >> (P)&1 && (precision) == (P))
#define SP_FOR_EACH_LETTER(precision, name)                                                        \
    (SP_IS_IN(precision, SP_HALF)             ? SP_LOADED(CLBlastH##name)                          \
     : SP_IS_IN(precision, SP_DOUBLE)         ? SP_LOADED(CLBlastD##name)                          \
     : SP_IS_IN(precision, SP_COMPLEX_SINGLE) ? SP_LOADED(CLBlastC##name)                          \
     : SP_IS_IN(precision, SP_COMPLEX_DOUBLE) ? SP_LOADED(CLBlastZ##name)                          \
                                              : SP_LOADED(CLBlastS##name))

/* CLBlast 1.7 has OpenCL's headers declare only version 1.1, unless the program names another. */
#ifndef CL_VERSION_1_2
#ifdef __cplusplus
extern "C" {
#endif
cl_int CL_API_CALL clEnqueueBarrierWithWaitList(cl_command_queue, cl_uint, const cl_event *,
                                                cl_event *);
cl_int CL_API_CALL clEnqueueMarkerWithWaitList(cl_command_queue, cl_uint, const cl_event *,
                                               cl_event *);
cl_int CL_API_CALL clEnqueueFillBuffer(cl_command_queue, cl_mem, const void *, size_t, size_t,
                                       size_t, cl_uint, const cl_event *, cl_event *);
#ifdef __cplusplus
}
#endif
#endif

/* A scalar of any precision. A caller's is copied into one, since std::complex may be less aligned.
 */
typedef union sp_scalar {
    cl_half h;
    float s;
    double d;
    cl_float2 c;
    cl_double2 z;
} sp_scalar;

#endif
