/* The n-th request for a problem and path is answered by the n-th stored sample if there is one.
 * Otherwise it is measured, and committed before anyone sees it. A stored crash, hang or error may
 * have passed since, so each command tries it again. */
#include "measure/store/run.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ATTEMPTS = 2 };
/* The least limit that a sample has when none is set. */
static const double LEAST_TIMEOUT_S = 30;

#define THIS_CASE " WHERE run = ?1 AND problem = ?2 AND path = ?3 AND settings = ?4"

typedef struct stored_case {
    char problem[SP_PROBLEM_TEXT], path[SP_PATH_NAME], settings[SP_SETTINGS_TEXT + 32];
} stored_case;

static stored_case case_of(const sp_request *request) {
    stored_case c = {0};
    sp_problem_format(&request->problem, c.problem);
    sp_path_name(&request->path, c.path);
    sp_settings_format(request->path.settings, c.settings);
    if (request->path.engine == SP_ON_USER_KERNEL)
        sp_text_append(c.settings, sizeof c.settings, " #%016" PRIx64, request->path.source_hash);
    return c;
}

static sqlite3_stmt *about(sp_run *run, const stored_case *c, const char *sql) {
    return sp_store_query(run->store, sql, "ittt", run->id, c->problem, c->path, c->settings);
}

static struct sp_run_series *series_of(sp_run *run, const stored_case *c) {
    uint64_t key = sp_hash(SP_HASH_START, c, sizeof *c);
    size_t at;
    struct sp_run_series *grown = sp_index_obtain(&run->index, run->series, &key, &at);
    if (!grown)
        return NULL;
    run->series = grown;
    return &grown[at];
}

/* A sample without a time keeps its limit in the column of the warm-up. */
static bool has_limit(const sp_sample *sample) {
    return sample->outcome == SP_BROKE || sample->outcome == SP_OUT_OF_REACH;
}

static sp_status recall(sp_run *run, const stored_case *c, sqlite3_int64 number, sp_sample *sample,
                        bool *found, sp_error *error) {
    sqlite3_stmt *query =
        about(run, c,
              "SELECT outcome, ms, warmup_ms, error_ratio, cause FROM samples" THIS_CASE
              " AND number = ?5");
    if (query)
        sqlite3_bind_int64(query, 5, number);
    *found = sp_store_next(query);
    if (*found) {
        int outcome = sp_words_find(sp_outcome_names, sp_store_text(query, 0));
        *sample = (sp_sample){.outcome = outcome < 0 ? SP_BROKE : (sp_outcome)outcome,
                              .ms = sqlite3_column_double(query, 1),
                              .error_ratio = sqlite3_column_double(query, 3)};
        *(has_limit(sample) ? &sample->waited_ms : &sample->warmup_ms) =
            sqlite3_column_double(query, 2);
        sp_text_copy(sample->cause, sizeof sample->cause, sp_store_text(query, 4));
    }
    return sp_store_end(run->store, query, error);
}

/* A run that is resumed does not wait for the same hang again, or a time limit below the time-out
 * would never get it any further. Nor does it provoke a watchdog again. */
static bool still_holds(const sp_run *run, const sp_request *request, const sp_sample *stored) {
    if (stored->outcome == SP_OUT_OF_REACH)
        return stored->waited_ms == 0 || (request->limit_ms > 0 && request->limit_ms < stored->ms);
    double limit_s = run->timeout_s > 0 ? run->timeout_s : LEAST_TIMEOUT_S;
    return stored->outcome != SP_BROKE || (!*run->finished && stored->waited_ms >= limit_s * 1e3);
}

/* An attempt is on record while the case runs. One that is still there saw the machine go down. */
static sp_status attempt(sp_run *run, const stored_case *c, const sp_request *request,
                         sp_sample *sample, bool *skipped, sp_error *error) {
    sqlite3_stmt *query = about(run, c,
                                "INSERT INTO attempts VALUES (?1, ?2, ?3, ?4, 1) ON CONFLICT DO "
                                "UPDATE SET count = count + 1 RETURNING count");
    int attempts = sp_store_next(query) ? sqlite3_column_int(query, 0) : 0;
    SP_TRY(sp_store_end(run->store, query, error));
    *skipped = attempts > MOST_ATTEMPTS;
    if (*skipped) {
        *sample = (sp_sample){.outcome = request->optional ? SP_OUT_OF_REACH : SP_BROKE,
                              .cause = "skipped: the machine or the tuner went down twice while it "
                                       "was in progress (--fresh tries it again)"};
        return SP_OK;
    }
    sp_status status = run->inner->sample(run->inner, request, sample, error);
    if (status != SP_OK)
        sp_store_change(run->store,
                        about(run, c, "UPDATE attempts SET count = count - 1" THIS_CASE), NULL);
    return status;
}

/* The attempts of a skipped case stay on record, so that later commands skip it too. */
static sp_status commit(sp_run *run, const stored_case *c, sqlite3_int64 number,
                        const sp_sample *sample, bool skipped, sp_error *error) {
    sp_store *store = run->store;
    char now[SP_DATE_SIZE];
    sp_clock_date(now);
    SP_TRY(sp_store_change(store, sp_store_query(store, "BEGIN IMMEDIATE", ""), error));
    /* SQLite stores NaN as NULL. */
    double ms = sample->outcome == SP_BROKE ? (double)NAN : sample->ms;
    sqlite3_stmt *insert = sp_store_query(
        store, "INSERT OR REPLACE INTO samples VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        "itttitrrrtt", run->id, c->problem, c->path, c->settings, number,
        sp_outcome_names[sample->outcome], ms,
        has_limit(sample) ? sample->waited_ms : sample->warmup_ms, sample->error_ratio,
        sample->cause, now);
    sp_status status = sp_store_change(store, insert, error);
    if (status == SP_OK && !skipped)
        status = sp_store_change(store, about(run, c, "DELETE FROM attempts" THIS_CASE), error);
    if (status == SP_OK)
        status = sp_store_change(store, sp_store_query(store, "COMMIT", ""), error);
    if (status != SP_OK)
        sp_store_change(store, sp_store_query(store, "ROLLBACK", ""), NULL);
    return status;
}

static sp_status take_sample(sp_timer *timer, const sp_request *request, sp_sample *sample,
                             sp_error *error) {
    sp_run *run = (sp_run *)timer;
    stored_case c = case_of(request);
    struct sp_run_series *series = series_of(run, &c);
    if (!series)
        return sp_fail_memory(error);
    sqlite3_int64 number = series->asked++;
    bool found, skipped, again = number < series->answered;
    SP_TRY(recall(run, &c, number, sample, &found, error));
    if (found && (again || still_holds(run, request, sample))) {
        run->reused += !again;
    } else {
        SP_TRY(attempt(run, &c, request, sample, &skipped, error));
        run->taken += !(found && skipped);
        SP_TRY(commit(run, &c, number, sample, skipped, error));
    }
    series->answered += !again;
    return SP_OK;
}

sp_status sp_run_put(sp_run *run, const sp_request *request, const sp_sample *sample,
                     sp_error *error) {
    stored_case c = case_of(request);
    struct sp_run_series *series = series_of(run, &c);
    return series ? commit(run, &c, series->asked++, sample, false, error) : sp_fail_memory(error);
}

/* Passes on only what has no sample, and has never been in progress. */
static sp_status prepare(sp_timer *timer, const sp_request *requests, size_t count,
                         sp_error *error) {
    sp_run *run = (sp_run *)timer;
    if (!run->inner->prepare || count == 0)
        return SP_OK;
    sp_request *needed = calloc(count, sizeof *needed);
    if (!needed)
        return sp_fail_memory(error);
    size_t kept = 0;
    sp_status status = SP_OK;
    for (size_t i = 0; i < count && status == SP_OK; i++) {
        stored_case c = case_of(&requests[i]);
        sqlite3_stmt *query =
            about(run, &c,
                  "SELECT 1 FROM samples" THIS_CASE
                  " UNION ALL SELECT 1 FROM attempts WHERE run = ?1 AND count > 0");
        if (!sp_store_next(query))
            needed[kept++] = requests[i];
        status = sp_store_end(run->store, query, error);
    }
    if (status == SP_OK)
        status = run->inner->prepare(run->inner, needed, kept, error);
    free(needed);
    return status;
}

void sp_run_continue(sp_run *run, sp_store *store, sqlite3_int64 id, const char *finished,
                     sp_timer *inner) {
    *run = (sp_run){.timer = {take_sample, prepare},
                    .inner = inner,
                    .store = store,
                    .id = id,
                    .had_result = *finished,
                    .index = {.item_size = sizeof *run->series, .key_size = sizeof(uint64_t)}};
    sp_text_copy(run->finished, sizeof run->finished, finished);
}

sp_status sp_run_start(sp_run *run, sp_store *store, const char *device, const char *request,
                       const char *provenance, sp_timer *inner, sp_error *error) {
    char now[SP_DATE_SIZE];
    sp_clock_date(now);
    sqlite3_stmt *query = sp_store_query(
        store, "INSERT INTO runs (device, request, provenance, started) VALUES (?, ?, ?, ?)",
        "tttt", device, request, provenance, now);
    SP_TRY(sp_store_change(store, query, error));
    sp_run_continue(run, store, sqlite3_last_insert_rowid(store->sql), "", inner);
    return SP_OK;
}

void sp_run_rewind(sp_run *run) {
    for (size_t i = 0; i < run->index.count; i++)
        run->series[i].asked = 0;
}

void sp_run_finish(sp_run *run) {
    if (run->taken || !*run->finished)
        sp_clock_date(run->finished);
}

sp_status sp_run_save_result(sp_run *run, const char *result, bool complete, sp_error *error) {
    /* Cutting short a replay of a finished run must not replace its result. */
    if (!complete && *run->finished && !run->taken)
        return SP_OK;
    sqlite3_stmt *query =
        sp_store_query(run->store, "UPDATE runs SET finished = ?, result = ? WHERE id = ?", "tti",
                       complete ? run->finished : NULL, result, run->id);
    return sp_store_change(run->store, query, error);
}

void sp_run_close(sp_run *run) {
    sp_index_free(&run->index);
    free(run->series);
    run->series = NULL;
}
