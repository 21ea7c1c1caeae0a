/* A step's outcome as sections of the database. */
#include "plan/race.h"

#include <math.h>

/* On problem `p`, or with SP_ABSENT over all of them. */
static double time_of(const sp_step_result *field, const sp_entrant *entrant, size_t p) {
    if (p == SP_ABSENT)
        return sp_entrant_score(field, entrant, 0);
    return entrant->series && entrant->fate <= SP_WON && sp_series_usable(&entrant->series[p])
               ? entrant->series[p].least
               : HUGE_VAL;
}

static sp_status add_row(sp_section *section, const sp_parameters *parameters, double ms,
                         sp_error *error) {
    return sp_section_add(section, parameters, round(ms * 1e6) / 1e6, error);
}

/* The rows from the best up to `top` percent above it, and never slower than the library's own. The
 * section over all sizes has the fallback too, whatever its time. */
static sp_status fill(sp_section *section, const sp_race *race, const sp_parameters *best,
                      double least, size_t p, sp_error *error) {
    const sp_step_result *field = race->field;
    const sp_entrant *untouched = sp_step_untouched(field);
    double most = fmin(least * (1 + race->step->top / 100),
                       untouched ? time_of(field, untouched, p) : HUGE_VAL);
    if (p != SP_ABSENT && least > most)
        return SP_OK;
    SP_TRY(add_row(section, best, least, error));
    for (const sp_entrant *e = field->entrants; e < field->entrants + field->count; e++) {
        double ms = time_of(field, e, p);
        sp_parameters parameters = sp_entrant_parameters(field, e);
        bool fallback = p == SP_ABSENT && e == field->fallback;
        if (parameters.count == best->count && (fallback || (ms >= least && ms <= most)))
            SP_TRY(add_row(section, &parameters, fmax(ms, least), error));
    }
    return sp_section_dedupe(section, error);
}

static sp_status add_section(const sp_race *race, const sp_plan *plan, const sp_parameters *best,
                             double least, size_t p, sp_job *job, sp_error *error) {
    const sp_step *step = race->step;
    const sp_kernel own = {.family = step->start.kernel, .tuned = step->start.kernel};
    sp_section section = sp_job_section(job, step->known ? step->known : &own);
    sp_map_put(&section.head, "arg_plan", "%s", plan->name);
    if (p == SP_ABSENT)
        sp_map_put(&section.head, "arg_sizes", "all");
    for (sp_field field = SP_F_M; p != SP_ABSENT && field <= SP_F_K; field++)
        sp_map_put(&section.head, (const char *[]){"arg_m", "arg_n", "arg_k"}[field - SP_F_M], "%u",
                   sp_problem_get(&race->field->problems[p].problem, field));
    sp_status status = fill(&section, race, best, least, p, error);
    if (section.count)
        return sp_job_keep(&job->sections, &section, status, error);
    sp_section_free(&section);
    return status;
}

sp_status sp_race_sections(const sp_race *race, const sp_plan *plan, const sp_parameters *chosen,
                           sp_job *job, sp_error *error) {
    const sp_step_result *field = race->field;
    const sp_parameters *library = sp_settings_find(&job->setup.library, chosen->kernel);
    for (size_t w = 0; w < field->winner_count; w++) {
        const sp_entrant *winner = field->winners[w];
        sp_parameters parameters =
            winner->untouched && library ? *library : sp_entrant_parameters(field, winner);
        if (!sp_parameters_equal(&parameters, chosen))
            continue;
        SP_TRY(add_section(race, plan, chosen, time_of(field, winner, SP_ABSENT), SP_ABSENT, job,
                           error));
        break;
    }
    for (size_t p = 0; p < field->problem_count; p++) {
        const sp_entrant *best = NULL;
        for (const sp_entrant *e = field->entrants; e < field->entrants + field->count; e++)
            if (!e->untouched && time_of(field, e, p) < (best ? time_of(field, best, p) : HUGE_VAL))
                best = e;
        if (!best)
            continue;
        sp_parameters parameters = sp_entrant_parameters(field, best);
        SP_TRY(add_section(race, plan, &parameters, time_of(field, best, p), p, job, error));
    }
    return SP_OK;
}
