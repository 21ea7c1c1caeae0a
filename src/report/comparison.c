/* The comparison of two runs, for the terminal and for reports. */
#include "base/formats/json.h"
#include "base/text.h"
#include "report/tables.h"

enum { CELL = 64, FAILURES_IN_TERMINAL = 10 };

/* The items are single calls, or all the calls of a path. */
static void write_ratios(const sp_page *page, const cJSON *items, bool single) {
    const cJSON *item;
    if (!cJSON_GetArraySize(items))
        return;
    sp_page_table(page, single ? "Every call" : NULL,
                  (const char *[]){single ? "    old ms to new ms" : "              timed ",
                                   "new/old", "  95% interval", "verdict", "    path",
                                   single ? "call" : "all calls of", NULL});
    cJSON_ArrayForEach(item, items) {
        char cells[3][CELL];
        if (single)
            sp_text_format(cells[0], CELL, "%.3f to %.3f", sp_json_number(item, "old_ms"),
                           sp_json_number(item, "new_ms"));
        else
            sp_text_format(cells[0], CELL, "%.0f cases", sp_json_number(item, "cases"));
        sp_text_format(cells[1], CELL, "%.2f", sp_json_number(item, "ratio"));
        sp_text_format(cells[2], CELL, "%.2f to %.2f", sp_json_number(item, "low"),
                       sp_json_number(item, "high"));
        sp_page_row(page,
                    (const char *[]){cells[0], cells[1], cells[2], sp_json_text(item, "verdict"),
                                     sp_json_text(item, "path"), sp_json_text(item, "label")},
                    6);
    }
    sp_page_table_end(page, single);
}

static void write_failures(const sp_page *page, const cJSON *document) {
    const cJSON *failures = sp_json_get(document, "new_failures"), *failure;
    int all = cJSON_GetArraySize(failures), shown = 0,
        most = page->markup == SP_PLAIN_TEXT ? FAILURES_IN_TERMINAL : all;
    sp_page_block(page, 0, "Failures: %d new, %d as before, %d gone.", all,
                  cJSON_GetArraySize(sp_json_get(document, "old_failures")),
                  cJSON_GetArraySize(sp_json_get(document, "gone_failures")));
    cJSON_ArrayForEach(failure, failures) {
        if (shown++ < most)
            sp_page_block(page, 0, "  %s, %s path%s: %s", sp_json_text(failure, "case"),
                          sp_json_text(failure, "path"),
                          sp_json_true(failure, "in_both_runs") ? ""
                                                                : " (not tried in the old run)",
                          sp_json_text(failure, "cause"));
    }
    if (all > most)
        sp_page_block(page, 0, "  and %d more, which --json lists", all - most);
}

void sp_tables_comparison(const sp_page *page, const cJSON *document) {
    const cJSON *sides[] = {sp_json_get(document, "old"), sp_json_get(document, "new")},
                *facts = sp_json_get(document, "provenance"), *fact;
    for (size_t i = 0; i < SP_COUNT(sides); i++)
        sp_page_block(page, 0,
                      *sp_json_text(sides[i], "started") ? "%s: %s, %.10s, on %s" : "%s: %s",
                      i ? "New" : "Old", sp_json_text(sides[i], "source"),
                      sp_json_text(sides[i], "started"), sp_json_text(sides[i], "device"));
    cJSON_ArrayForEach(fact, facts)
        sp_page_block(page, 0, "  %s changed from '%s' to '%s'", sp_json_text(fact, "fact"),
                      sp_json_text(fact, "old"), sp_json_text(fact, "new"));
    write_ratios(page, sp_json_get(document, "cases"), true);
    write_ratios(page, sp_json_get(document, "paths"), false);
    double old = sp_json_number(sides[0], "value"), new = sp_json_number(sides[1], "value");
    if (old > 0 && new > 0)
        sp_page_block(page, 0, old == new ? "T stays %.0f." : "T changes from %.0f to %.0f.", old,
                      new);
    write_failures(page, document);
    if (cJSON_GetArraySize(sp_json_get(document, "paths")))
        sp_page_block(page, 0, "%s slower beyond the noise and the tolerance of %g%%.",
                      sp_json_true(document, "slower") ? "The new run is" : "Nothing is",
                      100 * sp_json_number(document, "tolerance"));
}
