/* Which of a table's columns is which of the reader's. */
#ifndef SP_BASE_FORMATS_CSV_HEADER_H
#define SP_BASE_FORMATS_CSV_HEADER_H

#include "base/formats/csv_reader.h"

enum { SP_CELLS_MAX = 1024, SP_NO_COLUMN = -1 };

/* One line of a table. A cell that is too long is cut. */
typedef struct sp_cells {
    char text[SP_CELLS_MAX][SP_CELL_SIZE];
    bool cut[SP_CELLS_MAX];
    size_t count;
    size_t filled;         /* one past the last cell with text */
    size_t texts, numeric; /* how many have text, and how many of those are numbers */
} sp_cells;

typedef struct sp_csv_header {
    const sp_csv_reader *reader;
    sp_cells names;
    int positions[SP_CSV_COLUMNS]; /* of the reader's columns */
    bool has_values[SP_CELLS_MAX];
} sp_csv_header;

/* Keeps the letters and digits in lower case, so that "Indirect (ms)" equals indirect_ms. */
void sp_cell_key(const char *text, char key[SP_CELL_SIZE]);
/* The key's place among words with spaces between them, or -1. The list may be NULL. */
int sp_key_rank(const char *list, const char *key);

/* How many of the required columns the line names. `*lacking` is the first that it does not. */
size_t sp_csv_count_required(const sp_csv_reader *reader, const sp_cells *line,
                             const char **lacking);
sp_status sp_csv_header_take(sp_csv_header *header, const sp_cells *line, sp_error *error);
/* Whether the line names the same columns in the same places. */
bool sp_csv_header_repeats(const sp_csv_header *header, const sp_cells *line);
/* Takes note of a row of data. A column's first value settles the guess about it. */
void sp_csv_header_observe(sp_csv_header *header, const sp_cells *row);
bool sp_csv_header_uses(const sp_csv_header *header, size_t position);
/* Names every ignored column to the reader's listener. */
void sp_csv_header_explain(const sp_csv_header *header);
/* A header that would suit a row of data. */
void sp_csv_header_suggest(const sp_csv_reader *reader, const sp_cells *row, char separator,
                           char *text, size_t size);

#endif
