/* This is how calls are steered where each switch costs an override.
 *
 * Each value of T loads a program, so few are ever in force: the policy's, that of each workload,
 * 0 and the largest. One of the first two kinds is the resting T. A program starts with that of its
 * first call, and a call with no measured or predicted gain gets the path that the policy's T
 * gives.
 *
 * Leaving the resting T costs two overrides, there and back. A call whose own gain covers that
 * switches at once. Calls that gain less switch when a streak of them has lost as much, and only if
 * there is credit to pay for it. Credit comes from earlier gains, and from a hundredth of the time
 * of the calls seen. So however the calls alternate, switches that do not pay cannot cost more than
 * that hundredth. */
#include "model/dispatch.h"

/* Loading a program from the driver's cache under a new T. */
static const double COMPILE_MS = 100;
static const double ALLOWANCE = 0.01;

sp_dispatch sp_dispatch_start(const sp_policy *policy) {
    return (sp_dispatch){.policy = policy,
                         .resting = policy->threshold,
                         .override_ms = SP_OVERRIDE_MS,
                         .unpaid_compile_ms = {COMPILE_MS, COMPILE_MS}};
}

/* For a call that neither the resting T nor the one in force sends down its faster path. */
static bool worth_leaving(sp_dispatch *d, const sp_choice *choice) {
    double cost = 2 * d->override_ms, gain = sp_choice_gain(choice);
    d->unpaid_compile_ms[choice->faster] -= gain;
    d->streak_ms[choice->faster] += gain;
    bool pays = sp_choice_pays(choice, d->override_ms) ||
                (d->streak_ms[choice->faster] >= cost && d->credit_ms >= cost);
    if (!pays || d->unpaid_compile_ms[choice->faster] > 0)
        return false;
    d->streak_ms[choice->faster] = 0;
    d->credit_ms += gain - cost;
    return true;
}

uint32_t sp_dispatch_next(sp_dispatch *d, uint32_t in_force, const sp_problem *problem,
                          const sp_route *route) {
    bool predicted = route->reason == SP_BY_SURFACE && route->why != SWITCHPOINT_BY_FAILURE &&
                     sp_choice_gain(&route->predicted) > 0;
    const sp_choice *choice = predicted ? &route->predicted : route->choice;
    if (!sp_routines[problem->routine].switches)
        return in_force;
    if (!d->started)
        in_force = d->resting = route->home;
    d->started = true;
    if (route->reason >= SP_OTHER_PATH_FAILED)
        return sp_path_routes_alike(in_force, route->threshold, problem) ? in_force
                                                                         : route->threshold;
    if (choice)
        d->credit_ms += ALLOWANCE * choice->ms[choice->faster];
    if (choice && sp_choice_gain(choice) <= 0)
        return in_force;
    if (!choice && !sp_path_routes_alike(d->resting, route->home, problem))
        d->resting = route->home;
    bool loses = choice && !sp_path_takes_all(d->resting, problem, choice->faster);
    if (loses && sp_path_takes_all(in_force, problem, choice->faster)) {
        d->credit_ms += sp_choice_gain(choice);
        return in_force;
    }
    if (loses && worth_leaving(d, choice)) {
        if (!sp_path_takes_all(route->home, problem, choice->faster))
            return sp_path_threshold(choice->faster);
        return d->resting = route->home;
    }
    /* This call follows the resting T, which ends any streak of the other path. */
    if (!loses)
        d->streak_ms[1 - sp_path_taken(d->resting, problem)] = 0;
    return sp_path_routes_alike(in_force, d->resting, problem) ? in_force : d->resting;
}
