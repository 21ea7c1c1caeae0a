#include "cli/print.h"

#include "base/text.h"
#include "cli/terminal.h"
#include "formats/json.h"

#include <math.h>
#include <string.h>

enum { SHAPES_SHOWN = 40 };

static const cJSON *member(const cJSON *object, const char *path, const char *suffix) {
    char key[64];
    sp_text_format(key, sizeof key, "%s_%s", path, suffix);
    return sp_json_get(object, key);
}

static void print_time(const cJSON *item, const char *path) {
    const cJSON *ms = member(item, path, "ms");
    if (ms)
        printf(" %11.3f %8.1f", ms->valuedouble,
               cJSON_GetNumberValue(member(item, path, "gflops")));
    else
        printf(" %11s %8s",
               member(item, path, "wrong")          ? "WRONG"
               : member(item, path, "failed")       ? "failed"
               : member(item, path, "out_of_reach") ? "not timed"
                                                    : "-",
               "-");
}

static void print_pair(const cJSON *item) {
    print_time(item, "indirect");
    print_time(item, "direct");
    const char *faster = sp_json_text(item, "faster");
    char shown[16];
    sp_text_format(shown, sizeof shown,
                   cJSON_IsFalse(sp_json_get(item, "measured")) ? "(%s)" : "%s",
                   *faster ? faster : "neither");
    printf("  %-10s", shown);
}

/* Prints the sizes off the grid that lie below `end`, and returns the next. */
static const cJSON *print_off_grid(const cJSON *result, const cJSON *size, double end) {
    for (; size && sp_json_number(size, "size") < end; size = size->next) {
        printf("%7.0f", sp_json_number(size, "size"));
        print_pair(size);
        printf(" %8s %7s%s\n", "-", "-",
               sp_json_number(size, "size") == sp_json_number(result, "value") ? " <- T" : "");
    }
    return size;
}

static void print_sizes(const cJSON *result) {
    printf("%7s %11s %8s %11s %8s  %-10s %8s %7s\n", "size", "indirect ms", "GFLOPS", "direct ms",
           "GFLOPS", "faster", "score", "regret");
    const cJSON *candidate = sp_json_get(result, "candidates")->child;
    const cJSON *off_grid = cJSON_GetArrayItem(sp_json_get(result, "off_grid_sizes"), 0);
    bool skipped = false;
    for (const cJSON *size = sp_json_get(result, "sizes")->child; size && candidate;
         size = size->next, candidate = candidate->next) {
        off_grid = print_off_grid(result, off_grid, sp_json_number(size, "size"));
        printf("%7.0f", sp_json_number(size, "size"));
        print_pair(size);
        printf(" %8.3f %6.1f%%%s\n", sp_json_number(candidate, "score"),
               100 * sp_json_number(candidate, "regret"),
               sp_json_number(size, "size") == sp_json_number(result, "value") ? " <- T"
               : sp_json_true(candidate, "unsafe")                             ? " unsafe"
                                                                               : "");
        skipped |= !sp_json_true(size, "measured");
    }
    print_off_grid(result, off_grid, HUGE_VAL);
    if (skipped)
        puts("Sizes without times were skipped; their faster path is inferred.");
}

static void print_sweep_summary(const cJSON *result) {
    const cJSON *range = sp_json_get(result, "range"), *gain = sp_json_get(result, "gain");
    double low = sp_json_number(range, "low"), high = sp_json_number(range, "high");
    printf("  Verdict: %s. ", sp_json_text(result, "verdict"));
    if (low < high)
        printf("The noise cannot tell T from %.0f to %.0f apart.\n", low, high);
    else
        puts("The noise leaves no doubt between it and its neighbours.");
    if (!gain)
        return;
    printf("  Gain over the previous T: %.2fx on average over the sweep",
           sp_json_number(gain, "mean"));
    if (sp_json_number(gain, "best") > 1)
        printf(", %.2fx at size %.0f", sp_json_number(gain, "best"),
               sp_json_number(gain, "best_size"));
    puts(".");
}

static void print_workload(const cJSON *result) {
    const cJSON *shapes = sp_json_get(result, "shapes"), *totals = sp_json_get(result, "total_ms"),
                *shape;
    printf("%9s %11s %8s %11s %8s  %-10s %s\n", "count", "indirect ms", "GFLOPS", "direct ms",
           "GFLOPS", "faster", "call");
    int count = 0;
    cJSON_ArrayForEach(shape, shapes) {
        if (count++ >= SHAPES_SHOWN)
            continue;
        printf("%9.0f", sp_json_number(shape, "count"));
        print_pair(shape);
        printf(" %s", sp_json_text(shape, "label"));
        if (sp_json_get(shape, "mirrored_ms"))
            printf(" (mirrored: %.3f ms)", sp_json_number(shape, "mirrored_ms"));
        if (sp_json_get(shape, "alternative"))
            printf(" (on an alternative: %.3f ms)",
                   sp_json_number(sp_json_get(shape, "alternative"), "ms"));
        if (sp_json_get(shape, "gemv_ms"))
            printf(" (as GEMV: %.3f ms)", sp_json_number(shape, "gemv_ms"));
        putchar('\n');
    }
    if (count > SHAPES_SHOWN)
        printf("and %d lighter shapes, which --json lists\n", count - SHAPES_SHOWN);
    printf("\nShapes timed: %d, with %.1f%% of the workload's arithmetic. Their total time:\n",
           count, 100 * sp_json_number(result, "covered"));
    static const char *const lines[][2] = {{"previous", "under the previous T"},
                                           {"single", "under the best single T"},
                                           {"per_shape", "with the best path per shape"}};
    for (size_t i = 0; i < SP_COUNT(lines); i++)
        printf("  %-30s %12.3f ms\n", lines[i][1], sp_json_number(totals, lines[i][0]));
    if (sp_json_number(totals, "with_gemv") < sp_json_number(totals, "per_shape"))
        printf("  %-30s %12.3f ms\n", "with GEMV where it is faster",
               sp_json_number(totals, "with_gemv"));
    if (sp_json_number(totals, "best") < sp_json_number(totals, "with_gemv"))
        printf("  %-30s %12.3f ms\n", "with every other variant too",
               sp_json_number(totals, "best"));
}

static void print_candidates(const cJSON *result) {
    const cJSON *candidates = sp_json_get(result, "candidates"), *candidate;
    printf("%7s %11s %8s\n", "block", "ms", "GFLOPS");
    cJSON_ArrayForEach(candidate, candidates) {
        printf("%7.0f", sp_json_number(candidate, "value"));
        print_time(candidate, "time");
        putchar('\n');
    }
}

/* The speed-up is over the line's other tuned kernels, and so not over stock CLBlast. */
static void print_winner(const char *title, const cJSON *winner, bool verbose) {
    const cJSON *parameters = sp_json_get(winner, "parameters"), *value;
    if (sp_json_get(winner, "gflops"))
        printf("  %s, %.1f GFLOPS", title, sp_json_number(winner, "gflops"));
    else
        printf("  %s, %.3f ms", title, sp_json_number(winner, "ms"));
    if (sp_json_true(winner, "untouched"))
        fputs(": CLBlast's own parameters", stdout);
    else if (verbose && sp_json_get(winner, "speedup"))
        printf(", %.2fx this kernel with CLBlast's own parameters:",
               sp_json_number(winner, "speedup"));
    else
        putchar(':');
    cJSON_ArrayForEach(value, parameters) printf(" %s=%.0f", value->string, value->valuedouble);
    putchar('\n');
}

static void print_counts(const cJSON *step) {
    const cJSON *reasons = sp_json_get(step, "reasons"), *winners = sp_json_get(step, "winners"),
                *item;
    if (sp_json_get(step, "evaluations"))
        printf("  Candidates: %.0f, chosen by the search\n", sp_json_number(step, "evaluations"));
    else
        printf("  Candidates: %.0f valid, %.0f duplicates, %.0f rejected\n",
               sp_json_number(step, "valid"), sp_json_number(step, "duplicates"),
               sp_json_number(step, "rejected"));
    cJSON_ArrayForEach(item, reasons)
        printf("  %7.0f rejected: %s\n", item->valuedouble, item->string);
    if (!winners)
        printf("  Estimated time: roughly %.0f s from a cold kernel cache\n",
               sp_json_number(step, "estimated_s"));
    else
        printf("  Dropped early: %.0f. Wrong: %.0f. Crashed, hung or failed: %.0f.\n",
               sp_json_number(step, "dropped"), sp_json_number(step, "wrong"),
               sp_json_number(step, "failed"));
}

static void print_step(const cJSON *step, bool verbose) {
    const cJSON *winners = sp_json_get(step, "winners"), *item;
    printf("\nstep %.0f, precision %s: ", sp_json_number(step, "step"),
           sp_json_text(step, "precision"));
    terminal_put(stdout, sp_json_text(step, "name"));
    printf(" (%s)\n", sp_json_text(step, "kernel"));
    if (verbose || sp_json_number(step, "wrong") + sp_json_number(step, "failed") > 0)
        print_counts(step);
    cJSON_ArrayForEach(item, winners) print_winner("Winner", item, verbose);
    if (sp_json_get(step, "fallback"))
        print_winner("Best that is right on every routine", sp_json_get(step, "fallback"), verbose);
}

static void print_value(const cJSON *result, bool verbose) {
    const char *kind = sp_json_text(result, "kind");
    bool sweep = strcmp(kind, "sweep") == 0, workload = strcmp(kind, "workload") == 0;
    if (workload)
        printf("\nworkload, precision %s\n", sp_json_text(result, "precision"));
    else
        printf("\n%s\n", sp_json_text(result, "label"));
    if (verbose && sweep) {
        print_sizes(result);
        print_chart(result);
    } else if (verbose && workload) {
        print_workload(result);
    } else if (verbose) {
        print_candidates(result);
    } else if (workload) {
        printf("Shapes timed: %d, with %.1f%% of the workload's arithmetic.\n",
               cJSON_GetArraySize(sp_json_get(result, "shapes")),
               100 * sp_json_number(result, "covered"));
    }
    if (cJSON_IsNumber(sp_json_get(result, "value"))) {
        printf("%s%s = %.0f", verbose ? "\n" : "", sp_json_text(result, "parameter"),
               sp_json_number(result, "value"));
        if (sp_json_number(result, "previous") > 0)
            printf(" (previously %.0f)", sp_json_number(result, "previous"));
        puts(sp_json_true(result, "complete") ? "" : ", incomplete");
        if (sweep && verbose)
            print_sweep_summary(result);
    }
    if (verbose && *sp_json_text(result, "stopped"))
        printf("  The search stopped because %s.\n", sp_json_text(result, "stopped"));
}

void print_result(const cJSON *result, bool verbose) {
    if (sp_json_get(result, "step"))
        print_step(result, verbose);
    else
        print_value(result, verbose);
    const cJSON *notes = sp_json_get(result, "notes"), *note;
    cJSON_ArrayForEach(note, notes) printf("  %s\n", note->valuestring);
}

void print_joint(const cJSON *joint) {
    const cJSON *parts = sp_json_get(joint, "parts"), *part;
    if (!cJSON_IsNumber(sp_json_get(joint, "value"))) {
        printf("\nNo one T for precision %s avoids every failure, so none is saved.\n",
               sp_json_text(joint, "precision"));
        return;
    }
    printf("\nThe joint T for precision %s is %.0f.\n%9s %12s  %s\n",
           sp_json_text(joint, "precision"), sp_json_number(joint, "value"), "own best",
           "loses by it", "call");
    cJSON_ArrayForEach(part, parts)
        printf("%9.0f %11.1f%%  %s\n", sp_json_number(part, "value"),
               100 * sp_json_number(part, "loss"), sp_json_text(part, "label"));
}

void print_comparison(const cJSON *rows) {
    static const char *const keys[] = {"stock_ms", "tuned_ms", "speedup"};
    const cJSON *row;
    if (rows)
        printf("\n%10s %10s %10s  %s\n", "stock ms", "tuned ms", "speed-up",
               "call, measured afresh");
    cJSON_ArrayForEach(row, rows) {
        for (size_t i = 0; i < SP_COUNT(keys); i++)
            if (sp_json_get(row, keys[i]))
                printf("%10.*f ", i < 2 ? 3 : 2, sp_json_number(row, keys[i]));
            else
                printf("%10s ", "-");
        printf(" %s%s\n", sp_json_text(row, "label"),
               sp_json_true(row, "left_to_stock") ? " (left to stock CLBlast)" : "");
    }
}
