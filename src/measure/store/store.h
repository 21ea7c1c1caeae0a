/* The sample store: an SQLite file of runs and their samples. Its schema is in docs/formats.md. */
#ifndef SP_MEASURE_STORE_STORE_H
#define SP_MEASURE_STORE_STORE_H

#include "base/error.h"

#include <limits.h>
#include <sqlite3.h>

enum { SP_STORE_VERSION = 1 };

typedef struct sp_store {
    sqlite3 *sql;
    char path[PATH_MAX];
} sp_store;

/* With `create`, makes the file if need be and proves it writable. Never replaces a file.
 * Without it, needs only the right to read. A NULL path gives a store in memory. */
sp_status sp_store_open(sp_store *store, const char *path, bool create, sp_error *error);
void sp_store_close(sp_store *store);

/* Prepares a statement and binds one argument per letter of `types`: t for text, i for an
 * sqlite3_int64 and r for a double. Returns NULL on failure, which the two below accept. */
sqlite3_stmt *sp_store_query(sp_store *store, const char *sql, const char *types, ...);
/* Whether there is another row. */
bool sp_store_next(sqlite3_stmt *query);
/* Releases the query, and reports any failure in preparing or stepping it. */
sp_status sp_store_end(sp_store *store, sqlite3_stmt *query, sp_error *error);
/* Steps a statement that gives no rows, and ends it. */
sp_status sp_store_change(sp_store *store, sqlite3_stmt *query, sp_error *error);
/* A column's text; empty for NULL. */
const char *sp_store_text(sqlite3_stmt *query, int column);

#endif
