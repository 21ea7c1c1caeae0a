/* The calls that were seen to go wrong. A failure applies while its path has the same
 * kernel parameters as when it was seen, and the call must then be kept off that path. Wrong
 * results are kept for later runs. Crashes, hangs and errors may be temporary, so they apply only
 * the command that met them. */
#ifndef SP_MEASURE_FAILURES_H
#define SP_MEASURE_FAILURES_H

#include "clblast/variants.h"
#include "measure/timer.h"

enum { SP_FAILURE_TEXT = 640 };

typedef struct sp_failure {
    sp_identity device;
    char driver[SP_LABEL_SIZE];
    char right_on[SP_LABEL_SIZE]; /* another driver, on which the call has passed since; or empty */
    sp_problem problem;
    int path;
    sp_outcome outcome;
    char cause[SP_LABEL_SIZE], seen[SP_DATE_SIZE];
    /* Set by sp_failure_set_kernels, for the kernels that the call launched on that path. */
    uint64_t kernels[SP_KERNELS]; /* hashes of their parameters; 0 where those are not known */
    uint64_t values;     /* the hash of its parameters, on a path with kernels of ours; else 0 */
    unsigned overridden; /* bit set */
    char overrides_text[SP_FAILURE_TEXT], stock_text[SP_FAILURE_TEXT];
} sp_failure;

/* A zeroed struct is an empty list. */
typedef struct sp_failures {
    sp_failure *items;
    size_t count;
} sp_failures;

/* The record of a failed sample, with the current date. */
sp_failure sp_failure_of(const sp_device_info *info, const sp_settings *stock_settings,
                         const sp_request *request, const sp_sample *sample);
void sp_failure_set_kernels(sp_failure *failure, const sp_settings *overrides,
                            const sp_settings *stock_settings);
/* Whether the call would launch the same kernels again if `wanted` overrode the setup's library. */
bool sp_failure_applies(const sp_failure *failure, const sp_setup *setup,
                        const sp_settings *wanted);

bool sp_failure_is_mended_on(const sp_failure *failure, const char *driver);

/* Returns the entry for the same device, driver, call, path and kernels, or NULL. */
sp_failure *sp_failures_find(const sp_failures *failures, const sp_failure *failure);
/* Adds an entry unless it is there. A wrong result replaces a crash, hang or error of the same
 * call. */
sp_status sp_failures_add(sp_failures *failures, const sp_failure *failure, sp_error *error);
void sp_failures_remove(sp_failures *failures, sp_failure *entry);
void sp_failures_free(sp_failures *failures);

/* The functions below take the failures of one device and precision. */

/* Whether the failure came with overridden kernels, and is not on record with the library's own on
 * the same driver. */
bool sp_failures_blame_kernels(const sp_failures *failures, const sp_failure *failure,
                               const sp_setup *setup);

/* Whether a failure with at least that outcome keeps the variant from all calls. On the two paths
 * between which T chooses, one with the parameters in force does not: it moves T, or has them
 * withdrawn. `failures` may be NULL. */
bool sp_failures_rule_out(const sp_failures *failures, const sp_variant *variant,
                          const sp_setup *setup, sp_outcome least);

/* The range of T that sends no call down a path on which it failed. The range is empty if low >
 * high. */
typedef struct sp_bounds {
    uint32_t low, high;
} sp_bounds;

sp_bounds sp_failures_bounds(const sp_failures *failures, const sp_setup *setup);
bool sp_bounds_allow(sp_bounds bounds, uint32_t threshold);
/* The values that both allow. */
sp_bounds sp_bounds_meet(sp_bounds a, sp_bounds b);
/* The value within the bounds that is nearest to the given one. The bounds must not be empty. */
uint32_t sp_bounds_clamp(sp_bounds bounds, uint32_t threshold);

#endif
