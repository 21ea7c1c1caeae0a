#include "measure/store/store.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { APPLICATION_ID = 0x53575054 /* "SWPT" */, BUSY_MS = 60000 };

static const char schema[] =
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, device TEXT NOT NULL, request TEXT NOT NULL,"
    " provenance TEXT NOT NULL, started TEXT NOT NULL, finished TEXT, result TEXT);"
    "CREATE TABLE samples (run INTEGER NOT NULL REFERENCES runs, problem TEXT NOT NULL,"
    " path TEXT NOT NULL, settings TEXT NOT NULL, number INTEGER NOT NULL, outcome TEXT NOT NULL,"
    " ms REAL, warmup_ms REAL NOT NULL, error_ratio REAL NOT NULL, cause TEXT NOT NULL,"
    " taken TEXT NOT NULL, PRIMARY KEY (run, problem, path, settings, number));"
    "CREATE TABLE attempts (run INTEGER NOT NULL REFERENCES runs, problem TEXT NOT NULL,"
    " path TEXT NOT NULL, settings TEXT NOT NULL, count INTEGER NOT NULL,"
    " PRIMARY KEY (run, problem, path, settings));";

static sp_status fail(const sp_store *store, sp_error *error) {
    int code = sqlite3_errcode(store->sql);
    const char *remedy = "check that its disk has space and that you can write to its folder, or "
                         "name another with --store";
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        remedy = "it is corrupt or no sample store, and was left as it is; move it away, or name "
                 "another with --store";
    else if (code == SQLITE_BUSY)
        remedy = "another program is using it; wait for that to end, or name another with --store";
    return sp_fail(error, SP_FAILED, "the sample store %s: %s; %s", store->path,
                   sqlite3_errmsg(store->sql), remedy);
}

sqlite3_stmt *sp_store_query(sp_store *store, const char *sql, const char *types, ...) {
    sqlite3_stmt *query = NULL;
    sqlite3_prepare_v2(store->sql, sql, -1, &query, NULL);
    va_list arguments;
    va_start(arguments, types);
    for (int i = 0; query && types[i]; i++) {
        if (types[i] == 't')
            sqlite3_bind_text(query, i + 1, va_arg(arguments, const char *), -1, SQLITE_TRANSIENT);
        else if (types[i] == 'i')
            sqlite3_bind_int64(query, i + 1, va_arg(arguments, sqlite3_int64));
        else
            sqlite3_bind_double(query, i + 1, va_arg(arguments, double));
    }
    va_end(arguments);
    return query;
}

bool sp_store_next(sqlite3_stmt *query) {
    return query && sqlite3_step(query) == SQLITE_ROW;
}

sp_status sp_store_end(sp_store *store, sqlite3_stmt *query, sp_error *error) {
    return query && sqlite3_finalize(query) == SQLITE_OK ? SP_OK : fail(store, error);
}

sp_status sp_store_change(sp_store *store, sqlite3_stmt *query, sp_error *error) {
    sp_store_next(query);
    return sp_store_end(store, query, error);
}

const char *sp_store_text(sqlite3_stmt *query, int column) {
    const unsigned char *text = sqlite3_column_text(query, column);
    return text ? (const char *)text : "";
}

static sp_status execute(sp_store *store, const char *sql, sp_error *error) {
    return sqlite3_exec(store->sql, sql, NULL, NULL, NULL) == SQLITE_OK ? SP_OK
                                                                        : fail(store, error);
}

static sp_status inspect(sp_store *store, bool *empty, sp_error *error) {
    sqlite3_stmt *query =
        sp_store_query(store,
                       "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
                       "FROM pragma_application_id, pragma_user_version",
                       "");
    int values[3] = {0};
    if (sp_store_next(query))
        for (int i = 0; i < 3; i++)
            values[i] = sqlite3_column_int(query, i);
    SP_TRY(sp_store_end(store, query, error));
    *empty = values[2] == 0;
    if (!*empty && values[0] != APPLICATION_ID)
        return sp_fail(
            error, SP_BAD_INPUT,
            "%s is another program's SQLite file, not a sample store; name another with --store",
            store->path);
    if (values[1] > SP_STORE_VERSION)
        return sp_fail(error, SP_BAD_INPUT,
                       "the sample store %s has the newer version %d, and this switchpoint reads "
                       "up to %d; upgrade switchpoint",
                       store->path, values[1], SP_STORE_VERSION);
    return SP_OK;
}

/* A write-ahead log needs memory that all its users share, so over a network the store changes to
 * a rollback journal. It keeps that mode on the file server too, which others may still be using.
 * The syncs are what makes a sample outlive a reboot. */
static sp_status make_writable(sp_store *store, sp_volume volume, bool empty, sp_error *error) {
    if (volume != SP_VOLUME_LOCAL)
        SP_TRY(execute(store, "PRAGMA journal_mode = DELETE", error));
    else if (empty)
        SP_TRY(execute(store, "PRAGMA journal_mode = WAL", error));
    SP_TRY(execute(store, "PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE", error));
    SP_TRY(inspect(store, &empty, error));
    char stamp[128];
    sp_text_format(stamp, sizeof stamp,
                   "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", APPLICATION_ID,
                   SP_STORE_VERSION);
    if (empty)
        SP_TRY(execute(store, schema, error));
    return execute(store, stamp, error);
}

static sp_status connect_to(sp_store *store, const char *name, int flags, sp_error *error) {
    if (sqlite3_open_v2(name, &store->sql, flags, NULL) != SQLITE_OK)
        return fail(store, error);
    sqlite3_busy_timeout(store->sql, BUSY_MS);
    return SP_OK;
}

static sp_status open_in_memory(sp_store *store, sp_error *error) {
    SP_TRY(connect_to(store, ":memory:", SQLITE_OPEN_READWRITE, error));
    return make_writable(store, SP_VOLUME_LOCAL, true, error);
}

static sp_volume volume_of(const char *path) {
    char folder[PATH_MAX];
    sp_folder_of(path, folder);
    return *path ? sp_os_volume(folder, path) : SP_VOLUME_LOCAL;
}

static sp_status open_for_writing(sp_store *store, sp_error *error) {
    bool empty;
    SP_TRY(sp_folder_prepare_for(store->path, error));
    SP_TRY(connect_to(store, store->path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error));
    sp_volume volume = volume_of(sqlite3_db_filename(store->sql, "main"));
    if (volume == SP_VOLUME_UNLOCKED)
        return sp_fail(error, SP_FAILED,
                       "the sample store %s is on a network file system that does not share locks, "
                       "where two machines would corrupt it; name one on a local disk with --store",
                       store->path);
    SP_TRY(inspect(store, &empty, error));
    return make_writable(store, volume, empty, error);
}

static bool has_beside(const char *path, const char *suffix) {
    char name[PATH_MAX];
    return sp_text_format(name, sizeof name, "%s%s", path, suffix) && sp_file_exists(name);
}

static bool is_write_ahead(const char *path) {
    enum { READ_VERSION_AT = 19, WRITE_AHEAD = 2 };
    unsigned char header[READ_VERSION_AT + 1];
    FILE *in = sp_os_open(path, SP_OS_READ);
    if (!in)
        return false;
    bool whole = fread(header, sizeof header, 1, in) == 1;
    fclose(in);
    return whole && header[READ_VERSION_AT] == WRITE_AHEAD;
}

/* Even to read, SQLite makes a write-ahead log and an index of it beside the store. That fails in
 * a read-only folder, leaves files that bar later writers if the store alone is read-only, and is
 * unsafe over a network. A store in use on this machine has both already. */
static bool can_share_index(const char *path) {
    char folder[PATH_MAX];
    sp_folder_of(path, folder);
    return volume_of(path) == SP_VOLUME_LOCAL &&
           ((sp_os_may_write(path) && sp_os_may_write(folder)) ||
            (has_beside(path, "-wal") && has_beside(path, "-shm")));
}

/* Takes no lock and writes nothing. In exclusive mode, a log's index is kept in memory. */
static sp_status connect_privately(sp_store *store, const char *path, sp_error *error) {
    char uri[3 * PATH_MAX + 32] = "file:";
    for (const char *c = path; *c; c++)
        sp_text_append(uri, sizeof uri, strchr("%?#", *c) ? "%%%02X" : "%c", *c);
    sp_text_append(uri, sizeof uri,
                   has_beside(path, "-wal") ? "?vfs=" SP_OS_UNLOCKED_SQLITE : "?immutable=1");
    SP_TRY(connect_to(store, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, error));
    sqlite3_db_config(store->sql, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    return execute(store, "PRAGMA locking_mode = EXCLUSIVE", error);
}

static bool is_readable(const char *path) {
    FILE *in = sp_os_open(path, SP_OS_READ);
    return in && fclose(in) == 0;
}

/* To a reader, a store that was never written is one without runs. */
static sp_status open_for_reading(sp_store *store, sp_error *error) {
    char real[PATH_MAX];
    bool empty;
    if (!sp_os_real_path(store->path, real) || !is_readable(real))
        return errno == ENOENT ? open_in_memory(store, error)
                               : sp_fail(error, SP_FAILED,
                                         "cannot read the sample store %s: %s; check its name and "
                                         "permissions, or name another with --store",
                                         store->path, strerror(errno));
    SP_TRY(is_write_ahead(real) && !can_share_index(real)
               ? connect_privately(store, real, error)
               : connect_to(store, real, SQLITE_OPEN_READWRITE, error));
    SP_TRY(inspect(store, &empty, error));
    if (!empty)
        return SP_OK;
    sp_store_close(store);
    return open_in_memory(store, error);
}

sp_status sp_store_open(sp_store *store, const char *path, bool create, sp_error *error) {
    store->sql = NULL;
    sp_text_copy(store->path, sizeof store->path, path ? path : ":memory:");
    sp_status status = !path    ? open_in_memory(store, error)
                       : create ? open_for_writing(store, error)
                                : open_for_reading(store, error);
    if (status != SP_OK)
        sp_store_close(store);
    return status;
}

void sp_store_close(sp_store *store) {
    sqlite3_close(store->sql);
    store->sql = NULL;
}
