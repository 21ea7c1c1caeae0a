/* A policy is a dispatch table, with the memory that holds it and the measurements behind it. */
#ifndef SP_DATABASE_POLICY_H
#define SP_DATABASE_POLICY_H

#include "base/array.h"
#include "database/surface.h"
#include "measure/failures.h"
#include "runtime/choose.h"

/* Start with a zeroed struct. Add findings, the most trusted first, and then compile it. The caller
 * must free it, even after a failure. */
typedef struct sp_policy {
    uint32_t precision;
    uint32_t threshold; /* for the calls that were not measured; 0 if that is not known */
    sp_variants variants;
    /* Once compiled, these are in the order of the table's measured calls. */
    sp_choice *choices;
    size_t choice_count;
    sp_routine_set modelled;
    bool has_surface; /* some models are of the parameters in force */
    sp_stock stock;   /* as far as the setup tells it */
    sp_dispatch_table table;
} sp_policy;

/* What one tuning found. */
typedef struct sp_findings {
    const sp_variants *variants; /* without any, the surface and the choices are converted */
    const sp_surface *surface;   /* may be NULL */
    const sp_choice *choices;
    size_t choice_count;
    bool stale;              /* GEMM's kernels have other parameters now */
    sp_routine_set left_out; /* the routines that it is not for */
} sp_findings;

/* A routine gets its models from the first findings that have any, and a call its times from the
 * first that has those. A variant is left out if a wrong result among the failures is its own, or
 * if it breaks a rule. `failures` may be NULL. */
sp_status sp_policy_add(sp_policy *policy, const sp_findings *findings, const sp_setup *setup,
                        const sp_failures *failures, sp_error *error);
/* Adds all of a compiled policy, as a layer below what it has. */
sp_status sp_policy_add_below(sp_policy *policy, const sp_policy *below, sp_error *error);
/* Makes the table, whose T is CLBlast's own moved into the range. */
sp_status sp_policy_compile(sp_policy *policy, sp_bounds range, const sp_setup *setup,
                            const sp_failures *failures, sp_error *error);
void sp_policy_free(sp_policy *policy);

/* What the runtime does with a call. */
typedef struct sp_assignment {
    sp_decision decision;
    /* Its place in the list of paths. Where the choice is left to CLBlast, it is the path that
     * CLBlast takes, and a TRSM call is on the indirect one if any part of it is. */
    int path;
    uint32_t threshold;      /* that CLBlast has for the call */
    const sp_choice *choice; /* NULL if the call was not measured */
} sp_assignment;

sp_assignment sp_policy_assign(const sp_policy *policy, const sp_problem *problem);

#endif
