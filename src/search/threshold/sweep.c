/* Tuning T over square sizes, for one or several kinds of call. */
#include "base/array.h"
#include "base/part.h"
#include "base/text.h"
#include "search/job.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A surface takes about as long as this many sweeps. */
enum { SWEEPS_IN_SURFACE = 9 };

static void find_gain(sp_sweep_result *r, uint32_t previous) {
    const sp_scored *candidates = r->score.candidates;
    size_t old = sp_score_position(&r->score, previous),
           new = sp_score_position(&r->score, sp_score_value(&r->score));
    r->mean_gain = (1 + candidates[old].regret) / (1 + candidates[new].regret);
    if (r->sweep.pattern.routine == SP_TRSM)
        return;
    for (size_t i = old < new ? old : new; i < (old < new ? new : old); i++) {
        const sp_point *point = &r->sweep.points[i];
        double speedup = exp(new > old ? point->log_ratio : -point->log_ratio);
        if (!sp_point_timed(point) || speedup <= r->best_gain)
            continue;
        r->best_gain = speedup;
        r->best_size = point->size;
    }
}

static void take_choice(sp_result *result) {
    result->value = sp_score_value(&result->sweep.score);
    result->sweep.best_gain = result->sweep.best_size = 0;
    if (result->value && result->stock_threshold) {
        const sp_score *score = &result->sweep.score;
        result->sweep.stock_gain =
            (1 + score->candidates[sp_score_position(score, result->stock_threshold)].regret) /
            (1 + score->candidates[sp_score_position(score, result->value)].regret);
    }
    if (result->value && result->previous)
        find_gain(&result->sweep, result->previous);
}

sp_status sp_job_score(sp_job *job, sp_sweep *table, sp_error *error) {
    sp_result *result = sp_job_result(job, SP_SWEEP_RESULT, &table->pattern);
    if (!result) {
        sp_sweep_free(table);
        return sp_fail_memory(error);
    }
    sp_sweep_result *r = &result->sweep;
    r->sweep = *table;
    r->options = job->search;
    *table = (sp_sweep){0};
    SP_TRY(sp_score_sweep(&r->sweep, job->search.objective, &r->score, error));
    take_choice(result);
    for (size_t i = 0; i < r->sweep.count * SP_PATHS; i++) {
        const sp_series *series = &r->sweep.points[i / SP_PATHS].series[i % SP_PATHS];
        result->failures += !sp_series_usable(series);
        for (size_t n = 0; n < series->count; n++)
            result->device_ms += series->ms[n] > 0 ? series->ms[n] : 0;
    }
    result->complete = true;
    return SP_OK;
}

static sp_status sweep_part(sp_job *job, const sp_sweep_job *what, sp_result *result,
                            sp_error *error) {
    sp_sweep_result *r = &result->sweep;
    SP_TRY(sp_sweep_like(&r->sweep, what->grid, error));
    r->sweep.pattern = result->pattern;
    uint32_t ceiling = what->open ? sp_job_memory_ceiling(job, &result->pattern) : UINT32_MAX;
    if (ceiling <= r->sweep.points[r->sweep.count - 1].size)
        r->sweep.ceiling = ceiling;
    r->options = job->search;
    r->options.proxies = job->info != NULL;
    r->searched = true;
    sp_path paths[SP_PATHS];
    sp_path_pair(paths, &job->setup.overrides);
    sp_sampler before = job->sampler;
    sp_status status =
        sp_search_run(&r->sweep, paths, &r->options, &job->sampler, &r->report, error);
    SP_TRY(sp_score_sweep(&r->sweep, job->search.objective, &r->score, error));
    if (result->pattern.routine == SP_TRSM && job->info)
        sp_rescore_trsm(&r->sweep, job->search.objective, &r->score);
    r->barred = sp_score_restrict(&r->score, sp_job_bounds(job), job->search.objective);
    r->cut_short = status != SP_OK;
    take_choice(result);
    sp_job_close(job, result, &before, status);
    return status;
}

static void share_threshold(sp_result *part, const sp_score *joint) {
    sp_sweep_result *r = &part->sweep;
    const sp_scored *own = &r->score.candidates[r->score.chosen],
                    *shared = &r->score.candidates[joint->chosen];
    r->joint_value = sp_score_value(joint);
    r->joint_loss = (1 + shared->regret) / (1 + own->regret) - 1;
}

/* Names the kinds of call, unless they are just the one that CLBlast's tuner times. */
static void name_problem(sp_section *section, const sp_sweep_job *what) {
    char label[SP_PROBLEM_TEXT];
    uint64_t hash = SP_HASH_START;
    for (size_t i = 0; i < what->count; i++)
        hash = sp_hash(hash, &what->patterns[i], offsetof(sp_problem, values));
    sp_problem_label(what->patterns, false, label);
    if (what->count > 1)
        sp_map_put(&section->head, "arg_problem", "%s and %zu more (%08" PRIx32 ")", label,
                   what->count - 1, (uint32_t)hash);
    else if (what->patterns->routine != SP_GEMM || strchr(label, '='))
        sp_map_put(&section->head, "arg_problem", "%s", label);
}

/* Readers of a section take the candidate with the lowest score. So the section leaves out the
 * candidates that meet a failure, and any other whose rounded score would be as good as the chosen
 * one's. */
static sp_status fill_section(sp_section *section, const sp_sweep_job *what, const sp_score *score,
                              sp_error *error) {
    sp_map_put(&section->head, "arg_from", "%u", what->from);
    sp_map_put(&section->head, "arg_to", "%u", what->to);
    sp_map_put(&section->head, "arg_step", "%u", what->step);
    name_problem(section, what);
    section->extras.threshold = score->off_grid.value;
    const sp_scored *chosen = &score->candidates[score->chosen];
    for (size_t i = 0; i < sp_score_listed(score); i++) {
        const sp_scored *candidate = &score->candidates[i];
        if (candidate == chosen || (!candidate->unsafe && sp_text_round(candidate->score, 3) >
                                                              sp_text_round(chosen->score, 3)))
            SP_TRY(sp_section_add_single(section, SP_SWITCH_PARAMETER, candidate->value,
                                         candidate->score, error));
    }
    return SP_OK;
}

static sp_status compare_with_host(sp_job *job, sp_result *part, sp_section *section,
                                   sp_error *error) {
    sp_sweep_result *r = &part->sweep;
    sp_sampler before = job->sampler;
    sp_status status = sp_job_host(job, r, error);
    sp_job_close(job, part, &before, status);
    if (status != SP_OK || !r->host.complete)
        return status;
    sp_host_limit limit = {sp_problem_square(&part->pattern, 1),
                           {r->host.device_from[0], r->host.device_from[1]}};
    return sp_section_add_host(section, &limit, error);
}

static sp_status add_surface(sp_job *job, const sp_sweep_job *what, sp_result *first, size_t count,
                             sp_section *section, sp_error *error) {
    sp_routine_set routines = what->modelled;
    for (size_t i = 0; i < what->count; i++)
        routines |= SP_ROUTINE(what->patterns[i].routine);
    sp_effort effort = job->search.effort;
    job->search.effort = what->first_look ? SP_QUICK : effort;
    sp_status status = sp_job_surface(job, first, count, routines, error);
    job->search.effort = effort;
    /* T alone may slow thin shapes, so it takes no call until there are models to go with it. */
    section->extras.for_own_calls = status == SP_INTERRUPTED && !first->sweep.surface.learnt;
    if (!first->sweep.surface.learnt)
        return status;
    if (!(section->extras.surface = malloc(sizeof *section->extras.surface)))
        return sp_fail_memory(error);
    *section->extras.surface = first->sweep.surface.surface;
    SP_TRY(sp_variants_add_all(&section->extras.variants, &first->sweep.surface.variants, error));
    return status;
}

/* `status` is how the sweeps ended. The first `count` results from `first` on have a score. */
static sp_status conclude(sp_job *job, const sp_sweep_job *what, sp_result *first, size_t count,
                          sp_score *joint, sp_part *progress, sp_status status, sp_error *error) {
    job->no_safe_choice |= !joint->found && status == SP_OK;
    job->out_of_reach |= !joint->measured && status == SP_OK;
    if (!joint->found)
        return status;
    if (what->open && status == SP_OK)
        status = sp_job_leave_grid(job, first, count, joint, error);
    if (what->count == 1) {
        first->sweep.score.off_grid = joint->off_grid;
        take_choice(first);
    }
    job->threshold = sp_score_value(joint);
    sp_section section = sp_job_section(job, sp_kernels[SP_SWITCH_INDEX]);
    sp_result *part = first;
    for (size_t i = 0; i < count; i++, part = part->next) {
        if (what->count > 1)
            share_threshold(part, joint);
        if (status == SP_OK && job->info && what->host)
            status = compare_with_host(job, part, &section, error);
    }
    bool keeps = sp_job_keeps(job, status);
    progress->to = 1;
    if (status == SP_OK && job->info && !what->cubes_only)
        status = add_surface(job, what, first, count, &section, error);
    /* A T that is in force with its models gains nothing from being saved again without them. */
    if (!keeps || (section.extras.for_own_calls && job->policy && job->policy->has_surface)) {
        sp_section_free(&section);
        return status;
    }
    SP_TRY(
        sp_job_keep(&job->sections, &section, fill_section(&section, what, joint, error), error));
    return status;
}

void sp_sweep_job_use(sp_sweep_job *what, const sp_sweep *grid) {
    what->grid = grid;
    what->open = false;
    what->from = grid->points[0].size;
    what->step = grid->count > 1 ? grid->points[1].size - what->from : 1;
    what->to = grid->points[grid->count - 1].size + what->step;
}

static sp_status sweep_all(sp_job *job, const sp_sweep_job *what, sp_part *progress,
                           sp_error *error) {
    const sp_score **scores = calloc(what->count, sizeof(const sp_score *));
    sp_status status = scores ? SP_OK : sp_fail_memory(error);
    sp_result *first = NULL;
    size_t scored = 0;
    double units = (double)what->count + (what->cubes_only || !job->info ? 0 : SWEEPS_IN_SURFACE);
    for (size_t i = 0; i < what->count && status == SP_OK; i++) {
        progress->from = (double)i / units;
        progress->to = (double)(i + 1) / units;
        sp_result *part = sp_job_result(job, SP_SWEEP_RESULT, &what->patterns[i]);
        first = first ? first : part;
        status = part ? sweep_part(job, what, part, error) : sp_fail_memory(error);
        if (part && (status == SP_OK || part->value))
            scores[scored++] = &part->sweep.score;
    }
    progress->from = progress->to;
    sp_score *joint = &job->results.joint;
    if (scored) {
        sp_status joined = sp_score_join(scores, scored, job->search.objective, joint, error);
        status = joined == SP_OK
                     ? conclude(job, what, first, scored, joint, progress, status, error)
                     : joined;
    }
    if (what->count == 1)
        sp_score_free(joint);
    free(scores);
    return status;
}

sp_status sp_job_sweep(sp_job *job, const sp_sweep_job *what, sp_error *error) {
    sp_part progress;
    sp_part_open(&progress, job->sampler.listener);
    job->sampler.listener = &progress.listener;
    sp_status status = sweep_all(job, what, &progress, error);
    job->sampler.listener = progress.whole;
    return status;
}
