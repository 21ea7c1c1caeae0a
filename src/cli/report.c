#include "report/report.h"

#include "base/text.h"
#include "cli/commands.h"
#include "cli/live.h"
#include "cli/output.h"
#include "cli/runs.h"
#include "database/files/user_files.h"

#include <string.h>

/* Keeps the runs that have a result: all of them, or the one that --run names. */
static sp_status load_runs(const arguments *args, cJSON *runs, sp_error *error) {
    char path[PATH_MAX];
    uint32_t wanted = 0;
    sp_store store;
    SP_TRY(option_count(args, OPT_RUN, 1, UINT32_MAX, &wanted, error));
    SP_TRY(sp_store_path(args->values[OPT_STORE], path, error));
    SP_TRY(sp_store_open(&store, path, false, error));
    if (args->values[OPT_STORE])
        note_if_missing(path, "sample store");
    sp_status status = runs_load(&store, wanted, runs, error);
    sp_store_close(&store);
    SP_TRY(status);
    for (cJSON *run = runs->child, *next; run; run = next) {
        next = run->next;
        if (!cJSON_IsObject(sp_json_get(run, "result")))
            cJSON_Delete(cJSON_DetachItemViaPointer(runs, run));
    }
    return wanted && !runs->child
               ? sp_fail(error, SP_BAD_INPUT,
                         "the store has no result of run %u; see 'switchpoint history'", wanted)
               : SP_OK;
}

/* Adds the comparison as if a run had stored it. */
static sp_status add_comparison(const arguments *args, cJSON *runs, sp_error *error) {
    char text[2 * PATH_MAX];
    sp_text_copy(text, sizeof text, args->values[OPT_COMPARE]);
    char *comma = strchr(text, ',');
    if (!comma)
        return sp_fail(error, SP_BAD_INPUT, "--compare needs two runs or files, such as 1,2");
    *comma = '\0';
    arguments pair = *args;
    pair.operands = (char *[]){text, comma + 1};
    cJSON *result = cJSON_AddObjectToObject(sp_json_append(runs), "result");
    return runs_compare(&pair, cJSON_AddObjectToObject(result, "compared"), error);
}

static sp_status write_report(const arguments *args, const cJSON *runs, const sp_db *db,
                              sp_error *error) {
    const char *path = args->values[OPT_OUT_FILE];
    if (!runs->child && !db->count && !db->profiles)
        return sp_fail(error, SP_BAD_INPUT,
                       "there is nothing to report yet; run 'switchpoint tune' first");
    if (!path && !args->values[OPT_SVG] && !args->values[OPT_MARKDOWN])
        path = "report.html";
    sp_output output;
    SP_TRY(output_open(args, &output, path, error));
    sp_markup markup = args->values[OPT_MARKDOWN] ? SP_MARKDOWN : SP_HTML;
    sp_status status = args->values[OPT_SVG]
                           ? sp_report_svg(output.stream, runs, error)
                           : sp_report_write(output.stream, markup, runs, db, error);
    return output_close(&output, status, error);
}

sp_status command_report(const arguments *args, sp_error *error) {
    SP_TRY(option_excludes(args, OPT_SVG, (option[]){OPT_MARKDOWN, OPT_END}, error));
    sp_db db;
    char path[PATH_MAX];
    SP_TRY(database_load(args, path, &db, error));
    if (sp_database_named(args->values[OPT_DB]))
        note_if_missing(path, "database");
    cJSON *runs = cJSON_CreateArray();
    sp_status status = runs ? load_runs(args, runs, error) : sp_fail_memory(error);
    if (status == SP_OK && args->values[OPT_COMPARE])
        status = add_comparison(args, runs, error);
    if (status == SP_OK)
        status = write_report(args, runs, &db, error);
    cJSON_Delete(runs);
    sp_db_free(&db);
    return status;
}
