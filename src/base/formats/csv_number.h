/* The numbers of a table. "1,250" and "1.250" are each 1250 in one country and 1.25 in another, so
 * they count only where the rest of the table shows which is meant. */
#ifndef SP_BASE_FORMATS_CSV_NUMBER_H
#define SP_BASE_FORMATS_CSV_NUMBER_H

#include "base/error.h"

#include <stddef.h>

enum { SP_CELL_SIZE = 64 };

/* What one table's numbers have shown so far. The caller sets the first two, and zeroes the rest.
 */
typedef struct sp_numbers {
    char separator;
    size_t line;
    char decimal_mark; /* from a number that leaves no doubt, such as 0,5 */
    bool unmarked;     /* a number that could have had decimals had none */
    /* The first number that could have a thousands separator: with a point, and with a comma. */
    struct sp_doubt {
        size_t line;
        const char *name;
        char text[SP_CELL_SIZE];
    } doubts[2];
} sp_numbers;

/* Whether the cell is meant as a number, however badly that is written. */
bool sp_cell_is_numeric(const char *text);
bool sp_cell_is_digits(const char *text);

/* `name` is the column's, and must outlive `numbers`. */
sp_status sp_number_real(sp_numbers *numbers, const char *name, const char *text, double *value,
                         sp_error *error);
/* Takes 32, 32.0 and 3.2e1, from `least` up. */
sp_status sp_number_whole(sp_numbers *numbers, const char *name, const char *text, double least,
                          double *value, sp_error *error);
/* After the last row, refuses a number that is still in doubt, and sets `line` to its line. */
sp_status sp_numbers_settle(sp_numbers *numbers, sp_error *error);

#endif
