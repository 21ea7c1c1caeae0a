/* The compiled kernels of our own paths. Each is a program of its own, so that a driver compiles
 * only what a call launches. It is kept for each context until the cache is cleared. */
#ifndef SP_RUNTIME_KERNELS_H
#define SP_RUNTIME_KERNELS_H

#include "runtime/path.h"
#include "runtime/scratch.h"

/* Enqueues the kernel, and compiles it first if need be. `after` and `event` may be NULL. */
SP_LINKAGE cl_int sp_kernel_launch(const sp_queue *queue, uint32_t precision,
                                   const sp_variant *variant, const sp_kernel_call *call,
                                   cl_event after, cl_event *event);
SP_LINKAGE void sp_kernels_clear(void);

#endif
