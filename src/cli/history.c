#include "store/history.h"

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/runs.h"
#include "cli/selection.h"
#include "cli/terminal.h"
#include "formats/json.h"
#include "formats/timing_table.h"

static sp_status export_run(const arguments *args, sp_store *store, sp_error *error) {
    uint32_t run = 0;
    sp_problem pattern;
    bool selected = false;
    for (option which = OPT_ROUTINE; which <= OPT_DIAG; which++)
        selected |= args->values[which] && which != OPT_PRECISION;
    SP_TRY(option_count(args, OPT_EXPORT, 1, UINT32_MAX, &run, error));
    SP_TRY(selection_single(args, &pattern, error));
    sp_sweep sweep;
    sp_output output;
    sp_status status = sp_history_sweep(store, run, selected ? &pattern : NULL, &sweep, error);
    if (status == SP_OK)
        status = output_open(&output, args->values[OPT_OUT_FILE], error);
    if (status == SP_OK) {
        sp_timing_table_write(output.stream, &sweep);
        status = output_close(&output, SP_OK, error);
    }
    sp_sweep_free(&sweep);
    return status;
}

/* Leaves only the value that the run chose. */
static void summarize(cJSON *run) {
    const cJSON *result = sp_json_get(run, "result"), *joint = sp_json_get(result, "joint"),
                *results = sp_json_get(result, "results");
    const cJSON *chosen = cJSON_GetArraySize(joint)
                              ? joint->child
                              : cJSON_GetArrayItem(results, cJSON_GetArraySize(results) - 1);
    cJSON_AddItemToObject(run, "value",
                          sp_json_get(chosen, "value")
                              ? cJSON_Duplicate(sp_json_get(chosen, "value"), false)
                              : cJSON_CreateNull());
    cJSON_DeleteItemFromObject(run, "result");
}

static void print_runs(const cJSON *runs) {
    const cJSON *run;
    if (!cJSON_GetArraySize(runs))
        puts("No runs yet; 'switchpoint tune' makes one.");
    else
        printf("%4s  %-19s  %-10s %7s %7s  %s\n", "run", "started (UTC)", "state", "samples",
               "value", "what");
    cJSON_ArrayForEach(run, runs) {
        printf("%4.0f  %-19.19s  %-10s %7.0f ", sp_json_number(run, "id"),
               sp_json_text(run, "started"),
               *sp_json_text(run, "finished") ? "finished" : "incomplete",
               sp_json_number(run, "samples"));
        if (sp_json_number(run, "value") > 0)
            printf("%7.0f  ", sp_json_number(run, "value"));
        else
            printf("%7s  ", "-");
        terminal_put(stdout, sp_json_text(run, "request"));
        fputs(" on ", stdout);
        terminal_put(stdout, sp_json_text(run, "device"));
        putchar('\n');
    }
}

static sp_status list_runs(const arguments *args, sp_store *store, sp_error *error) {
    cJSON *document = sp_json_document(), *runs = cJSON_AddArrayToObject(document, "runs"), *run;
    sp_status status = runs_load(store, runs, error);
    cJSON_ArrayForEach(run, runs) summarize(run);
    if (status == SP_OK && args->values[OPT_JSON])
        return document_print(document, error);
    if (status == SP_OK)
        print_runs(runs);
    cJSON_Delete(document);
    return status;
}

sp_status command_history(const arguments *args, sp_error *error) {
    char path[PATH_MAX];
    sp_store store;
    SP_TRY(option_excludes(args, OPT_EXPORT, (option[]){OPT_JSON, OPT_END}, error));
    if (args->values[OPT_OUT_FILE] && !args->values[OPT_EXPORT])
        return sp_fail(error, SP_BAD_INPUT, "--out needs --export RUN");
    SP_TRY(sp_user_file(args->values[OPT_STORE], "samples.sqlite", path, error));
    SP_TRY(sp_store_open(&store, path, false, error));
    sp_status status =
        args->values[OPT_EXPORT] ? export_run(args, &store, error) : list_runs(args, &store, error);
    sp_store_close(&store);
    return status;
}
