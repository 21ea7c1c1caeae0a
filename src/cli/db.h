/* What the `db` commands have in common. */
#ifndef SP_CLI_DB_H
#define SP_CLI_DB_H

#include "cli/commands.h"
#include "db/db.h"

/* The sections that the options select. `identity` holds the texts. */
sp_status db_filter(const arguments *args, sp_identity *identity, sp_db_filter *filter,
                    sp_error *error);
sp_status db_top(const arguments *args, double *percent, sp_error *error);
/* Changes the database that the options name, under its lock. */
sp_status db_change(const arguments *args,
                    sp_status (*change)(sp_db *db, void *context, sp_error *error), void *context,
                    sp_error *error);
/* Loads it. Notes it if the file does not exist. */
sp_status db_read(const arguments *args, sp_db *db, sp_error *error);

#endif
