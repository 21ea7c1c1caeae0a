#include "formats/timing_table.h"

#include "base/array.h"
#include "base/text.h"
#include "formats/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE, INDIRECT_MS, DIRECT_MS };
static const char *const columns[] = {"size", "indirect_ms", "direct_ms", NULL};
static const double LEAST_MS = 1e-9, MOST_MS = 1e12;

typedef struct table {
    sp_sweep *sweep;
    sp_index sizes;
} table;

static sp_status add_time(const sp_csv_row *row, size_t column, sp_series *series,
                          sp_error *error) {
    double ms = -1;
    if (*row->cells[column])
        SP_TRY(sp_csv_real(row, column, &ms, error));
    /* CLBlast writes -1 for a failure. */
    if (ms == -1)
        return sp_series_add(series, SP_BROKE, 0, "the table has no time", error);
    if (ms < LEAST_MS || ms > MOST_MS)
        return sp_fail(
            error, SP_BAD_INPUT,
            "%s '%s' is not a time in ms above zero; leave the cell empty for a failed sample",
            columns[column], row->cells[column]);
    return sp_series_add(series, SP_PASSED, ms, "", error);
}

static sp_status add_row(void *context, const sp_csv_row *row, sp_error *error) {
    table *t = context;
    uint64_t number;
    SP_TRY(sp_csv_whole(row, SIZE, SP_THRESHOLD_MAX - 1, &number, error));
    uint32_t size = (uint32_t)number;
    size_t at = sp_index_find(&t->sizes, t->sweep->points, &size);
    if (at == SP_ABSENT) {
        at = t->sweep->count;
        SP_TRY(sp_sweep_add(t->sweep, size, error));
        if (!sp_index_add(&t->sizes, t->sweep->points))
            return sp_fail_memory(error);
    }
    SP_TRY(add_time(row, INDIRECT_MS, &t->sweep->points[at].series[SP_INDIRECT], error));
    return add_time(row, DIRECT_MS, &t->sweep->points[at].series[SP_DIRECT], error);
}

/* A row of CLBlast's table: "| size || ms | GFLOPS || ms | GFLOPS || score |". Pasting may add a
 * prefix or halve the bars. Its other tables, one per path, have fewer numbers and are passed over.
 */
static bool printed_row(char *line, sp_csv_row *row) {
    const char *cells[7];
    size_t count = 0;
    char *rest = strchr(line, '|');
    while (rest && count < SP_COUNT(cells)) {
        char *cell = sp_text_trim(strsep(&rest, "|"));
        if (*cell && !cell[strspn(cell, "0123456789.,-einfa")])
            cells[count++] = cell;
    }
    if (count != 6)
        return false;
    row->cells[SIZE] = cells[0];
    row->cells[INDIRECT_MS] = cells[1];
    row->cells[DIRECT_MS] = cells[3];
    return true;
}

static sp_status parse_printed(const char *text, table *t, sp_error *error) {
    sp_csv_row row = {.names = columns, .separator = '|', .decimal_mark = &(char){0}};
    for (size_t number = 1; *text; number++) {
        if (number > SP_CSV_ROWS_MAX)
            return sp_fail(error, SP_BAD_INPUT, "more than the limit of %d rows", SP_CSV_ROWS_MAX);
        size_t length = strcspn(text, "\r\n"), known = t->sweep->count;
        char line[256];
        sp_text_format(line, sizeof line, "%.*s",
                       (int)(length < sizeof line ? length : sizeof line), text);
        text += sp_text_line_length(text);
        if (!printed_row(line, &row))
            continue;
        sp_status status = add_row(t, &row, error);
        if (status == SP_OK && t->sweep->count == known)
            status = sp_fail(error, SP_BAD_INPUT,
                             "a second table starts here, perhaps of another precision; keep one "
                             "table per file");
        if (status != SP_OK) {
            sp_error_prefix(error, "line %zu", number);
            return status;
        }
    }
    return SP_OK;
}

static int compare_points(const void *a, const void *b) {
    uint32_t x = ((const sp_point *)a)->size, y = ((const sp_point *)b)->size;
    return (x > y) - (x < y);
}

sp_status sp_timing_table_parse(const char *text, sp_sweep *sweep, sp_error *error) {
    *sweep = (sp_sweep){.pattern.precision = SP_SINGLE};
    table t = {sweep, {.item_size = sizeof(sp_point), .key_size = sizeof(uint32_t)}};
    sp_status status = strchr(text, '|') ? parse_printed(text, &t, error) : SP_OK;
    if (status == SP_OK && sweep->count == 0)
        status = sp_csv_parse(text, &(sp_csv_reader){columns, 3, add_row, &t}, error);
    sp_index_free(&t.sizes);
    SP_TRY(status);
    if (sweep->count == 0)
        return sp_fail(error, SP_BAD_INPUT, "the table has a header and no rows");
    qsort(sweep->points, sweep->count, sizeof *sweep->points, compare_points);
    /* One failed sample among good ones does not condemn a path. */
    for (size_t i = 0; i < sweep->count; i++)
        for (int path = 0; path < SP_PATHS; path++)
            if (sweep->points[i].series[path].good)
                sweep->points[i].series[path].outcome = SP_PASSED;
    return SP_OK;
}

sp_status sp_timing_table_read(const char *path, sp_sweep *sweep, sp_error *error) {
    char *text;
    *sweep = (sp_sweep){0};
    SP_TRY(sp_file_read(path, SP_MEGABYTES(SP_CSV_MEGABYTES), &text, error));
    sp_status status = sp_timing_table_parse(text, sweep, error);
    free(text);
    if (status != SP_OK)
        sp_error_prefix(error, "%s", path);
    return status;
}

static void write_time(FILE *out, const sp_series *series, size_t number) {
    fputc(',', out);
    if (sp_series_usable(series) && number < series->count && !isnan(series->ms[number]))
        fprintf(out, "%.6f", series->ms[number]);
}

void sp_timing_table_write(FILE *out, const sp_sweep *sweep) {
    fputs("size,indirect_ms,direct_ms\n", out);
    for (size_t i = 0; i < sweep->count; i++) {
        const sp_point *point = &sweep->points[i];
        const sp_series *series = point->series;
        for (size_t n = 0; sp_point_measured(point) &&
                           (n < series[SP_DIRECT].count || n < series[SP_INDIRECT].count);
             n++) {
            fprintf(out, "%u", point->size);
            write_time(out, &series[SP_INDIRECT], n);
            write_time(out, &series[SP_DIRECT], n);
            fputc('\n', out);
        }
    }
}
