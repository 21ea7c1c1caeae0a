/* Running a plan's steps in order, each from the winners of the one before. */
#include "search/plans/run.h"

#include "base/source_file.h"
#include "base/text.h"
#include "clblast/user_kernels.h"
#include "search/kernels/calls.h"
#include "search/plans/runner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool sp_steps_share_kernel(const sp_step *a, const sp_step *b) {
    return strcmp(a->start.kernel, b->start.kernel) == 0;
}

/* CLBlast's kernels make one chain of steps, and each own kernel another. */
static bool same_chain(const sp_step *a, const sp_step *b) {
    return (a->known && b->known) || sp_steps_share_kernel(a, b);
}

static const sp_race *previous_race(const sp_runner *r, const sp_step *step) {
    for (size_t i = r->done; i-- > 0;)
        if (r->races[i].field && same_chain(r->races[i].step, step))
            return &r->races[i];
    return NULL;
}

sp_status sp_fail_no_candidate(const sp_step_result *field, sp_error *error) {
    char reasons[800] = "";
    for (size_t i = 0; i < field->rejection_count; i++)
        sp_text_append(reasons, sizeof reasons, "\n  %zu: %s", field->rejections[i].count,
                       field->rejections[i].reason);
    return sp_fail(error, SP_BAD_INPUT, "no candidate is valid:%s", reasons);
}

/* Whether none of the steps after this one, up to `end`, is for the same kernel. */
static bool is_last_of_kernel(const sp_plan *plan, size_t at, size_t end) {
    for (size_t i = at + 1; i < end; i++)
        if (sp_steps_share_kernel(&plan->steps[i], &plan->steps[at]))
            return false;
    return true;
}

/* Finds what earlier steps for the same kernel leave to this one. `stated` gets the best values
 * that they listed. If stock's parameters beat those, this step still starts from them. */
static void look_back(const sp_runner *r, sp_parameters *stated, sp_parameters *fallback) {
    for (size_t i = 0; i < r->done; i++) {
        const sp_step_result *field = r->races[i].field;
        if (!field || !sp_steps_share_kernel(r->races[i].step, &r->plan->steps[r->done]))
            continue;
        const sp_candidate *best = NULL;
        for (const sp_candidate *e = field->candidates; e < field->candidates + field->count; e++)
            if (!e->is_stock &&
                (!best || sp_candidate_score(field, e, 0) < sp_candidate_score(field, best, 0)))
                best = e;
        if (best)
            *stated = sp_candidate_parameters(field, best);
        if (field->fallback)
            *fallback = sp_candidate_parameters(field, field->fallback);
    }
}

sp_status sp_runner_race(sp_runner *r, sp_race_use *use, sp_error *error) {
    const sp_step *step = &r->plan->steps[r->done];
    sp_job *job = r->job;
    const sp_race *previous = previous_race(r, step);
    sp_result *result =
        sp_job_result(r->job, SP_STEP_RESULT, &(sp_problem){.precision = job->precision});
    /* A search continues the best line alone. */
    size_t count = previous && !step->budget ? previous->field->winner_count : 1;
    sp_settings *lines = result ? calloc(count + 1, sizeof *lines) : NULL;
    if (!lines)
        return sp_fail_memory(error);
    for (size_t i = 0; previous && i < count; i++)
        sp_candidate_settings(previous->field, previous->field->winners[i], &lines[i]);
    if (!previous && step->known)
        lines[0] = job->setup.overrides;
    /* The setup fills in a call's other kernels, and must not undo the stock parameters. */
    if (step->known && sp_kernel_index(step->known) >= SP_GEMM_KERNELS)
        sp_settings_remove(&job->setup.overrides, step->start.kernel);
    sp_parameters stated = {0}, fallback = {0};
    look_back(r, &stated, &fallback);
    sp_entry_sources sources = {lines, count, &stated, {&fallback}};
    /* The result in force defends its place, so that an edited plan cannot save something slower.
     */
    if (job->earlier && step->known && is_last_of_kernel(r->plan, r->done, r->plan->count)) {
        sources.rivals[1] = sp_settings_find(&job->earlier->overrides, step->start.kernel);
        sources.rivals[2] =
            step->known == sp_kernels[SP_XGEMM_INDEX] ? &job->earlier->fallback : NULL;
    }
    result->step.number = r->done + 1;
    result->step.named_kernel = r->plan->named_kernels;
    sp_race *race = &r->races[r->done];
    *race = (sp_race){step, &result->step, step->budget ? sp_step_budget(step, &job->search) : 0};
    sp_status status = sp_race_enter(race, &sources, job, error);
    if (status == SP_OK)
        status = use(r, race, &sources, error);
    free(lines);
    return status;
}

static sp_status no_winner(const sp_step_result *field, sp_error *error) {
    const sp_candidate *first = field->candidates;
    sp_status status = first->fate == SP_FAILED_CHECK  ? SP_WRONG_RESULT
                       : first->trouble == SP_IN_BUILD ? SP_BAD_INPUT
                                                       : SP_FAILED;
    return sp_fail(error, status, "no candidate worked; the first: %s",
                   first->cause ? first->cause : "");
}

static sp_status run_race(sp_runner *r, sp_race *race, const sp_entry_sources *sources,
                          sp_error *error) {
    if (race->field->valid == 0 && !race->field->searched)
        return sp_fail_no_candidate(race->field, error);
    sp_sampler before = r->job->sampler;
    sp_status status = race->field->searched ? sp_race_search(race, sources, r->job, error)
                                             : sp_race_run(race, r->job, error);
    sp_job_close(r->job, r->job->results.last, &before, status);
    return status == SP_OK && race->field->winner_count == 0 ? no_winner(race->field, error)
                                                             : status;
}

/* The winner becomes a variant, which the switch point step times beside the others. */
static sp_status offer_user_kernel(sp_job *job, const sp_step *step, const sp_parameters *chosen,
                                   sp_error *error) {
    sp_variant variant = {&sp_user_path, .kernels = "", .threshold = SP_STOCK_THRESHOLD};
    char *text;
    for (size_t i = 1; variant.path->parameters[i].name; i++)
        variant.values[i] = sp_parameters_get(chosen, variant.path->parameters[i].name);
    SP_TRY(sp_source_file_read(step->source, &text, error));
    sp_status status =
        sp_hash(SP_HASH_START, text, strlen(text)) == step->source_hash
            ? sp_user_kernel_keep(text, chosen, job->precision, variant.values, error)
            : sp_fail(error, SP_FAILED, "%s was edited during the run", step->source);
    free(text);
    return status == SP_OK ? sp_variants_add(&job->offered, &variant, NULL, error) : status;
}

/* A stock winner is saved only after a search, where it displaces other parameters, or where
 * it needs a fallback. */
static sp_status keep_winner(sp_runner *r, const sp_race *race, sp_error *error) {
    sp_job *job = r->job;
    const char *kernel = race->step->start.kernel;
    const sp_step_result *last = previous_race(r, race->step)->field;
    sp_settings line;
    sp_candidate_settings(last, last->winners[0], &line);
    const sp_parameters *chosen = sp_settings_find(&line, kernel);
    if (!race->step->known && chosen)
        SP_TRY(offer_user_kernel(job, race->step, chosen, error));
    if (!race->step->known)
        return chosen ? sp_race_sections(race, r->plan, chosen, job, error) : SP_OK;
    if (race->field->searched)
        SP_TRY(sp_race_offer_candidates(race, job, error));
    bool displaces = sp_settings_find(&job->setup.overrides, kernel) ||
                     (job->earlier && sp_settings_find(&job->earlier->overrides, kernel));
    const sp_parameters *saved =
        chosen || !(race->field->searched || displaces || race->field->fallback)
            ? chosen
            : sp_settings_find(&job->setup.stock_settings, kernel);
    if (!saved && displaces)
        sp_note(job->sampler.listener,
                "the library's own %s parameters beat those in force, and cannot be read; remove "
                "those from the database or the working folder",
                kernel);
    bool falls_back = saved && race->field->fallback && !sp_parameters_fault_free(saved);
    sp_settings_remove(&job->setup.overrides, kernel);
    if (chosen || falls_back || (saved && race->field->searched))
        SP_TRY(sp_settings_put(&job->setup.overrides, saved, error));
    if (race->step->known == sp_kernels[SP_XGEMM_INDEX])
        job->setup.fallback = falls_back
                                  ? sp_candidate_parameters(race->field, race->field->fallback)
                                  : (sp_parameters){0};
    return saved ? sp_race_sections(race, r->plan, saved, job, error) : SP_OK;
}

/* The best line of each chain is the plan's result. */
static sp_status keep_winners(sp_runner *r, sp_error *error) {
    for (size_t i = 0; i < r->done; i++)
        if (is_last_of_kernel(r->plan, i, r->done))
            SP_TRY(keep_winner(r, &r->races[i], error));
    if (r->job->earlier && sp_setup_changes(r->job->earlier, &r->job->setup))
        r->job->keeps_previous = false;
    return SP_OK;
}

sp_status sp_runner_workload(sp_runner *r, const sp_step *step, bool measures, sp_error *error) {
    sp_workload calls;
    sp_status status = sp_step_calls(step, r->job->sampler.listener, &calls, error);
    if (status == SP_OK && measures)
        status = sp_job_workload(r->job, &calls, error);
    sp_workload_free(&calls);
    return status;
}

static sp_status run_switch(sp_runner *r, const sp_step *step, sp_sweep_job sweep,
                            sp_error *error) {
    if (step->problems.count)
        return sp_runner_workload(r, step, true, error);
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

sp_status sp_runner_finish(const sp_runner *r, sp_status status, sp_error *error) {
    if (status != SP_OK && status != SP_INTERRUPTED && r->done < r->plan->count)
        sp_error_prefix(error, "%s: step %zu (%s)", r->plan->name, r->done + 1,
                        r->plan->steps[r->done].name);
    return status;
}

/* Gives the steps from the current one up to `end` their share of the progress. */
static void share_progress(sp_runner *r, size_t end) {
    double all = fmax(sp_plan_estimate_s(r->plan, r->plan->count, r->job), 1);
    r->part.from = sp_plan_estimate_s(r->plan, r->done, r->job) / all;
    r->part.to = sp_plan_estimate_s(r->plan, end, r->job) / all;
}

/* A search that is interrupted still has its leader. */
static sp_status run_step(sp_runner *r, sp_error *error) {
    sp_status status = sp_runner_race(r, run_race, error);
    const sp_step_result *field = r->races[r->done].field;
    r->done += status == SP_OK || (status == SP_INTERRUPTED && field->searched &&
                                   field->winner_count && sp_job_keeps(r->job, status));
    return status;
}

static sp_status end_races(sp_runner *r, sp_status status, sp_error *error) {
    sp_status kept = status == SP_OK || status == SP_INTERRUPTED ? keep_winners(r, error) : SP_OK;
    return kept == SP_OK ? status : kept;
}

static sp_status run_all(sp_runner *r, const sp_sweep_job *sweep, sp_error *error) {
    const sp_plan *plan = r->plan;
    sp_job *job = r->job;
    bool switches = plan->count && sp_step_is_switch(&plan->steps[plan->count - 1]);
    sp_status status = SP_OK;
    while (status == SP_OK && r->done < plan->count - switches) {
        share_progress(r, r->done + 1);
        status = run_step(r, error);
    }
    status = end_races(r, status, error);
    share_progress(r, plan->count);
    if (status == SP_OK && switches)
        status = run_switch(r, &plan->steps[r->done], *sweep, error);
    else if (status == SP_OK && job->offered.count)
        sp_note(job->sampler.listener,
                "the plan has no switch point step, so no call will take your kernel");
    else if (status == SP_OK && !plan->named_kernels &&
             sp_settings_kernels(&job->setup.overrides) & SP_GEMM_KERNEL_SET)
        sp_note(job->sampler.listener, "the plan has no switch point step; 'switchpoint tune' "
                                       "finds the T for these kernel parameters");
    if (status != SP_OK || !plan->tunes_trsv)
        return sp_runner_finish(r, status, error);
    return sp_job_trsv(job, &(sp_problem){.routine = SP_TRSV, .precision = job->precision}, error);
}

sp_status sp_plan_run(const sp_plan *plan, sp_job *job, const sp_sweep_job *sweep,
                      sp_error *error) {
    sp_runner r = {.plan = plan, .job = job};
    sp_part_open(&r.part, job->sampler.listener);
    job->sampler.listener = &r.part.listener;
    sp_status status = run_all(&r, sweep, error);
    job->sampler.listener = r.part.whole;
    return status;
}

/* How many steps will run is not known, so each takes half of the progress that is left. */
static sp_status run_for_calls(sp_runner *r, sp_planner *planner, sp_error *error) {
    sp_settings line = r->job->setup.overrides;
    for (;;) {
        SP_TRY(sp_planner_next(planner, &line, error));
        if (r->done == planner->plan.count)
            return SP_OK;
        r->part.from = r->part.to;
        r->part.to += (0.85 - r->part.to) / 2;
        SP_TRY(run_step(r, error));
        const sp_step_result *field = r->races[r->done - 1].field;
        sp_candidate_settings(field, field->winners[0], &line);
    }
}

sp_status sp_plan_run_for(const sp_plan *plan, const sp_workload *workload, sp_schedule *schedule,
                          sp_job *job, const sp_sweep_job *sweep, sp_error *error) {
    sp_planner *planner;
    sp_runner r = {.job = job};
    sp_part_open(&r.part, job->sampler.listener);
    r.part.to = 0;
    job->sampler.listener = &r.part.listener;
    sp_status status = sp_planner_open(plan, workload, schedule, job, &planner, error);
    if (status == SP_OK) {
        r.plan = &planner->plan;
        status =
            sp_runner_finish(&r, end_races(&r, run_for_calls(&r, planner, error), error), error);
    }
    r.part.from = r.part.to;
    r.part.to = 1;
    if (status == SP_OK)
        status = sp_planner_paths(planner, workload, sweep, error);
    job->sampler.listener = r.part.whole;
    sp_planner_close(planner);
    return status;
}
