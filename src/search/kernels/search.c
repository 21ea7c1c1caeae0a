/* A step that searches for its candidates. The library's parameters and those in force are timed
 * first. The learner then proposes a few candidates at a time, which compile side by side and are
 * timed as one batch. When the budget is spent, the race ends as it does for a
 * listed step. */
#include "base/text.h"
#include "clblast/family/family.h"
#include "measure/watchdog.h"
#include "search/kernels/race.h"
#include "search/kernels/spaces.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH = 4 };
static const double LEAST_SPREAD = 16, LONGEST_SCALED_MS = 100;

typedef struct search {
    sp_race *race;
    sp_job *job;
    sp_family_space spaces[SP_VARIANTS];
    size_t count;
} search;

size_t sp_step_budget(const sp_step *step, const sp_search_options *options) {
    static const double scales[] = {[SP_QUICK] = 0.5, [SP_NORMAL] = 1, [SP_EXHAUSTIVE] = 5};
    double scaled = ceil(step->budget * scales[options->effort]);
    return options->budget ? options->budget
                           : (size_t)fmin(fmax(scaled, fmin(step->budget, 2)), SP_BUDGET_MAX);
}

static sp_status open_spaces(search *s, sp_error *error) {
    for (size_t variant = 0; variant < SP_VARIANTS; variant++) {
        sp_family_space *space = &s->spaces[s->count];
        if (!sp_family_space_of_step(space, s->race->step, variant, s->job))
            continue;
        s->count++;
        SP_TRY(sp_family_space_learn(space, sp_device_is_host(s->job->info), s->job->search.seed,
                                     error));
    }
    return SP_OK;
}

/* One that dropped out is taken to lose on the heavier calls as it did on those that it ran. */
static double estimate(const sp_step_result *field, const sp_candidate *candidate,
                       const sp_candidate *leader) {
    for (size_t first = 0; leader && first < field->problem_count; first++) {
        double score = sp_candidate_score(field, candidate, first);
        if (!isinf(score))
            return score / sp_candidate_score(field, leader, first) *
                   sp_candidate_score(field, leader, 0);
    }
    return HUGE_VAL;
}

/* Tells each learner all times so far, and finds the space that has the fastest. */
static sp_status teach(search *s, size_t *leading, sp_error *error) {
    const sp_step_result *field = s->race->field;
    const sp_candidate *leader = sp_race_leader(s->race);
    for (const sp_candidate *e = field->candidates; e < field->candidates + field->count; e++) {
        sp_parameters parameters = sp_candidate_in_force(field, e);
        for (size_t i = 0; i < s->count && parameters.count; i++) {
            sp_values values;
            if (!sp_family_space_values(&s->spaces[i], &parameters, &values))
                continue;
            SP_TRY(
                sp_learner_tell(&s->spaces[i].learner, &values, estimate(field, e, leader), error));
            *leading = e == leader ? i : *leading;
        }
    }
    return SP_OK;
}

/* A call that the first candidate cannot make within the limit on one call is left out for all. */
static void leave_out_long_calls(sp_step_result *field, const sp_listener *listener) {
    sp_candidate *first = field->candidates;
    size_t out = 0;
    for (size_t p = 0; p + 1 < field->problem_count; p++)
        out = first->series[p].outcome == SP_OUT_OF_REACH ? p + 1 : out;
    if (out == 0)
        return;
    sp_note(listener,
            "%s is timed without its largest calls, which would outlast --call-limit, and so gets "
            "no file for CLBlast's database",
            field->names.kernel);
    for (size_t p = 0; p < out; p++)
        sp_series_free(&first->series[p]);
    field->problem_count -= out;
    memmove(field->problems, field->problems + out, field->problem_count * sizeof *field->problems);
    memmove(first->series, first->series + out, field->problem_count * sizeof *first->series);
    first->fate = SP_RACING;
}

/* Whether the step times a GEMM kernel on all of its family's calls, and on no others. */
static bool has_family_calls(const sp_step_result *field, uint32_t precision) {
    const sp_kernel *family = sp_kernel_find(field->names.kernel);
    bool same = family->calls->routine == SP_GEMM && field->problem_count == SP_FAMILY_CALLS;
    sp_problem call;
    for (size_t p = 0; same && p < field->problem_count; p++)
        same = sp_family_call(family, p, precision, &call) &&
               memcmp(&call, &field->problems[p].problem, sizeof call) == 0;
    return same;
}

/* On a fast device, a family's calls are mostly the launch of their kernels, which no parameter
 * changes. That shows when the largest takes little longer than the smallest. All but the first,
 * which is CLBlast's own, then get sides two or four times as long. */
static void fit_calls_to_device(sp_step_result *field, const sp_job *job) {
    sp_candidate *first = field->candidates;
    if (first->fate != SP_RACING || !has_family_calls(field, job->precision))
        return;
    double spread = first->series->least / first->series[field->problem_count - 1].least;
    uint32_t scale = spread < LEAST_SPREAD / 4 ? 4 : spread < LEAST_SPREAD ? 2 : 1;
    for (size_t p = 1; scale > 1 && p < field->problem_count; p++) {
        sp_problem larger = field->problems[p].problem;
        larger.m *= scale;
        larger.n *= scale;
        larger.k *= scale;
        if (first->series[p].least * pow(scale, 3) < LONGEST_SCALED_MS &&
            sp_device_check_memory(job->info, &larger, NULL) == SP_OK)
            field->problems[p].problem = larger;
    }
    for (size_t p = 0; scale > 1 && p < field->problem_count; p++)
        sp_series_free(&first->series[p]);
    if (scale > 1) {
        free(first->series);
        first->series = NULL;
    }
}

static sp_status enter_cpu_starts(search *s, size_t budget, sp_error *error) {
    const sp_kernel *family = s->race->step->known;
    const char *const *text = sp_device_is_host(s->job->info) ? family->cpu_starts : NULL;
    for (; text && *text && s->race->field->count < budget; text++) {
        sp_parameters start = s->race->field->names;
        SP_TRY(sp_parameters_parse(&start, *text, error));
        for (size_t i = 0; i < s->count; i++)
            if (sp_family_space_has(&s->spaces[i], &start))
                SP_TRY(sp_race_add(s->race, &start, error));
    }
    return SP_OK;
}

/* Takes from the space whose turn it is, and from the others once that is exhausted. */
static sp_status enter_batch(search *s, size_t turn, size_t end, sp_error *error) {
    for (size_t passed = 0; passed < s->count && s->race->field->count < end;) {
        sp_family_space *space = &s->spaces[(turn + passed) % s->count];
        sp_values values;
        bool found;
        SP_TRY(sp_learner_propose(&space->learner, &values, &found, error));
        passed += !found;
        if (!found)
            continue;
        sp_parameters parameters = sp_family_space_parameters(space, &values);
        SP_TRY(sp_race_add(s->race, &parameters, error));
    }
    return SP_OK;
}

static sp_status explore(search *s, const sp_parameters *incumbent, sp_error *error) {
    sp_race *race = s->race;
    sp_step_result *field = race->field;
    size_t budget = race->expected, leading = 0;
    SP_TRY(sp_race_batch(race, s->job, error));
    leave_out_long_calls(field, s->job->sampler.listener);
    fit_calls_to_device(field, s->job);
    if (incumbent && field->count < budget)
        SP_TRY(sp_race_add(race, incumbent, error));
    SP_TRY(enter_cpu_starts(s, budget, error));
    /* Each variant has a turn, and then the one that leads has another. */
    for (size_t batch = 0, before = 0; field->count > before; batch++) {
        before = field->count;
        SP_TRY(sp_race_batch(race, s->job, error));
        SP_TRY(teach(s, &leading, error));
        if (!sp_allowance_permits(s->job->allowance, batch + 1))
            break;
        size_t turn = batch % (s->count + 1);
        SP_TRY(enter_batch(s, turn < s->count ? turn : leading,
                           before + BATCH < budget ? before + BATCH : budget, error));
    }
    return SP_OK;
}

static sp_status run(search *s, const sp_entry_sources *sources, sp_error *error) {
    sp_step_result *field = s->race->field;
    SP_TRY(open_spaces(s, error));
    sp_status status = explore(s, sp_settings_find(sources->lines, field->names.kernel), error);
    for (size_t i = 0; i < field->count; i++)
        field->valid += field->candidates[i].series != NULL;
    SP_TRY(status);
    /* They come last, so that a search repeats itself whatever was saved since. */
    for (size_t i = 0; i < SP_COUNT(sources->rivals); i++)
        if (sources->rivals[i] && sources->rivals[i]->count == field->names.count)
            SP_TRY(sp_race_add(s->race, sources->rivals[i], error));
    return sp_race_run(s->race, s->job, error);
}

static void close_search(search *s) {
    for (size_t i = 0; i < s->count; i++)
        sp_learner_close(&s->spaces[i].learner);
    free(s);
}

sp_status sp_race_search(sp_race *race, const sp_entry_sources *sources, sp_job *job,
                         sp_error *error) {
    search *s = calloc(1, sizeof *s);
    if (!s)
        return sp_fail_memory(error);
    s->race = race;
    s->job = job;
    sp_status status = run(s, sources, error);
    close_search(s);
    if (status == SP_INTERRUPTED && race->field->winner_count == 0)
        SP_TRY(sp_race_declare_leader(race, error));
    return status;
}

sp_status sp_race_count_search(sp_race *race, const sp_job *job, sp_error *error) {
    sp_family_space *space = malloc(sizeof *space);
    if (!space)
        return sp_fail_memory(error);
    sp_status status = SP_OK;
    size_t count = 0;
    for (size_t v = 0; v < SP_VARIANTS && count < race->expected && status == SP_OK; v++) {
        if (!sp_family_space_of_step(space, race->step, v, job))
            continue;
        sp_pool pool = sp_pool_of(&space->space, job->search.seed);
        status = sp_pool_draw(&pool, race->expected + 100, error);
        count += pool.index.count;
        sp_pool_free(&pool);
    }
    free(space);
    race->field->valid = count < race->expected ? count : race->expected;
    return status;
}
