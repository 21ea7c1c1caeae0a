#include "cli/print.h"

#include "base/formats/json.h"
#include "cli/terminal.h"
#include "report/tables.h"

#include <string.h>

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
    terminal_print("\nstep %.0f, precision %s: %s (%s)\n", sp_json_number(step, "step"),
                   sp_json_text(step, "precision"), sp_json_text(step, "name"),
                   sp_json_text(step, "kernel"));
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
    size_t widths[SP_TABLE_COLUMNS];
    if (verbose)
        sp_tables_write(&(sp_page){stdout, SP_PLAIN_TEXT, widths}, result);
    else if (workload)
        printf("Shapes timed: %d, with %.1f%% of the workload's arithmetic.\n",
               cJSON_GetArraySize(sp_json_get(result, "shapes")),
               100 * sp_json_number(result, "covered"));
    if (verbose && sweep)
        print_chart(result);
    if (cJSON_IsNumber(sp_json_get(result, "value"))) {
        printf("%s%s = %.0f", verbose ? "\n" : "", sp_json_text(result, "parameter"),
               sp_json_number(result, "value"));
        if (sp_json_number(result, "previous") > 0)
            printf(" (previously %.0f)", sp_json_number(result, "previous"));
        puts(sp_json_true(result, "complete") ? "" : ", incomplete");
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
