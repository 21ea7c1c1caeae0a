/* The database on disk. */
#ifndef SP_DATABASE_FILES_DB_FILE_H
#define SP_DATABASE_FILES_DB_FILE_H

#include "database/db.h"

#include <stdio.h>

/* Reads and merges. A file that does not exist is an empty database. */
sp_status sp_db_load(const char *path, sp_db *db, sp_error *error);
/* Loads, changes, merges and replaces the file, all under its lock. */
sp_status sp_db_update(const char *path,
                       sp_status (*change)(sp_db *db, void *context, sp_error *error),
                       void *context, sp_error *error);
/* Our format, or with `own` false CLBlast's database.json, which has only CLBlast's kernels. */
sp_status sp_db_write(FILE *out, const sp_db *db, bool own, sp_error *error);

#endif
