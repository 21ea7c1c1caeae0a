/* The generated C header: share/header_template.h with the database's rows in it. */
#ifndef SP_FORMATS_HEADER_H
#define SP_FORMATS_HEADER_H

#include "db/db.h"

#include <stdio.h>

/* The rows leave out whatever would compute wrongly without the runtime. That is dropped from the
 * database, and the listener is told. */
sp_status sp_header_write(FILE *out, sp_db *db, const sp_listener *listener, sp_error *error);

#endif
