/* Choosing which of a search's candidates are tried as alternatives. The winner is the best over
 * all of the search's calls, and others are faster on some. So the candidate that would gain most
 * beside those chosen so far is added, while one gains enough. */
#include "search/kernels/race.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The direct path has four kernels to compile, so it gets fewer. */
static const size_t MOST[SP_PATHS] = {2, 4};
/* For a device, the surface then times the candidates on more shapes, and keeps only some. A
 * program has no others. */
static const double LEAST_GAIN = 1.01, LEAST_GAIN_FOR_PROGRAM = 1.04;

/* By the step's objective, if each call took the candidate where that beats `least`. */
static double gain_of(const sp_step_result *field, const sp_candidate *candidate,
                      const double *least) {
    double before = 0, after = 0, weights = 0;
    for (size_t p = 0; p < field->problem_count; p++) {
        double weight = (double)field->problems[p].count,
               ms = fmin(least[p], sp_candidate_ms(candidate, p));
        before += weight * (field->by_gflops ? log(least[p]) : least[p]);
        after += weight * (field->by_gflops ? log(ms) : ms);
        weights += weight;
    }
    return field->by_gflops ? exp((before - after) / weights) : before / after;
}

static const sp_candidate *next_to_add(const sp_step_result *field, const double *least,
                                       double most) {
    const sp_candidate *next = NULL;
    for (const sp_candidate *e = field->candidates; e < field->candidates + field->count; e++) {
        double gain = e->is_stock ? 0 : gain_of(field, e, least);
        next = gain > most ? e : next;
        most = fmax(most, gain);
    }
    return next;
}

sp_status sp_race_offer_candidates(const sp_race *race, sp_job *job, sp_error *error) {
    const sp_step_result *field = race->field;
    const char *kernel = field->names.kernel;
    int path = strcmp(kernel, SP_XGEMM) == 0 ? SP_INDIRECT : SP_DIRECT;
    if (!field->winner_count || (path == SP_DIRECT && strcmp(kernel, "XgemmDirect") != 0))
        return SP_OK;
    double *least = calloc(field->problem_count, sizeof *least);
    if (!least)
        return sp_fail_memory(error);
    size_t first = 0;
    for (size_t i = 0; i < job->candidate_count; i++)
        if (strcmp(job->candidates[i].kernel, kernel) != 0)
            job->candidates[first++] = job->candidates[i];
    const sp_candidate *added = field->winners[0];
    for (job->candidate_count = first; added && job->candidate_count < first + MOST[path];) {
        for (size_t p = 0; p < field->problem_count; p++)
            least[p] = fmin(least[p] > 0 ? least[p] : HUGE_VAL, sp_candidate_ms(added, p));
        added = next_to_add(field, least, job->only_for ? LEAST_GAIN_FOR_PROGRAM : LEAST_GAIN);
        if (added)
            job->candidates[job->candidate_count++] = sp_candidate_parameters(field, added);
    }
    free(least);
    return SP_OK;
}
