/* One step of a plan as a race between its candidates. */
#ifndef SP_SEARCH_KERNELS_RACE_H
#define SP_SEARCH_KERNELS_RACE_H

#include "search/job.h"
#include "search/plan.h"

typedef struct sp_race {
    const sp_step *step;
    sp_step_result *field; /* the candidates, and what became of them; it belongs to the job */
    size_t expected; /* how many candidates a search will have; 0 if all are there at the start */
} sp_race;

/* What a step's candidates are made from, beside its own lists. */
typedef struct sp_entry_sources {
    const sp_settings *lines; /* the winners so far, which the step continues */
    size_t line_count;
    const sp_parameters *stated; /* values from earlier steps, for a line that has none; or NULL */
    /* Parameters that compete as they are, where they are not NULL. */
    const sp_parameters *rivals[3];
} sp_entry_sources;

/* In search/kernels/entry.c. Enters the product of the step's lists over each line, the lines
 * themselves, the stock parameters, and the rivals. */
sp_status sp_race_enter(sp_race *race, const sp_entry_sources *sources, const sp_job *job,
                        sp_error *error);

/* Enters one more into a search, unless it is there already. That may move the candidates. */
sp_status sp_race_add(sp_race *race, const sp_parameters *parameters, sp_error *error);

/* The path borrows `settings`, which this fills in. */
sp_path sp_candidate_path(const sp_race *race, const sp_candidate *candidate,
                          sp_settings *settings);

/* In search/kernels/candidates.c. Replaces the job's candidates for the step's kernel. */
sp_status sp_race_offer_candidates(const sp_race *race, sp_job *job, sp_error *error);

/* In search/kernels/search.c. */
size_t sp_step_budget(const sp_step *step, const sp_search_options *options);
/* Runs a race that has only the library's setting so far. If interrupted, its leader wins. */
sp_status sp_race_search(sp_race *race, const sp_entry_sources *sources, sp_job *job,
                         sp_error *error);
/* Counts the candidates that such a race would have. */
sp_status sp_race_count_search(sp_race *race, const sp_job *job, sp_error *error);

/* In search/plans/estimate.c. */
double sp_step_estimate_s(const sp_step *step, size_t candidates, const sp_device_info *info);

/* In search/kernels/race.c. A batch is the first round of the candidates that have not run yet. */
sp_status sp_race_batch(sp_race *race, sp_job *job, sp_error *error);
/* The best so far of a race without groups, or NULL. */
sp_candidate *sp_race_leader(const sp_race *race);
/* Ends such a race where it stands, without the winner's checks. */
sp_status sp_race_declare_leader(sp_race *race, sp_error *error);
sp_status sp_race_run(sp_race *race, sp_job *job, sp_error *error);
sp_status sp_race_declare(sp_race *race, sp_candidate *winner, sp_error *error);

/* In search/kernels/check.c. Checks a leader on shapes that it was not tuned for. */
sp_status sp_candidate_check(const sp_race *race, sp_job *job, sp_candidate *candidate,
                             sp_error *error);
/* Puts the candidate out of the race if the outcome is a failure. */
void sp_candidate_judge(sp_candidate *candidate, const sp_race *race, sp_job *job,
                        const sp_problem *problem, const sp_sample *sample);

/* In search/kernels/sections.c. The database's sections for the kernel, with `chosen` as the best
 * over all sizes. A stock winner is saved as the library's values. */
sp_status sp_race_sections(const sp_race *race, const sp_plan *plan, const sp_parameters *chosen,
                           sp_job *job, sp_error *error);

/* In search/plans/ranges.c: where each of direct, indirect and the own kernels' winners is fastest.
 */
sp_status sp_plan_ranges(sp_job *job, const sp_race *const *own, size_t own_count, sp_result *sweep,
                         sp_error *error);

#endif
