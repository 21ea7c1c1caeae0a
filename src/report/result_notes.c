#include "report/result_notes.h"

#include "base/text.h"

static void explain_choice(const sp_result *result, const sp_listener *out) {
    const sp_sweep *sweep = &result->sweep.sweep;
    const sp_score *score = &result->sweep.score;
    const sp_point *last = &sweep->points[sweep->count - 1];
    bool barred = result->sweep.barred;
    size_t failed = 0;
    for (size_t i = 0; i < sweep->count; i++)
        failed += sweep->points[i].series[SP_DIRECT].outcome >= SP_BROKE ||
                  sweep->points[i].series[SP_INDIRECT].outcome >= SP_BROKE;
    if (failed)
        sp_note(
            out,
            "A path failed at %zu size%s, and T must send no size down a path that failed there.",
            failed, sp_plural(failed));
    if (barred)
        sp_note(out, "Some candidates are unsafe because they send another call down a path that "
                     "failed on it.");
    if (!score->found) {
        sp_note(out, failed || barred ? "No T can avoid every failure, so none is chosen or saved."
                                      : "No size was measured, so no T is chosen.");
    } else if (score->chosen == score->sizes) {
        sp_note(out, "The indirect path failed %s the largest size. T = %u means never indirect.",
                last->series[SP_INDIRECT].outcome == SP_PASSED ? "on a call beyond" : "at",
                result->value);
    } else if (sweep->pattern.routine == SP_TRSM) {
        sp_note(out, "T acts on TRSM's inner products, so a call can take both paths. The "
                     "two columns are all direct and all indirect.");
    } else if (score->off_grid.largest) {
        sp_note(out,
                "The direct path still wins at %u, the largest size within memory and time. T = %u "
                "follows the trend of the times, and was not measured.",
                score->off_grid.largest, result->value);
    } else if (score->off_grid.value) {
        return;
    } else if (score->verdict == SP_ALWAYS_DIRECT && score->chosen + 1 == score->sizes &&
               !sweep->ceiling && !result->sweep.off_grid.count) {
        sp_note(out,
                "The direct path wins at every size swept. T = %u is the largest candidate: "
                "it and all sizes beyond the sweep go indirect, though nothing shows that "
                "to be faster. Sweep past %u to find out.",
                result->value, last->size);
    } else if (score->verdict == SP_ALWAYS_INDIRECT && score->chosen == 0 &&
               !result->sweep.off_grid.count) {
        sp_note(out,
                "The indirect path wins at every size swept. Sizes below T = %u, beyond the "
                "sweep, still go direct. Sweep below it to find out whether they should.",
                result->value);
    } else if (score->verdict == SP_CROSSOVER && last->faster == SP_DIRECT) {
        sp_note(out,
                "The paths cross more than once: the direct one wins again at %u. One T "
                "cannot serve both ranges.",
                last->size);
    }
}

static void explain_search(const sp_result *result, const sp_listener *out) {
    const sp_sweep_result *r = &result->sweep;
    if (r->score.off_grid.value)
        sp_note(out, "CLBlast's JSON file keeps to its grid, on which the best T is %u.",
                r->score.candidates[r->score.chosen].value);
    if (r->sweep.ceiling)
        sp_note(out,
                "Sizes from %u on were neither timed nor checked, since a call would not fit in "
                "memory or might meet the driver's watchdog. --call-limit allows longer calls.",
                r->sweep.ceiling);
    const sp_proxy *proxy =
        r->sweep.proxy_count ? &r->sweep.proxies[r->sweep.proxy_count - 1] : NULL;
    if (proxy && !sp_point_measured(&r->sweep.points[r->sweep.count - 1]))
        sp_note(out, "Large sizes, up to %u, were timed and checked with one side cut short.",
                proxy->problem.m);
    if (r->report.disturbed)
        sp_note(out,
                "The machine was disturbed (samples spread by %.0f%%, the reference size "
                "drifted by %.0f%%)%s.",
                100 * r->sweep.noise, 100 * r->report.drift,
                r->options.runs || r->options.effort == SP_EXHAUSTIVE
                    ? ""
                    : ", so more samples were allowed");
    if (r->searched && !r->report.settled && !r->cut_short && result->value)
        sp_note(out, "The result did not settle. Close other programs and use --fresh, "
                     "or raise --runs or --effort.");
}

static void explain_objectives(const sp_score *score, const sp_listener *out) {
    size_t best[2];
    if (!sp_score_objectives_differ(score, best))
        return;
    const sp_scored *fewest = &score->candidates[best[SP_FEWEST_MISCLASSIFIED]],
                    *least = &score->candidates[best[SP_LEAST_REGRET]];
    sp_note(out,
            "The objectives disagree: T = %u has the fewest misclassified sizes and loses %.1f%%, "
            "and T = %u has the least regret, %.1f%%. --objective chooses between them.",
            fewest->value, 100 * fewest->regret, least->value, 100 * least->regret);
}

static void explain_surface(const sp_surface_result *r, const sp_listener *out) {
    const sp_surface *surface = &r->surface;
    const sp_regrets *regrets = &surface->regrets;
    if (surface->held_out)
        sp_note(
            out,
            "On %u other shapes that were kept out of the fit, the time lost to the fastest way is "
            "%.1f%% with CLBlast's own T, %.1f%% with this T alone, and %.1f%% with the switch "
            "surface, which 'switchpoint run' follows.",
            surface->held_out, 100 * regrets->of_stock, 100 * regrets->tuned,
            100 * regrets->surface);
    char paths[SP_PATH_KINDS * SP_PATH_NAME] = "";
    for (int path = 0; path < SP_PATH_KINDS; path++) {
        bool takes = false;
        for (const sp_model *m = r->variants.models;
             m && m < r->variants.models + r->variants.model_count; m++)
            takes |= m->margin > 0 && !m->spare &&
                     r->variants.items[m->variant].path == sp_path_kinds[path];
        if (takes)
            sp_text_append(paths, sizeof paths, "%s%s", *paths ? ", " : "", sp_path_names[path]);
    }
    if (*paths)
        sp_note(out, "These paths take the calls on which they are predicted to be fastest: %s.",
                paths);
    else
        sp_note(out, "No path is reliably faster than the one that stock CLBlast takes.");
}

static void explain_host(const sp_host_comparison *host, const sp_listener *out) {
    if (host->impossible)
        sp_note(out, "OpenBLAS has no half precision to compare the device with.");
    for (size_t i = 0; host->complete && i < SP_COUNT(host->device_from); i++) {
        const char *how = i ? "With" : "Without";
        if (host->device_from[i])
            sp_note(out, "%s the transfers, the device beats the host's OpenBLAS from size %u.",
                    how, host->device_from[i]);
        else
            sp_note(out,
                    "%s the transfers, the device never beats the host's OpenBLAS in this sweep.",
                    how);
    }
}

static void explain_sweep(const sp_result *result, const sp_listener *out) {
    explain_choice(result, out);
    explain_search(result, out);
    explain_objectives(&result->sweep.score, out);
    if (result->sweep.surface.learnt)
        explain_surface(&result->sweep.surface, out);
    else if (result->sweep.searched && result->value && result->stock_threshold &&
             result->value != result->stock_threshold)
        sp_note(out,
                "T alone also moves thin shapes, which were not timed and may be slower. Plain "
                "'switchpoint tune' learns which path suits each shape.");
    explain_host(&result->sweep.host, out);
    for (sp_range range = {0}; sp_contest_next_range(&result->sweep, &range);)
        sp_note(out, "Fastest from %u to %u: %s.", range.from, range.to, range.fastest);
}

void sp_result_explain(const sp_result *result, const sp_listener *out) {
    if (result->kind == SP_SWEEP_RESULT)
        explain_sweep(result, out);
    if (result->kind == SP_WORKLOAD_RESULT && !result->value)
        sp_note(out, result->workload.count
                         ? "No T can avoid every failure, so none is chosen or saved."
                         : "No shape was measured, so no T is chosen.");
    if (result->kind == SP_WORKLOAD_RESULT && result->workload.partial)
        sp_note(out,
                "Some calls of the workload could not be tuned and were left out. They count in "
                "its arithmetic, but not in the times or in the choice of T.");
    if (result->kind == SP_WORKLOAD_RESULT && result->workload.kept)
        sp_note(out,
                "Under 'switchpoint run' these calls get T = %u. T stays %u for all other calls.",
                result->value, result->workload.kept);
    if (result->kind == SP_TRSV_RESULT && !result->value)
        sp_note(out, "No block size worked, so none is chosen or saved.");
    if (result->kind == SP_STEP_RESULT && result->step.uncertain)
        sp_note(out, "These counts depend on which candidates win the earlier steps.");
    if (!result->complete && !(result->kind == SP_STEP_RESULT && result->step.previewed))
        sp_note(out, "INCOMPLETE: this is the best so far. The same command goes on from here.");
}

void sp_changes_explain(const sp_changes *changes, const sp_listener *out) {
    uint32_t old = changes->old_threshold, new = changes->new_threshold;
    if (old != new)
        sp_note(
            out,
            "Warning: T was tuned to %u before, and becomes %u. Calls from %u cubed to below %u "
            "cubed change to the %s path, and may be slower there.",
            old, new, old < new ? old : new, old < new ? new : old,
            sp_path_names[old < new ? SP_DIRECT : SP_INDIRECT]);
    if (changes->kernels) {
        char names[256];
        sp_kernels_format(changes->kernels, names, sizeof names);
        sp_note(
            out,
            "Warning: the parameters of %s change. Sizes that were tuned before, and not now, may "
            "be slower with them.",
            names);
    }
    if (changes->surface)
        sp_note(out, "Warning: the switch surface is dropped, since it was measured with another "
                     "driver or other "
                     "parameters. Plain 'switchpoint tune' learns a new one.");
    if (changes->shapes)
        sp_note(
            out,
            "Warning: %zu of the calls tuned before change path and may be slower, because that "
            "path failed on them or their timings no longer hold. 'switchpoint which' explains a "
            "call, and 'switchpoint tune --workload' measures it again.",
            changes->shapes);
}

void sp_tuning_explain(const sp_tuning *tuning, const sp_listener *out) {
    if (tuning->fault && tuning->fault_is_ours)
        sp_note(out,
                "CLBlast computes wrongly with these Xgemm parameters: %s. Those calls get other "
                "parameters.",
                sp_fault_texts[tuning->fault]);
    else if (tuning->fault)
        sp_note(out,
                "CLBlast computes wrongly with its own Xgemm parameters for this device: %s. The "
                "batched calls that this affects get the direct path.",
                sp_fault_texts[tuning->fault]);
    sp_changes_explain(&tuning->changes, out);
}
