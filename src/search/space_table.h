/* A kernel's configurations with their measured times, over which a search can be replayed. */
#ifndef SP_SEARCH_SPACE_TABLE_H
#define SP_SEARCH_SPACE_TABLE_H

#include "base/array.h"
#include "clblast/parameters.h"

/* The values of one kernel's parameters, in the order of their names. The rest is zeros. */
typedef struct sp_values {
    uint32_t of[SP_PARAMETERS_MAX];
} sp_values;

typedef struct sp_space_table {
    sp_parameters names; /* those that have a column, with the kernel's name */
    sp_values *rows;
    double *ms;     /* infinite for a configuration that failed */
    sp_index index; /* has the count */
} sp_space_table;

/* A row that is there already keeps the lower time. */
sp_status sp_space_table_add(sp_space_table *table, const sp_values *row, double ms,
                             sp_error *error);
void sp_space_table_free(sp_space_table *table);

#endif
