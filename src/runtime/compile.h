/* Having a driver compile the variants before a program needs them. A driver knows a program by its
 * source, which has the parameters of a whole group of kernels, and it may compile each kernel only
 * at its first launch. So we launch the kernels of each variant on small calls. */
#ifndef SP_RUNTIME_COMPILE_H
#define SP_RUNTIME_COMPILE_H

#include "runtime/dispatch.h"

/* The bit set of the table's variants that a routine which switches can take. */
SP_LINKAGE uint32_t sp_variants_for(const sp_dispatch_table *table, uint32_t routine);

/* So many calls launch all kernels of a path. */
enum { SP_SMALL_CALLS = 4 };
SP_LINKAGE sp_call_key sp_small_call(uint32_t routine, int path, uint32_t index);

/* Makes those calls for GEMM, GEMV and the routines that the table has measured, on buffers of its
 * own, and waits for them. Returns the first status that is not success. */
SP_LINKAGE int sp_runner_compile(sp_runner *runner, cl_command_queue queue);
/* The same for the site's own runner, if it has one. A site of NULL gives CLBlastInvalidValue. */
SP_LINKAGE int sp_site_compile(const sp_site *site, cl_command_queue queue);

#endif
