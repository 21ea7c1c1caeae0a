/* A measured space as CSV: a column for each parameter that varies, and ms. */
#ifndef SP_INPUT_SPACE_CSV_H
#define SP_INPUT_SPACE_CSV_H

#include "clblast/kernels.h"
#include "search/space_table.h"

/* The caller must free the table, even after a failure. */
sp_status sp_space_csv_read(const char *path, const sp_kernel *kernel, const sp_listener *listener,
                            sp_space_table *table, sp_error *error);

#endif
