/* Putting the database's devices into a CLBlast source tree. */
#ifndef SP_FORMATS_TREE_EXPORT_H
#define SP_FORMATS_TREE_EXPORT_H

#include "db/db.h"
#include "formats/json.h"

/* Appends {"file", "changes": [{"line", "old", "new"}]} to `files` for each file that changes.
 * Nothing is written until every table has been read and edited. */
sp_status sp_tree_export(const sp_db *db, const char *root, bool dry_run, cJSON *files,
                         const sp_listener *listener, sp_error *error);

#endif
