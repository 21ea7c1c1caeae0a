#include "measure/store/history.h"

#include "base/text.h"
#include "clblast/identity.h"
#include "measure/store/run.h"

#include <string.h>

/* Releases the query. A visitor's failure comes before the query's own. */
static sp_status end_visit(sp_store *store, sqlite3_stmt *query, sp_status status,
                           sp_error *error) {
    sp_status ended = sp_store_end(store, query, status == SP_OK ? error : NULL);
    return status == SP_OK ? ended : status;
}

sp_status sp_history_runs(sp_store *store, const char *device, const char *request,
                          sp_run_visitor *visit, void *context, sp_error *error) {
    sqlite3_stmt *query = sp_store_query(
        store,
        "SELECT id, (SELECT count(*) FROM samples WHERE run = id), device, request, started, "
        "provenance, finished, result, 86400 * (julianday(coalesce(finished, (SELECT max(taken) "
        "FROM samples WHERE run = id))) - julianday(started)) FROM runs WHERE ?1 IS NULL OR "
        "request = ?1 "
        "ORDER BY id",
        "t", request);
    sp_status status = SP_OK;
    while (status == SP_OK && sp_store_next(query)) {
        sp_stored_run run = {sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1),
                             sp_store_text(query, 2),        sp_store_text(query, 3),
                             sp_store_text(query, 4),        sp_store_text(query, 5),
                             sp_store_text(query, 6),        sp_store_text(query, 7),
                             sqlite3_column_double(query, 8)};
        if (!device || sp_identity_text_overlaps(run.device, device))
            status = visit(context, &run, error);
    }
    return end_visit(store, query, status, error);
}

sp_status sp_history_claim(sp_store *store, sqlite3_int64 run, const char *device,
                           sp_error *error) {
    sqlite3_stmt *query =
        sp_store_query(store, "UPDATE runs SET device = ? WHERE id = ?", "ti", device, run);
    return sp_store_change(store, query, error);
}

sp_status sp_history_backdate(sp_store *store, sqlite3_int64 run, const char *started,
                              sp_error *error) {
    sqlite3_stmt *query =
        sp_store_query(store, "UPDATE runs SET started = ? WHERE id = ?", "ti", started, run);
    return sp_store_change(store, query, error);
}

sp_status sp_history_verdicts(sp_store *store, const char *device, sp_verdict_visitor *visit,
                              void *context, sp_error *error) {
    sqlite3_stmt *query = sp_store_query(
        store,
        "SELECT problem, path, settings, outcome = 'wrong', cause, taken, provenance, device "
        "FROM samples JOIN runs ON id = run WHERE outcome = 'wrong' OR request = ? "
        "ORDER BY taken, samples.rowid",
        "t", SP_RECHECK_REQUEST);
    sp_status status = SP_OK;
    while (status == SP_OK && sp_store_next(query)) {
        sp_settings settings;
        sp_stored_verdict verdict = {.request.path.settings = &settings,
                                     .sample.outcome =
                                         sqlite3_column_int(query, 3) ? SP_WRONG : SP_PASSED,
                                     .taken = sp_store_text(query, 5),
                                     .provenance = sp_store_text(query, 6)};
        if (!sp_identity_text_overlaps(sp_store_text(query, 7), device) ||
            sp_settings_parse(&settings, sp_store_text(query, 2), NULL) != SP_OK ||
            !sp_path_parse(sp_store_text(query, 1), &verdict.request.path))
            continue;
        sp_text_copy(verdict.sample.cause, sizeof verdict.sample.cause, sp_store_text(query, 4));
        status = sp_problem_parse(sp_store_text(query, 0), &verdict.request.problem, error);

        if (status == SP_OK)
            status = visit(context, &verdict, error);
    }
    return end_visit(store, query, status, error);
}

sp_status sp_history_snapshot(sp_store *store, sqlite3_int64 run, sp_snapshot *snapshot,
                              sp_error *error) {
    sqlite3_stmt *query = sp_store_query(store,
                                         "SELECT problem, path, settings, outcome, ms, cause FROM "
                                         "samples WHERE run = ? ORDER BY rowid",
                                         "i", run);
    sp_status status = SP_OK;
    while (status == SP_OK && sp_store_next(query)) {
        sp_problem problem;
        int outcome = sp_words_find(sp_outcome_names, sp_store_text(query, 3));
        sp_sample sample = {.outcome = outcome < 0 ? SP_BROKE : (sp_outcome)outcome,
                            .ms = sqlite3_column_double(query, 4)};
        sp_text_copy(sample.cause, sizeof sample.cause, sp_store_text(query, 5));
        status = sp_problem_parse(sp_store_text(query, 0), &problem, error);
        if (status == SP_OK)
            status = sp_snapshot_add(snapshot, &problem, sp_store_text(query, 1),
                                     sp_store_text(query, 2), &sample, error);
    }
    return end_visit(store, query, status, error);
}

static sp_status add_sample(sqlite3_stmt *query, uint32_t run, const sp_problem *pattern,
                            sp_sweep *sweep, sp_error *error) {
    sp_problem problem;
    SP_TRY(sp_problem_parse(sp_store_text(query, 0), &problem, error));
    sp_problem kind = sp_problem_square(&problem, 1);
    if (problem.m != problem.n || problem.m != problem.k || problem.beta != SP_ONE ||
        problem.guard || problem.seed)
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
        "'Trsv%' AND problem NOT LIKE '%guard=%' ORDER BY rowid DESC)"
        " AND problem NOT IN (SELECT problem FROM samples WHERE run = ?1 AND number = 0 AND outcome"
        " = 'out_of_reach') AND outcome != 'out_of_reach'"
        " ORDER BY CAST(substr(problem, instr(problem, ',m=') + 3) AS INTEGER), number",
        "i", (sqlite3_int64)run);
    sp_status status = SP_OK;
    while (status == SP_OK && sp_store_next(query))
        status = add_sample(query, run, pattern, sweep, error);
    status = end_visit(store, query, status, error);
    if (status == SP_OK && !sweep->count)
        return sp_fail(
            error, SP_BAD_INPUT,
            "the store has no run %u with samples of such square sizes; see 'switchpoint history'",
            run);
    return status;
}
