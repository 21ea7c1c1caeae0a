/* A step's outcome as sections of the database. */
#include "clblast/family/family.h"
#include "database/submission.h"
#include "search/kernels/race.h"

#include <math.h>
#include <string.h>

/* The time on problem `p`, or on all problems if `p` is SP_ABSENT. */
static double time_of(const sp_step_result *field, const sp_candidate *candidate, size_t p) {
    return p == SP_ABSENT ? sp_candidate_score(field, candidate, 0) : sp_candidate_ms(candidate, p);
}

static sp_status add_row(sp_section *section, const sp_parameters *parameters, double ms,
                         sp_error *error) {
    return sp_section_add(section, parameters, round(ms * 1e6) / 1e6, error);
}

/* Adds the best row, and the others that are at most `top` percent slower and no slower than the
 * library's own parameters. The section over all sizes also gets the fallback, whatever its
 * time. */
static sp_status fill(sp_section *section, const sp_race *race, const sp_parameters *best,
                      double least, size_t p, sp_error *error) {
    const sp_step_result *field = race->field;
    const sp_candidate *is_stock = sp_step_stock(field);
    double most = fmin(least * (1 + race->step->top / 100),
                       is_stock ? time_of(field, is_stock, p) : HUGE_VAL);
    if (p != SP_ABSENT && least > most)
        return SP_OK;
    SP_TRY(add_row(section, best, least, error));
    for (const sp_candidate *e = field->candidates; e < field->candidates + field->count; e++) {
        double ms = time_of(field, e, p);
        sp_parameters parameters = sp_candidate_parameters(field, e);
        bool fallback = p == SP_ABSENT && e == field->fallback;
        if (parameters.count == best->count && (fallback || (ms >= least && ms <= most)))
            SP_TRY(add_row(section, &parameters, fmax(ms, least), error));
    }
    return sp_section_dedupe(section, error);
}

/* For some kernels, CLBlast's tuner writes a file for each parameter. We split the section in the
 * same way, so that its rows and ours can be merged. */
static sp_status add_part(sp_job *job, const sp_section *whole, const struct sp_family_file *part,
                          sp_error *error) {
    sp_section section = {.head = sp_map_copy(&whole->head)};
    sp_map_put(&section.head, "kernel", "%s", part->tuned);
    sp_status status = SP_OK;
    for (size_t row = 0; row < whole->count && status == SP_OK; row++) {
        sp_parameters all = sp_section_row(whole, row), one = {0};
        status = sp_parameters_set(&one, part->parameter, sp_parameters_get(&all, part->parameter),
                                   error);
        if (status == SP_OK)
            status = sp_section_add(&section, &one, whole->times[row], error);
    }
    if (status == SP_OK)
        status = sp_section_dedupe(&section, error);
    return sp_job_keep(&job->sections, &section, status, error);
}

/* Takes ownership of the section, even after a failure. */
static sp_status keep(const sp_race *race, sp_job *job, sp_section *section, sp_status status,
                      sp_error *error) {
    const sp_kernel *family = race->step->known;
    if (section->count && !(family && family->files->parameter))
        return sp_job_keep(&job->sections, section, status, error);
    if (section->count && status == SP_OK)
        status = sp_section_seal(section, error);
    for (size_t i = 0; section->count && i < SP_FAMILY_FILES && status == SP_OK; i++)
        status = add_part(job, section, &family->files[i], error);
    sp_section_free(section);
    return status;
}

static sp_section start(const sp_race *race, const sp_plan *plan, const sp_job *job) {
    const sp_step *step = race->step;
    const sp_kernel own = {.family = step->start.kernel, .tuned = step->start.kernel};
    sp_section section = sp_job_section(job, step->known ? step->known : &own);
    sp_map_put(&section.head, "arg_plan", "%s", plan->name);
    return section;
}

static sp_status add_section(const sp_race *race, const sp_plan *plan, const sp_parameters *best,
                             double least, size_t p, sp_job *job, sp_error *error) {
    sp_section section = start(race, plan, job);
    if (p == SP_ABSENT)
        sp_map_put(&section.head, "arg_sizes", "all");
    for (sp_field field = SP_F_M; p != SP_ABSENT && field <= SP_F_K; field++)
        sp_map_put(&section.head, (const char *[]){"arg_m", "arg_n", "arg_k"}[field - SP_F_M], "%u",
                   sp_problem_get(&race->field->problems[p].problem, field));
    return keep(race, job, &section, fill(&section, race, best, least, p, error), error);
}

static bool is_right_everywhere(const sp_parameters *parameters) {
    return parameters->count && sp_parameters_fault_free(parameters) &&
           !sp_parameters_break_gemv(parameters);
}

/* Adds the section that can be submitted to CLBlast, which is timed at CLBlast's own arguments.
 * CLBlast's database takes the fastest row and uses it for every call. So the rows start at the
 * best verified one that has no known fault, and faster ones are left out. */
static sp_status add_standard(const sp_race *race, const sp_plan *plan, sp_job *job,
                              sp_error *error) {
    const sp_step_result *field = race->field;
    const sp_kernel *family = race->step->known;
    const sp_candidate *first = field->fallback ? field->fallback : field->winners[0];
    sp_parameters parameters = sp_candidate_in_force(field, first);
    if (!is_right_everywhere(&parameters) && sp_step_stock(field))
        parameters = sp_candidate_in_force(field, first = sp_step_stock(field));
    sp_problem standard;
    sp_family_call(family, 0, job->precision, &standard);
    double least = time_of(field, first, 0);
    if (memcmp(&standard, &field->problems->problem, sizeof standard) != 0 || isinf(least) ||
        !is_right_everywhere(&parameters))
        return SP_OK;
    sp_section section = start(race, plan, job);
    sp_submission_arguments(&section, family->arguments, job->precision);
    sp_status status = add_row(&section, &parameters, least, error);
    for (size_t i = 0; i < field->count && status == SP_OK; i++) {
        double ms = time_of(field, &field->candidates[i], 0);
        parameters = sp_candidate_in_force(field, &field->candidates[i]);
        if (ms > least && !isinf(ms) && is_right_everywhere(&parameters))
            status = add_row(&section, &parameters, ms, error);
    }
    return keep(race, job, &section, status, error);
}

sp_status sp_race_sections(const sp_race *race, const sp_plan *plan, const sp_parameters *chosen,
                           sp_job *job, sp_error *error) {
    const sp_step_result *field = race->field;
    for (size_t w = 0; w < field->winner_count; w++) {
        const sp_candidate *winner = field->winners[w];
        sp_parameters parameters = sp_candidate_in_force(field, winner);
        if (!sp_parameters_equal(&parameters, chosen))
            continue;
        SP_TRY(add_section(race, plan, chosen, time_of(field, winner, SP_ABSENT), SP_ABSENT, job,
                           error));
        break;
    }
    if (field->searched)
        return add_standard(race, plan, job, error);
    for (size_t p = 0; p < field->problem_count; p++) {
        const sp_candidate *best = NULL;
        for (const sp_candidate *e = field->candidates; e < field->candidates + field->count; e++)
            if (!e->is_stock && time_of(field, e, p) < (best ? time_of(field, best, p) : HUGE_VAL))
                best = e;
        if (!best)
            continue;
        sp_parameters parameters = sp_candidate_parameters(field, best);
        SP_TRY(add_section(race, plan, &parameters, time_of(field, best, p), p, job, error));
    }
    return SP_OK;
}
