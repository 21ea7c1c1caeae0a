/* Where CLBlast 1.5.3 to 1.7.0 is known to compute wrongly. docs/safety.md has the evidence. */
#ifndef SP_MODEL_FAULTS_H
#define SP_MODEL_FAULTS_H

#include "model/path.h"

typedef enum sp_fault {
    SP_NO_FAULT,
    SP_FAULT_BATCHED_DEPTH,
    SP_FAULT_UNEQUAL_TILES,
    SP_FAULT_TRIANGLE,
    SP_FAULT_HALF_BATCHED,
    SP_FAULT_STRIDES,
    SP_FAULT_HALF_AXPY,
    SP_FAULTS
} sp_fault;

/* Each completes "CLBlast computes wrongly: ...". */
extern const char *const sp_fault_texts[SP_FAULTS];

/* What the faults depend on, taken from Xgemm's parameters once. */
typedef struct sp_tiling {
    bool rotated; /* GEMMK is 1 */
    bool known;
    bool old; /* the library is older than 1.6.3, or of an unknown version */
    uint32_t mwg, nwg, kwg, kreg, vwm;
} sp_tiling;

/* Either argument may be NULL for unknown. Unknown parameters have no known fault. */
sp_tiling sp_tiling_of(const sp_parameters *xgemm, const char *version);
/* The fault that this call meets on the indirect path because of the tiling. */
sp_fault sp_tiling_fault(const sp_tiling *tiling, const sp_problem *problem);
/* A fault that some call meets. A tiling that has none is called sound. */
sp_fault sp_tiling_any_fault(const sp_tiling *tiling);
/* Whether even plain GEMM is wrong. */
bool sp_tiling_breaks_gemm(const sp_tiling *tiling);
/* Whether the indirect path would ignore the offsets or strides of the call. Every tiling does so
 * for some calls, so this does not make a tiling unsound. */
bool sp_tiling_ignores_strides(const sp_tiling *tiling, const sp_problem *problem);
/* The fault that the call meets on that path, whatever its cause. */
sp_fault sp_fault_of(const sp_tiling *tiling, const sp_problem *problem, int path);

/* The fault that the call meets on both paths and with any parameters. */
sp_fault sp_fault_unavoidable(const sp_problem *problem);
/* Fails, with the reason, for a call that has such a fault: no time of it could be checked. */
sp_status sp_fault_check_tunable(const sp_problem *problem, sp_error *error);

/* False for Xgemm parameters that have a fault, and true for those of any other kernel. */
bool sp_parameters_sound(const sp_parameters *parameters);

/* CLBlast holds the sides of a GEMV against XgemvFast's block before it transposes them. With WPT2
 * above 1, a transposed call can so get a kernel that does not fit it, and then fails. */
bool sp_parameters_break_gemv(const sp_parameters *parameters);
#define SP_GEMV_FAULT "some transposed GEMV calls fail with WPT2 above 1"

#endif
