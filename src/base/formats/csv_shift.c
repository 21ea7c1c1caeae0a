#include "base/formats/csv_shift.h"

#include "base/text.h"

#include <string.h>

/* Whether the cell and the next could be the two halves of one number. */
static bool could_join(const sp_cells *row, size_t at) {
    const char *left = row->text[at], *right = row->text[at + 1];
    return sp_cell_is_digits(left) && *left != '0' && strlen(left) <= 3 &&
           strspn(right, "0123456789") == 3 && (!right[3] || right[3] == '.');
}

static size_t last_position(const sp_csv_header *header, size_t columns) {
    int last = 0;
    for (size_t i = 0; i < columns && header->reader->columns[i].name; i++)
        last = header->positions[i] > last ? header->positions[i] : last;
    return (size_t)last;
}

/* Whether the row looks shifted: the cell after the last required one holds a number, and the row
 * ends beyond the columns that are read. */
static bool overflows(const sp_csv_header *header, const sp_cells *row) {
    size_t next = last_position(header, header->reader->required) + 1;
    if (next >= row->filled || sp_csv_header_uses(header, row->count - 1))
        return false;
    return header->reader->fractions ? sp_cell_is_numeric(row->text[next])
                                     : sp_cell_is_digits(row->text[next]);
}

static sp_status refuse(const char *number, sp_error *error) {
    return sp_fail(error, SP_BAD_INPUT,
                   "'%s' is ambiguous: it could be two cells, or one number that shifts the rest "
                   "of the row; write numbers without thousands separators or leading zeros, and "
                   "give every row as many cells as the header has names",
                   number);
}

sp_status sp_csv_shift_observe(sp_csv_shift *shift, const sp_csv_header *header,
                               const sp_cells *row, size_t line, sp_error *error) {
    size_t last = last_position(header, SP_CSV_COLUMNS);
    char number[sizeof shift->number] = "";
    for (size_t at = 0; at <= last && at + 1 < row->filled; at++) {
        if (!could_join(row, at))
            continue;
        /* A cell such as 024 is the second half of a number, unless it is in a column of labels. */
        bool plain = *row->text[at + 1] == '0' &&
                     (sp_csv_header_uses(header, at + 1) ||
                      (sp_csv_header_uses(header, at) && at + 1 >= header->names.filled));
        if (plain || !*number)
            sp_text_format(number, sizeof number, "%s,%s", row->text[at], row->text[at + 1]);
        if (plain)
            return refuse(number, error);
    }
    /* A value in a column without a name counts as an extra cell. */
    size_t extent = row->count + (row->filled > header->names.filled);
    if (!shift->shortest || extent < shift->shortest)
        shift->shortest = extent;
    if (!*number || !overflows(header, row)) {
        shift->any_clear = true;
    } else if (extent > shift->extent) {
        shift->extent = extent;
        shift->line = line;
        sp_text_copy(shift->number, sizeof shift->number, number);
    }
    return SP_OK;
}

sp_status sp_csv_shift_settle(const sp_csv_shift *shift, const sp_csv_header *header,
                              sp_error *error) {
    size_t width = header->names.count;
    /* If every row could be shifted, only the header is left to compare with. */
    bool all_longer =
        !shift->any_clear && shift->extent > width && !sp_csv_header_uses(header, width - 1);
    return shift->extent > shift->shortest || all_longer ? refuse(shift->number, error) : SP_OK;
}
