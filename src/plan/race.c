/* Every entrant runs each problem once, lightest first, and is checked there. One that is far
 * behind its group's best drops out at once; the rest go round again under a margin that shrinks. A
 * winner must then also be right on shapes that it was not tuned for, or the next best takes its
 * place. */
#include "base/text.h"
#include "plan/field.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COMPILED_TOGETHER = 8, ROUNDS = 5 };
static const double FAR_BEHIND = 2.5, MARGIN = 0.5;
/* A candidate must beat the library's own setting by more than noise does. */
static const double UNTOUCHED_BONUS = 0.97;
static const double LARGE_CHECK_MS = 3000;

sp_path sp_entrant_path(const sp_race *race, const sp_entrant *entrant) {
    const sp_step *step = race->step;
    sp_path path = sp_path_clblast(
        strcmp(step->start.kernel, "XgemmDirect") == 0 ? SP_THRESHOLD_MAX : 0, entrant->settings);
    if (step->known)
        return path;
    path.engine = SP_ON_OWN_KERNEL;
    path.source_hash = step->source_hash;
    sp_text_copy(path.source, sizeof path.source, step->source);
    return path;
}

/* Over the problems from `first` on, which are the lightest. */
static double score_from(const sp_race *race, const sp_entrant *entrant, size_t first) {
    const sp_workload *problems = &race->step->problems;
    double sum = 0, weights = 0;
    if (!entrant->series || entrant->fate > SP_WON)
        return HUGE_VAL;
    for (size_t p = first; p < problems->count; p++) {
        if (!sp_series_usable(&entrant->series[p]))
            return HUGE_VAL;
        double ms = entrant->series[p].least, weight = (double)problems->calls[p].count;
        sum += weight * (race->step->by_gflops ? log(ms) : ms);
        weights += weight;
    }
    return race->step->by_gflops ? exp(sum / weights) : sum;
}

double sp_entrant_score(const sp_race *race, const sp_entrant *entrant) {
    return score_from(race, entrant, 0);
}

static sp_entrant *best_of(const sp_race *race, uint64_t group, size_t first) {
    sp_entrant *best = NULL;
    double least = HUGE_VAL;
    for (sp_entrant *e = race->entrants; e < race->entrants + race->count; e++) {
        double score = e->group == group
                           ? score_from(race, e, first) * (e->untouched ? UNTOUCHED_BONUS : 1)
                           : HUGE_VAL;
        if (score >= least)
            continue;
        least = score;
        best = e;
    }
    return best;
}

static bool is_behind(const sp_race *race, const sp_entrant *entrant, size_t first, double factor) {
    const sp_entrant *best = best_of(race, entrant->group, first);
    return best && !entrant->untouched &&
           score_from(race, entrant, first) > factor * score_from(race, best, first);
}

static void disqualify(sp_entrant *entrant, sp_job *job, const sp_problem *problem,
                       sp_outcome outcome, const char *cause) {
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(problem, true, label);
    entrant->fate = outcome == SP_WRONG ? SP_FAILED_CHECK : SP_FAILED_TO_RUN;
    if (asprintf(&entrant->cause, "%s: %s", label, cause ? cause : "") < 0)
        entrant->cause = NULL;
    sp_note(job->sampler.listener, "candidate '%s' %s at %s",
            entrant->untouched ? "untouched" : entrant->settings,
            outcome == SP_WRONG ? "is wrong" : "failed", entrant->cause ? entrant->cause : label);
    /* Only a wrong result from the library's own setting makes the whole run wrong. */
    job->sampler.wrong += entrant->untouched && outcome == SP_WRONG;
}

/* The sampler's own notes and counts are for paths, so a race keeps them from it. */
static sp_status sample(sp_race *race, sp_job *job, sp_entrant *entrant, size_t p,
                        sp_error *error) {
    const sp_problem *problem = &race->step->problems.calls[p].problem;
    sp_sampler quiet = {.timer = job->sampler.timer};
    sp_path path = sp_entrant_path(race, entrant);
    SP_TRY(sp_poll(job->sampler.listener, error));
    SP_TRY(sp_sampler_take(&quiet, problem, &path, &entrant->series[p], error));
    job->sampler.device_ms += quiet.device_ms;
    if (entrant->series[p].outcome != SP_PASSED)
        disqualify(entrant, job, problem, entrant->series[p].outcome, entrant->series[p].cause);
    return SP_OK;
}

static sp_status compile_ahead(const sp_race *race, sp_job *job, size_t first, sp_error *error) {
    sp_timer *timer = job->sampler.timer;
    sp_request requests[COMPILED_TOGETHER];
    size_t count = 0;
    for (; count < COMPILED_TOGETHER && first + count < race->count; count++)
        requests[count] =
            (sp_request){race->step->problems.calls[race->step->problems.count - 1].problem,
                         sp_entrant_path(race, &race->entrants[first + count]), SP_CHECK};
    return timer->prepare ? timer->prepare(timer, requests, count, error) : SP_OK;
}

static sp_status first_round(sp_race *race, sp_job *job, sp_error *error) {
    size_t problems = race->step->problems.count;
    for (size_t i = 0; i < race->count; i++) {
        sp_entrant *entrant = &race->entrants[i];
        sp_progress(job->sampler.listener, race->step->name, 0.9 * (double)i / (double)race->count);
        if (i % COMPILED_TOGETHER == 0)
            SP_TRY(compile_ahead(race, job, i, error));
        if (!(entrant->series = calloc(problems, sizeof *entrant->series)))
            return sp_fail_memory(error);
        for (size_t p = problems; p-- > 0 && entrant->fate == SP_RACING;) {
            SP_TRY(sample(race, job, entrant, p, error));
            /* One sample may be an outlier. */
            if (entrant->fate == SP_RACING && is_behind(race, entrant, p, FAR_BEHIND))
                SP_TRY(sample(race, job, entrant, p, error));
            if (entrant->fate == SP_RACING && is_behind(race, entrant, p, FAR_BEHIND))
                entrant->fate = SP_DROPPED;
        }
    }
    return SP_OK;
}

static sp_status later_rounds(sp_race *race, sp_job *job, sp_error *error) {
    size_t rounds = job->search.runs ? job->search.runs : ROUNDS;
    for (size_t round = 1; round < rounds; round++) {
        sp_progress(job->sampler.listener, race->step->name,
                    0.9 + 0.1 * (double)round / (double)rounds);
        for (sp_entrant *entrant = race->entrants; entrant < race->entrants + race->count;
             entrant++) {
            if (entrant->fate == SP_RACING &&
                is_behind(race, entrant, 0, 1 + race->step->top / 100 + MARGIN / (double)round))
                entrant->fate = SP_DROPPED;
            for (size_t p = race->step->problems.count; p-- > 0 && entrant->fate == SP_RACING;)
                SP_TRY(sample(race, job, entrant, p, error));
        }
    }
    return SP_OK;
}

/* Odd sizes, other layouts, and the largest power of two up to 2048 that takes a few seconds. */
static sp_status verify(const sp_race *race, sp_job *job, sp_entrant *entrant, sp_error *error) {
    sp_problem others[] = {
        {.m = 67,
         .n = 129,
         .k = 35,
         .layout = SP_COLUMN_MAJOR,
         .alpha = SP_OTHER,
         .beta = SP_OTHER,
         .offset = 5,
         .pad = 3},
        {.m = 3, .n = 1, .k = 7},
        {.m = 384, .n = 128, .k = 640, .transa = SP_TRANSPOSED, .transb = SP_TRANSPOSED},
        {.m = 2048, .n = 2048, .k = 2048},
    };
    sp_problem *large = &others[SP_COUNT(others) - 1];
    large->precision = job->precision;
    large->batch = 1;
    double ms_per_flop =
        entrant->series->least / sp_problem_flops(&race->step->problems.calls->problem);
    while (large->m > 256 && (ms_per_flop * sp_problem_flops(large) > LARGE_CHECK_MS ||
                              sp_job_check_memory(job->info, large, NULL) != SP_OK))
        *large = sp_problem_square(large, large->m / 2);
    for (size_t i = 0; i < SP_COUNT(others) && entrant->fate <= SP_WON; i++) {
        sp_request request = {others[i], sp_entrant_path(race, entrant), SP_CHECK};
        if (!race->step->known)
            request.problem =
                (sp_problem){.m = others[i].m, .n = others[i].n, .k = others[i].k, .beta = SP_ZERO};
        request.problem.precision = job->precision;
        request.problem.batch = request.problem.guard = 1;
        sp_sample checked;
        SP_TRY(job->sampler.timer->sample(job->sampler.timer, &request, &checked, error));
        job->sampler.device_ms += checked.ms;
        if (checked.outcome != SP_PASSED)
            disqualify(entrant, job, &request.problem, checked.outcome, checked.cause);
    }
    return SP_OK;
}

/* If every leader fails its check, those who dropped out early get their turn. */
static sp_status next_best(sp_race *race, sp_job *job, uint64_t group, sp_entrant **best,
                           sp_error *error) {
    *best = best_of(race, group, 0);
    for (sp_entrant *e = race->entrants; !*best && e < race->entrants + race->count; e++)
        for (size_t p = 0;
             p < race->step->problems.count && e->group == group && e->fate == SP_DROPPED; p++)
            if (!e->series[p].count)
                SP_TRY(sample(race, job, e, p, error));
    *best = best_of(race, group, 0);
    return SP_OK;
}

static int by_score(const void *a, const void *b, void *race) {
    const sp_entrant *x = *(const sp_entrant *const *)a, *y = *(const sp_entrant *const *)b;
    double first = sp_entrant_score(race, x) * (x->untouched ? UNTOUCHED_BONUS : 1),
           second = sp_entrant_score(race, y) * (y->untouched ? UNTOUCHED_BONUS : 1);
    return (first > second) - (first < second);
}

sp_status sp_race_run(sp_race *race, sp_job *job, sp_error *error) {
    SP_TRY(first_round(race, job, error));
    SP_TRY(later_rounds(race, job, error));
    for (size_t i = 0; i < race->count; i++) {
        bool decided = false;
        for (size_t w = 0; w < race->winner_count; w++)
            decided |= race->winners[w]->group == race->entrants[i].group;
        while (!decided) {
            sp_entrant *best;
            SP_TRY(next_best(race, job, race->entrants[i].group, &best, error));
            if (best && !best->untouched)
                SP_TRY(verify(race, job, best, error));
            if (best && best->fate <= SP_WON)
                SP_TRY(sp_race_declare(race, best, error));
            decided = !best || best->fate == SP_WON;
        }
    }
    if (race->winner_count)
        qsort_r(race->winners, race->winner_count, sizeof(const sp_entrant *), by_score, race);
    return SP_OK;
}
