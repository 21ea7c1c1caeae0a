/* Putting the database's rows into a CLBlast source tree. */
#ifndef SP_CLBLAST_FILES_TREE_EXPORT_H
#define SP_CLBLAST_FILES_TREE_EXPORT_H

#include "base/formats/json.h"
#include "database/db.h"

/* Appends {"file", "changes": [{"line", "old", "new"}]} to `files` for each file that changes.
 * Nothing is written until every table has been read and edited. */
sp_status sp_tree_export(const sp_db *db, const char *root, bool dry_run, cJSON *files,
                         const sp_listener *listener, sp_error *error);

#endif
