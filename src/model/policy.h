/* A policy says which path a call takes. `run`, `which`, the C library and the generated
 * header all ask it. */
#ifndef SP_MODEL_POLICY_H
#define SP_MODEL_POLICY_H

#include "base/array.h"
#include "model/failures.h"
#include "model/surface.h"

/* The assumed cost of an override, until one has been timed. */
#define SP_OVERRIDE_MS 2.0

/* A call that was timed on both paths. */
typedef struct sp_choice {
    sp_problem problem;
    int faster;
    double ms[SP_PATHS]; /* 0 where the path failed */
    uint32_t threshold;  /* the best single T of the workload that it was part of */
    double gemv_ms;      /* 0 if GEMV was not tried, and negative if it failed */
} sp_choice;

/* What the faster path saves: 0 if that is within the noise, and infinite if the other failed. */
double sp_choice_gain(const sp_choice *choice);
/* Whether GEMV was measured clearly faster than both paths. */
bool sp_choice_prefers_gemv(const sp_choice *choice);
/* Whether one call gains more than the two overrides that switching for it would take. */
bool sp_choice_pays(const sp_choice *choice, double override_ms);

typedef struct sp_policy {
    uint32_t threshold; /* for the calls that were not measured */
    sp_choice *choices;
    sp_index index;
    struct sp_avoided {
        uint32_t m, n, k;
        int path;
    } * avoided; /* shapes that were wrong on a path */
    size_t avoided_count;
    sp_tiling tiling, fallback;
    bool has_fallback; /* the overriding Xgemm has a known fault */
    bool has_surface;
    sp_surface surface;
    bool gemv_was_wrong;
} sp_policy;

typedef enum sp_reason {
    SP_FOLLOWS_THRESHOLD,
    SP_FASTER,
    SP_BY_SURFACE, /* the route's `why` says how */
    /* With any of the following reasons, the call must take its path whatever an override costs. */
    SP_OTHER_PATH_FAILED,
    SP_KNOWN_FAULT,
} sp_reason;

typedef struct sp_route {
    sp_reason reason;
    uint32_t home;      /* the T that the call would follow: its workload's, or else the policy's */
    uint32_t threshold; /* a T that sends the call where it is to go */
    sp_fault fault;     /* that the call would meet with the Xgemm parameters in force */
    bool uses_fallback;
    const sp_choice *choice; /* NULL if the call was not measured */
    /* Unless the call was measured or must follow T, the surface's path and its predicted times. */
    sp_choice predicted;
    int why;
    bool gemv; /* GEMV beats both paths. The rest of the route holds where it cannot be used. */
} sp_route;

/* `failures` are those of the device and precision, or NULL. The caller must free the policy, even
 * after a failure. */
sp_status sp_policy_init(sp_policy *policy, uint32_t threshold, const sp_setup *setup,
                         const sp_failures *failures, sp_error *error);
/* Keeps the first choice for each problem. */
sp_status sp_policy_add(sp_policy *policy, const sp_choice *choice, sp_error *error);
/* Adds the surface, unless the policy has one. It is limited to the bounds that the failures
 * set. */
void sp_policy_add_surface(sp_policy *policy, const sp_surface *surface, sp_bounds bounds);
void sp_policy_free(sp_policy *policy);

sp_route sp_policy_route(const sp_policy *policy, const sp_problem *problem);
/* The call's path, GEMV included. */
int sp_route_best_path(const sp_route *route, const sp_problem *problem);
/* The same as a path for a timer. That has the route's T only for a TRSM call which T splits
 * between the paths. */
sp_path sp_route_path(const sp_route *route, const sp_problem *problem,
                      const sp_settings *settings);

#endif
