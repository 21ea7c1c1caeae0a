/* The system's CBLAS. */
#ifndef SP_OS_CBLAS_H
#define SP_OS_CBLAS_H

#ifdef SP_OS_ACCELERATE
#include <Accelerate/Accelerate.h>
#else
#include <cblas.h>
#endif

#endif
