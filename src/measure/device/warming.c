/* Warming a GPU before a sample.
 *
 * A GPU lowers its clocks within tens of milliseconds of going idle. It raises them under load,
 * either smoothly or in a governor's steps. Small calls are mostly launch overhead and do not raise
 * them. So we warm the device with the load, which is a call just large enough to be mostly kernel
 * time.
 *
 * The load's time also shows how high the clocks are. The first time, the load is repeated until
 * its time has stopped falling. After that, a single call that reaches the best time shows that the
 * device is warm.
 *
 * This fails if a governor waits longer than FIRST_PATIENCE_MS before its first step. */
#include "measure/device/warming.h"

#include <math.h>

enum { SMALL_SIZE = 64, FIRST_SIZE = 256, LAST_SIZE = 2048 };
/* The load should take this many times as long as a small call, but no less and no more than these
 * two times. */
static const double OVER_SMALL = 5, SHORTEST_MS = 0.3, LONG_ENOUGH_MS = 6;
/* The patience is how long we wait for the load's time to fall again. At first it is two periods of
 * a governor that polls every 50 ms, as those of phones do. */
static const double FIRST_PATIENCE_MS = 110, LEAST_PATIENCE_MS = 15, LONGEST_RAMP_MS = 1500;
/* A time has fallen if it is below FALL times the last level. The device is warm if the time is
 * within WARM times its best. */
static const double FALL = 0.93, WARM = 1.12;

/* A single call may be an outlier, or may have compiled a kernel. */
static sp_status least_of_two(sp_calls *calls, const sp_problem *problem, double *least,
                              sp_error *error) {
    double second;
    SP_TRY(calls->other(calls, problem, least, error));
    SP_TRY(calls->other(calls, problem, &second, error));
    *least = fmin(*least, second);
    return SP_OK;
}

/* Repeats the load until its time stops falling. It waits twice as long as the longest interval
 * between two falls so far, but no longer than the device has been idle. */
static sp_status settle(sp_load *load, sp_clocks *clocks, sp_calls *calls, sp_error *error) {
    bool known = clocks->patience_ms > 0;
    double patience = known ? fmin(clocks->patience_ms, calls->now_ms(calls) - clocks->warm_at_ms)
                            : FIRST_PATIENCE_MS;
    double busy = 0, fell_at = 0, pause = 0, cold = load->best_ms, level = cold;
    while (busy - fell_at < patience && busy < LONGEST_RAMP_MS) {
        double ms;
        SP_TRY(calls->other(calls, &load->problem, &ms, error));
        busy += ms;
        load->best_ms = fmin(load->best_ms, ms);
        if (ms >= FALL * level)
            continue;
        pause = fmax(pause, busy - fell_at);
        fell_at = busy;
        level = ms;
        /* A smaller fall may be noise, and does not shorten the wait. */
        if (level < 0.75 * cold)
            patience = fmin(fmax(2 * pause, LEAST_PATIENCE_MS), FIRST_PATIENCE_MS);
    }
    if (!known || level < 0.75 * cold)
        clocks->patience_ms = fmax(clocks->patience_ms, patience);
    clocks->ramp_ms = fmax(clocks->ramp_ms, fell_at);
    clocks->warm_at_ms = calls->now_ms(calls);
    return SP_OK;
}

static sp_status grow(sp_load *load, double wanted_ms, sp_calls *calls, bool *grew,
                      sp_error *error) {
    *grew = false;
    while (load->best_ms < wanted_ms && load->problem.m < LAST_SIZE) {
        uint32_t size = load->problem.m < FIRST_SIZE ? FIRST_SIZE : load->problem.m / 256 * 384;
        size = size < LAST_SIZE ? (uint32_t)fmax(size, load->problem.m + 128) : LAST_SIZE;
        load->problem = sp_problem_square(&load->problem, size);
        SP_TRY(least_of_two(calls, &load->problem, &load->best_ms, error));
        *grew = true;
    }
    return SP_OK;
}

sp_status sp_load_find(sp_load *load, sp_clocks *clocks, const sp_problem *pattern, sp_calls *calls,
                       sp_error *error) {
    sp_problem plain = *pattern;
    plain.batch = plain.offset = plain.pad = plain.guard = 0;
    sp_load found = {sp_problem_square(&plain, SMALL_SIZE), 0};
    SP_TRY(least_of_two(calls, &found.problem, &found.best_ms, error));
    double wanted_ms = fmin(fmax(OVER_SMALL * found.best_ms, SHORTEST_MS), LONG_ENOUGH_MS);
    bool grew;
    SP_TRY(grow(&found, clocks ? wanted_ms : LONG_ENOUGH_MS, calls, &grew, error));
    /* Higher clocks shorten the load, so that it may have to grow again. */
    for (grew = true; clocks && grew;) {
        SP_TRY(settle(&found, clocks, calls, error));
        SP_TRY(grow(&found, wanted_ms, calls, &grew, error));
    }
    *load = found;
    return SP_OK;
}

sp_status sp_load_warm(sp_load *load, sp_clocks *clocks, sp_calls *calls, sp_error *error) {
    double busy = 0, least = HUGE_VAL;
    while (least > WARM * load->best_ms && busy < 2 * (clocks->ramp_ms + clocks->patience_ms)) {
        double ms;
        SP_TRY(calls->other(calls, &load->problem, &ms, error));
        busy += ms;
        least = fmin(least, ms);
    }
    bool throttled = least > WARM * load->best_ms, faster = least < load->best_ms / WARM;
    /* A device that has grown hot no longer reaches its best time. */
    load->best_ms = throttled ? least : fmin(load->best_ms, least);
    if (faster)
        return settle(load, clocks, calls, error);
    clocks->warm_at_ms = calls->now_ms(calls);
    return SP_OK;
}

double sp_clocks_owed_ms(const sp_clocks *clocks, sp_calls *calls) {
    double whole =
        clocks->patience_ms > 0 ? fmax(clocks->ramp_ms, LEAST_PATIENCE_MS) : FIRST_PATIENCE_MS;
    return clocks->warm_at_ms > 0 ? fmin(whole, calls->now_ms(calls) - clocks->warm_at_ms) : whole;
}
