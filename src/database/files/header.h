/* The generated C header: share/header_template.h with the database's rows and tables in it. */
#ifndef SP_DATABASE_FILES_HEADER_H
#define SP_DATABASE_FILES_HEADER_H

#include "database/db.h"

#include <stdio.h>

/* The tables have all that `run` applies. The rows leave out whatever would compute wrongly without
 * the runtime, and that is dropped from the database. */
sp_status sp_header_write(FILE *out, sp_db *db, const sp_listener *listener, sp_error *error);

#endif
