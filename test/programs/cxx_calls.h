/* The functions that caller.c uses, made through CLBlast's C++ interface. */
#ifndef SP_TEST_PROGRAMS_CXX_CALLS_H
#define SP_TEST_PROGRAMS_CXX_CALLS_H

#include <clblast_c.h>

__typeof__(CLBlastSgemm) cxx_Sgemm;
__typeof__(CLBlastSGemmTempBufferSize) cxx_SGemmTempBufferSize;
__typeof__(CLBlastOverrideParameters) cxx_OverrideParameters;

#endif
