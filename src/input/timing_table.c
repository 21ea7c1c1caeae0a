#include "input/timing_table.h"

#include "base/array.h"
#include "base/formats/colour.h"
#include "base/formats/csv.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE, INDIRECT_MS, DIRECT_MS, COLUMNS };
static const sp_csv_column columns[COLUMNS + 1] = {
    {.name = "size"}, {.name = "indirect_ms"}, {.name = "direct_ms"}};
static const double LEAST_MS = 1e-9, MOST_MS = 1e12;

typedef struct table {
    sp_sweep *sweep;
    sp_index sizes;
    /* In CLBlast's printed table, the cell beside each time of the current row. */
    const char *gflops[COLUMNS];
} table;

/* How far a printed number can be from the true one. */
static double rounding_of(const char *text) {
    const char *mark = strpbrk(text, ".,");
    return 0.5 * pow(10, mark ? -(double)strspn(mark + 1, "0123456789") : 0);
}

/* CLBlast prints a time twice: as ms with two decimals, and as 2 n^3 / time in GFLOPS with one. On
 * a fast device only the second has the digits. This takes the finer of the two, within the bounds
 * that the other sets. If they contradict each other, the ms stand. */
static double refine(double ms, const char *ms_text, const char *gflops_text, double size) {
    char text[SP_CELL_SIZE];
    double gflops, work = 2 * size * size * size / 1e6;
    sp_text_copy(text, sizeof text, gflops_text);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    if (!sp_text_to_real(text, &gflops) || gflops <= 0)
        return ms;
    double ms_error = rounding_of(ms_text), gflops_error = rounding_of(text);
    double low = fmax(ms - ms_error, work / (gflops + gflops_error)),
           high = fmin(ms + ms_error, work / (gflops - gflops_error));
    if (low > high)
        return ms;
    double finer = gflops_error * ms < ms_error * gflops ? work / gflops : ms;
    return fmin(fmax(finer, low), high);
}

static sp_status add_time(const table *t, const sp_csv_row *row, size_t column, sp_point *point,
                          sp_error *error) {
    sp_series *series = &point->series[column == DIRECT_MS ? SP_DIRECT : SP_INDIRECT];
    const char *text = row->cells[column];
    double ms = -1;
    if (*text)
        SP_TRY(sp_number_real(row->numbers, columns[column].name, text, &ms, error));
    /* CLBlast writes -1 for a failure. */
    if (ms == -1)
        return sp_series_add(series, SP_BROKE, 0, "the table has no time", error);
    if (t->gflops[column])
        ms = refine(ms, text, t->gflops[column], point->size);
    if (ms < LEAST_MS || ms > MOST_MS)
        return sp_fail(
            error, SP_BAD_INPUT,
            "%s '%s' is not a time in ms above zero; leave the cell empty for a failed sample",
            columns[column].name, text);
    return sp_series_add(series, SP_PASSED, ms, "", error);
}

static sp_status add_row(void *context, const sp_csv_row *row, sp_error *error) {
    table *t = context;
    double number;
    SP_TRY(sp_number_whole(row->numbers, "size", row->cells[SIZE], 1, &number, error));
    if (number >= SP_THRESHOLD_MAX)
        return sp_fail(error, SP_BAD_INPUT, "size '%s' is not a whole number from 1 to %u",
                       row->cells[SIZE], SP_THRESHOLD_MAX - 1);
    uint32_t size = (uint32_t)number;
    size_t at = sp_index_find(&t->sizes, t->sweep->points, &size);
    if (at == SP_ABSENT) {
        at = t->sweep->count;
        SP_TRY(sp_sweep_add(t->sweep, size, error));
        if (!sp_index_add(&t->sizes, t->sweep->points))
            return sp_fail_memory(error);
    }
    SP_TRY(add_time(t, row, INDIRECT_MS, &t->sweep->points[at], error));
    return add_time(t, row, DIRECT_MS, &t->sweep->points[at], error);
}

/* A row of CLBlast's table: "| size || ms | GFLOPS || ms | GFLOPS || score |". Pasting may add a
 * prefix or halve the bars. Its other tables, one per path, have fewer numbers and are passed over.
 */
static sp_status add_printed_row(table *t, char *line, sp_numbers *numbers, sp_error *error) {
    static const char *const unmeasured[] = {"inf", "nan", "-inf", "-nan", NULL};
    const char *cells[7];
    size_t count = 0, known = t->sweep->count;
    bool doubled = strstr(line, "||") != NULL;
    for (char *rest = line; rest && count < SP_COUNT(cells);) {
        char *cell = sp_text_trim(strsep(&rest, "|"));
        if (sp_cell_is_numeric(cell) || sp_words_find(unmeasured, cell) >= 0)
            cells[count++] = cell;
    }
    if (count < (doubled ? 1U : 5U) || count > 6)
        return SP_OK;
    if (count < 6)
        return sp_fail(error, SP_BAD_INPUT,
                       "the row has %zu of the 6 numbers that CLBlast prints; is it cut off, or is "
                       "there other text in a cell?",
                       count);
    t->gflops[INDIRECT_MS] = cells[2];
    t->gflops[DIRECT_MS] = cells[4];
    SP_TRY(add_row(t, &(sp_csv_row){{cells[0], cells[1], cells[3]}, numbers}, error));
    if (t->sweep->count == known)
        return sp_fail(error, SP_BAD_INPUT,
                       "a second table starts here, perhaps of another precision; keep one table "
                       "per file");
    return SP_OK;
}

static sp_status parse_printed(const char *text, table *t, sp_error *error) {
    sp_numbers numbers = {.separator = '|'};
    sp_status status = SP_OK;
    for (; *text && status == SP_OK; text += sp_text_line_length(text)) {
        if (++numbers.line > SP_CSV_ROWS_MAX)
            return sp_fail(error, SP_BAD_INPUT, "more than the limit of %d rows", SP_CSV_ROWS_MAX);
        const char *bar = text + strcspn(text, "|\r\n");
        char line[256];
        size_t length = strcspn(bar, "\r\n");
        sp_text_copy(line, length < sizeof line ? length + 1 : sizeof line, bar);
        status = add_printed_row(t, line, &numbers, error);
    }
    if (status == SP_OK)
        status = sp_numbers_settle(&numbers, error);
    if (status != SP_OK)
        sp_error_prefix(error, "line %zu", numbers.line);
    return status;
}

static int compare_points(const void *a, const void *b) {
    uint32_t x = ((const sp_point *)a)->size, y = ((const sp_point *)b)->size;
    return (x > y) - (x < y);
}

sp_status sp_timing_table_parse(const char *text, const sp_listener *listener, sp_sweep *sweep,
                                sp_error *error) {
    *sweep = (sp_sweep){.pattern.precision = SP_SINGLE};
    char *plain = sp_without_colour(text);
    if (!plain)
        return sp_fail_memory(error);
    table t = {.sweep = sweep,
               .sizes = {.item_size = sizeof(sp_point), .key_size = sizeof(uint32_t)}};
    sp_csv_reader reader = {.columns = columns,
                            .required = COLUMNS,
                            .fractions = true,
                            .visit = add_row,
                            .context = &t,
                            .listener = listener};
    sp_status status = strchr(plain, '|') ? parse_printed(plain, &t, error) : SP_OK;
    if (status == SP_OK && sweep->count == 0)
        status = sp_csv_parse(plain, &reader, error);
    free(plain);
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

sp_status sp_timing_table_read(const char *path, const sp_listener *listener, sp_sweep *sweep,
                               sp_error *error) {
    char *text;
    *sweep = (sp_sweep){0};
    SP_TRY(sp_file_read(path, SP_MEGABYTES(SP_CSV_MEGABYTES), &text, error));
    sp_status status = sp_timing_table_parse(text, listener, sweep, error);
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
    fputs(SP_TIMING_HEADER, out);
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
