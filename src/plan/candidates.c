/* Choosing which of a search's candidates the surface tries as alternatives. A search times cubes,
 * and other shapes want smaller tiles or the other form of the kernel. So a candidate is of
 * interest unless a faster one has the same form, and tiles that are no larger. */
#include "plan/race.h"

#include <string.h>

/* The direct path has four kernels to compile, so it gets fewer. */
static const size_t MOST[SP_PATHS] = {2, 5};
static const double FAR_BEHIND = 3;

static bool covers(const sp_parameters *faster, const sp_parameters *other) {
    switchpoint_tiles a = sp_alternative_of(faster, false).model.tiles,
                      b = sp_alternative_of(other, false).model.tiles;
    return a.rotated == b.rotated && a.m <= b.m && a.n <= b.n && a.direct <= b.direct;
}

/* Every entrant has run the lightest problem. */
static double time_of(const sp_step_result *field, const sp_entrant *entrant) {
    return sp_entrant_score(field, entrant, field->problem_count - 1);
}

void sp_race_offer_candidates(const sp_race *race, sp_job *job) {
    const sp_step_result *field = race->field;
    const char *kernel = field->names.kernel;
    int path = strcmp(kernel, SP_XGEMM) == 0 ? SP_INDIRECT : SP_DIRECT;
    if (!field->winner_count || (path == SP_DIRECT && strcmp(kernel, "XgemmDirect") != 0))
        return;
    size_t first = 0;
    for (size_t i = 0; i < job->candidate_count; i++)
        if (strcmp(job->candidates[i].kernel, kernel) != 0)
            job->candidates[first++] = job->candidates[i];
    sp_parameters winner = sp_entrant_in_force(field, field->winners[0]);
    for (job->candidate_count = first; job->candidate_count < first + MOST[path];) {
        const sp_entrant *next = NULL;
        for (const sp_entrant *e = field->entrants; e < field->entrants + field->count; e++) {
            sp_parameters parameters = sp_entrant_parameters(field, e);
            bool covered = e->untouched || covers(&winner, &parameters);
            for (size_t i = first; i < job->candidate_count; i++)
                covered |= covers(&job->candidates[i], &parameters);
            if (!covered &&
                time_of(field, e) <
                    (next ? time_of(field, next) : FAR_BEHIND * time_of(field, field->winners[0])))
                next = e;
        }
        if (!next)
            return;
        job->candidates[job->candidate_count++] = sp_entrant_parameters(field, next);
    }
}
