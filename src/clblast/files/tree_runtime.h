/* Putting the runtime and the database's tables into a CLBlast source tree. */
#ifndef SP_CLBLAST_FILES_TREE_RUNTIME_H
#define SP_CLBLAST_FILES_TREE_RUNTIME_H

#include "base/formats/json.h"
#include "database/db.h"

/* Whether the folder has the library's source, and not just its tables of parameters. */
bool sp_tree_has_library(const char *root);
/* Fails unless the tree has the build to which the runtime is added. */
sp_status sp_tree_check_build(const char *root, sp_error *error);
/* Writes our files, and then adds the line that includes them to CLBlast's build. Each file that
 * changes is appended to `files`, as by sp_tree_export. */
sp_status sp_tree_add_runtime(const sp_db *db, const char *root, bool dry_run, cJSON *files,
                              const sp_listener *listener, sp_error *error);

#endif
