#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/runs.h"
#include "cli/terminal.h"
#include "report/junit.h"

#include <string.h>

enum { FAILURES_SHOWN = 10, LINE = 4096 };

static void put_line(const char *line) {
    terminal_put(stdout, line);
    putchar('\n');
}

static void print_sides(const cJSON *document) {
    static const char *const sides[] = {"old", "new"};
    char line[LINE];
    for (size_t i = 0; i < SP_COUNT(sides); i++) {
        const cJSON *side = sp_json_get(document, sides[i]);
        sp_text_format(line, LINE, "%s: %s", i ? "New" : "Old", sp_json_text(side, "source"));
        if (*sp_json_text(side, "started"))
            sp_text_append(line, LINE, ", %.10s, on %s", sp_json_text(side, "started"),
                           sp_json_text(side, "device"));
        put_line(line);
    }
    const cJSON *facts = sp_json_get(document, "provenance"), *fact;
    cJSON_ArrayForEach(fact, facts) {
        sp_text_format(line, LINE, "  %s changed from '%s' to '%s'", sp_json_text(fact, "fact"),
                       sp_json_text(fact, "old"), sp_json_text(fact, "new"));
        put_line(line);
    }
}

static void print_ratios(const cJSON *items, const char *title) {
    const cJSON *item;
    if (cJSON_GetArraySize(items))
        printf("\n%21s %7s %14s  %-7s %-9s %s\n",
               sp_json_get(items->child, "old_ms") ? "old ms     new ms" : "", "new/old",
               "95% interval", "verdict", "path", title);
    cJSON_ArrayForEach(item, items) {
        char line[LINE];
        if (sp_json_get(item, "old_ms"))
            printf("%10.3f %10.3f", sp_json_number(item, "old_ms"), sp_json_number(item, "new_ms"));
        else
            printf("%15.0f cases", sp_json_number(item, "cases"));
        sp_text_format(line, LINE, " %7.2f %6.2f to %4.2f  %-7s %-9s %s",
                       sp_json_number(item, "ratio"), sp_json_number(item, "low"),
                       sp_json_number(item, "high"), sp_json_text(item, "verdict"),
                       sp_json_text(item, "path"), sp_json_text(item, "label"));
        put_line(line);
    }
}

static void print_failures(const cJSON *failures) {
    const cJSON *failure;
    int count = 0;
    cJSON_ArrayForEach(failure, failures) {
        char line[LINE];
        sp_text_format(line, LINE, "  %s, %s path%s: %s", sp_json_text(failure, "case"),
                       sp_json_text(failure, "path"),
                       sp_json_true(failure, "in_both_runs") ? "" : " (not tried in the old run)",
                       sp_json_text(failure, "cause"));
        if (count++ < FAILURES_SHOWN)
            put_line(line);
    }
    if (count > FAILURES_SHOWN)
        printf("  and %d more, which --json lists\n", count - FAILURES_SHOWN);
}

static void print_comparison(const cJSON *document) {
    double old = sp_json_number(sp_json_get(document, "old"), "value"),
           new = sp_json_number(sp_json_get(document, "new"), "value");
    const cJSON *failures = sp_json_get(document, "new_failures");
    print_sides(document);
    print_ratios(sp_json_get(document, "cases"), "call");
    print_ratios(sp_json_get(document, "paths"), "all calls of");
    putchar('\n');
    if (old > 0 && new > 0)
        printf(old == new ? "T stays %.0f.\n" : "T changes from %.0f to %.0f.\n", old, new);
    printf("Failures: %d new, %d as before, %d gone.\n", cJSON_GetArraySize(failures),
           cJSON_GetArraySize(sp_json_get(document, "old_failures")),
           cJSON_GetArraySize(sp_json_get(document, "gone_failures")));
    print_failures(failures);
    if (cJSON_GetArraySize(sp_json_get(document, "paths")))
        printf("%s slower beyond the noise and the tolerance of %g%%.\n",
               sp_json_true(document, "slower") ? "The new run is" : "Nothing is",
               100 * sp_json_number(document, "tolerance"));
}

static sp_status judge(const cJSON *document, sp_error *error) {
    int failures = cJSON_GetArraySize(sp_json_get(document, "new_failures"));
    if (failures)
        return sp_fail(error, SP_WRONG_RESULT, "%d case%s a wrong result or none", failures,
                       failures == 1 ? " newly gives" : "s newly give");
    return sp_json_true(document, "slower")
               ? sp_fail(error, SP_SLOWER,
                         "the new run is slower; if every path is, make sure that the machine was "
                         "idle and cool in both runs")
               : SP_OK;
}

sp_status command_compare(const arguments *args, sp_error *error) {
    cJSON *document = sp_json_document();
    sp_status status = output_check_junit(args, error);
    if (status == SP_OK)
        status = runs_compare(args, document, error);
    if (status == SP_OK && args->values[OPT_JSON])
        status = sp_json_print(stdout, document, error);
    else if (status == SP_OK)
        print_comparison(document);
    if (status == SP_OK)
        status = output_junit(args, sp_junit_comparison, document, error);
    if (status == SP_OK)
        status = judge(document, error);
    cJSON_Delete(document);
    return status;
}
