#include "search/space_table.h"

#include <math.h>
#include <stdlib.h>

sp_status sp_space_table_add(sp_space_table *table, const sp_values *row, double ms,
                             sp_error *error) {
    size_t at, known = table->index.count;
    table->index.item_size = table->index.key_size = sizeof *row;
    sp_values *rows = sp_index_obtain(&table->index, table->rows, row, &at);
    if (!rows)
        return sp_fail_memory(error);
    table->rows = rows;
    double *times = at == known ? sp_array_grow(table->ms, known, sizeof ms) : table->ms;
    if (!times)
        return sp_fail_memory(error);
    table->ms = times;
    times[at] = at == known ? ms : fmin(times[at], ms);
    return SP_OK;
}

void sp_space_table_free(sp_space_table *table) {
    sp_index_free(&table->index);
    free(table->rows);
    free(table->ms);
    *table = (sp_space_table){0};
}
