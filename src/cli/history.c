#include "measure/store/history.h"

#include "base/formats/json.h"
#include "cli/commands.h"
#include "cli/live.h"
#include "cli/output.h"
#include "cli/runs.h"
#include "cli/selection.h"
#include "cli/terminal.h"
#include "database/files/user_files.h"
#include "input/timing_table.h"

typedef struct matcher {
    const arguments *args;
    selection chosen;
    bool timed, matches[2]; /* among the problems that were only checked, and those timed */
} matcher;

static void match_problem(void *context, const sp_problem *problem) {
    matcher *m = context;
    m->timed |= !problem->guard;
    for (sp_field field = SP_F_ROUTINE; field <= SP_F_DIAG; field++) {
        uint32_t value = sp_problem_get(problem, field);
        if (!m->args->values[OPT_ROUTINE + field])
            continue;
        if ((field >= SP_F_BATCH && !sp_problem_uses(problem, field)) ||
            (field == SP_F_BATCH ? value != m->chosen.batch
                                 : !selection_has(&m->chosen, field, value)))
            return;
    }
    m->matches[!problem->guard] = true;
}

/* An option that is left out selects everything. A run goes by the calls that it timed, and not by
 * those that verified its result, unless it timed none. */
static sp_status match_run(const arguments *args, sp_store *store, sqlite3_int64 run, bool *matches,
                           sp_error *error) {
    matcher m = {.args = args};
    arguments open = *args;
    *matches = true;
    for (option which = OPT_ROUTINE; which <= OPT_DIAG; which++)
        *matches &= !args->values[which];
    if (*matches)
        return SP_OK;
    for (option which = OPT_ROUTINE; which <= OPT_PRECISION; which++)
        open.values[which] = args->values[which] ? args->values[which] : "all";
    SP_TRY(selection_parse_checked(&open, &m.chosen, error));
    SP_TRY(sp_history_problems(store, run, match_problem, &m, error));
    *matches = m.matches[m.timed];
    return SP_OK;
}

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
    if (status == SP_OK && args->values[OPT_PRECISION] &&
        sweep.pattern.precision != pattern.precision)
        status = sp_fail(error, SP_BAD_INPUT, "run %u is in precision %s, not %s", run,
                         sp_precision_names[sweep.pattern.precision],
                         sp_precision_names[pattern.precision]);
    if (status == SP_OK)
        status = output_open(args, &output, args->values[OPT_OUT_FILE], error);
    if (status == SP_OK) {
        sp_timing_table_write(output.stream, &sweep);
        status = output_close(&output, SP_OK, error);
    }
    sp_sweep_free(&sweep);
    return status;
}

static sp_status export_whole(const arguments *args, sp_error *error) {
    uint32_t number;
    SP_TRY(option_count(args, OPT_EXPORT, 1, UINT32_MAX, &number, error));
    for (option which = OPT_ROUTINE; which <= OPT_DIAG; which++)
        if (args->values[which])
            return sp_fail(error, SP_BAD_INPUT, "a run is exported as JSON whole; leave out --%s",
                           option_table[which].name);
    sp_whole_run run;
    sp_output output;
    sp_status status = run_load(args, args->values[OPT_EXPORT], &run, error);
    if (status == SP_OK)
        status = output_open(args, &output, args->values[OPT_OUT_FILE], error);
    if (status == SP_OK) {
        cJSON *document = sp_run_file_json(&run);
        status = output_close(&output, sp_json_print(output.stream, document, error), error);
        cJSON_Delete(document);
    }
    sp_whole_run_free(&run);
    return status;
}

static void print_runs(const cJSON *runs, bool filtered) {
    const cJSON *run;
    if (!cJSON_GetArraySize(runs))
        puts(filtered ? "No run timed such calls." : "No runs yet; 'switchpoint tune' makes one.");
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
        const cJSON *provenance = sp_json_get(run, "provenance");
        terminal_print("%s on %s (%.0f s; CLBlast %s; driver %s)\n", sp_json_text(run, "request"),
                       sp_json_text(run, "device"), sp_json_number(run, "seconds"),
                       sp_json_text(provenance, "clblast"), sp_json_text(provenance, "driver"));
    }
}

static sp_status list_runs(const arguments *args, sp_store *store, sp_error *error) {
    cJSON *document = sp_json_document(), *runs = cJSON_AddArrayToObject(document, "runs");
    bool matches, filtered = false;
    /* No run has the number 0. Asking for it checks the options when the store is empty too. */
    sp_status status = match_run(args, store, 0, &matches, error);
    if (status == SP_OK)
        status = runs_load(store, 0, runs, error);
    for (cJSON *run = runs ? runs->child : NULL, *next; run && status == SP_OK; run = next) {
        next = run->next;
        run_summarize(run);
        status = match_run(args, store, (sqlite3_int64)sp_json_number(run, "id"), &matches, error);
        filtered |= !matches;
        if (!matches)
            cJSON_Delete(cJSON_DetachItemViaPointer(runs, run));
    }
    if (status == SP_OK && args->values[OPT_JSON])
        return document_print(document, error);
    if (status == SP_OK)
        print_runs(runs, filtered);
    cJSON_Delete(document);
    return status;
}

sp_status command_history(const arguments *args, sp_error *error) {
    char path[PATH_MAX];
    sp_store store;
    if (args->values[OPT_EXPORT] && args->values[OPT_JSON])
        return export_whole(args, error);
    if (args->values[OPT_OUT_FILE] && !args->values[OPT_EXPORT])
        return sp_fail(error, SP_BAD_INPUT, "--out needs --export RUN");
    SP_TRY(sp_store_path(args->values[OPT_STORE], path, error));
    SP_TRY(sp_store_open(&store, path, false, error));
    if (args->values[OPT_STORE])
        note_if_missing(path, "sample store");
    sp_status status =
        args->values[OPT_EXPORT] ? export_run(args, &store, error) : list_runs(args, &store, error);
    sp_store_close(&store);
    return status;
}
