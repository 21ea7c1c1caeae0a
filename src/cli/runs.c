#include "cli/runs.h"

#include "base/text.h"
#include "cli/terminal.h"
#include "database/files/user_files.h"
#include "measure/store/history.h"
#include "numeric/change.h"
#include "report/change_json.h"
#include "search/job.h"

#include <string.h>

static void add_or_null(cJSON *object, const char *key, cJSON *value) {
    cJSON_AddItemToObject(object, key, value ? value : cJSON_CreateNull());
}

typedef struct loading {
    cJSON *runs;
    uint32_t only;
} loading;

static sp_status add_run(void *context, const sp_stored_run *run, sp_error *error) {
    const loading *l = context;
    if (l->only && run->id != l->only)
        return SP_OK;
    cJSON *item = sp_json_append(l->runs);
    cJSON_AddNumberToObject(item, "id", (double)run->id);
    cJSON_AddStringToObject(item, "device", run->device);
    cJSON_AddStringToObject(item, "request", run->request);
    cJSON_AddStringToObject(item, "started", run->started);
    add_or_null(item, "finished", *run->finished ? cJSON_CreateString(run->finished) : NULL);
    cJSON_AddNumberToObject(item, "samples", (double)run->samples);
    sp_json_add_rounded(item, "seconds", run->seconds, 1);
    add_or_null(item, "provenance", cJSON_Parse(run->provenance));
    add_or_null(item, "result", cJSON_Parse(run->result));
    return item ? SP_OK : sp_fail_memory(error);
}

sp_status runs_load(sp_store *store, uint32_t only, cJSON *runs, sp_error *error) {
    return sp_history_runs(store, NULL, NULL, add_run, &(loading){runs, only}, error);
}

void run_summarize(cJSON *run) {
    const cJSON *result = sp_json_get(run, "result"), *joint = sp_json_get(result, "joint"),
                *results = sp_json_get(result, "results");
    const cJSON *chosen = !results ? result
                          : cJSON_GetArraySize(joint)
                              ? joint->child
                              : cJSON_GetArrayItem(results, cJSON_GetArraySize(results) - 1);
    add_or_null(run, "value", cJSON_Duplicate(sp_json_get(chosen, "value"), false));
    cJSON_DeleteItemFromObject(run, "result");
}

static sp_status load_stored(sp_store *store, uint32_t id, sp_whole_run *run, sp_error *error) {
    cJSON *runs = cJSON_CreateArray();
    sp_status status = runs ? runs_load(store, id, runs, error) : sp_fail_memory(error);
    run->head = id ? cJSON_DetachItemFromArray(runs, 0) : NULL;
    cJSON_Delete(runs);
    SP_TRY(status);
    if (!run->head)
        return sp_fail(error, SP_BAD_INPUT, "the store has no run %u; see 'switchpoint history'",
                       id);
    cJSON *validation = cJSON_DetachItemFromObject(sp_json_get(run->head, "result"), "validation");
    run_summarize(run->head);
    if (!validation)
        return sp_history_snapshot(store, id, &run->cases, error);
    cJSON_AddItemToObject(run->head, "validation", validation);
    return sp_run_take_validation(run, error);
}

/* A run that chose no T gets the best one for the cubes that it timed. */
static sp_status score(sp_whole_run *run, sp_error *error) {
    sp_sweep sweep;
    sp_job job = {0};
    sp_status status = sp_snapshot_sweep(&run->cases, &sweep, error);
    job.precision = sweep.pattern.precision;
    if (status == SP_OK && sweep.count > 1)
        status = sp_job_score(&job, &sweep, error);
    if (status == SP_OK && job.results.first && job.results.first->value)
        sp_json_put(run->head, "value", cJSON_CreateNumber(job.results.first->value));
    sp_job_free(&job);
    sp_sweep_free(&sweep);
    return status;
}

sp_status run_load(const arguments *args, const char *name, sp_whole_run *run, sp_error *error) {
    uint32_t id;
    bool stored = sp_text_to_count(name, &id);
    *run = (sp_whole_run){0};
    if (stored) {
        char path[PATH_MAX];
        sp_store store;
        SP_TRY(sp_store_path(args->values[OPT_STORE], path, error));
        SP_TRY(sp_store_open(&store, path, false, error));
        sp_status status = load_stored(&store, id, run, error);
        sp_store_close(&store);
        SP_TRY(status);
    } else {
        SP_TRY(sp_run_file_read(name, &terminal, run, error));
    }
    if (run->is_table)
        sp_note(&terminal,
                "%s is a timing table, which names neither its routine nor its driver; 'history "
                "--export RUN --json' keeps those",
                name);
    sp_json_put_text(run->head, "source", "%s%s", stored ? "run " : "", name);
    return sp_json_number(run->head, "value") > 0 ? SP_OK : score(run, error);
}

static sp_status read_tolerance(const char *given, double *tolerance, sp_error *error) {
    char text[64];
    double percent;
    sp_text_copy(text, sizeof text, given);
    if (*text && text[strlen(text) - 1] == '%')
        text[strlen(text) - 1] = '\0';
    if (!sp_text_to_real(text, &percent) || percent < 0)
        return sp_fail(error, SP_BAD_INPUT, "--tolerance is '%.40s'; use a percentage, such as 10",
                       given);
    *tolerance = percent / 100;
    return SP_OK;
}

/* A timing table does not say what kind of call it timed, so it is taken to be the other run's. */
static sp_status adopt_pattern(sp_whole_run *table, const sp_whole_run *other, sp_error *error) {
    sp_sweep own = {0}, model;
    sp_status status = sp_snapshot_sweep(&other->cases, &model, error);
    if (status == SP_OK && model.count)
        status = sp_snapshot_sweep(&table->cases, &own, error);
    if (status == SP_OK && own.count) {
        own.pattern = model.pattern;
        sp_snapshot_free(&table->cases);
        status = sp_snapshot_add_sweep(&table->cases, &own, error);
    }
    sp_sweep_free(&own);
    sp_sweep_free(&model);
    return status;
}

sp_status runs_compare(const arguments *args, cJSON *document, sp_error *error) {
    double tolerance = SP_DEFAULT_TOLERANCE;
    if (args->values[OPT_TOLERANCE])
        SP_TRY(read_tolerance(args->values[OPT_TOLERANCE], &tolerance, error));
    sp_whole_run runs[2] = {{0}};
    sp_status status = SP_OK;
    for (size_t i = 0; i < SP_COUNT(runs) && status == SP_OK; i++) {
        status = run_load(args, args->operands[i], &runs[i], error);
        if (cJSON_IsNull(sp_json_get(runs[i].head, "finished")))
            sp_note(&terminal, "%s is incomplete", sp_json_text(runs[i].head, "source"));
    }
    for (size_t i = 0; i < SP_COUNT(runs) && status == SP_OK; i++)
        if (runs[i].is_table && !runs[1 - i].is_table)
            status = adopt_pattern(&runs[i], &runs[1 - i], error);
    if (status == SP_OK)
        status = sp_change_json(&runs[0], &runs[1], tolerance, document, error);
    sp_whole_run_free(&runs[0]);
    sp_whole_run_free(&runs[1]);
    return status;
}
