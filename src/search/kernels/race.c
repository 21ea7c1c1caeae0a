/* A race finds the fastest of a step's candidates with few samples. Each candidate first runs each
 * problem once, the shortest problem first, and its results are checked. One that is far slower
 * than the best of its group drops out at once. The rest are timed in more rounds, and the margin
 * for dropping out shrinks with each round. The leader must then also be right on shapes that it
 * was not tuned for, or the next best takes its place. */
#include "search/kernels/race.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COMPILED_TOGETHER = 8, ROUNDS = 5, SHORT_PACE = 4, BATCHES = 6 };
static const double FAR_BEHIND = 2.5, MARGIN = 0.5, SHORT_MS = 5;
/* A candidate must beat the library's own setting by more than noise does. */
static const double STOCK_BONUS = 0.97;

static double standing(const sp_step_result *field, const sp_candidate *candidate, size_t first) {
    return sp_candidate_score(field, candidate, first) * (candidate->is_stock ? STOCK_BONUS : 1);
}

static sp_candidate *best_of(const sp_step_result *field, uint64_t group, size_t first) {
    sp_candidate *best = NULL;
    double least = HUGE_VAL;
    for (sp_candidate *e = field->candidates; e < field->candidates + field->count; e++) {
        double score = e->group == group ? standing(field, e, first) : HUGE_VAL;
        if (score >= least)
            continue;
        least = score;
        best = e;
    }
    return best;
}

static bool is_behind(const sp_step_result *field, const sp_candidate *candidate, size_t first,
                      double factor) {
    const sp_candidate *best = best_of(field, candidate->group, first);
    return best && !candidate->is_stock &&
           sp_candidate_score(field, candidate, first) >
               factor * sp_candidate_score(field, best, first);
}

/* The sampler's own notes and counts are for paths, so a race keeps them from it. Some drivers say
 * that the host is out of memory when they cannot compile a candidate. */
static sp_status sample(sp_race *race, sp_job *job, sp_candidate *candidate, size_t p,
                        sp_error *error) {
    const sp_problem *problem = &race->field->problems[p].problem;
    sp_sampler quiet = {.timer = job->sampler.timer, .tolerant = !candidate->is_stock};
    sp_series *series = &candidate->series[p];
    sp_settings settings;
    sp_path path = sp_candidate_path(race, candidate, &settings);
    SP_TRY(sp_poll(job->sampler.listener, error));
    SP_TRY(sp_sampler_take(&quiet, problem, &path, series, error));
    job->sampler.device_ms += quiet.device_ms;
    sp_sample worst = {.outcome = series->outcome, .trouble = series->trouble};
    sp_text_copy(worst.cause, sizeof worst.cause, series->cause ? series->cause : "");
    sp_candidate_judge(candidate, race, job, problem, &worst);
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
        requests[count] = (sp_request){
            field->problems[field->problem_count - 1].problem,
            sp_candidate_path(race, &field->candidates[first + count], &settings[count]),
            .purpose = SP_CHECK};
    sp_status status = timer->prepare(timer, requests, count, error);
    free(settings);
    return status;
}

static sp_status first_round(sp_race *race, sp_job *job, sp_candidate *candidate, sp_error *error) {
    const sp_step_result *field = race->field;
    if (!candidate->series &&
        !(candidate->series = calloc(field->problem_count, sizeof *candidate->series)))
        return sp_fail_memory(error);
    for (size_t p = field->problem_count; p-- > 0 && candidate->fate == SP_RACING;) {
        SP_TRY(sample(race, job, candidate, p, error));
        /* One sample may be an outlier. */
        if (candidate->fate == SP_RACING && is_behind(field, candidate, p, FAR_BEHIND))
            SP_TRY(sample(race, job, candidate, p, error));
        if (candidate->fate == SP_RACING && is_behind(field, candidate, p, FAR_BEHIND))
            candidate->fate = SP_DROPPED;
    }
    return SP_OK;
}

static sp_status next_round(sp_race *race, sp_job *job, sp_candidate *candidate, sp_error *error) {
    for (size_t p = race->field->problem_count; p-- > 0 && candidate->fate == SP_RACING;)
        SP_TRY(sample(race, job, candidate, p, error));
    return SP_OK;
}

/* A machine has slow and fast spells that outlast a batch, and a learner would build on them. So
 * each candidate that may still be the best runs in several batches. That costs far less than its
 * compile. */
static sp_status run_again(sp_race *race, sp_job *job, sp_candidate *candidate, sp_error *error) {
    const sp_step_result *field = race->field;
    size_t lightest = candidate->series[field->problem_count - 1].count,
           heaviest = candidate->series->count;
    if (candidate->fate == SP_DROPPED && lightest < BATCHES) {
        candidate->fate = SP_RACING;
        return first_round(race, job, candidate, error);
    }
    bool hopeful =
        heaviest < BATCHES && !is_behind(field, candidate, 0, 1 + 2 / sqrt((double)heaviest + 1));
    return hopeful ? next_round(race, job, candidate, error) : SP_OK;
}

static void show_progress(const sp_race *race, const sp_job *job, double fraction) {
    const sp_step_result *field = race->field;
    const sp_candidate *own = sp_step_stock(field), *leader = sp_race_leader(race);
    char doing[sizeof field->name + 64];
    sp_text_copy(doing, sizeof doing, field->name);
    if (own && leader && leader != own)
        sp_text_append(doing, sizeof doing, ", best so far %.1fx CLBlast's own",
                       sp_candidate_score(field, own, 0) / sp_candidate_score(field, leader, 0));
    sp_progress(job->sampler.listener, doing, fraction);
}

sp_status sp_race_batch(sp_race *race, sp_job *job, sp_error *error) {
    const sp_step_result *field = race->field;
    size_t first = field->count;
    while (first > 0 && !field->candidates[first - 1].series)
        first--;
    double all = fmax((double)field->count, (double)race->expected);
    for (size_t i = first; i < field->count; i++) {
        show_progress(race, job, 0.9 * (double)i / all);
        if ((i - first) % COMPILED_TOGETHER == 0)
            SP_TRY(compile_ahead(race, job, i, error));
        SP_TRY(first_round(race, job, &field->candidates[i], error));
    }
    for (size_t i = 0; field->searched && first < field->count && i < field->count; i++)
        if (i < first || field->candidates[i].fate == SP_RACING)
            SP_TRY(run_again(race, job, &field->candidates[i], error));
    return SP_OK;
}

static sp_status later_rounds(sp_race *race, sp_job *job, sp_error *error) {
    const sp_step_result *field = race->field;
    /* A short call is at the mercy of the machine's moment, and cheap to repeat. */
    const sp_candidate *leader = field->searched ? sp_race_leader(race) : NULL;
    size_t pace = leader && leader->series->least < SHORT_MS ? SHORT_PACE : 1 + field->searched;
    size_t rounds = job->search.runs ? job->search.runs : pace * ROUNDS;
    for (size_t round = 1; round < rounds; round++) {
        show_progress(race, job, 0.9 + 0.1 * (double)round / (double)rounds);
        for (sp_candidate *e = field->candidates; e < field->candidates + field->count; e++) {
            if (e->fate == SP_RACING &&
                is_behind(field, e, 0,
                          1 + race->step->top / 100 + MARGIN / ceil((double)round / (double)pace)))
                e->fate = SP_DROPPED;
            SP_TRY(next_round(race, job, e, error));
        }
    }
    return SP_OK;
}

/* Times a candidate that dropped out on the problems that it did not reach. */
static sp_status catch_up(sp_race *race, sp_job *job, sp_candidate *candidate, sp_error *error) {
    for (size_t p = 0; p < race->field->problem_count && candidate->fate == SP_DROPPED; p++)
        if (!candidate->series[p].count)
            SP_TRY(sample(race, job, candidate, p, error));
    return SP_OK;
}

/* If every leader fails its check, those who dropped out early get their turn. */
static sp_status next_best(sp_race *race, sp_job *job, uint64_t group, sp_candidate **best,
                           sp_error *error) {
    const sp_step_result *field = race->field;
    *best = best_of(field, group, 0);
    for (size_t i = 0; !*best && i < field->count; i++)
        if (field->candidates[i].group == group)
            SP_TRY(catch_up(race, job, &field->candidates[i], error));
    *best = best_of(field, group, 0);
    return SP_OK;
}

/* Keeps the winners in order, best first. */
sp_status sp_race_declare(sp_race *race, sp_candidate *winner, sp_error *error) {
    sp_step_result *field = race->field;
    const sp_candidate **grown =
        sp_array_grow(field->winners, field->winner_count, sizeof(const sp_candidate *));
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

static bool is_fault_free(const sp_step_result *field, const sp_candidate *candidate) {
    sp_parameters parameters = sp_candidate_in_force(field, candidate);
    return sp_parameters_fault_free(&parameters);
}

static sp_candidate *best_fault_free(const sp_step_result *field, size_t first) {
    sp_candidate *best = NULL;
    for (sp_candidate *e = field->candidates; e < field->candidates + field->count; e++)
        if (standing(field, e, first) < (best ? standing(field, best, first) : HUGE_VAL) &&
            is_fault_free(field, e))
            best = e;
    return best;
}

/* A winner with a known fault needs other parameters for the calls that the fault affects. */
static sp_status find_fallback(sp_race *race, sp_job *job, sp_error *error) {
    sp_step_result *field = race->field;
    bool needed = false;
    for (size_t w = 0; w < field->winner_count; w++)
        needed |= !is_fault_free(field, field->winners[w]);
    bool affected = !job->only_for;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
        affected |= job->only_for & SP_ROUTINE(routine) &&
                    (sp_is_batched_gemm(routine) || sp_is_rank_update(routine));
    while (needed && affected && !field->fallback) {
        /* The fault-free candidates may all have dropped out after the lightest problem. */
        sp_candidate *best = best_fault_free(field, field->problem_count - 1);
        if (best)
            SP_TRY(catch_up(race, job, best, error));
        if (best && best->fate > SP_WON)
            continue;
        best = best_fault_free(field, 0);
        if (!best || best->is_stock)
            return SP_OK;
        if (best->fate != SP_WON)
            SP_TRY(sp_candidate_check(race, job, best, error));
        if (best->fate <= SP_WON)
            field->fallback = best;
    }
    return SP_OK;
}

sp_candidate *sp_race_leader(const sp_race *race) {
    return best_of(race->field, 0, 0);
}

sp_status sp_race_declare_leader(sp_race *race, sp_error *error) {
    sp_step_result *field = race->field;
    sp_candidate *leader = sp_race_leader(race), *safe = best_fault_free(field, 0);
    if (leader && safe && safe != leader && !safe->is_stock)
        field->fallback = safe;
    return leader ? sp_race_declare(race, leader, error) : SP_OK;
}

sp_status sp_race_run(sp_race *race, sp_job *job, sp_error *error) {
    const sp_step_result *field = race->field;
    SP_TRY(sp_race_batch(race, job, error));
    SP_TRY(later_rounds(race, job, error));
    for (size_t i = 0; i < field->count; i++) {
        bool decided = false;
        for (size_t w = 0; w < field->winner_count; w++)
            decided |= field->winners[w]->group == field->candidates[i].group;
        while (!decided) {
            sp_candidate *best;
            SP_TRY(next_best(race, job, field->candidates[i].group, &best, error));
            if (best && !best->is_stock)
                SP_TRY(sp_candidate_check(race, job, best, error));
            if (best && best->fate <= SP_WON)
                SP_TRY(sp_race_declare(race, best, error));
            decided = !best || best->fate == SP_WON;
        }
    }
    return find_fallback(race, job, error);
}
