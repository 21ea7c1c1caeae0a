#include "workload/condense.h"

#include <math.h>
#include <stdlib.h>

/* Two calls at this distance are treated as unrelated. */
static const double UNRELATED = 8, OTHER_ROUTINE = 100;

double sp_problem_distance(const sp_problem *a, const sp_problem *b) {
    double distance = a->routine == b->routine ? 0 : OTHER_ROUTINE;
    for (sp_field field = SP_F_M; field <= SP_F_BATCH; field++)
        distance += fabs(log2((double)sp_problem_get(a, field) / sp_problem_get(b, field)));
    for (sp_field field = SP_F_LAYOUT; field <= SP_F_SIDE; field++)
        distance += sp_problem_get(a, field) == sp_problem_get(b, field) ? 0 : 2;
    return distance + (sp_problem_traits(a) == sp_problem_traits(b) ? 0 : 0.5);
}

/* The mean time per operation of the calls that were timed, or 1 if none was. */
static double ms_per_flop(const sp_call *calls, size_t count) {
    double ms = 0, flops = 0;
    for (size_t i = 0; i < count; i++) {
        ms += calls[i].ms * (double)calls[i].count;
        flops += calls[i].ms > 0 ? sp_call_flops(&calls[i]) : 0;
    }
    return flops > 0 ? ms / flops : 1;
}

typedef struct member {
    double weight, distance;
    size_t nearest;
} member;

static size_t least_covered(const member *members, size_t count) {
    size_t found = SP_ABSENT;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        double uncovered = members[i].weight * fmin(members[i].distance, UNRELATED);
        if (uncovered > most) {
            most = uncovered;
            found = i;
        }
    }
    return found;
}

size_t sp_calls_condense(const sp_call *calls, size_t count, size_t most, sp_call *chosen) {
    member *members = calloc(count + 1, sizeof *members);
    if (!members)
        return 0;
    double rate = ms_per_flop(calls, count);
    for (size_t i = 0; i < count; i++)
        members[i] = (member){calls[i].ms > 0 ? calls[i].ms * (double)calls[i].count
                                              : rate * sp_call_flops(&calls[i]),
                              HUGE_VAL, 0};
    size_t taken = 0;
    for (size_t next; taken < most && (next = least_covered(members, count)) != SP_ABSENT;
         taken++) {
        chosen[taken] = calls[next];
        for (size_t i = 0; i < count; i++) {
            double distance = sp_problem_distance(&calls[i].problem, &calls[next].problem);
            if (distance < members[i].distance)
                members[i] = (member){members[i].weight, distance, taken};
        }
    }
    for (size_t c = 0; c < taken; c++) {
        double flops = 0;
        for (size_t i = 0; i < count; i++)
            if (members[i].nearest == c && members[i].distance < OTHER_ROUTINE)
                flops += sp_call_flops(&calls[i]);
        chosen[c].count = (uint64_t)fmin(round(flops / sp_problem_flops(&chosen[c].problem)), 1e15);
    }
    free(members);
    return taken;
}

size_t sp_workload_condense(const sp_workload *workload, uint32_t precision, size_t most,
                            sp_call *chosen) {
    sp_call *calls = calloc(workload->count + 1, sizeof *calls);
    size_t count = 0;
    for (size_t i = 0; calls && i < workload->count; i++)
        if (workload->calls[i].problem.precision == precision)
            calls[count++] = workload->calls[i];
    size_t taken = calls ? sp_calls_condense(calls, count, most, chosen) : 0;
    free(calls);
    return taken;
}
