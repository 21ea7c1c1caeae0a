#include "model/policy.h"

#include <math.h>
#include <stdlib.h>

/* Timings closer than this do not say which path is faster. */
static const double CLEAR_GAIN = 0.05;

double sp_choice_gain(const sp_choice *choice) {
    double ms = choice->ms[choice->faster], other = choice->ms[1 - choice->faster];
    if (other <= 0)
        return HUGE_VAL;
    return other - ms < CLEAR_GAIN * ms ? 0 : other - ms;
}

bool sp_choice_prefers_gemv(const sp_choice *choice) {
    return choice->gemv_ms > 0 && choice->ms[choice->faster] > (1 + CLEAR_GAIN) * choice->gemv_ms;
}

bool sp_choice_pays(const sp_choice *choice, double override_ms) {
    return sp_choice_gain(choice) >= 2 * override_ms;
}

sp_status sp_policy_init(sp_policy *policy, uint32_t threshold, const sp_setup *setup,
                         const sp_failures *failures, sp_error *error) {
    *policy = (sp_policy){.threshold = threshold,
                          .index = {.item_size = sizeof(sp_choice), .key_size = sizeof(sp_problem)},
                          .tiling = sp_setup_tiling(setup, &setup->overrides),
                          .fallback = sp_setup_fallback_tiling(setup)};
    policy->has_fallback =
        sp_settings_find(&setup->overrides, SP_XGEMM) && sp_tiling_any_fault(&policy->tiling);
    for (size_t i = 0; failures && i < failures->count; i++) {
        const sp_failure *failure = &failures->items[i];
        const sp_problem *p = &failure->problem;
        if (failure->outcome != SP_WRONG || !sp_routines[p->routine].switches ||
            !sp_failure_binds(failure, setup, &setup->overrides))
            continue;
        policy->gemv_was_wrong |= failure->path == SP_GEMV;
        if (failure->path == SP_GEMV)
            continue;
        struct sp_avoided *grown =
            sp_array_grow(policy->avoided, policy->avoided_count, sizeof *grown);
        if (!grown)
            return sp_fail_memory(error);
        policy->avoided = grown;
        grown[policy->avoided_count++] = (struct sp_avoided){p->m, p->n, p->k, failure->path};
    }
    return SP_OK;
}

sp_status sp_policy_add(sp_policy *policy, const sp_choice *choice, sp_error *error) {
    size_t at, count = policy->index.count;
    sp_choice *grown = sp_index_obtain(&policy->index, policy->choices, &choice->problem, &at);
    if (!grown)
        return sp_fail_memory(error);
    policy->choices = grown;
    if (at == count)
        grown[at] = *choice;
    return SP_OK;
}

void sp_policy_add_surface(sp_policy *policy, const sp_surface *surface, sp_bounds bounds) {
    if (policy->has_surface)
        return;
    switchpoint_surface *rule = &policy->surface.rule;
    policy->surface = *surface;
    bounds = sp_bounds_meet(bounds, (sp_bounds){(uint32_t)rule->low, (uint32_t)rule->high});
    rule->low = bounds.low;
    rule->high = bounds.high;
    policy->has_surface = bounds.low <= bounds.high;
}

void sp_policy_free(sp_policy *policy) {
    sp_index_free(&policy->index);
    free(policy->choices);
    free(policy->avoided);
    *policy = (sp_policy){0};
}

/* Returns the one path that has not failed on this call, or -1 if both or neither have. A wrong
 * result counts for every routine with that shape, since the routines that switch share their
 * kernels. */
static int path_left(const sp_policy *policy, const sp_problem *problem, const sp_choice *choice) {
    bool barred[SP_PATHS] = {false, false};
    for (size_t i = 0; i < policy->avoided_count; i++) {
        const struct sp_avoided *shape = &policy->avoided[i];
        barred[shape->path] |=
            shape->m == problem->m && shape->n == problem->n && shape->k == problem->k;
    }
    if (barred[SP_DIRECT] != barred[SP_INDIRECT])
        return barred[SP_DIRECT] ? SP_INDIRECT : SP_DIRECT;
    return choice && isinf(sp_choice_gain(choice)) ? choice->faster : -1;
}

static sp_route send(sp_route route, const sp_problem *problem, int path, sp_reason reason) {
    route.reason = reason;
    if (!sp_path_takes_all(route.home, problem, path))
        route.threshold = sp_path_threshold(path);
    return route;
}

/* If the call was not measured with these traits, a measurement with other traits is used. */
static const sp_choice *find_choice(const sp_policy *policy, const sp_problem *problem) {
    size_t at = sp_index_find(&policy->index, policy->choices, problem);
    sp_problem alike = *problem;
    alike.alpha = SP_ONE;
    for (unsigned other = 0; other < SP_TRAIT_SETS && at == SP_ABSENT && policy->index.count;
         other++) {
        sp_problem_set_traits(&alike, sp_problem_traits(problem) ^ other);
        at = sp_index_find(&policy->index, policy->choices, &alike);
    }
    return at == SP_ABSENT ? NULL : &policy->choices[at];
}

static sp_route follow_surface(const sp_policy *policy, sp_route route, const sp_problem *problem) {
    const switchpoint_surface *rule = &policy->surface.rule;
    switchpoint_product product;
    if (!sp_surface_product(problem, &product)) {
        sp_bounds bounds = {(uint32_t)rule->low, (uint32_t)rule->high};
        if (!policy->surface.swept_trsm)
            route.threshold = route.home = sp_bounds_clamp(bounds, (uint32_t)rule->untuned);
        return route;
    }
    route.predicted = (sp_choice){.problem = *problem, .threshold = route.home};
    route.predicted.faster = switchpoint_gemm_path(rule, policy->threshold, &product, &route.why);
    for (int path = 0; path < SP_PATHS; path++)
        route.predicted.ms[path] = switchpoint_ms(rule, &product, path);
    return send(route, problem, route.predicted.faster, SP_BY_SURFACE);
}

static sp_route route_gemm(const sp_policy *policy, const sp_problem *problem) {
    const sp_choice *choice = find_choice(policy, problem);
    sp_route route = {.home = choice ? choice->threshold : policy->threshold,
                      .fault = sp_tiling_fault(&policy->tiling, problem),
                      .choice = choice};
    route.threshold = route.home;
    route.uses_fallback = route.fault && policy->has_fallback;
    if (!sp_routines[problem->routine].switches)
        return route;
    if (route.fault && sp_tiling_fault(&policy->fallback, problem))
        return send(route, problem, SP_DIRECT, SP_KNOWN_FAULT);
    if (sp_tiling_ignores_strides(route.uses_fallback ? &policy->fallback : &policy->tiling,
                                  problem)) {
        route.fault = SP_FAULT_STRIDES;
        return send(route, problem, SP_DIRECT, SP_KNOWN_FAULT);
    }
    int left = path_left(policy, problem, choice);
    if (left >= 0)
        return send(route, problem, left, SP_OTHER_PATH_FAILED);
    if (!choice && policy->has_surface)
        return follow_surface(policy, route, problem);
    if (!choice || sp_choice_gain(choice) <= 0 ||
        sp_path_takes_all(route.home, problem, choice->faster))
        return route;
    return send(route, problem, choice->faster, SP_FASTER);
}

sp_route sp_policy_route(const sp_policy *policy, const sp_problem *problem) {
    sp_route route = route_gemm(policy, problem);
    const sp_choice *choice = route.choice;
    switchpoint_product product;
    if (problem->routine != SP_GEMM || policy->gemv_was_wrong)
        return route;
    if (choice && choice->gemv_ms != 0)
        route.gemv = sp_choice_prefers_gemv(choice);
    else if (policy->has_surface && sp_surface_product(problem, &product))
        route.gemv = switchpoint_gemv_wins(&policy->surface.rule, &product,
                                           sp_path_taken(route.threshold, problem));
    return route;
}

int sp_route_best_path(const sp_route *route, const sp_problem *problem) {
    return route->gemv ? SP_GEMV : sp_path_taken(route->threshold, problem);
}

sp_path sp_route_path(const sp_route *route, const sp_problem *problem,
                      const sp_settings *settings) {
    int path = sp_route_best_path(route, problem);
    bool split = problem->routine == SP_TRSM && !sp_path_takes_all(route->threshold, problem, path);
    return split ? sp_path_clblast(route->threshold, settings) : sp_path_of(path, settings);
}
