#include "store/history.h"

#include "base/text.h"
#include "formats/json.h"

#include <string.h>

sp_status sp_history_runs(sp_store *store, cJSON *runs, sp_error *error) {
    sqlite3_stmt *query = sp_store_query(
        store,
        "SELECT id, device, request, started, finished, (SELECT count(*) FROM samples WHERE run = "
        "id) AS samples, provenance, result FROM runs ORDER BY id",
        "");
    enum { FIRST_JSON = 6 };
    while (sp_store_next(query)) {
        cJSON *run = sp_json_append(runs);
        for (int i = 0; i < sqlite3_column_count(query); i++) {
            int type = sqlite3_column_type(query, i);
            cJSON *value = type == SQLITE_INTEGER
                               ? cJSON_CreateNumber(sqlite3_column_double(query, i))
                           : type == SQLITE_NULL ? NULL
                           : i >= FIRST_JSON     ? cJSON_Parse(sp_store_text(query, i))
                                                 : cJSON_CreateString(sp_store_text(query, i));
            cJSON_AddItemToObject(run, sqlite3_column_name(query, i),
                                  value ? value : cJSON_CreateNull());
        }
    }
    return sp_store_end(store, query, error);
}

static sp_status add_sample(sqlite3_stmt *query, uint32_t run, const sp_problem *pattern,
                            sp_sweep *sweep, sp_error *error) {
    sp_problem problem;
    SP_TRY(sp_problem_parse(sp_store_text(query, 0), &problem, error));
    sp_problem kind = sp_problem_square(&problem, 1);
    if (problem.m != problem.n || problem.m != problem.k || problem.beta != SP_ONE || problem.guard)
        return SP_OK;
    if (pattern) {
        sp_problem wanted = sp_problem_square(pattern, 1);
        wanted.precision = kind.precision;
        if (memcmp(&wanted, &kind, sizeof kind) != 0)
            return SP_OK;
    }
    if (sweep->count && memcmp(&sweep->pattern, &kind, sizeof kind) != 0)
        return sp_fail(error, SP_BAD_INPUT,
                       "run %u swept several kinds of call; choose one with --routine, --layout, "
                       "--transa and so on",
                       run);
    sweep->pattern = kind;
    if (!sweep->count || sweep->points[sweep->count - 1].size != problem.m)
        SP_TRY(sp_sweep_add(sweep, problem.m, error));
    int path = strcmp(sp_store_text(query, 1), "direct") == 0 ? SP_DIRECT : SP_INDIRECT;
    sp_outcome outcome = strcmp(sp_store_text(query, 2), "ok") == 0 ? SP_PASSED : SP_BROKE;
    return sp_series_add(&sweep->points[sweep->count - 1].series[path], outcome,
                         sqlite3_column_double(query, 3), "", error);
}

sp_status sp_history_sweep(sp_store *store, uint32_t run, const sp_problem *pattern,
                           sp_sweep *sweep, sp_error *error) {
    *sweep = (sp_sweep){0};
    /* A plan tries many settings; its last are those of its switch point. */
    sqlite3_stmt *query = sp_store_query(
        store,
        "SELECT problem, path, outcome, ms FROM samples WHERE run = ?1 AND path IN ('direct', "
        "'indirect') AND settings ="
        " (SELECT settings FROM samples WHERE run = ?1 AND path = 'direct' AND settings NOT LIKE "
        "'Trsv%' ORDER BY rowid DESC)"
        " ORDER BY CAST(substr(problem, instr(problem, ',m=') + 3) AS INTEGER), number",
        "i", (sqlite3_int64)run);
    sp_status status = SP_OK;
    while (status == SP_OK && sp_store_next(query))
        status = add_sample(query, run, pattern, sweep, error);
    SP_TRY(sp_store_end(store, query, status == SP_OK ? error : NULL));
    if (status == SP_OK && !sweep->count)
        return sp_fail(
            error, SP_BAD_INPUT,
            "the store has no run %u with samples of such square sizes; see 'switchpoint history'",
            run);
    return status;
}
