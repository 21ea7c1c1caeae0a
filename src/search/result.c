#include "search/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const sp_fate_names[SP_FATES] = {"finished", "dropped", "won", "wrong", "failed"};

sp_result *sp_results_add(sp_results *results, sp_result_kind kind, const sp_problem *pattern) {
    sp_result *result = calloc(1, sizeof *result);
    if (!result)
        return NULL;
    result->kind = kind;
    result->pattern = *pattern;
    *(results->last ? &results->last->next : &results->first) = result;
    return results->last = result;
}

static void free_series(sp_series *series, size_t count) {
    for (size_t i = 0; series && i < count; i++)
        sp_series_free(&series[i]);
}

void sp_shape_offer(sp_shape *shape, const sp_variant *variant, sp_series *series) {
    sp_series *kept = &shape->series[sp_path_number(variant->path)], old = *kept;
    if (!old.count ||
        (sp_series_usable(series) && (!sp_series_usable(&old) || series->least < old.least))) {
        *kept = *series;
        *series = old;
    }
    sp_series_free(series);
    *series = (sp_series){0};
}

void sp_shape_free(sp_shape *shape) {
    free_series(shape->series, SP_PATH_KINDS);
}

static void free_sweep(sp_sweep_result *result) {
    sp_sweep_free(&result->sweep);
    sp_sweep_free(&result->off_grid);
    sp_score_free(&result->score);
    for (size_t i = 0; i < result->surface.count; i++)
        sp_shape_free(&result->surface.probes[i].shape);
    sp_variants_free(&result->surface.variants);
    free(result->surface.probes);
    for (size_t i = 0; i < result->host.started; i++)
        sp_sweep_free(&result->host.sweeps[i]);
    sp_contest *contest = &result->contest;
    for (size_t i = 0; i < contest->size_count; i++) {
        free_series(contest->sizes[i].series, contest->rivals);
        free(contest->sizes[i].series);
    }
    free(contest->sizes);
    free(contest->names);
    free(contest->fastest);
}

static void free_step(sp_step_result *step) {
    for (size_t i = 0; i < step->count; i++) {
        free_series(step->candidates[i].series, step->problem_count);
        free(step->candidates[i].series);
        free(step->candidates[i].cause);
    }
    free(step->candidates);
    free(step->problems);
    free(step->lines);
    free(step->rejections);
    free(step->winners);
}

static void free_result(sp_result *result) {
    switch (result->kind) {
    case SP_SWEEP_RESULT:
        free_sweep(&result->sweep);
        break;
    case SP_WORKLOAD_RESULT:
        for (size_t i = 0; i < result->workload.count; i++)
            sp_shape_free(&result->workload.shapes[i]);
        free(result->workload.shapes);
        break;
    case SP_TRSV_RESULT:
        free_series(result->trsv.series, SP_TRSV_BLOCKS);
        break;
    case SP_STEP_RESULT:
        free_step(&result->step);
        break;
    }
    free(result);
}

void sp_results_free(sp_results *results) {
    for (sp_result *result = results->first, *next; result; result = next) {
        next = result->next;
        free_result(result);
    }
    sp_score_free(&results->joint);
    *results = (sp_results){0};
}

bool sp_result_started(const sp_result *result) {
    if (result->kind == SP_STEP_RESULT)
        return result->step.valid || result->step.previewed;
    return result->kind != SP_SWEEP_RESULT || result->sweep.score.candidates;
}

bool sp_contest_next_range(const sp_sweep_result *result, sp_range *range) {
    const sp_contest *contest = &result->contest;
    size_t first = range->end, end = first;
    if (!contest->fastest || first == result->sweep.count)
        return false;
    while (end < result->sweep.count && contest->fastest[end] == contest->fastest[first])
        end++;
    *range =
        (sp_range){end, result->sweep.points[first].size, result->sweep.points[end - 1].size,
                   contest->fastest[first] < 0 ? "none" : contest->names[contest->fastest[first]]};
    return true;
}

sp_parameters sp_candidate_parameters(const sp_step_result *step, const sp_candidate *candidate) {
    sp_parameters parameters = step->names;
    memcpy(parameters.values, candidate->values, sizeof parameters.values);
    if (candidate->is_stock)
        parameters.count = 0;
    return parameters;
}

sp_parameters sp_candidate_in_force(const sp_step_result *step, const sp_candidate *candidate) {
    return candidate->is_stock ? step->stock_parameters : sp_candidate_parameters(step, candidate);
}

void sp_candidate_settings(const sp_step_result *step, const sp_candidate *candidate,
                           sp_settings *settings) {
    sp_parameters parameters = sp_candidate_parameters(step, candidate);
    *settings = *candidate->others;
    if (!candidate->is_stock)
        sp_settings_put(settings, &parameters, NULL);
}

double sp_candidate_ms(const sp_candidate *candidate, size_t p) {
    return candidate->series && candidate->fate <= SP_WON && sp_series_usable(&candidate->series[p])
               ? candidate->series[p].least
               : HUGE_VAL;
}

double sp_candidate_score(const sp_step_result *step, const sp_candidate *candidate, size_t first) {
    double sum = 0, weights = 0;
    for (size_t p = first; p < step->problem_count; p++) {
        double ms = sp_candidate_ms(candidate, p), weight = (double)step->problems[p].count;
        sum += weight * (step->by_gflops ? log(ms) : ms);
        weights += weight;
    }
    return step->by_gflops ? exp(sum / weights) : sum;
}

double sp_candidate_figure(const sp_step_result *step, const sp_candidate *candidate) {
    double score = sp_candidate_score(step, candidate, 0), log_flops = 0, weights = 0;
    for (size_t p = 0; p < step->problem_count; p++) {
        const sp_call *call = &step->problems[p];
        log_flops += (double)call->count * log(sp_problem_flops(&call->problem));
        weights += (double)call->count;
    }
    return step->by_gflops ? exp(log_flops / weights) / score / 1e6 : score;
}

const sp_candidate *sp_step_stock(const sp_step_result *step) {
    const sp_candidate *best = NULL;
    for (size_t i = 0; i < step->count; i++) {
        const sp_candidate *e = &step->candidates[i];
        if (e->is_stock &&
            sp_candidate_score(step, e, 0) < (best ? sp_candidate_score(step, best, 0) : HUGE_VAL))
            best = e;
    }
    return best;
}
