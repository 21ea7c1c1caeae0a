#include "report/tables.h"

#include "base/formats/json.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { CELL = 256, SHAPES_IN_TERMINAL = 40, SHAPES_IN_REPORT = 400 };
#define PAIR_COLUMNS "        indirect ms (GFLOPS)", "          direct ms (GFLOPS)", "    faster"

static const cJSON *member(const cJSON *object, const char *path, const char *suffix) {
    char key[64];
    sp_text_format(key, sizeof key, "%s_%s", path, suffix);
    return sp_json_get(object, key);
}

static void time_cell(const cJSON *item, const char *path, char cell[CELL]) {
    static const char *const outcomes[][2] = {
        {"out_of_reach", "not timed"}, {"failed", "failed"}, {"wrong", "wrong"}};
    sp_text_copy(cell, CELL, "skipped");
    for (size_t i = 0; i < SP_COUNT(outcomes); i++) {
        const char *cause = cJSON_GetStringValue(member(item, path, outcomes[i][0]));
        if (cause)
            sp_text_format(cell, CELL, "%s: %s", outcomes[i][1], cause);
    }
    const cJSON *ms = member(item, path, "ms");
    if (ms)
        sp_text_format(cell, CELL, "%.3f to %.3f (%.1f)", ms->valuedouble,
                       cJSON_GetNumberValue(member(item, path, "max_ms")),
                       cJSON_GetNumberValue(member(item, path, "gflops")));
}

/* Fills the first four cells: the item's number of that name, its two times and its faster path. */
static void pair_row(const sp_page *page, const cJSON *item, const char *key, char cells[][CELL],
                     size_t count) {
    const char *faster = sp_json_text(item, "faster"), *row[SP_TABLE_COLUMNS];
    sp_text_format(cells[0], CELL, "%.0f", sp_json_number(item, key));
    time_cell(item, "indirect", cells[1]);
    time_cell(item, "direct", cells[2]);
    sp_text_format(cells[3], CELL, cJSON_IsFalse(sp_json_get(item, "measured")) ? "(%s)" : "%s",
                   *faster ? faster : "neither");
    for (size_t i = 0; i < count; i++)
        row[i] = cells[i];
    sp_page_row(page, row, count);
}

/* A size off the grid is no candidate. */
static void size_row(const sp_page *page, const cJSON *result, const cJSON *size,
                     const cJSON *candidate) {
    char cells[7][CELL] = {[4] = "-", [5] = "-"};
    if (candidate) {
        sp_text_format(cells[4], CELL, "%.3f", sp_json_number(candidate, "score"));
        sp_text_format(cells[5], CELL, "%.1f%%", 100 * sp_json_number(candidate, "regret"));
    }
    sp_text_copy(cells[6], CELL,
                 sp_json_number(size, "size") == sp_json_number(result, "value") ? "<- T"
                 : sp_json_true(candidate, "unsafe")                             ? "unsafe"
                                                                                 : "");
    pair_row(page, size, "size", cells, SP_COUNT(cells));
}

static void write_sweep(const sp_page *page, const cJSON *result) {
    const cJSON *candidate = cJSON_GetArrayItem(sp_json_get(result, "candidates"), 0),
                *off_grid = cJSON_GetArrayItem(sp_json_get(result, "off_grid_sizes"), 0),
                *size = cJSON_GetArrayItem(sp_json_get(result, "sizes"), 0),
                *range = sp_json_get(result, "range"), *gain = sp_json_get(result, "gain");
    sp_page_table(page, "Times of every size",
                  (const char *[]){" size", PAIR_COLUMNS, "  score", "regret", "", NULL});
    while (size || off_grid) {
        if (off_grid &&
            (!size || sp_json_number(off_grid, "size") < sp_json_number(size, "size"))) {
            size_row(page, result, off_grid, NULL);
            off_grid = off_grid->next;
        } else if (size) {
            size_row(page, result, size, candidate);
            size = size->next;
            candidate = candidate ? candidate->next : NULL;
        }
    }
    sp_page_table_end(page, true);
    sp_page_block(page, 0, "A faster path in parentheses is inferred.");
    if (range)
        sp_page_block(page, 0, "Verdict: %s. The noise cannot tell T from %.0f to %.0f apart.",
                      sp_json_text(result, "verdict"), sp_json_number(range, "low"),
                      sp_json_number(range, "high"));
    if (gain)
        sp_page_block(
            page, 0,
            "Gain over the previous T: %.2fx on average over the sweep, and %.2fx at best.",
            sp_json_number(gain, "mean"), fmax(sp_json_number(gain, "best"), 1));
}

static void write_workload(const sp_page *page, const cJSON *result) {
    static const char *const others[][2] = {{"mirrored_ms", "mirrored"}, {"gemv_ms", "as GEMV"}},
                             *const totals[][2] = {{"previous", "under the previous T"},
                                                   {"single", "under the best single T"},
                                                   {"per_shape", "with the best path per shape"},
                                                   {"best", "with the best variant per shape"}};
    const cJSON *shapes = sp_json_get(result, "shapes"), *shape;
    int count = 0, most = page->markup == SP_PLAIN_TEXT ? SHAPES_IN_TERMINAL : SHAPES_IN_REPORT;
    sp_page_table(page, NULL, (const char *[]){"    count", PAIR_COLUMNS, "call", NULL});
    cJSON_ArrayForEach(shape, shapes) {
        char cells[5][CELL];
        sp_text_copy(cells[4], CELL, sp_json_text(shape, "label"));
        for (size_t i = 0; i < SP_COUNT(others); i++)
            if (sp_json_get(shape, others[i][0]))
                sp_text_append(cells[4], CELL, " (%s: %.3f ms)", others[i][1],
                               sp_json_number(shape, others[i][0]));
        if (sp_json_get(shape, "alternative"))
            sp_text_append(cells[4], CELL, " (on an alternative: %.3f ms)",
                           sp_json_number(sp_json_get(shape, "alternative"), "ms"));
        if (count++ < most)
            pair_row(page, shape, "count", cells, SP_COUNT(cells));
    }
    sp_page_table_end(page, false);
    if (count > most)
        sp_page_block(page, 0, "%d lighter shapes are left out; tune --json lists them.",
                      count - most);
    sp_page_block(page, 0,
                  "Shapes timed: %d, with %.1f%% of the workload's arithmetic. Their total time:",
                  count, 100 * sp_json_number(result, "covered"));
    for (size_t i = 0; i < SP_COUNT(totals); i++) {
        const cJSON *ms = sp_json_get(sp_json_get(result, "total_ms"), totals[i][0]);
        if (ms)
            sp_page_block(page, 0, "  %.3f ms %s", ms->valuedouble, totals[i][1]);
    }
}

static void write_blocks(const sp_page *page, const cJSON *result) {
    const cJSON *candidates = sp_json_get(result, "candidates"), *candidate;
    sp_page_table(page, NULL, (const char *[]){"block size", "ms (GFLOPS)", NULL});
    cJSON_ArrayForEach(candidate, candidates) {
        char cells[2][CELL];
        sp_text_format(cells[0], CELL, "%.0f", sp_json_number(candidate, "value"));
        time_cell(candidate, "time", cells[1]);
        sp_page_row(page, (const char *[]){cells[0], cells[1]}, 2);
    }
    sp_page_table_end(page, false);
}

void sp_tables_write(const sp_page *page, const cJSON *result) {
    const char *kind = sp_json_text(result, "kind");
    if (strcmp(kind, "sweep") == 0)
        write_sweep(page, result);
    else if (strcmp(kind, "workload") == 0)
        write_workload(page, result);
    else
        write_blocks(page, result);
}
