/* The generated C header: share/header_template.h with the database's rows in it. */
#ifndef SP_FORMATS_HEADER_H
#define SP_FORMATS_HEADER_H

#include "db/db.h"

#include <stdio.h>

/* First drops from the database whatever would compute wrongly, and tells the listener. */
sp_status sp_header_write(FILE *out, sp_db *db, const sp_listener *listener, sp_error *error);

#endif
