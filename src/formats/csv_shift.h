/* Where commas separate the cells, an unquoted 1,280 becomes two cells and shifts the rest of its
 * row. If the header has room to spare, only the other rows can show that this has happened. */
#ifndef SP_FORMATS_CSV_SHIFT_H
#define SP_FORMATS_CSV_SHIFT_H

#include "formats/csv_header.h"

/* All zeros has seen no row. */
typedef struct sp_csv_shift {
    size_t shortest; /* the least extent of any row */
    bool any_clear;  /* some row cannot have been shifted */
    /* The first of the longest rows that could have been. */
    size_t line, extent;
    char number[2 * SP_CELL_SIZE];
} sp_csv_shift;

/* Refuses a row that is plainly shifted, and takes note of any other. */
sp_status sp_csv_shift_observe(sp_csv_shift *shift, const sp_csv_header *header,
                               const sp_cells *row, size_t line, sp_error *error);
/* After the last row. A failure is about `shift->line`. */
sp_status sp_csv_shift_settle(const sp_csv_shift *shift, const sp_csv_header *header,
                              sp_error *error);

#endif
