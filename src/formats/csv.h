/* CSV as spreadsheets save it: any of three separators, a title above the header, any letter
 * case and order of columns, extra columns, empty rows. */
#ifndef SP_FORMATS_CSV_H
#define SP_FORMATS_CSV_H

#include "base/file.h"

#include <stdint.h>

enum { SP_CSV_COLUMNS = 16, SP_CSV_ROWS_MAX = 2000000, SP_CSV_MEGABYTES = 128 };

typedef struct sp_csv_row {
    /* By the caller's numbering: trimmed, empty if the cell is, NULL if the column is absent. */
    const char *cells[SP_CSV_COLUMNS];
    const char *const *names;
    char separator;
    char *decimal_mark; /* of the file's numbers so far */
} sp_csv_row;

typedef struct sp_csv_reader {
    const char *const *names; /* ends with NULL */
    size_t required;          /* the first so many must be in the header */
    sp_status (*visit)(void *context, const sp_csv_row *row, sp_error *error);
    void *context;
} sp_csv_reader;

/* A failure's message starts with the line. */
sp_status sp_csv_parse(const char *text, const sp_csv_reader *reader, sp_error *error);
/* Both take a decimal comma unless commas separate the cells, and refuse what is ambiguous. */
sp_status sp_csv_real(const sp_csv_row *row, size_t column, double *value, sp_error *error);
sp_status sp_csv_whole(const sp_csv_row *row, size_t column, uint64_t most, uint64_t *value,
                       sp_error *error);

/* Writes a cell of outside text so that a spreadsheet cannot take it for a formula. */
void sp_csv_write_text(FILE *out, const char *text);

#endif
