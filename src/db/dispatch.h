/* Which T to have in force for each call of a running program. */
#ifndef SP_DB_DISPATCH_H
#define SP_DB_DISPATCH_H

#include "base/array.h"
#include "db/db.h"
#include "model/timer.h"

/* CLBlast's cost of an override, until one has been timed. */
#define SP_OVERRIDE_MS 2.0

typedef struct sp_choice {
    sp_problem problem;
    int faster;
    double ms, gain_ms; /* on the faster path, and over the other; infinite if that one failed */
} sp_choice;

typedef struct sp_dispatch {
    uint32_t threshold;
    sp_choice *choices;
    sp_index index;
    bool needed; /* whether any choice differs from the threshold's */
    double override_ms;
    double credit_ms;
    /* By the path that would have been faster. */
    double streak_ms[SP_PATHS], unpaid_compile_ms[SP_PATHS];
} sp_dispatch;

/* From a device's switch-point section and the per-shape choices measured with it. */
sp_status sp_dispatch_load(sp_dispatch *dispatch, const sp_db *db, const sp_section *section,
                           sp_error *error);
void sp_dispatch_free(sp_dispatch *dispatch);
const sp_choice *sp_dispatch_find(const sp_dispatch *dispatch, const sp_problem *problem);
/* Whether the threshold sends all of the call down the path. */
bool sp_dispatch_routes(uint32_t threshold, const sp_problem *problem, int path);
/* The T for this call: the one in force, the tuned one, 0 or the largest. */
uint32_t sp_dispatch_next(sp_dispatch *dispatch, uint32_t in_force, const sp_problem *problem);

#endif
