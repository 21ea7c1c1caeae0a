/* The known faults of runtime/faults.h, as the tuner meets them in problems and parameters. */
#ifndef SP_CLBLAST_FAULTS_H
#define SP_CLBLAST_FAULTS_H

#include "clblast/path.h"
#include "runtime/faults.h"

/* Each completes "CLBlast computes wrongly: ...". */
extern const char *const sp_fault_texts[SP_FAULTS];

/* Either argument may be NULL for unknown. Unknown parameters have no known fault. */
sp_tiling sp_tiling_of(const sp_parameters *xgemm, const char *version);
/* The fault that this call meets on the indirect path because of the tiling. */
sp_fault sp_tiling_fault(const sp_tiling *tiling, const sp_problem *problem);
/* A fault that some call meets. */
sp_fault sp_tiling_any_fault(const sp_tiling *tiling);
/* Whether the indirect path would ignore the offsets or strides of some call of this kind. Every
 * tiling does so for some calls, so this is not held against a tiling. */
bool sp_tiling_ignores_strides(const sp_tiling *tiling, const sp_problem *problem);
/* The fault that the call meets on that path, whatever its cause. */
sp_fault sp_fault_of(const sp_tiling *tiling, const sp_problem *problem, int path);

/* The fault that the call meets on both paths and with any parameters. */
sp_fault sp_fault_unavoidable(const sp_problem *problem);
#define SP_INDEX_STAYS                                                                             \
    "a routine that returns an index stays on stock CLBlast, since other parameters could give "   \
    "another index"
/* Fails, with the reason, for a call that has such a fault or returns an index. */
sp_status sp_fault_check_tunable(const sp_problem *problem, sp_error *error);

/* False for Xgemm parameters that have a fault, and true for those of any other kernel. */
bool sp_parameters_fault_free(const sp_parameters *parameters);

/* Whether they are XgemvFast's, with WPT2 above 1. */
bool sp_parameters_break_gemv(const sp_parameters *parameters);
#define SP_GEMV_FAULT                                                                              \
    "with WPT2 above 1, some transposed GEMV calls fail, and those with a short result write "     \
    "past y and report success"
/* The block of such parameters among the settings, as in a variant. */
uint32_t sp_settings_gemv_block(const sp_settings *settings);

#endif
