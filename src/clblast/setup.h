/* The kernel parameters of one device and precision: CLBlast's own, and ours over them. */
#ifndef SP_CLBLAST_SETUP_H
#define SP_CLBLAST_SETUP_H

#include "clblast/faults.h"
#include "clblast/kernels.h"

typedef struct sp_setup {
    char clblast[32];           /* the version; empty if it is not known */
    sp_settings stock_settings; /* without the kernels that are not known */
    sp_settings overrides;
    /* Where the overriding Xgemm has a known fault, the calls that it affects use this one. With
     * no parameters, they use the library's. */
    sp_parameters fallback;
} sp_setup;

/* The parameters in force for a kernel, or NULL if they are not known. */
const sp_parameters *sp_setup_find(const sp_setup *setup, const char *kernel);
/* The tiling when `settings` override the library. */
sp_tiling sp_setup_tiling(const sp_setup *setup, const sp_settings *settings);
sp_tiling sp_setup_fallback_tiling(const sp_setup *setup);

/* The overrides for one call, of the kernels that it can launch. The direct and the indirect path
 * get the same, so that they share a program. `wanted` decides GEMM's kernels, and the setup adds
 * any other that it lacks. A call that XgemvFast's do not fit gets none. Returns whether the
 * fallback replaced Xgemm. */
bool sp_setup_for_call(const sp_setup *setup, const sp_settings *wanted, const sp_problem *problem,
                       int path, sp_settings *settings);
/* The bit set of the kernels whose parameters in force differ, the fallback counting as Xgemm. */
unsigned sp_setup_changes(const sp_setup *before, const sp_setup *after);

#endif
