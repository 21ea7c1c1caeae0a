/* What the `db` commands have in common. */
#ifndef SP_CLI_DB_DB_H
#define SP_CLI_DB_DB_H

#include "cli/commands.h"
#include "database/extents.h"
#include "database/profile.h"

/* The sections that the options select. `identity` holds the texts. */
sp_status db_filter(const arguments *args, sp_identity *identity, sp_db_filter *filter,
                    sp_error *error);
/* The problem that --shape, or -m, -n and -k, select. */
sp_status db_extents(const arguments *args, sp_extents *extents, sp_error *error);
/* Where the database has a name only in Latin-1, or a vendor only in another letter case, puts that
 * in place of what was typed. The texts are those of db_filter. */
void db_respell(const sp_db *db, sp_identity *identity);
/* Fails because no section matches, and lists the problems of those that the filter alone selects.
 */
sp_status db_no_such_problem(const sp_db *db, const sp_db_filter *filter, sp_error *error);
sp_status db_top(const arguments *args, double *percent, sp_error *error);
/* Changes the database that the options name, under its lock. */
sp_status db_change(const arguments *args,
                    sp_status (*change)(sp_db *db, void *context, sp_error *error), void *context,
                    sp_error *error);
/* Loads it, with the sections of --profile over the devices'. Notes it if the file does not exist.
 */
sp_status db_read(const arguments *args, sp_db *db, sp_error *error);

/* In cli/db/export.c. Says what a lower T does in a row, and which exports are safe. */
void db_warn_of_strides(void);

#endif
