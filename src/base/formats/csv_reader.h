/* What a reader of one kind of table asks for, and the rows that it is given. */
#ifndef SP_BASE_FORMATS_CSV_READER_H
#define SP_BASE_FORMATS_CSV_READER_H

#include "base/formats/csv_number.h"

enum { SP_CSV_COLUMNS = 24 };

/* The two lists are of lower-case letters and digits, with spaces between the items. Either may be
 * NULL. */
typedef struct sp_csv_column {
    const char *name;
    /* Other names. Where a header has several of them, the earliest counts. */
    const char *spellings;
    /* Names that may mean something else, such as "type". The column's first value decides. */
    const char *guesses;
} sp_csv_column;

typedef struct sp_csv_row {
    /* By the caller's numbering: trimmed, empty if the cell is, NULL if the column is absent. */
    const char *cells[SP_CSV_COLUMNS];
    sp_numbers *numbers; /* for reading them; it also has the row's line */
} sp_csv_row;

typedef struct sp_csv_reader {
    const sp_csv_column *columns; /* ends with one that has no name */
    size_t required;              /* the first so many must be in the header, and hold numbers */
    unsigned excused;             /* the bit set of those among them that the header may lack */
    size_t path_column;           /* whose cells may be as long as a path; 0 for none */
    bool fractions;               /* whether those numbers may have decimals */
    sp_status (*visit)(void *context, const sp_csv_row *row, sp_error *error);
    /* Whether the text is clearly a value of that column. Only guesses need this. */
    bool (*fits)(size_t column, const char *text);
    /* Hears each line of one cell above or between the rows. May be NULL. */
    void (*title)(void *context, const char *text);
    void *context;
    /* Hears what was not read: columns, lines, and all that follows the table. */
    const sp_listener *listener;
    bool headless;     /* set by a failure to find anything like a header */
    bool lacks_column; /* set if the nearest thing to a header lacks a required column */
} sp_csv_reader;

#endif
