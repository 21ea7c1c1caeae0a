/* A policy is a dispatch table, with the memory that holds it and the measurements behind it. */
#ifndef SP_DATABASE_POLICY_H
#define SP_DATABASE_POLICY_H

#include "base/array.h"
#include "database/surface.h"
#include "measure/failures.h"
#include "runtime/choose.h"

/* A call that was timed on both paths. */
typedef struct sp_choice {
    sp_problem problem;
    int faster;
    double ms[SP_PATHS]; /* 0 where the path failed */
    uint32_t threshold;  /* the best single T of the workload that it was part of; 0 for none */
    double gemv_ms;      /* 0 if GEMV was not tried, and negative if it failed */
    double mirrored_ms;  /* of the mirrored call on the indirect path; 0 if it has none */
    sp_on_alternative alternative;
} sp_choice;

/* What the faster path saves: 0 if that is within the noise, and infinite if the other failed. */
double sp_choice_gain(const sp_choice *choice);

/* The ways to make a measured call. Each must be clearly faster than those before it. */
typedef enum sp_way { SP_ON_PATH, SP_MIRRORED, SP_ON_ALTERNATIVE, SP_AS_GEMV, SP_WAYS } sp_way;
/* Returns the way that the call takes, and gives its time if `ms` is not NULL. */
sp_way sp_choice_way(const sp_choice *choice, double *ms);

/* Start with a zeroed struct. It points into itself, and must not be moved once it is compiled. */
typedef struct sp_policy {
    uint32_t precision;
    uint32_t threshold; /* for the calls that were not measured; 0 if that is not known */
    /* Once compiled, these are in the order of the table's measured calls. */
    sp_choice *choices;
    size_t choice_count;
    bool has_surface;
    sp_surface surface;
    sp_stock stock; /* as far as the setup tells it */
    sp_dispatch_table table;
    sp_variant variants[SP_VARIANTS_MAX];
} sp_policy;

/* Of the choices for one call, the first that was added counts. */
sp_status sp_policy_add(sp_policy *policy, const sp_choice *choice, sp_error *error);
/* Adds the surface, unless the policy has one. It is limited to the bounds that the failures
 * set. */
void sp_policy_add_surface(sp_policy *policy, const sp_surface *surface, sp_bounds bounds);
/* Makes the table, whose T is CLBlast's own moved into the range. `failures` are those of the
 * device and precision, or NULL. The caller must free the policy, even after a failure. */
sp_status sp_policy_compile(sp_policy *policy, sp_bounds range, const sp_setup *setup,
                            const sp_failures *failures, sp_error *error);
void sp_policy_free(sp_policy *policy);
/* What the runtime's probe finds out of a CLBlast that has this T and these parameters. `info` may
 * be NULL. */
sp_stock sp_stock_of(const sp_setup *setup, uint32_t threshold, const sp_device_info *info);

/* What the runtime does with a call. */
typedef struct sp_route {
    sp_decision decision;
    sp_problem made;         /* the call itself, or the mirrored one */
    int path;                /* a TRSM call is on the indirect path if any part of it is */
    uint32_t threshold;      /* a T that sends the call where it goes */
    const sp_choice *choice; /* NULL if the call was not measured */
    bool uses_fallback;      /* a known fault keeps it from the fastest Xgemm of the path */
} sp_route;

sp_route sp_policy_route(const sp_policy *policy, const sp_problem *problem);
/* The route of a call that is given this variant. */
sp_route sp_policy_route_on(const sp_policy *policy, const sp_variant *variant,
                            const sp_problem *problem);
/* The route as a path for a timer, which borrows `settings`. */
sp_path sp_route_path(const sp_route *route, sp_settings *settings);

#endif
