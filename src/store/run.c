#include "store/run.h"

#include "base/text.h"
#include "model/provenance.h"

#include <stdlib.h>

static sp_status find_earlier(sp_run *run, const sp_run_key *key, sp_error *error) {
    char changes[2 * SP_SETTINGS_TEXT] = "";
    sqlite3_int64 samples = 0;
    sqlite3_stmt *query =
        sp_store_query(run->store,
                       "SELECT id, provenance, finished, (SELECT count(*) FROM samples WHERE run = "
                       "id) FROM runs WHERE device = ? AND request = ? ORDER BY id DESC",
                       "tt", key->device, key->request);
    while (!run->id && sp_store_next(query)) {
        char difference[sizeof changes];
        cJSON *then = cJSON_Parse(sp_store_text(query, 1));
        if (then && !sp_provenance_changed(then, key->provenance, difference, sizeof difference)) {
            run->id = sqlite3_column_int64(query, 0);
            sp_text_copy(run->finished, sizeof run->finished, sp_store_text(query, 2));
            samples = sqlite3_column_int64(query, 3);
        } else if (then && !*changes) {
            sp_text_copy(changes, sizeof changes, difference);
        }
        cJSON_Delete(then);
    }
    SP_TRY(sp_store_end(run->store, query, error));
    if (*run->finished)
        sp_note(run->listener,
                "run %lld in the store was measured on %s; reusing its %lld samples (--fresh "
                "measures again)",
                run->id, run->finished, samples);
    else if (run->id)
        sp_note(run->listener, "resuming run %lld: reusing %lld stored samples", run->id, samples);
    else if (*changes)
        sp_note(run->listener, "stored samples are not reused: %s", changes);
    return SP_OK;
}

sp_status sp_run_open(sp_run *run, sp_store *store, const sp_run_key *key, sp_timer *inner,
                      const sp_listener *listener, sp_error *error) {
    *run = (sp_run){.inner = inner, .store = store, .listener = listener};
    sp_run_timer_init(run);
    if (!key->fresh)
        SP_TRY(find_earlier(run, key, error));
    if (run->id)
        return SP_OK;
    char now[SP_DATE_SIZE], *provenance = cJSON_PrintUnformatted(key->provenance);
    sp_clock_date(now);
    sqlite3_stmt *query = sp_store_query(
        store, "INSERT INTO runs (device, request, provenance, started) VALUES (?, ?, ?, ?)",
        "tttt", key->device, key->request, provenance, now);
    free(provenance);
    SP_TRY(sp_store_change(store, query, error));
    run->id = sqlite3_last_insert_rowid(store->sql);
    return SP_OK;
}

void sp_run_finish(sp_run *run) {
    if (run->taken || !*run->finished)
        sp_clock_date(run->finished);
}

sp_status sp_run_save_result(sp_run *run, const cJSON *result, bool complete, sp_error *error) {
    /* Cutting short a replay of a finished run must not replace its result. */
    if (!complete && *run->finished && !run->taken)
        return SP_OK;
    char *text = cJSON_PrintUnformatted(result);
    if (!text)
        return sp_fail_memory(error);
    sqlite3_stmt *query =
        sp_store_query(run->store, "UPDATE runs SET finished = ?, result = ? WHERE id = ?", "tti",
                       complete ? run->finished : NULL, text, run->id);
    free(text);
    return sp_store_change(run->store, query, error);
}

void sp_run_close(sp_run *run) {
    sp_index_free(&run->index);
    free(run->series);
    run->series = NULL;
}
