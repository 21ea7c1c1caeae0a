/* The columns of a workload, and the ways in which people and tools spell their names and values.
 */
#ifndef SP_INPUT_WORKLOAD_CELLS_H
#define SP_INPUT_WORKLOAD_CELLS_H

#include "base/formats/csv_reader.h"
#include "blas/problem.h"

/* The columns that we write come first. The next holds both transposes, as in "TN". The last two
 * only tell which of CLBlast's clients printed the table. */
enum {
    SP_COLUMN_M,
    SP_COLUMN_N,
    SP_COLUMN_K,
    SP_COLUMN_COUNT,
    SP_COLUMN_ROUTINE,
    SP_COLUMN_PRECISION,
    SP_COLUMN_LAYOUT,
    SP_COLUMN_TRANSA,
    SP_COLUMN_TRANSB,
    SP_COLUMN_BATCH,
    SP_COLUMN_SIDE,
    SP_COLUMN_UPLO,
    SP_COLUMN_DIAG,
    /* In the order of the traits' bits. */
    SP_COLUMN_BETA,
    SP_COLUMN_OFFSETS,
    SP_COLUMN_PADDED,
    SP_COLUMN_PROGRAM,
    SP_COLUMN_FINGERPRINT,
    SP_COLUMN_TRANSPOSES,
    SP_COLUMN_INCREMENT,
    SP_COLUMN_BAND,
    SP_COLUMNS
};

extern const sp_csv_column sp_workload_columns[SP_COLUMNS + 1];
/* SP_FIELDS for a column that is not one field of a problem. */
extern const sp_field sp_workload_fields[SP_COLUMNS];

/* One row as it is written, which may be more than a problem can hold. */
typedef struct sp_workload_row {
    sp_problem problem;         /* without the numbers */
    double numbers[SP_COLUMNS]; /* m, n, k, count and batch */
    const char *foreign_type; /* a data type that CLBlast lacks, or NULL; borrows from the cells */
} sp_workload_row;

/* What the cells leave out comes from the pattern. */
sp_status sp_workload_row_parse(const sp_csv_row *cells, const sp_problem *pattern,
                                sp_workload_row *row, sp_error *error);
/* Whether the text is clearly a value of that column. */
bool sp_workload_cell_fits(size_t column, const char *text);

#endif
