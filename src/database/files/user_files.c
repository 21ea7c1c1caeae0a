#include "database/files/user_files.h"

#include "base/text.h"
#include "os/file.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>

#define DATABASE_NAME "database.json"
#define STORE_NAME "samples.sqlite"

const char *sp_database_named(const char *given) {
    const char *named = sp_os_variable("SWITCHPOINT_DB");
    return given || !named || !*named ? given : named;
}

sp_status sp_database_path(const char *given, char path[PATH_MAX], sp_error *error) {
    return sp_user_file(sp_database_named(given), DATABASE_NAME, path, error);
}

sp_status sp_store_path(const char *given, char path[PATH_MAX], sp_error *error) {
    return sp_user_file(given, STORE_NAME, path, error);
}

/* The store's journal and the lock files are protected too. The journal holds the newest samples,
 * and a lock file that is replaced no longer locks anything. */
static bool belongs_to(const char *path, const char *given, const char *name) {
    static const char *const suffixes[] = {"", ".lock", "-wal", "-shm", "-journal"};
    char file[PATH_MAX], real[PATH_MAX];
    if (sp_user_file(given, name, file, NULL) != SP_OK)
        return false;
    sp_file_resolve(file, real);
    for (size_t i = 0; i < SP_COUNT(suffixes); i++)
        if (sp_text_format(file, sizeof file, "%s%s", real, suffixes[i]) &&
            sp_file_same(path, file))
            return true;
    return false;
}

/* Recognises a database or a store by its first bytes. CLBlast's database.json is not one of ours,
 * since it has no "format", and neither is the output of `db list`, whose sections lack CLBlast's
 * keys. */
static const char *contents_of(const char *path) {
    char head[4096] = "";
    sp_os_about about;
    FILE *in = sp_os_inspect(path, &about) && about.regular ? sp_os_open(path, SP_OS_READ) : NULL;
    if (!in)
        return NULL;
    head[fread(head, 1, sizeof head - 1, in)] = '\0';
    fclose(in);
    if (strcmp(head, "SQLite format 3") == 0)
        return "a sample store or another SQLite file";
    const char *format = strstr(head, "\"format\""), *sections = strstr(head, "\"sections\"");
    bool ours = format && sections && format < sections &&
                (strstr(head, "\"clblast_device_") || strstr(head, "\"wrong_results\""));
    return ours ? "a switchpoint database" : NULL;
}

sp_status sp_user_files_spare(const char *path, const char *database, const char *store,
                              sp_error *error) {
    const char *what;
    if (belongs_to(path, database, DATABASE_NAME) || belongs_to(path, NULL, DATABASE_NAME) ||
        belongs_to(path, sp_database_named(NULL), DATABASE_NAME))
        what = "the database";
    else if (belongs_to(path, store, STORE_NAME) || belongs_to(path, NULL, STORE_NAME))
        what = "the sample store";
    else
        what = contents_of(path);
    return what ? sp_fail(error, SP_BAD_INPUT,
                          "writing %s would replace %s; choose another name or folder", path, what)
                : SP_OK;
}
