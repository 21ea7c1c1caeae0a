/* A database's dispatch tables as C, for the generated header and for CLBlast's tree. */
#ifndef SP_DATABASE_FILES_TABLE_SOURCE_H
#define SP_DATABASE_FILES_TABLE_SOURCE_H

#include "database/db.h"

#include <stdio.h>

/* Writes the array switchpoint_tables, with a table for each device and precision, and before it
 * the arrays that those point to. */
sp_status sp_tables_write_c(FILE *out, const sp_db *db, const sp_listener *listener,
                            sp_error *error);

#endif
