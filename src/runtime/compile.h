/* Having a driver compile the variants before a program needs them. A driver may compile each
 * kernel only at its first launch, so we launch the kernels of each variant on its path's examples.
 */
#ifndef SP_RUNTIME_COMPILE_H
#define SP_RUNTIME_COMPILE_H

#include "runtime/dispatch.h"

/* Makes those calls for GEMM, for the routines that the table has measured, and for those that it
 * gives to kernels of ours. It uses buffers of its own, waits for the calls, and returns the first
 * status that is not success. */
SP_LINKAGE int sp_runner_compile(sp_runner *runner, cl_command_queue queue);
/* The same for the site's own runner, if it has one. A site of NULL gives CLBlastInvalidValue. */
SP_LINKAGE int sp_site_compile(const sp_site *site, cl_command_queue queue);
/* Does for the site's variants what CLBlastFillCache does for stock CLBlast. */
SP_LINKAGE void sp_site_fill_cache(const sp_site *site);

#endif
