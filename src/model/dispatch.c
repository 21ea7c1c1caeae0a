/* Decides when to change T, where changing it takes an override. Each override costs about a
 * millisecond, and each new value of T loads another OpenCL program.
 *
 * So only a few values are used: the policy's T, the T of each workload, and the two extremes that
 * force a path. One of the first two kinds is the resting T, which calls follow by default. It
 * starts as that of the program's first call.
 *
 * Sending a call down the other path costs two overrides, one to leave the resting T and one to
 * return. There are two cases in which that is done:
 *
 *   - The call alone gains more than those two overrides cost.
 *   - Several calls in a row would together have gained that much. This only guesses that more such
 *     calls will follow, so it is paid from a budget. The budget is the time that earlier switches
 *     have saved, plus 1% of the time of all calls so far.
 *
 * However the calls alternate, wrong guesses can therefore cost at most 1% of their time. */
#include "model/dispatch.h"

/* The time to load a program from the driver's cache under a new T. */
static const double COMPILE_MS = 100;
static const double ALLOWANCE = 0.01;

sp_dispatch sp_dispatch_start(const sp_policy *policy) {
    return (sp_dispatch){.policy = policy,
                         .resting = policy->threshold,
                         .override_ms = SP_OVERRIDE_MS,
                         .unpaid_compile_ms = {COMPILE_MS, COMPILE_MS}};
}

/* Whether to switch for a call whose faster path neither the resting T nor the current T gives. */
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
    /* The resting T suits this call, so the run of calls that favoured the other path has ended. */
    if (!loses)
        d->streak_ms[1 - sp_path_taken(d->resting, problem)] = 0;
    return sp_path_routes_alike(in_force, d->resting, problem) ? in_force : d->resting;
}
