/* A scored sweep as JSON. */
#include "formats/json.h"
#include "job/job.h"

#include <math.h>

void sp_result_candidates(cJSON *result, const sp_score *score) {
    if (score->found)
        cJSON_AddNumberToObject(result, "value", score->candidates[score->chosen].value);
    else
        cJSON_AddNullToObject(result, "value");
    cJSON *candidates = cJSON_AddArrayToObject(result, "candidates");
    for (size_t i = 0; i < sp_score_listed(score); i++) {
        const sp_candidate *candidate = &score->candidates[i];
        cJSON *item = sp_json_append(candidates);
        cJSON_AddNumberToObject(item, "value", candidate->value);
        cJSON_AddNumberToObject(item, "misclassified", (double)candidate->misclassified);
        sp_json_add_rounded(item, "score", candidate->score, 3);
        sp_json_add_rounded(item, "regret", candidate->regret, 9);
        if (candidate->unsafe)
            cJSON_AddTrueToObject(item, "unsafe");
    }
}

/* Returns the number of sizes at which a path failed. */
static size_t add_sizes(cJSON *result, const sp_sweep *sweep) {
    cJSON *sizes = cJSON_AddArrayToObject(result, "sizes");
    size_t failed = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        const sp_point *point = &sweep->points[i];
        sp_problem problem = sp_problem_square(&sweep->pattern, point->size);
        cJSON *item = sp_json_append(sizes);
        cJSON_AddNumberToObject(item, "size", point->size);
        cJSON_AddBoolToObject(item, "measured", sp_point_measured(point));
        if (point->faster < 0)
            cJSON_AddNullToObject(item, "faster");
        else
            cJSON_AddStringToObject(item, "faster", sp_path_names[point->faster]);
        for (int path = SP_INDIRECT; path >= SP_DIRECT && sp_point_measured(point); path--)
            sp_result_series(item, sp_path_names[path], &point->series[path],
                             sp_problem_flops(&problem));
        failed += sp_point_measured(point) && !sp_point_timed(point);
    }
    return failed;
}

static void add_gain(cJSON *result, const sp_sweep *sweep, const sp_score *score,
                     uint32_t previous) {
    size_t old = sp_score_position(score, previous), new = score->chosen;
    cJSON *gain = cJSON_AddObjectToObject(result, "gain");
    sp_json_add_rounded(
        gain, "mean", (1 + score->candidates[old].regret) / (1 + score->candidates[new].regret), 4);
    double best = 0;
    uint32_t at = 0;
    for (size_t i = old < new ? old : new;
         sweep->pattern.routine != SP_TRSM &&i < (old < new ? new : old); i++) {
        const sp_point *point = &sweep->points[i];
        double speedup = exp(new > old ? point->log_ratio : -point->log_ratio);
        if (!sp_point_timed(point) || speedup <= best)
            continue;
        best = speedup;
        at = point->size;
    }
    if (!at)
        return;
    sp_json_add_rounded(gain, "best", best, 4);
    cJSON_AddNumberToObject(gain, "best_size", at);
}

static void explain(cJSON *result, const sp_sweep *sweep, const sp_score *score, size_t failed) {
    uint32_t value = score->candidates[score->chosen].value,
             last = sweep->points[sweep->count - 1].size;
    if (failed)
        sp_result_note(
            result,
            "A path failed at %zu size%s, and T must send no size down a path that failed there.",
            failed, failed == 1 ? "" : "s");
    if (!score->found) {
        sp_result_note(result, failed ? "No T can avoid every failure, so none is chosen or saved."
                                      : "No size was measured, so no T is chosen.");
    } else if (score->chosen == score->sizes) {
        sp_result_note(result,
                       "The indirect path failed at the largest size. T = %u means never indirect.",
                       value);
    } else if (sweep->pattern.routine == SP_TRSM) {
        sp_result_note(result, "T acts on TRSM's inner products, so each candidate was timed as it "
                               "splits them; the two columns are all direct and all indirect.");
    } else if (score->verdict == SP_ALWAYS_DIRECT) {
        sp_result_note(result,
                       "The direct path wins at every size swept. T = %u is the largest candidate: "
                       "it and all sizes beyond the sweep go indirect, though nothing shows that "
                       "to be faster. Sweep past %u to find out.",
                       value, last);
    } else if (score->verdict == SP_ALWAYS_INDIRECT) {
        sp_result_note(result,
                       "The indirect path wins at every size swept. Sizes below T = %u, beyond the "
                       "sweep, still go direct. Sweep below it to find out whether they should.",
                       value);
    } else if (sweep->points[sweep->count - 1].faster == SP_DIRECT) {
        sp_result_note(result,
                       "The paths cross more than once: the direct one wins again at %u. One T "
                       "cannot serve both ranges.",
                       last);
    }
}

void sp_result_sweep(cJSON *result, const sp_sweep *sweep, const sp_score *score,
                     uint32_t previous) {
    if (previous)
        cJSON_AddNumberToObject(result, "previous", previous);
    else
        cJSON_AddNullToObject(result, "previous");
    cJSON_AddStringToObject(result, "verdict", sp_verdict_names[score->verdict]);
    sp_json_add_rounded(result, "noise", sweep->noise, 4);
    if (score->found) {
        cJSON *range = cJSON_AddObjectToObject(result, "range");
        cJSON_AddNumberToObject(range, "low", score->candidates[score->low].value);
        cJSON_AddNumberToObject(range, "high", score->candidates[score->high].value);
        if (previous)
            add_gain(result, sweep, score, previous);
    }
    sp_result_candidates(result, score);
    explain(result, sweep, score, add_sizes(result, sweep));
}
