#include "store/store.h"

#include "base/file.h"
#include "base/text.h"

#include <stdarg.h>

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

/* A full sync of the write-ahead log is what makes a sample outlive a reboot. */
static sp_status make_writable(sp_store *store, sp_error *error) {
    bool empty;
    SP_TRY(execute(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
                   error));
    SP_TRY(inspect(store, &empty, error));
    char stamp[128];
    sp_text_format(stamp, sizeof stamp,
                   "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT", APPLICATION_ID,
                   SP_STORE_VERSION);
    if (empty)
        SP_TRY(execute(store, schema, error));
    return execute(store, stamp, error);
}

static sp_status connect_to(sp_store *store, bool create, sp_error *error) {
    if (sqlite3_open_v2(store->path, &store->sql,
                        SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0),
                        NULL) != SQLITE_OK)
        return fail(store, error);
    sqlite3_busy_timeout(store->sql, BUSY_MS);
    bool empty;
    SP_TRY(inspect(store, &empty, error));
    if (create)
        return make_writable(store, error);
    if (!empty)
        return SP_OK;
    /* To a reader, a store that was never written is one without runs. */
    sqlite3_close(store->sql);
    return sqlite3_open(":memory:", &store->sql) == SQLITE_OK ? execute(store, schema, error)
                                                              : fail(store, error);
}

sp_status sp_store_open(sp_store *store, const char *path, bool create, sp_error *error) {
    store->sql = NULL;
    bool exists = false;
    if (path)
        SP_TRY(create ? sp_folder_prepare_for(path, error) : sp_file_find(path, &exists, error));
    sp_text_copy(store->path, sizeof store->path, path && (create || exists) ? path : ":memory:");
    sp_status status = connect_to(store, create, error);
    if (status != SP_OK)
        sp_store_close(store);
    return status;
}

void sp_store_close(sp_store *store) {
    sqlite3_close(store->sql);
    store->sql = NULL;
}
