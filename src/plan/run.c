/* Running a plan's steps in order, each from the winners of the one before. */
#include "base/text.h"
#include "formats/json.h"
#include "plan/field.h"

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

/* CLBlast's kernels make one chain of steps, and each own kernel another. */
static bool same_chain(const sp_step *a, const sp_step *b) {
    return (a->known && b->known) || strcmp(a->start.kernel, b->start.kernel) == 0;
}

static const sp_race *previous_race(const runner *r, const sp_step *step) {
    for (size_t i = r->done; i-- > 0;)
        if (same_chain(r->races[i].step, step))
            return &r->races[i];
    return NULL;
}

static sp_status no_candidate(const sp_race *race, sp_error *error) {
    char reasons[800] = "";
    const cJSON *reason;
    cJSON_ArrayForEach(reason, race->reasons) sp_text_append(
        reasons, sizeof reasons, "\n  %.0f: %s", reason->valuedouble, reason->string);
    return sp_fail(error, SP_BAD_INPUT, "no candidate is valid:%s", reasons);
}

static sp_status enter_step(runner *r, sp_error *error) {
    const sp_step *step = &r->plan->steps[r->done];
    const sp_race *previous = previous_race(r, step);
    sp_race *race = &r->races[r->done];
    race->step = step;
    /* Where the untouched setting won, a later step starts from the values stated before. */
    sp_parameters fallback = {0};
    for (size_t i = 0; i < r->done; i++) {
        const sp_race *earlier = &r->races[i];
        if (strcmp(earlier->step->start.kernel, step->start.kernel) != 0)
            continue;
        const sp_entrant *best = NULL;
        for (const sp_entrant *e = earlier->entrants; e < earlier->entrants + earlier->count; e++)
            if (!e->untouched &&
                (!best || sp_entrant_score(earlier, e) < sp_entrant_score(earlier, best)))
                best = e;
        if (best)
            fallback = sp_entrant_parameters(earlier, best);
    }
    size_t count = previous ? previous->winner_count : 1;
    const char **lines = calloc(count + 1, sizeof(const char *));
    if (!lines)
        return sp_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        lines[i] = previous ? previous->winners[i]->settings : step->known ? r->job->settings : "";
    sp_status status = sp_race_enter(race, lines, count, &fallback, r->job, error);
    free(lines);
    return status;
}

static sp_status no_winner(const sp_race *race, sp_error *error) {
    const sp_entrant *first = race->entrants;
    const char *cause = first->cause ? first->cause : "";
    sp_status status = first->fate == SP_FAILED_CHECK         ? SP_WRONG_RESULT
                       : strstr(cause, "building the kernel") ? SP_BAD_INPUT
                                                              : SP_FAILED;
    return sp_fail(error, status, "no candidate worked; the first: %s", cause);
}

static sp_status run_step(runner *r, sp_error *error) {
    sp_race *race = &r->races[r->done];
    SP_TRY(enter_step(r, error));
    if (race->valid == 0)
        return no_candidate(race, error);
    sp_sampler before = r->job->sampler;
    sp_status status = sp_race_run(race, r->job, error);
    cJSON *result = sp_race_result(race, r->job, r->done + 1);
    sp_race_add_outcome(race, r->job, r->done + 1, result);
    sp_result_close(result, &r->job->sampler, &before, status);
    return status == SP_OK && race->winner_count == 0 ? no_winner(race, error) : status;
}

static bool is_last_of_kernel(const runner *r, size_t at) {
    for (size_t i = at + 1; i < r->done; i++)
        if (strcmp(r->races[i].step->start.kernel, r->races[at].step->start.kernel) == 0)
            return false;
    return true;
}

/* The best line of each chain is the plan's result. */
static sp_status keep_winners(runner *r, sp_error *error) {
    sp_settings before, settings;
    SP_TRY(sp_settings_parse(&before, r->job->settings, error));
    for (size_t i = 0; i < r->done; i++) {
        const sp_race *race = &r->races[i];
        const char *line = previous_race(r, race->step)->winners[0]->settings,
                   *kernel = race->step->start.kernel;
        if (!is_last_of_kernel(r, i))
            continue;
        if (race->step->known)
            sp_text_copy(r->job->settings, sizeof r->job->settings, line);
        SP_TRY(sp_settings_parse(&settings, line, error));
        const sp_parameters *chosen = sp_settings_find(&settings, kernel);
        if (chosen)
            SP_TRY(sp_race_sections(race, r->plan, chosen, r->job, error));
        else if (sp_settings_find(&before, kernel))
            sp_note(r->job->sampler.listener,
                    "the library's own %s parameters beat those that were loaded; drop these with "
                    "'switchpoint db remove --kernel %s', or from the working folder",
                    kernel, kernel);
    }
    return SP_OK;
}

static sp_status run_switch(runner *r, const sp_step *step, sp_sweep_job sweep, sp_error *error) {
    if (step->problems.count)
        return sp_job_workload(r->job, &step->problems, error);
    if (step->grid.count)
        sp_sweep_job_use(&sweep, &step->grid);
    int first = cJSON_GetArraySize(r->job->results);
    SP_TRY(sp_job_sweep(r->job, &sweep, error));
    const sp_race *own[SP_PLAN_STEPS];
    size_t count = 0;
    for (size_t i = 0; i < r->done; i++)
        if (!r->races[i].step->known && is_last_of_kernel(r, i))
            own[count++] = &r->races[i];
    return count ? sp_plan_ranges(r->job, sweep.grid, own, count,
                                  cJSON_GetArrayItem(r->job->results, first), error)
                 : SP_OK;
}

static sp_status finish(runner *r, sp_status status, sp_error *error) {
    if (status != SP_OK && status != SP_INTERRUPTED && r->done < r->plan->count)
        sp_error_prefix(error, "%s: step %zu (%s)", r->plan->name, r->done + 1,
                        r->plan->steps[r->done].name);
    for (size_t i = 0; i < r->plan->count; i++)
        sp_race_free(&r->races[i]);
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
    else if (status == SP_OK && *job->settings)
        sp_note(job->sampler.listener, "the plan has no switch point step; 'switchpoint tune' "
                                       "finds the T for these kernel parameters");
    return finish(&r, status, error);
}

static double estimate_s(const sp_race *race, const sp_device_info *info) {
    double flops = 0,
           rate = fmax(FLOPS_PER_CYCLE * info->compute_units * info->clock_mhz * 1e6, 1e9);
    for (size_t p = 0; p < race->step->problems.count; p++)
        flops += sp_problem_flops(&race->step->problems.calls[p].problem);
    /* With its warm-up and a share of the later rounds, a candidate runs about three times. */
    return (double)race->count *
           ((race->step->known ? CLBLAST_COMPILE_S : OWN_COMPILE_S) + 3 * flops / rate);
}

/* The first valid candidate of each group stands in for its winner. */
static sp_status preview_step(runner *r, sp_error *error) {
    const sp_step *step = &r->plan->steps[r->done];
    sp_race *race = &r->races[r->done];
    race->step = step;
    for (size_t p = 0; p < step->problems.count; p++)
        SP_TRY(sp_job_check_memory(r->job->info, &step->problems.calls[p].problem, error));
    if (sp_step_is_switch(step)) {
        if (!step->grid.count)
            return SP_OK;
        sp_problem largest = sp_problem_square(&(sp_problem){.precision = r->job->precision},
                                               step->grid.points[step->grid.count - 1].size);
        return sp_job_check_memory(r->job->info, &largest, error);
    }
    SP_TRY(enter_step(r, error));
    bool certain = true;
    for (size_t i = 0; i < r->done; i++)
        certain &= strcmp(r->races[i].step->start.kernel, step->start.kernel) != 0;
    if (race->valid == 0 && certain)
        return no_candidate(race, error);
    for (sp_entrant *e = race->entrants; e < race->entrants + race->count; e++) {
        bool decided = e->untouched && race->count > 1;
        for (size_t w = 0; w < race->winner_count; w++)
            decided |= race->winners[w]->group == e->group;
        if (!decided)
            SP_TRY(sp_race_declare(race, e, error));
    }
    cJSON *result = sp_race_result(race, r->job, r->done + 1);
    sp_json_add_rounded(result, "estimated_s", estimate_s(race, r->job->info), 0);
    if (!certain)
        sp_result_note(result, "These counts depend on which candidates win the earlier steps.");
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
