/* Running a plan's steps in order, each from the winners of the one before. */
#include "plan/plan.h"

#include "base/text.h"
#include "plan/calls.h"
#include "plan/race.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For --dry-run: seconds to compile a candidate, and flops per compute unit and cycle. */
static const double CLBLAST_COMPILE_S = 3, OWN_COMPILE_S = 0.5, FLOPS_PER_CYCLE = 2;

typedef struct runner {
    const sp_plan *plan;
    sp_job *job;
    sp_race races[SP_PLAN_STEPS];
    size_t done;
} runner;

static bool same_kernel(const sp_step *a, const sp_step *b) {
    return strcmp(a->start.kernel, b->start.kernel) == 0;
}

/* CLBlast's kernels make one chain of steps, and each own kernel another. */
static bool same_chain(const sp_step *a, const sp_step *b) {
    return (a->known && b->known) || same_kernel(a, b);
}

static const sp_race *previous_race(const runner *r, const sp_step *step) {
    for (size_t i = r->done; i-- > 0;)
        if (r->races[i].field && same_chain(r->races[i].step, step))
            return &r->races[i];
    return NULL;
}

static sp_status no_candidate(const sp_step_result *field, sp_error *error) {
    char reasons[800] = "";
    for (size_t i = 0; i < field->rejection_count; i++)
        sp_text_append(reasons, sizeof reasons, "\n  %zu: %s", field->rejections[i].count,
                       field->rejections[i].reason);
    return sp_fail(error, SP_BAD_INPUT, "no candidate is valid:%s", reasons);
}

/* Whether none of the steps after this one, up to `end`, is for the same kernel. */
static bool is_last_of_kernel(const sp_plan *plan, size_t at, size_t end) {
    for (size_t i = at + 1; i < end; i++)
        if (same_kernel(&plan->steps[i], &plan->steps[at]))
            return false;
    return true;
}

/* What the earlier steps for the same kernel hand on: the best values that they stated, from which
 * a line starts where the untouched setting won, and their fallback. */
static void look_back(const runner *r, sp_parameters *stated, sp_parameters *fallback) {
    for (size_t i = 0; i < r->done; i++) {
        const sp_step_result *field = r->races[i].field;
        if (!field || !same_kernel(r->races[i].step, &r->plan->steps[r->done]))
            continue;
        const sp_entrant *best = NULL;
        for (const sp_entrant *e = field->entrants; e < field->entrants + field->count; e++)
            if (!e->untouched &&
                (!best || sp_entrant_score(field, e, 0) < sp_entrant_score(field, best, 0)))
                best = e;
        if (best)
            *stated = sp_entrant_parameters(field, best);
        if (field->fallback)
            *fallback = sp_entrant_parameters(field, field->fallback);
    }
}

static sp_status enter_step(runner *r, sp_error *error) {
    const sp_step *step = &r->plan->steps[r->done];
    const sp_job *job = r->job;
    const sp_race *previous = previous_race(r, step);
    sp_result *result =
        sp_job_result(r->job, SP_STEP_RESULT, &(sp_problem){.precision = job->precision});
    size_t count = previous ? previous->field->winner_count : 1;
    sp_settings *lines = result ? calloc(count + 1, sizeof *lines) : NULL;
    if (!lines)
        return sp_fail_memory(error);
    for (size_t i = 0; previous && i < count; i++)
        sp_entrant_settings(previous->field, previous->field->winners[i], &lines[i]);
    if (!previous && step->known)
        lines[0] = result->kernel_parameters;
    sp_parameters stated = {0}, fallback = {0};
    look_back(r, &stated, &fallback);
    sp_entry_sources sources = {lines, count, &stated, {&fallback}};
    /* The result in force defends its place, so that an edited plan cannot save something slower.
     */
    if (job->earlier && step->known && is_last_of_kernel(r->plan, r->done, r->plan->count)) {
        sources.rivals[1] = sp_settings_find(&job->earlier->overrides, step->start.kernel);
        sources.rivals[2] =
            step->known == &sp_kernels[SP_XGEMM_INDEX] ? &job->earlier->fallback : NULL;
    }
    result->step.number = r->done + 1;
    r->races[r->done] = (sp_race){step, &result->step};
    sp_status status = sp_race_enter(&r->races[r->done], &sources, job, error);
    free(lines);
    return status;
}

static sp_status no_winner(const sp_step_result *field, sp_error *error) {
    const sp_entrant *first = field->entrants;
    sp_status status = first->fate == SP_FAILED_CHECK  ? SP_WRONG_RESULT
                       : first->trouble == SP_IN_BUILD ? SP_BAD_INPUT
                                                       : SP_FAILED;
    return sp_fail(error, status, "no candidate worked; the first: %s",
                   first->cause ? first->cause : "");
}

static sp_status run_step(runner *r, sp_error *error) {
    sp_race *race = &r->races[r->done];
    SP_TRY(enter_step(r, error));
    if (race->field->valid == 0)
        return no_candidate(race->field, error);
    sp_sampler before = r->job->sampler;
    sp_status status = sp_race_run(race, r->job, error);
    sp_job_close(r->job, r->job->results.last, &before, status);
    return status == SP_OK && race->field->winner_count == 0 ? no_winner(race->field, error)
                                                             : status;
}

/* An untouched winner is saved only if it displaces other parameters, or needs a fallback. */
static sp_status keep_winner(runner *r, const sp_race *race, sp_error *error) {
    sp_job *job = r->job;
    const char *kernel = race->step->start.kernel;
    const sp_step_result *last = previous_race(r, race->step)->field;
    sp_settings line;
    sp_entrant_settings(last, last->winners[0], &line);
    const sp_parameters *chosen = sp_settings_find(&line, kernel);
    if (!race->step->known)
        return chosen ? sp_race_sections(race, r->plan, chosen, job, error) : SP_OK;
    bool displaces = sp_settings_find(&job->setup.overrides, kernel) ||
                     (job->earlier && sp_settings_find(&job->earlier->overrides, kernel));
    const sp_parameters *saved = chosen || !(displaces || race->field->fallback)
                                     ? chosen
                                     : sp_settings_find(&job->setup.library, kernel);
    if (!saved && displaces)
        sp_note(job->sampler.listener,
                "the library's own %s parameters beat those in force, and cannot be read; remove "
                "those from the database or the working folder",
                kernel);
    bool falls_back = saved && race->field->fallback && !sp_parameters_sound(saved);
    sp_settings_remove(&job->setup.overrides, kernel);
    if (chosen || falls_back)
        SP_TRY(sp_settings_put(&job->setup.overrides, saved, error));
    if (race->step->known == &sp_kernels[SP_XGEMM_INDEX])
        job->setup.fallback = falls_back ? sp_entrant_parameters(race->field, race->field->fallback)
                                         : (sp_parameters){0};
    return saved ? sp_race_sections(race, r->plan, saved, job, error) : SP_OK;
}

/* The best line of each chain is the plan's result. */
static sp_status keep_winners(runner *r, sp_error *error) {
    for (size_t i = 0; i < r->done; i++)
        if (is_last_of_kernel(r->plan, i, r->done))
            SP_TRY(keep_winner(r, &r->races[i], error));
    if (r->job->earlier && sp_setup_changes(r->job->earlier, &r->job->setup))
        r->job->keeps_previous = false;
    return SP_OK;
}

/* Without `measures` it only says which calls are left out. */
static sp_status run_workload(runner *r, const sp_step *step, bool measures, sp_error *error) {
    sp_workload calls;
    sp_status status = sp_step_calls(step, r->job->sampler.listener, &calls, error);
    if (status == SP_OK && measures)
        status = sp_job_workload(r->job, &calls, error);
    sp_workload_free(&calls);
    return status;
}

static sp_status run_switch(runner *r, const sp_step *step, sp_sweep_job sweep, sp_error *error) {
    if (step->problems.count)
        return run_workload(r, step, true, error);
    if (step->grid.count)
        sp_sweep_job_use(&sweep, &step->grid);
    const sp_result *before = r->job->results.last;
    SP_TRY(sp_job_sweep(r->job, &sweep, error));
    const sp_race *own[SP_PLAN_STEPS];
    size_t count = 0;
    for (size_t i = 0; i < r->done; i++)
        if (!r->races[i].step->known && is_last_of_kernel(r->plan, i, r->done))
            own[count++] = &r->races[i];
    return count ? sp_plan_ranges(r->job, own, count, before->next, error) : SP_OK;
}

static sp_status finish(const runner *r, sp_status status, sp_error *error) {
    if (status != SP_OK && status != SP_INTERRUPTED && r->done < r->plan->count)
        sp_error_prefix(error, "%s: step %zu (%s)", r->plan->name, r->done + 1,
                        r->plan->steps[r->done].name);
    return status;
}

sp_status sp_plan_run(const sp_plan *plan, sp_job *job, const sp_sweep_job *sweep,
                      sp_error *error) {
    runner r = {.plan = plan, .job = job};
    const sp_step *last = &plan->steps[plan->count - 1];
    sp_status status = SP_OK;
    while (status == SP_OK && r.done < plan->count - sp_step_is_switch(last)) {
        status = run_step(&r, error);
        r.done += status == SP_OK;
    }
    if (status == SP_OK || status == SP_INTERRUPTED) {
        sp_status kept = keep_winners(&r, error);
        status = kept == SP_OK ? status : kept;
    }
    if (status == SP_OK && sp_step_is_switch(last))
        status = run_switch(&r, last, *sweep, error);
    else if (status == SP_OK && job->setup.overrides.count)
        sp_note(job->sampler.listener, "the plan has no switch point step; 'switchpoint tune' "
                                       "finds the T for these kernel parameters");
    return finish(&r, status, error);
}

static double estimate_s(const sp_race *race, const sp_device_info *info) {
    double flops = 0,
           rate = fmax(FLOPS_PER_CYCLE * info->compute_units * info->clock_mhz * 1e6, 1e9);
    for (size_t p = 0; p < race->field->problem_count; p++)
        flops += sp_problem_flops(&race->field->problems[p].problem);
    /* With its warm-up and a share of the later rounds, a candidate runs about three times. */
    return (double)race->field->count *
           ((race->step->known ? CLBLAST_COMPILE_S : OWN_COMPILE_S) + 3 * flops / rate);
}

/* The first valid candidate of each group stands in for its winner. */
static sp_status preview_step(runner *r, sp_error *error) {
    const sp_step *step = &r->plan->steps[r->done];
    sp_race *race = &r->races[r->done];
    race->step = step;
    for (size_t p = 0; p < step->problems.count; p++)
        SP_TRY(sp_device_check_memory(r->job->info, &step->problems.calls[p].problem, error));
    if (sp_step_is_switch(step)) {
        if (!step->grid.count)
            return run_workload(r, step, false, error);
        sp_problem largest = sp_problem_square(&(sp_problem){.precision = r->job->precision},
                                               step->grid.points[step->grid.count - 1].size);
        return sp_device_check_memory(r->job->info, &largest, error);
    }
    SP_TRY(enter_step(r, error));
    sp_step_result *field = race->field;
    field->previewed = true;
    field->estimated_s = estimate_s(race, r->job->info);
    for (size_t i = 0; i < r->done; i++)
        field->uncertain |= same_kernel(r->races[i].step, step);
    if (field->valid == 0 && !field->uncertain)
        return no_candidate(field, error);
    for (sp_entrant *e = field->entrants; e < field->entrants + field->count; e++) {
        bool decided = e->untouched && field->count > 1;
        for (size_t w = 0; w < field->winner_count; w++)
            decided |= field->winners[w]->group == e->group;
        if (!decided)
            SP_TRY(sp_race_declare(race, e, error));
    }
    return SP_OK;
}

sp_status sp_plan_preview(const sp_plan *plan, sp_job *job, sp_error *error) {
    runner r = {.plan = plan, .job = job};
    sp_status status = SP_OK;
    while (status == SP_OK && r.done < plan->count) {
        status = preview_step(&r, error);
        r.done += status == SP_OK;
    }
    return finish(&r, status, error);
}
