/* Where commas separate the cells, an unquoted 1,280 becomes two cells and shifts the rest of its
 * row. If the header has room to spare, only the other rows can show that this has happened. */
#ifndef SP_BASE_FORMATS_CSV_SHIFT_H
#define SP_BASE_FORMATS_CSV_SHIFT_H

#include "base/formats/csv_header.h"

/* Start with a zeroed struct. */
typedef struct sp_csv_shift {
    size_t shortest; /* the least extent of any row */
    bool any_clear;  /* some row cannot have been shifted */
    /* The first of the longest rows that could have been. */
    size_t line, extent;
    char number[2 * SP_CELL_SIZE];
} sp_csv_shift;

/* Refuses a row that is clearly shifted. A row that only might be is remembered for
 * sp_csv_shift_settle. */
sp_status sp_csv_shift_observe(sp_csv_shift *shift, const sp_csv_header *header,
                               const sp_cells *row, size_t line, sp_error *error);
/* Call this after the last row. It fails if the other rows show that the one at `shift->line` was
 * shifted. */
sp_status sp_csv_shift_settle(const sp_csv_shift *shift, const sp_csv_header *header,
                              sp_error *error);

#endif
