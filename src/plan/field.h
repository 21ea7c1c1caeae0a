/* The candidates of one step, and what becomes of them. */
#ifndef SP_PLAN_FIELD_H
#define SP_PLAN_FIELD_H

#include "plan/plan.h"

typedef enum sp_fate { SP_RACING, SP_DROPPED, SP_WON, SP_FAILED_CHECK, SP_FAILED_TO_RUN } sp_fate;

typedef struct sp_entrant {
    char *settings;
    bool untouched;    /* the library's own parameters for the step's kernel */
    uint64_t group;    /* each group has a winner */
    sp_series *series; /* one for each of the step's problems */
    sp_fate fate;
    char *cause;
} sp_entrant;

typedef struct sp_race {
    const sp_step *step;
    sp_entrant *entrants;
    size_t count;
    size_t valid, duplicates, rejected; /* of the step's own candidates */
    cJSON *reasons;                     /* an object from reason to count */
    /* The winners, best first. Their settings are the lines that the next step starts from. */
    const sp_entrant **winners;
    size_t winner_count;
} sp_race;

/* In plan/field.c. Enters the product of the step's lists over the lines, the lines themselves, and
 * the library's untouched setting. `fallback` has the values that a line lacks. */
sp_status sp_race_enter(sp_race *race, const char *const *lines, size_t line_count,
                        const sp_parameters *fallback, const sp_job *job, sp_error *error);
sp_status sp_race_declare(sp_race *race, sp_entrant *winner, sp_error *error);
void sp_race_free(sp_race *race);
/* The entrant's values for the step's kernel; none if it is untouched. */
sp_parameters sp_entrant_parameters(const sp_race *race, const sp_entrant *entrant);

/* In plan/race.c. */
sp_status sp_race_run(sp_race *race, sp_job *job, sp_error *error);
/* In ms, lower is better: the total time, or for GFLOPS the geometric mean. Infinite without times.
 */
double sp_entrant_score(const sp_race *race, const sp_entrant *entrant);
sp_path sp_entrant_path(const sp_race *race, const sp_entrant *entrant);

/* In plan/results.c. */
cJSON *sp_race_result(const sp_race *race, sp_job *job, size_t number);
void sp_race_add_outcome(const sp_race *race, sp_job *job, size_t number, cJSON *result);
/* The database's sections for the kernel, with `chosen` as the best over all sizes. */
sp_status sp_race_sections(const sp_race *race, const sp_plan *plan, const sp_parameters *chosen,
                           sp_job *job, sp_error *error);

/* In plan/ranges.c: where each of direct, indirect and the own kernels' winners is fastest. */
sp_status sp_plan_ranges(sp_job *job, const sp_sweep *grid, const sp_race *const *own,
                         size_t own_count, cJSON *result, sp_error *error);

#endif
