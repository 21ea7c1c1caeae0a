/* A race finds the fastest of a step's candidates with few samples. Each candidate first runs each
 * problem once, the shortest problem first, and its results are checked. One that is far slower
 * than the best of its group drops out at once. The rest are timed in more rounds, and the margin
 * for dropping out shrinks with each round. The leader must then also be right on shapes that it
 * was not tuned for, or the next best takes its place. */
#include "plan/race.h"

#include "base/text.h"
#include "family/family.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COMPILED_TOGETHER = 8, ROUNDS = 5, SHORT_PACE = 4, HEATS = 6 };
static const double FAR_BEHIND = 2.5, MARGIN = 0.5, SHORT_MS = 5;
/* A candidate must beat the library's own setting by more than noise does. */
static const double UNTOUCHED_BONUS = 0.97;

sp_path sp_entrant_path(const sp_race *race, const sp_entrant *entrant, sp_settings *settings) {
    const sp_step *step = race->step;
    sp_entrant_settings(race->field, entrant, settings);
    const sp_family *family = sp_family_find(step->start.kernel);
    sp_path path = sp_path_clblast(family && family->direct ? SP_THRESHOLD_MAX : 0, settings);
    if (step->known)
        return path;
    path.engine = SP_ON_OWN_KERNEL;
    path.source_hash = step->source_hash;
    path.source = step->source;
    return path;
}

static double standing(const sp_step_result *field, const sp_entrant *entrant, size_t first) {
    return sp_entrant_score(field, entrant, first) * (entrant->untouched ? UNTOUCHED_BONUS : 1);
}

static sp_entrant *best_of(const sp_step_result *field, uint64_t group, size_t first) {
    sp_entrant *best = NULL;
    double least = HUGE_VAL;
    for (sp_entrant *e = field->entrants; e < field->entrants + field->count; e++) {
        double score = e->group == group ? standing(field, e, first) : HUGE_VAL;
        if (score >= least)
            continue;
        least = score;
        best = e;
    }
    return best;
}

static bool is_behind(const sp_step_result *field, const sp_entrant *entrant, size_t first,
                      double factor) {
    const sp_entrant *best = best_of(field, entrant->group, first);
    return best && !entrant->untouched &&
           sp_entrant_score(field, entrant, first) > factor * sp_entrant_score(field, best, first);
}

void sp_entrant_judge(sp_entrant *entrant, const sp_race *race, sp_job *job,
                      const sp_problem *problem, const sp_sample *sample) {
    if (sample->outcome == SP_PASSED)
        return;
    if (sample->outcome == SP_OUT_OF_REACH && race->field->searched) {
        entrant->fate = SP_DROPPED;
        return;
    }
    char label[SP_PROBLEM_TEXT], name[SP_SETTINGS_TEXT];
    sp_settings settings;
    sp_problem_label(problem, true, label);
    sp_entrant_settings(race->field, entrant, &settings);
    if (race->field->searched)
        sp_settings_keep(&settings, 1U << (race->step->known - sp_kernels));
    sp_settings_format(&settings, name);
    bool wrong = sample->outcome == SP_WRONG;
    entrant->fate = wrong ? SP_FAILED_CHECK : SP_FAILED_TO_RUN;
    entrant->trouble = sample->trouble;
    if (asprintf(&entrant->cause, "%s: %s", label, sample->cause) < 0)
        entrant->cause = NULL;
    sp_note(job->sampler.listener, "candidate '%s' %s at %s", entrant->untouched ? "stock" : name,
            wrong ? "is wrong" : "failed", entrant->cause ? entrant->cause : label);
    /* Only a wrong result from the library's own setting makes the whole run wrong. */
    job->sampler.wrong += entrant->untouched && wrong;
}

/* The sampler's own notes and counts are for paths, so a race keeps them from it. Some drivers say
 * that the host is out of memory when they cannot compile a candidate. */
static sp_status sample(sp_race *race, sp_job *job, sp_entrant *entrant, size_t p,
                        sp_error *error) {
    const sp_problem *problem = &race->field->problems[p].problem;
    sp_sampler quiet = {.timer = job->sampler.timer, .tolerant = !entrant->untouched};
    sp_series *series = &entrant->series[p];
    sp_settings settings;
    sp_path path = sp_entrant_path(race, entrant, &settings);
    SP_TRY(sp_poll(job->sampler.listener, error));
    SP_TRY(sp_sampler_take(&quiet, problem, &path, series, error));
    job->sampler.device_ms += quiet.device_ms;
    sp_sample worst = {.outcome = series->outcome, .trouble = series->trouble};
    sp_text_copy(worst.cause, sizeof worst.cause, series->cause ? series->cause : "");
    sp_entrant_judge(entrant, race, job, problem, &worst);
    return SP_OK;
}

static sp_status compile_ahead(const sp_race *race, sp_job *job, size_t first, sp_error *error) {
    const sp_step_result *field = race->field;
    sp_timer *timer = job->sampler.timer;
    if (!timer->prepare)
        return SP_OK;
    sp_request requests[COMPILED_TOGETHER];
    sp_settings *settings = calloc(COMPILED_TOGETHER, sizeof *settings);
    if (!settings)
        return sp_fail_memory(error);
    size_t count = 0;
    for (; count < COMPILED_TOGETHER && first + count < field->count; count++)
        requests[count] =
            (sp_request){field->problems[field->problem_count - 1].problem,
                         sp_entrant_path(race, &field->entrants[first + count], &settings[count]),
                         .purpose = SP_CHECK};
    sp_status status = timer->prepare(timer, requests, count, error);
    free(settings);
    return status;
}

static sp_status first_round(sp_race *race, sp_job *job, sp_entrant *entrant, sp_error *error) {
    const sp_step_result *field = race->field;
    if (!entrant->series &&
        !(entrant->series = calloc(field->problem_count, sizeof *entrant->series)))
        return sp_fail_memory(error);
    for (size_t p = field->problem_count; p-- > 0 && entrant->fate == SP_RACING;) {
        SP_TRY(sample(race, job, entrant, p, error));
        /* One sample may be an outlier. */
        if (entrant->fate == SP_RACING && is_behind(field, entrant, p, FAR_BEHIND))
            SP_TRY(sample(race, job, entrant, p, error));
        if (entrant->fate == SP_RACING && is_behind(field, entrant, p, FAR_BEHIND))
            entrant->fate = SP_DROPPED;
    }
    return SP_OK;
}

static sp_status next_round(sp_race *race, sp_job *job, sp_entrant *entrant, sp_error *error) {
    for (size_t p = race->field->problem_count; p-- > 0 && entrant->fate == SP_RACING;)
        SP_TRY(sample(race, job, entrant, p, error));
    return SP_OK;
}

/* A machine has slow and fast spells that outlast a heat, and a learner would build on them. So
 * each entrant that may still be the best runs in several heats. That costs far less than its
 * compile. */
static sp_status run_again(sp_race *race, sp_job *job, sp_entrant *entrant, sp_error *error) {
    const sp_step_result *field = race->field;
    size_t lightest = entrant->series[field->problem_count - 1].count,
           heaviest = entrant->series->count;
    if (entrant->fate == SP_DROPPED && lightest < HEATS) {
        entrant->fate = SP_RACING;
        return first_round(race, job, entrant, error);
    }
    bool hopeful =
        heaviest < HEATS && !is_behind(field, entrant, 0, 1 + 2 / sqrt((double)heaviest + 1));
    return hopeful ? next_round(race, job, entrant, error) : SP_OK;
}

static void show_progress(const sp_race *race, const sp_job *job, double fraction) {
    const sp_step_result *field = race->field;
    const sp_entrant *own = sp_step_untouched(field), *leader = sp_race_leader(race);
    char doing[sizeof field->name + 64];
    sp_text_copy(doing, sizeof doing, field->name);
    if (own && leader && leader != own)
        sp_text_append(doing, sizeof doing, ", best so far %.1fx CLBlast's own",
                       sp_entrant_score(field, own, 0) / sp_entrant_score(field, leader, 0));
    sp_progress(job->sampler.listener, doing, fraction);
}

sp_status sp_race_heat(sp_race *race, sp_job *job, sp_error *error) {
    const sp_step_result *field = race->field;
    size_t first = field->count;
    while (first > 0 && !field->entrants[first - 1].series)
        first--;
    double all = fmax((double)field->count, (double)race->expected);
    for (size_t i = first; i < field->count; i++) {
        show_progress(race, job, 0.9 * (double)i / all);
        if ((i - first) % COMPILED_TOGETHER == 0)
            SP_TRY(compile_ahead(race, job, i, error));
        SP_TRY(first_round(race, job, &field->entrants[i], error));
    }
    for (size_t i = 0; field->searched && first < field->count && i < field->count; i++)
        if (i < first || field->entrants[i].fate == SP_RACING)
            SP_TRY(run_again(race, job, &field->entrants[i], error));
    return SP_OK;
}

static sp_status later_rounds(sp_race *race, sp_job *job, sp_error *error) {
    const sp_step_result *field = race->field;
    /* A short call is at the mercy of the machine's moment, and cheap to repeat. */
    const sp_entrant *leader = field->searched ? sp_race_leader(race) : NULL;
    size_t pace = leader && leader->series->least < SHORT_MS ? SHORT_PACE : 1 + field->searched;
    size_t rounds = job->search.runs ? job->search.runs : pace * ROUNDS;
    for (size_t round = 1; round < rounds; round++) {
        show_progress(race, job, 0.9 + 0.1 * (double)round / (double)rounds);
        for (sp_entrant *e = field->entrants; e < field->entrants + field->count; e++) {
            if (e->fate == SP_RACING &&
                is_behind(field, e, 0,
                          1 + race->step->top / 100 + MARGIN / ceil((double)round / (double)pace)))
                e->fate = SP_DROPPED;
            SP_TRY(next_round(race, job, e, error));
        }
    }
    return SP_OK;
}

/* Times an entrant that dropped out on the problems that it did not reach. */
static sp_status catch_up(sp_race *race, sp_job *job, sp_entrant *entrant, sp_error *error) {
    for (size_t p = 0; p < race->field->problem_count && entrant->fate == SP_DROPPED; p++)
        if (!entrant->series[p].count)
            SP_TRY(sample(race, job, entrant, p, error));
    return SP_OK;
}

/* If every leader fails its check, those who dropped out early get their turn. */
static sp_status next_best(sp_race *race, sp_job *job, uint64_t group, sp_entrant **best,
                           sp_error *error) {
    const sp_step_result *field = race->field;
    *best = best_of(field, group, 0);
    for (size_t i = 0; !*best && i < field->count; i++)
        if (field->entrants[i].group == group)
            SP_TRY(catch_up(race, job, &field->entrants[i], error));
    *best = best_of(field, group, 0);
    return SP_OK;
}

/* Keeps the winners in order, best first. */
sp_status sp_race_declare(sp_race *race, sp_entrant *winner, sp_error *error) {
    sp_step_result *field = race->field;
    const sp_entrant **grown =
        sp_array_grow(field->winners, field->winner_count, sizeof(const sp_entrant *));
    if (!grown)
        return sp_fail_memory(error);
    field->winners = grown;
    size_t at = field->winner_count++;
    for (; at > 0 && standing(field, grown[at - 1], 0) > standing(field, winner, 0); at--)
        grown[at] = grown[at - 1];
    grown[at] = winner;
    winner->fate = SP_WON;
    return SP_OK;
}

static bool is_sound(const sp_step_result *field, const sp_entrant *entrant) {
    sp_parameters parameters = sp_entrant_in_force(field, entrant);
    return sp_parameters_sound(&parameters);
}

static sp_entrant *best_sound(const sp_step_result *field, size_t first) {
    sp_entrant *best = NULL;
    for (sp_entrant *e = field->entrants; e < field->entrants + field->count; e++)
        if (standing(field, e, first) < (best ? standing(field, best, first) : HUGE_VAL) &&
            is_sound(field, e))
            best = e;
    return best;
}

/* A winner with a known fault needs other parameters for the calls that the fault affects. */
static sp_status find_fallback(sp_race *race, sp_job *job, sp_error *error) {
    sp_step_result *field = race->field;
    bool needed = false;
    for (size_t w = 0; w < field->winner_count; w++)
        needed |= !is_sound(field, field->winners[w]);
    bool affected = !job->only_for;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
        affected |= job->only_for & SP_ROUTINE(routine) &&
                    (sp_is_batched_gemm(routine) || sp_is_rank_update(routine));
    while (needed && affected && !field->fallback) {
        /* The sound entrants may all have dropped out after the lightest problem. */
        sp_entrant *best = best_sound(field, field->problem_count - 1);
        if (best)
            SP_TRY(catch_up(race, job, best, error));
        if (best && best->fate > SP_WON)
            continue;
        best = best_sound(field, 0);
        if (!best || best->untouched)
            return SP_OK;
        if (best->fate != SP_WON)
            SP_TRY(sp_entrant_check(race, job, best, error));
        if (best->fate <= SP_WON)
            field->fallback = best;
    }
    return SP_OK;
}

sp_entrant *sp_race_leader(const sp_race *race) {
    return best_of(race->field, 0, 0);
}

sp_status sp_race_declare_leader(sp_race *race, sp_error *error) {
    sp_step_result *field = race->field;
    sp_entrant *leader = sp_race_leader(race), *sound = best_sound(field, 0);
    if (leader && sound && sound != leader && !sound->untouched)
        field->fallback = sound;
    return leader ? sp_race_declare(race, leader, error) : SP_OK;
}

sp_status sp_race_run(sp_race *race, sp_job *job, sp_error *error) {
    const sp_step_result *field = race->field;
    SP_TRY(sp_race_heat(race, job, error));
    SP_TRY(later_rounds(race, job, error));
    for (size_t i = 0; i < field->count; i++) {
        bool decided = false;
        for (size_t w = 0; w < field->winner_count; w++)
            decided |= field->winners[w]->group == field->entrants[i].group;
        while (!decided) {
            sp_entrant *best;
            SP_TRY(next_best(race, job, field->entrants[i].group, &best, error));
            if (best && !best->untouched)
                SP_TRY(sp_entrant_check(race, job, best, error));
            if (best && best->fate <= SP_WON)
                SP_TRY(sp_race_declare(race, best, error));
            decided = !best || best->fate == SP_WON;
        }
    }
    return find_fallback(race, job, error);
}
