/* The verifier lists calls whose results must be right, and checks them one by one. A search uses
 * it on its leader, and the pipeline on the whole configuration that saving would give. */
#ifndef SP_VERIFY_VERIFIER_H
#define SP_VERIFY_VERIFIER_H

#include "clblast/variants.h"
#include "measure/sampler.h"
#include "workload/workload.h"

/* A call is listed for a way. That is one of CLBlast's paths under the verifier's parameters, or a
 * variant's index after those. */
enum { SP_FIRST_VARIANT = SP_CLBLAST_PATHS, SP_WAYS = SP_FIRST_VARIANT + SP_VARIANTS_MAX };

/* The caller fills in the first part, and zeroes the rest. */
typedef struct sp_verifier {
    const sp_device_info *info;
    uint32_t precision;
    sp_path on;            /* the kernel parameters to check, or a user's own kernel */
    const sp_setup *setup; /* a call that meets one of its known faults is left out; may be NULL */
    sp_routine_set uncalled;     /* these are left out too */
    const sp_variants *variants; /* may be NULL */

    sp_workload calls[SP_WAYS];
    size_t done[SP_WAYS];
} sp_verifier;

/* Lists the call for that way, unless it is listed already or the device cannot make it. */
sp_status sp_verifier_add(sp_verifier *v, const sp_problem *problem, int path, sp_error *error);
/* Lists the call's sums with equal values, if it has any. */
sp_status sp_verifier_add_sum(sp_verifier *v, const sp_problem *call, int path, sp_error *error);
/* Lists a call of odd sizes, a long sum, and those that take the routine's fast kernels. They have
 * the pattern's layout and transposes, whose kernels the driver has compiled already. */
sp_status sp_verifier_add_odd(sp_verifier *v, sp_problem pattern, int path, sp_error *error);
/* Lists a call of odd sizes, a long sum and the path's examples for one of the variants. */
sp_status sp_verifier_add_for_variant(sp_verifier *v, size_t variant, uint32_t routine,
                                      sp_error *error);
/* Lists odd calls for every routine and path that launches one of the kernels in the bit set. */
sp_status sp_verifier_add_for_kernels(sp_verifier *v, unsigned kernels, sp_error *error);

/* Has the programs of the listed calls compiled side by side. */
sp_status sp_verifier_compile(const sp_verifier *v, sp_timer *timer, sp_error *error);
/* How many of the listed calls have not been checked. */
size_t sp_verifier_left(const sp_verifier *v);
/* Checks the next of those, and gives it with its outcome. */
sp_status sp_verifier_next(sp_verifier *v, sp_sampler *sampler, sp_problem *problem,
                           sp_sample *sample, sp_error *error);
void sp_verifier_free(sp_verifier *v);

#endif
