/* What the files of the kernels share, and what a search asks of a kernel. */
#ifndef SP_CLBLAST_FAMILY_FAMILY_H
#define SP_CLBLAST_FAMILY_FAMILY_H

#include "clblast/device.h"
#include "clblast/kernels.h"

extern const sp_kernel sp_family_copy, sp_family_pad, sp_family_transpose, sp_family_padtranspose,
    sp_family_xgemm, sp_family_xgemm_direct, sp_family_xgemv, sp_family_xgemv_fast,
    sp_family_xgemv_fast_rot, sp_family_xger, sp_family_xaxpy, sp_family_xdot, sp_family_invert,
    sp_family_xconvgemm, sp_family_gemm_routine, sp_family_trsv_routine;

/* Returns false past the last call. */
bool sp_family_call(const sp_kernel *kernel, size_t number, uint32_t precision, sp_problem *call);
/* Whether the parameters are in their ranges and consistent, whatever the device. */
bool sp_family_allows(const sp_kernel *kernel, const sp_parameters *parameters,
                      char reason[SP_REASON_SIZE]);
/* The same, and whether they keep to the limits of the device, which may be NULL. */
bool sp_family_allows_on(const sp_kernel *kernel, const sp_parameters *parameters,
                         const sp_device_info *device, uint32_t precision,
                         char reason[SP_REASON_SIZE]);
/* The names are those of the parameters that give the work-group's sides. The second may be NULL.
 */
bool sp_group_fits(const double group[2], const char *const names[2], const sp_device_info *device,
                   char reason[SP_REASON_SIZE]);
/* The most that any of these kernels of CLBlast asks of the device. */
sp_resources sp_settings_needs(const sp_settings *settings, uint32_t precision);

/* These first expand their square operand, with a kernel that takes Pad's parameters. */
#define SP_EXPANDING (SP_ROUTINE(SP_SYMM) | SP_ROUTINE(SP_HEMM) | SP_ROUTINE(SP_TRMM))
#define SP_TILED                                                                                   \
    (SP_SWITCHING | SP_ROUTINE(SP_SYRK) | SP_ROUTINE(SP_SYR2K) | SP_ROUTINE(SP_HERK) |             \
     SP_ROUTINE(SP_HER2K))
#define SP_COPYING (SP_TILED | SP_ROUTINE(SP_OMATCOPY))
#define SP_FAST_GEMV (SP_ROUTINE(SP_GEMV_ROUTINE) | SP_ROUTINE(SP_TRSV))

#define sp_reject(reason, ...) (sp_text_format(reason, SP_REASON_SIZE, __VA_ARGS__), false)
/* Returns 0 for a parameter that is absent. */
double sp_value(const sp_parameters *parameters, const char *name);
/* In each rule, the first must be a multiple of the second times the third over the fourth. */
bool sp_multiples_hold(const sp_parameters *parameters, const char *const rules[][4], size_t count,
                       char reason[SP_REASON_SIZE]);

#endif
