/* Only three values are ever in force, since each compiles once: the tuned T, 0 and the largest.
 *
 * Leaving the tuned T costs two overrides, there and back. A call whose own gain covers that
 * switches at once. Smaller gains switch only after a streak of them has lost as much, and only out
 * of credit: earlier gains, and a hundredth of the time of the calls seen. So however the calls
 * alternate, bets that fail cannot cost more than that hundredth. */
#include "db/dispatch.h"

#include "db/lookup.h"
#include "formats/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Loading a program from the driver's cache under a new T. */
static const double COMPILE_MS = 100;
static const double ALLOWANCE = 0.01;
/* Timings closer than this do not say which path is faster. */
static const double CLEAR_GAIN = 0.05;

bool sp_dispatch_routes(uint32_t threshold, const sp_problem *problem, int path) {
    return sp_problem_indirect_share(problem, threshold) == (path == SP_INDIRECT ? 1 : 0);
}

static sp_status add_choice(sp_dispatch *dispatch, const cJSON *item, sp_error *error) {
    sp_choice choice = {
        .faster = strcmp(sp_json_text(item, "faster"), "direct") == 0 ? SP_DIRECT : SP_INDIRECT};
    SP_TRY(sp_problem_parse(sp_json_text(item, "problem"), &choice.problem, error));
    double ms[SP_PATHS] = {sp_json_number(item, "direct_ms"), sp_json_number(item, "indirect_ms")};
    choice.ms = ms[choice.faster];
    choice.gain_ms = ms[1 - choice.faster] > 0 ? ms[1 - choice.faster] - choice.ms : HUGE_VAL;
    if (choice.gain_ms < CLEAR_GAIN * choice.ms)
        choice.gain_ms = 0;
    sp_choice *grown = sp_array_grow(dispatch->choices, dispatch->index.count, sizeof choice);
    if (!grown)
        return sp_fail_memory(error);
    dispatch->choices = grown;
    grown[dispatch->index.count] = choice;
    dispatch->needed |= choice.gain_ms > 0 &&
                        !sp_dispatch_routes(dispatch->threshold, &choice.problem, choice.faster);
    return sp_index_add(&dispatch->index, grown) ? SP_OK : sp_fail_memory(error);
}

sp_status sp_dispatch_load(sp_dispatch *dispatch, const sp_db *db, const sp_section *section,
                           sp_error *error) {
    sp_parameters best = sp_section_row(section, sp_section_best(section));
    *dispatch = (sp_dispatch){
        .threshold = sp_parameters_get(&best, SP_SWITCH_PARAMETER),
        .index = {.item_size = sizeof(sp_choice), .key_size = sizeof(sp_problem)},
        .override_ms = SP_OVERRIDE_MS,
        .unpaid_compile_ms = {COMPILE_MS, COMPILE_MS},
    };
    cJSON *shapes = sp_db_collect(db, section, "shapes"), *item;
    sp_status status = SP_OK;
    cJSON_ArrayForEach(item, shapes) status =
        status == SP_OK ? add_choice(dispatch, item, error) : status;
    cJSON_Delete(shapes);
    if (status != SP_OK)
        sp_dispatch_free(dispatch);
    return status;
}

void sp_dispatch_free(sp_dispatch *dispatch) {
    sp_index_free(&dispatch->index);
    free(dispatch->choices);
    *dispatch = (sp_dispatch){0};
}

const sp_choice *sp_dispatch_find(const sp_dispatch *dispatch, const sp_problem *problem) {
    size_t at = sp_index_find(&dispatch->index, dispatch->choices, problem);
    return at == SP_ABSENT ? NULL : &dispatch->choices[at];
}

/* For a call that neither the tuned T nor the one in force sends down its faster path. */
static bool worth_leaving(sp_dispatch *d, const sp_choice *choice) {
    double cost = 2 * d->override_ms;
    d->unpaid_compile_ms[choice->faster] -= choice->gain_ms;
    d->streak_ms[choice->faster] += choice->gain_ms;
    bool pays =
        choice->gain_ms >= cost || (d->streak_ms[choice->faster] >= cost && d->credit_ms >= cost);
    if (!pays || d->unpaid_compile_ms[choice->faster] > 0)
        return false;
    d->streak_ms[choice->faster] = 0;
    if (isfinite(choice->gain_ms))
        d->credit_ms += choice->gain_ms - cost;
    return true;
}

uint32_t sp_dispatch_next(sp_dispatch *d, uint32_t in_force, const sp_problem *problem) {
    const sp_choice *choice = sp_dispatch_find(d, problem);
    double tuned_share = sp_problem_indirect_share(problem, d->threshold);
    if (choice)
        d->credit_ms += ALLOWANCE * choice->ms;
    if (choice && choice->gain_ms <= 0)
        return in_force;
    if (choice && !sp_dispatch_routes(d->threshold, problem, choice->faster)) {
        if (sp_dispatch_routes(in_force, problem, choice->faster)) {
            if (isfinite(choice->gain_ms))
                d->credit_ms += choice->gain_ms;
            return in_force;
        }
        if (worth_leaving(d, choice))
            return choice->faster == SP_DIRECT ? SP_THRESHOLD_MAX : 0;
    }
    /* This call follows the tuned T, which ends any streak of the other path. */
    d->streak_ms[tuned_share > 0 ? SP_DIRECT : SP_INDIRECT] *=
        choice && !sp_dispatch_routes(d->threshold, problem, choice->faster);
    return sp_problem_indirect_share(problem, in_force) == tuned_share ? in_force : d->threshold;
}
