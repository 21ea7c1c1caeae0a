#include "report/result_json.h"

#include "base/text.h"
#include "database/files/surface_json.h"
#include "database/files/variants_json.h"
#include "report/result_notes.h"
#include "report/routines.h"
#include "report/workload_json.h"

void sp_device_json(const sp_device_info *info, cJSON *object) {
    const char *const members[][2] = {
        {"name", info->identity.name},
        {"type", info->identity.type},
        {"vendor", info->identity.vendor},
        {"architecture", info->identity.architecture},
        {"opencl_name", info->name},
        {"driver", info->driver},
        {"platform_name", info->platform_name},
        {"platform_version", info->platform_version},
        {"clblast", info->clblast},
    };
    cJSON_AddNumberToObject(object, "platform", info->platform_index);
    cJSON_AddNumberToObject(object, "device", info->device_index);
    sp_json_add_texts(object, members, SP_COUNT(members));
}

void sp_parameters_json(const sp_parameters *parameters, cJSON *object) {
    cJSON *values = cJSON_AddObjectToObject(object, "parameters");
    for (uint32_t i = 0; i < parameters->count; i++)
        cJSON_AddNumberToObject(values, parameters->names[i], parameters->values[i]);
}

/* Adds "<path>_ms" and the like, or the failure. */
static void add_series(cJSON *object, const char *path, const sp_series *series,
                       const sp_problem *problem) {
    char key[64];
    if (series->outcome != SP_PASSED) {
        sp_text_format(key, sizeof key, "%s_%s", path, sp_outcome_names[series->outcome]);
        cJSON_AddStringToObject(object, key, series->cause ? series->cause : "");
    }
    if (!sp_series_usable(series))
        return;
    const struct {
        const char *suffix;
        double value;
    } figures[] = {{"ms", series->least},
                   {"max_ms", series->most},
                   {"gflops", sp_problem_flops(problem) / series->least / 1e6},
                   {"samples", (double)series->good}};
    for (size_t i = 0; i < SP_COUNT(figures); i++) {
        sp_text_format(key, sizeof key, "%s_%s", path, figures[i].suffix);
        sp_json_add_rounded(object, key, figures[i].value, 6);
    }
}

static void add_pair(cJSON *object, const sp_series series[SP_PATHS], const sp_problem *problem) {
    for (int path = SP_INDIRECT; path >= SP_DIRECT; path--)
        add_series(object, sp_path_names[path], &series[path], problem);
}

static void add_faster(cJSON *object, int path) {
    cJSON_AddItemToObject(object, "faster",
                          path < 0 ? cJSON_CreateNull() : cJSON_CreateString(sp_path_names[path]));
}

static void add_shape(cJSON *object, const sp_problem *problem) {
    for (sp_field field = SP_F_M; field <= SP_F_K; field++)
        cJSON_AddNumberToObject(object, sp_field_names[field], sp_problem_get(problem, field));
}

static void add_label(cJSON *object, const sp_problem *problem, bool shape) {
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(problem, shape, label);
    cJSON_AddStringToObject(object, "label", label);
}

static void add_timed_shape(cJSON *item, const sp_shape *shape) {
    const sp_problem *problem = &shape->call.problem;
    add_label(item, problem, true);
    add_shape(item, problem);
    sp_traits_json(problem, item);
    add_faster(item, sp_pair_faster(shape->series));
    add_pair(item, shape->series, problem);
    for (int path = SP_PATHS; path < SP_PATH_KINDS; path++)
        add_series(item, sp_path_names[path], &shape->series[path], problem);
}

static void add_candidates(cJSON *object, const sp_score *score) {
    sp_json_add_count(object, "value", sp_score_value(score));
    if (score->off_grid.value)
        cJSON_AddNumberToObject(object, "grid_value", score->candidates[score->chosen].value);
    cJSON *candidates = cJSON_AddArrayToObject(object, "candidates");
    for (size_t i = 0; i < sp_score_listed(score); i++) {
        const sp_scored *candidate = &score->candidates[i];
        cJSON *item = sp_json_append(candidates);
        cJSON_AddNumberToObject(item, "value", candidate->value);
        cJSON_AddNumberToObject(item, "misclassified", (double)candidate->misclassified);
        sp_json_add_rounded(item, "score", candidate->score, 3);
        sp_json_add_rounded(item, "regret", candidate->regret, 9);
        if (candidate->unsafe)
            cJSON_AddTrueToObject(item, "unsafe");
    }
}

static void add_sizes(cJSON *object, const char *key, const sp_sweep *sweep) {
    cJSON *sizes = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < sweep->count; i++) {
        const sp_point *point = &sweep->points[i];
        sp_problem problem = sp_problem_square(&sweep->pattern, point->size);
        cJSON *item = sp_json_append(sizes);
        cJSON_AddNumberToObject(item, "size", point->size);
        cJSON_AddBoolToObject(item, "measured", sp_point_measured(point));
        add_faster(item, point->faster);
        if (sp_point_measured(point))
            add_pair(item, point->series, &problem);
    }
}

static void add_range_and_gain(cJSON *object, const sp_result *result) {
    const sp_sweep_result *r = &result->sweep;
    cJSON *range = cJSON_AddObjectToObject(object, "range");
    uint32_t low, high;
    sp_score_range(&r->score, &low, &high);
    cJSON_AddNumberToObject(range, "low", low);
    cJSON_AddNumberToObject(range, "high", high);
    if (!result->previous)
        return;
    cJSON *gain = cJSON_AddObjectToObject(object, "gain");
    sp_json_add_rounded(gain, "mean", r->mean_gain, 4);
    if (r->stock_gain > 0)
        sp_json_add_rounded(gain, "over_stock", r->stock_gain, 4);
    if (!r->best_size)
        return;
    sp_json_add_rounded(gain, "best", r->best_gain, 4);
    cJSON_AddNumberToObject(gain, "best_size", r->best_size);
}

static void add_host(cJSON *object, const sp_host_comparison *comparison) {
    static const char *const keys[2][2] = {{"device_from", "sizes"},
                                           {"device_from_with_transfers", "sizes_with_transfers"}};
    cJSON *host = comparison->started ? cJSON_AddObjectToObject(object, "host") : NULL;
    for (size_t i = 0; i < SP_COUNT(keys) && i < comparison->started; i++) {
        const sp_sweep *sweep = &comparison->sweeps[i];
        if (comparison->complete)
            sp_json_add_count(host, keys[i][0], comparison->device_from[i]);
        cJSON *sizes = cJSON_AddArrayToObject(host, keys[i][1]);
        for (const sp_point *point = sweep->points; point < sweep->points + sweep->count; point++) {
            if (!sp_point_measured(point))
                continue;
            sp_problem problem = sp_problem_square(&sweep->pattern, point->size);
            cJSON *item = sp_json_append(sizes);
            cJSON_AddNumberToObject(item, "size", point->size);
            add_series(item, "host", &point->series[SP_DIRECT], &problem);
            add_series(item, "device", &point->series[SP_INDIRECT], &problem);
        }
    }
}

static void add_contest(cJSON *object, const sp_sweep_result *r) {
    const sp_contest *contest = &r->contest;
    cJSON *sizes = contest->rivals ? cJSON_AddArrayToObject(object, "contest") : NULL,
          *ranges = contest->fastest ? cJSON_AddArrayToObject(object, "ranges") : NULL;
    for (size_t i = 0; i < contest->size_count; i++) {
        const struct sp_contest_size *size = &contest->sizes[i];
        cJSON *item = sp_json_append(sizes);
        cJSON_AddNumberToObject(item, "size", size->problem.m);
        for (size_t rival = 0; rival < contest->rivals; rival++)
            add_series(item, contest->names[rival], &size->series[rival], &size->problem);
    }
    for (sp_range range = {0}; sp_contest_next_range(r, &range);) {
        cJSON *item = sp_json_append(ranges);
        cJSON_AddNumberToObject(item, "from", range.from);
        cJSON_AddNumberToObject(item, "to", range.to);
        cJSON_AddStringToObject(item, "fastest", range.fastest);
    }
}

static void add_surface(cJSON *object, const sp_surface_result *r) {
    if (!r->learnt)
        return;
    cJSON *surface = sp_surface_json(&r->surface),
          *timed = cJSON_AddArrayToObject(surface, "timed");
    for (size_t i = 0; i < r->count; i++) {
        cJSON *item = sp_json_append(timed);
        add_timed_shape(item, &r->probes[i].shape);
        cJSON_AddBoolToObject(item, "held_out", r->probes[i].held_out);
    }
    sp_json_put(surface, "variants", sp_variants_json(&r->variants));
    sp_json_put(object, "surface", surface);
}

static void add_proxies(cJSON *object, const sp_sweep *sweep) {
    cJSON *proxies = sweep->proxy_count ? cJSON_AddArrayToObject(object, "slabs") : NULL;
    for (size_t i = 0; i < sweep->proxy_count; i++) {
        cJSON *item = sp_json_append(proxies);
        add_shape(item, &sweep->proxies[i].problem);
        add_pair(item, sweep->proxies[i].series, &sweep->proxies[i].problem);
    }
}

static void add_rivals(cJSON *object, const sp_score *score) {
    size_t best[2];
    if (!sp_score_objectives_differ(score, best))
        return;
    cJSON *values = cJSON_AddObjectToObject(object, "value_by_objective");
    for (size_t i = 0; i < SP_COUNT(best); i++)
        cJSON_AddNumberToObject(values, sp_objective_names[i], score->candidates[best[i]].value);
}

static void add_previous(cJSON *object, const sp_result *result) {
    sp_json_add_count(object, "previous", result->previous);
    if (result->stock_threshold)
        cJSON_AddNumberToObject(object, "library_value", result->stock_threshold);
}

static void add_sweep(cJSON *object, const sp_result *result) {
    const sp_sweep_result *r = &result->sweep;

    add_previous(object, result);
    cJSON_AddStringToObject(object, "verdict", sp_verdict_names[r->score.verdict]);
    sp_json_add_rounded(object, "noise", r->sweep.noise, 4);
    if (r->score.found)
        add_range_and_gain(object, result);
    add_candidates(object, &r->score);
    add_sizes(object, "sizes", &r->sweep);
    if (r->off_grid.count)
        add_sizes(object, "off_grid_sizes", &r->off_grid);
    if (r->sweep.ceiling)
        cJSON_AddNumberToObject(object, "ceiling", r->sweep.ceiling);
    cJSON_AddStringToObject(object, "objective", sp_objective_names[r->options.objective]);
    if (r->searched) {
        cJSON_AddStringToObject(object, "effort", sp_effort_names[r->options.effort]);
        cJSON_AddStringToObject(object, "stopped", r->report.stopped);
        cJSON_AddBoolToObject(object, "settled", r->report.settled);
        sp_json_add_rounded(object, "drift", r->report.drift, 4);
    }
    if (r->joint_value) {
        cJSON_AddNumberToObject(object, "joint_value", r->joint_value);
        sp_json_add_rounded(object, "joint_loss", r->joint_loss, 6);
    }
    add_rivals(object, &r->score);
    add_proxies(object, &r->sweep);
    add_surface(object, &r->surface);
    add_host(object, &r->host);
    add_contest(object, r);
}

static void add_workload(cJSON *object, const sp_result *result) {
    const sp_workload_result *r = &result->workload;
    sp_json_add_rounded(object, "covered", r->covered, 6);
    sp_json_add_count(object, "value", result->value);
    sp_json_add_count(object, "device_value", r->kept ? r->kept : result->value);
    add_previous(object, result);
    cJSON *totals = cJSON_AddObjectToObject(object, "total_ms"),
          *shapes = cJSON_AddArrayToObject(object, "shapes");
    sp_json_add_rounded(totals, "previous", r->previous_ms, 6);
    sp_json_add_rounded(totals, "single", r->single_ms, 6);
    sp_json_add_rounded(totals, "per_shape", r->per_shape_ms, 6);
    sp_json_add_rounded(totals, "with_gemv", r->with_gemv_ms, 6);
    sp_json_add_rounded(totals, "best", r->best_ms, 6);
    for (const sp_shape *shape = r->shapes; shape && shape < r->shapes + r->count; shape++) {
        cJSON *item = sp_json_append(shapes);
        add_timed_shape(item, shape);
        if (shape->choice.mirrored_ms > 0)
            cJSON_AddNumberToObject(item, "mirrored_ms", shape->choice.mirrored_ms);
        if (sp_choice_winner(&shape->choice))
            cJSON_AddNumberToObject(item, "best_ms", sp_choice_winner(&shape->choice)->ms);
        cJSON_AddNumberToObject(item, "count", (double)shape->call.count);
    }
}

static void add_trsv(cJSON *object, const sp_result *result) {
    cJSON *candidates = cJSON_AddArrayToObject(object, "candidates");
    for (size_t i = 0; i < SP_TRSV_BLOCKS; i++) {
        cJSON *item = sp_json_append(candidates);
        cJSON_AddNumberToObject(item, "value", result->trsv.blocks[i]);
        add_series(item, "time", &result->trsv.series[i], &result->trsv.problem);
    }
    sp_json_add_count(object, "value", result->value);
}

static void add_candidate(cJSON *item, const sp_step_result *step, const sp_candidate *candidate) {
    const sp_candidate *is_stock = sp_step_stock(step);
    sp_parameters parameters = sp_candidate_parameters(step, candidate);
    sp_parameters_json(&parameters, item);
    cJSON_AddBoolToObject(item, "untouched", candidate->is_stock);
    sp_json_add_rounded(item, step->by_gflops ? "gflops" : "ms",
                        sp_candidate_figure(step, candidate), 4);
    if (is_stock)
        sp_json_add_rounded(
            item, "speedup",
            sp_candidate_score(step, is_stock, 0) / sp_candidate_score(step, candidate, 0), 4);
}

/* The time is that of the heaviest call. */
static void add_best(cJSON *item, const sp_step_result *step) {
    sp_parameters parameters = sp_candidate_in_force(step, step->winners[0]);
    sp_parameters_json(&parameters, item);
    sp_json_add_rounded(item, "ms", step->winners[0]->series->least, 9);
}

static void add_step(cJSON *object, const sp_step_result *step) {
    cJSON_AddNumberToObject(object, "step", (double)step->number);
    cJSON_AddStringToObject(object, "name", step->name);
    cJSON_AddStringToObject(object, "kernel", step->names.kernel);
    cJSON_AddStringToObject(object, "objective", step->by_gflops ? "gflops" : "time");
    cJSON_AddNumberToObject(object, "valid", (double)step->valid);
    cJSON_AddNumberToObject(object, "duplicates", (double)step->duplicates);
    cJSON_AddNumberToObject(object, "rejected", (double)step->rejected);
    cJSON *reasons = cJSON_AddObjectToObject(object, "reasons");
    for (size_t i = 0; i < step->rejection_count; i++)
        cJSON_AddNumberToObject(reasons, step->rejections[i].reason,
                                (double)step->rejections[i].count);
    if (step->searched)
        cJSON_AddNumberToObject(object, "evaluations", (double)step->valid);
    if (step->previewed) {
        sp_json_add_rounded(object, "estimated_s", step->estimated_s, 0);
        return;
    }
    double counts[SP_FATES] = {0};
    for (size_t i = 0; i < step->count; i++)
        counts[step->candidates[i].fate] += step->candidates[i].series != NULL;
    for (size_t fate = 0; fate < SP_FATES; fate++)
        cJSON_AddNumberToObject(object, sp_fate_names[fate], counts[fate]);
    cJSON *winners = cJSON_AddArrayToObject(object, "winners");
    for (size_t w = 0; w < step->winner_count; w++)
        add_candidate(sp_json_append(winners), step, step->winners[w]);
    if (step->searched && step->winner_count)
        add_best(cJSON_AddObjectToObject(object, "best"), step);
    if (step->fallback)
        add_candidate(cJSON_AddObjectToObject(object, "fallback"), step, step->fallback);
}

static void add_head(cJSON *object, const sp_result *result) {
    static const char *const kinds[] = {"sweep", "workload", "trsv", "step"};
    const sp_problem *pattern = &result->pattern;
    cJSON_AddStringToObject(object, "kind",
                            result->kind == SP_STEP_RESULT && result->step.named_kernel
                                ? "kernel"
                                : kinds[result->kind]);
    add_label(object, pattern, false);
    for (sp_field field = 0; field <= SP_F_DIAG; field++) {
        uint32_t value = sp_problem_get(pattern, field);
        if (!sp_problem_uses(pattern, field))
            continue;
        if (sp_field_words[field])
            cJSON_AddStringToObject(object, sp_field_names[field], sp_field_words[field][value]);
        else if (field == SP_F_BATCH)
            cJSON_AddNumberToObject(object, "batch", value);
    }
    char settings[SP_SETTINGS_TEXT];
    sp_settings_format(&result->kernel_parameters, settings);
    cJSON_AddStringToObject(object, "parameter",
                            result->kind == SP_STEP_RESULT   ? result->step.names.kernel
                            : result->kind == SP_TRSV_RESULT ? "TRSV_BLOCK_SIZE"
                                                             : SP_SWITCH_PARAMETER);
    cJSON_AddStringToObject(object, "kernel_parameters", settings);
}

static void append_note(void *notes, const char *text) {
    cJSON_AddItemToArray(notes, cJSON_CreateString(text));
}

static void add_result(cJSON *object, const sp_result *result, const sp_tuning *tuning) {
    add_head(object, result);
    sp_listener notes = {.note = append_note, .context = cJSON_AddArrayToObject(object, "notes")};
    sp_result_explain(result, &notes);
    if (!result->next)
        sp_tuning_explain(tuning, &notes);
    if (result->kind == SP_SWEEP_RESULT)
        add_sweep(object, result);
    else if (result->kind == SP_WORKLOAD_RESULT)
        add_workload(object, result);
    else if (result->kind == SP_TRSV_RESULT)
        add_trsv(object, result);
    else
        add_step(object, &result->step);
    if (result->kind == SP_STEP_RESULT && result->step.previewed)
        return;
    sp_json_add_rounded(object, "device_ms", result->device_ms, 6);
    cJSON_AddNumberToObject(object, "failures", (double)result->failures);
    cJSON_AddBoolToObject(object, "complete", result->complete);
    if (!tuning->run)
        return;
    cJSON_AddNumberToObject(object, "run", (double)tuning->run);
    cJSON_AddNumberToObject(object, "reused", (double)tuning->reused);
    if (*tuning->measured_at)
        cJSON_AddStringToObject(object, "measured_at", tuning->measured_at);
    if (result->kind == SP_SWEEP_RESULT || result->kind == SP_WORKLOAD_RESULT)
        cJSON_AddBoolToObject(object, "confirmed", tuning->applied);
    if (tuning->verified && tuning->verified_exact)
        cJSON_AddNumberToObject(object, "verified_as_made", (double)tuning->verified_exact);
    cJSON *verified = cJSON_AddArrayToObject(object, "verified");
    for (size_t routine = 0; tuning->verified && routine < SP_ROUTINES; routine++)
        if (tuning->verified_routines >> routine & 1)
            cJSON_AddItemToArray(verified, cJSON_CreateString(sp_routine_names[routine]));
}

static void add_joint(cJSON *object, const sp_tuning *tuning) {
    cJSON_AddStringToObject(object, "precision", sp_precision_names[tuning->precision]);
    cJSON *parts = cJSON_AddArrayToObject(object, "parts");
    add_candidates(object, &tuning->results.joint);
    for (const sp_result *result = tuning->results.first; result; result = result->next) {
        if (result->kind != SP_SWEEP_RESULT || !result->sweep.joint_value)
            continue;
        cJSON *part = sp_json_append(parts);
        add_label(part, &result->pattern, false);
        cJSON_AddNumberToObject(part, "value", result->value);
        sp_json_add_rounded(part, "loss", result->sweep.joint_loss, 6);
    }
}

static void add_comparisons(cJSON *document, const sp_tuning *tuning) {
    cJSON *list = sp_json_get(document, "comparison");
    for (size_t i = 0; i < tuning->comparison_count; i++) {
        const struct sp_comparison *row = &tuning->comparisons[i];
        list = list ? list : cJSON_AddArrayToObject(document, "comparison");
        cJSON *item = sp_json_append(list);
        add_label(item, &row->problem, true);
        for (size_t side = 0; side < 2; side++)
            if (row->ms[side] > 0)
                sp_json_add_rounded(item, side ? "tuned_ms" : "stock_ms", row->ms[side], 6);
        if (row->ms[0] > 0 && row->ms[1] > 0)
            sp_json_add_rounded(item, "speedup", row->ms[0] / row->ms[1], 4);
        if (tuning->not_faster & SP_ROUTINE(row->problem.routine))
            cJSON_AddTrueToObject(item, "left_to_stock");
    }
}

void sp_tuning_routines(const sp_tuning *tuning, cJSON *rows) {
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
        const sp_total *total = &tuning->totals[routine];
        if (!(tuning->listed & SP_ROUTINE(routine)))
            continue;
        cJSON *row = sp_routines_add(rows, sp_routine_names[routine], tuning->precision, *total);
        if (tuning->not_faster & SP_ROUTINE(routine) || total->calls == 0)
            cJSON_AddTrueToObject(row, "left_to_stock");
    }
}

void sp_tuning_json(const sp_tuning *tuning, cJSON *document) {
    add_comparisons(document, tuning);
    for (const sp_result *result = tuning->results.first; result; result = result->next)
        if (sp_result_started(result))
            add_result(sp_json_append(sp_json_get(document, "results")), result, tuning);
    if (tuning->results.joint.candidates)
        add_joint(sp_json_append(sp_json_get(document, "joint")), tuning);
}

char *sp_tuning_print(const sp_tuning *tuning, const sp_device_info *info) {
    cJSON *document = sp_json_document();
    sp_device_json(info, cJSON_AddObjectToObject(document, "device"));
    cJSON_AddArrayToObject(document, "results");
    cJSON_AddArrayToObject(document, "joint");
    sp_tuning_json(tuning, document);
    cJSON_AddBoolToObject(document, "saved", tuning->saved);
    if (tuning->profile)
        cJSON_AddStringToObject(cJSON_AddObjectToObject(document, "profile"), "name",
                                tuning->profile);
    if (tuning->listed)
        sp_tuning_routines(tuning, cJSON_AddArrayToObject(document, "routines"));
    char *text = cJSON_PrintUnformatted(document);
    cJSON_Delete(document);
    return text;
}
