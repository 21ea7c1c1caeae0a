#include "cli/runs.h"

#include "store/history.h"

static void add_or_null(cJSON *object, const char *key, cJSON *value) {
    cJSON_AddItemToObject(object, key, value ? value : cJSON_CreateNull());
}

static sp_status add_run(void *runs, const sp_stored_run *run, sp_error *error) {
    cJSON *item = sp_json_append(runs);
    cJSON_AddNumberToObject(item, "id", (double)run->id);
    cJSON_AddStringToObject(item, "device", run->device);
    cJSON_AddStringToObject(item, "request", run->request);
    cJSON_AddStringToObject(item, "started", run->started);
    add_or_null(item, "finished", *run->finished ? cJSON_CreateString(run->finished) : NULL);
    cJSON_AddNumberToObject(item, "samples", (double)run->samples);
    add_or_null(item, "provenance", cJSON_Parse(run->provenance));
    add_or_null(item, "result", cJSON_Parse(run->result));
    return item ? SP_OK : sp_fail_memory(error);
}

sp_status runs_load(sp_store *store, cJSON *runs, sp_error *error) {
    return sp_history_runs(store, NULL, NULL, add_run, runs, error);
}
