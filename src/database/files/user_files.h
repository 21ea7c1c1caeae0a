/* Where the database and the sample store are, and keeping other output from replacing them. */
#ifndef SP_DATABASE_FILES_USER_FILES_H
#define SP_DATABASE_FILES_USER_FILES_H

#include "base/file.h"

/* `given` if it is not NULL, else what SWITCHPOINT_DB names, else NULL. */
const char *sp_database_named(const char *given);
/* The named file, or the user's own. */
sp_status sp_database_path(const char *given, char path[PATH_MAX], sp_error *error);
sp_status sp_store_path(const char *given, char path[PATH_MAX], sp_error *error);

/* Refuses `path` as a place for output if it holds any database or sample store, or if it is the
 * place of those in use or of the user's own. `database` and `store` may be NULL. */
sp_status sp_user_files_spare(const char *path, const char *database, const char *store,
                              sp_error *error);

#endif
