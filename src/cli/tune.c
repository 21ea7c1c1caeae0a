#include "cli/tune.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "cli/terminal.h"
#include "formats/json.h"
#include "measure/replay.h"
#include "model/provenance.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static sp_job start_job(const tuning *t, sp_timer *timer, uint32_t precision) {
    return (sp_job){.sampler = {timer, &terminal, 0, 0, 0},
                    .search = t->search,
                    .precision = precision,
                    .results = cJSON_CreateArray(),
                    .joint = cJSON_CreateArray(),
                    .files = cJSON_CreateObject()};
}

static sp_status run_job(tuning *t, sp_job *job, sp_error *error) {
    if (t->workload.count)
        return sp_job_workload(job, &t->workload, error);
    sp_problem patterns[PATTERNS_MAX];
    size_t count = selection_patterns(&t->chosen, job->precision, patterns);
    bool trsv = job->info && patterns[count - 1].routine == SP_TRSV;
    sp_sweep_job sweep = t->sweep;
    sweep.patterns = patterns;
    sweep.count = count - trsv;
    if (t->plans[job->precision].count)
        return sp_plan_run(&t->plans[job->precision], job, &sweep, error);
    if (sweep.count)
        SP_TRY(sp_job_sweep(job, &sweep, error));
    return trsv ? sp_job_trsv(job, &patterns[count - 1], error) : SP_OK;
}

/* Prints the job's results, or keeps them for the one JSON document. */
static void show(tuning *t, const sp_job *job) {
    terminal_end_progress();
    const cJSON *item;
    bool json = t->args->values[OPT_JSON];
    cJSON_ArrayForEach(item, job->results) {
        if (json)
            cJSON_AddItemToArray(sp_json_get(t->document, "results"), cJSON_Duplicate(item, true));
        else
            print_result(item);
    }
    cJSON_ArrayForEach(item, job->joint) {
        if (json)
            cJSON_AddItemToArray(sp_json_get(t->document, "joint"), cJSON_Duplicate(item, true));
        else
            print_joint(item);
    }
    t->wrong |= job->sampler.wrong > 0;
    t->unsolved |= job->no_safe_choice;
}

/* Shows and keeps what the job found, even if `status` says that it did not finish. */
static sp_status conclude(tuning *t, sp_job *job, sp_run *run, sp_status status, sp_error *error) {
    if (status == SP_OK && job->has_threshold)
        status = sp_supervisor_apply(&t->supervisor, job->precision, job->threshold, error);
    bool complete = status == SP_OK, applied = complete && job->has_threshold;
    if (complete)
        sp_run_finish(run);
    cJSON *result, *stored = document_create();
    cJSON_ArrayForEach(result, job->results) {
        cJSON_AddNumberToObject(result, "run", (double)run->id);
        cJSON_AddNumberToObject(result, "reused", (double)run->reused);
        if (complete)
            cJSON_AddStringToObject(result, "measured_at", run->finished);
        if (strcmp(sp_json_text(result, "parameter"), SP_SWITCH_PARAMETER) == 0)
            cJSON_AddBoolToObject(result, "confirmed", applied);
    }
    show(t, job);
    if (applied && !t->args->values[OPT_JSON])
        printf("  Applied: CLBlast confirms that it now switches at %u.\n", job->threshold);
    fflush(stdout);
    cJSON_AddItemReferenceToObject(stored, "device", sp_json_get(t->document, "device"));
    cJSON_AddItemReferenceToObject(stored, "results", job->results);
    cJSON_AddItemReferenceToObject(stored, "joint", job->joint);
    sp_error later;
    sp_status kept = sp_run_save_result(run, stored, complete, &later);
    cJSON_Delete(stored);
    if (status != SP_OK && status != SP_INTERRUPTED)
        return status;
    if (kept == SP_OK)
        kept = tuning_write(t, job, run->finished, complete, &later);
    return kept == SP_OK ? status : sp_fail(error, kept, "%s", later.message);
}

static void name_device(const sp_identity *identity, char *text, size_t size) {
    sp_text_format(text, size, "%s (%s %s%s%s)", identity->name, identity->vendor, identity->type,
                   *identity->architecture ? ", " : "", identity->architecture);
}

static sp_status tune_precision(tuning *t, uint32_t precision, const sp_settings *settings,
                                sp_error *error) {
    sp_run run;
    sp_job job = start_job(t, &run.timer, precision);
    job.info = &t->supervisor.info;
    sp_settings_format(settings, job.settings);
    char device[sizeof(sp_identity) + 16], request[PATH_MAX + 256];
    name_device(&job.info->identity, device, sizeof device);
    tuning_request(t, precision, request, sizeof request);
    cJSON *provenance = sp_provenance_create(job.info, t->plans[precision].count ? "set by the plan"
                                                                                 : job.settings);
    sp_run_key key = {device, request, provenance, t->args->values[OPT_FRESH] != NULL};
    sp_status status = sp_run_open(&run, &t->store, &key, &t->supervisor.timer, &terminal, error);
    if (status == SP_OK)
        status = conclude(t, &job, &run, run_job(t, &job, error), error);
    cJSON_Delete(provenance);
    sp_run_close(&run);
    sp_job_free(&job);
    return status;
}

static sp_status tune_precisions(tuning *t, const sp_settings settings[SP_PRECISIONS],
                                 sp_error *error) {
    sp_problem patterns[PATTERNS_MAX];
    sp_note(&terminal, "tuning %s with CLBlast %s", t->supervisor.info.identity.name,
            t->supervisor.info.clblast);
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++) {
        if (!selection_has(&t->chosen, SP_F_PRECISION, precision))
            continue;
        if (t->workload.count || selection_patterns(&t->chosen, precision, patterns))
            SP_TRY(tune_precision(t, precision, &settings[precision], error));
    }
    return SP_OK;
}

static sp_status preview_plan(tuning *t, uint32_t precision, const sp_settings *settings,
                              sp_error *error) {
    sp_job job = start_job(t, NULL, precision);
    job.info = &t->supervisor.info;
    sp_settings_format(settings, job.settings);
    sp_status status = sp_plan_preview(&t->plans[precision], &job, error);
    if (status == SP_OK && t->args->values[OPT_DRY_RUN])
        show(t, &job);
    sp_job_free(&job);
    return status;
}

/* A plan does not start from its own earlier results, or no rerun would repeat a candidate. */
static bool is_from_plan(const tuning *t, const sp_section *section) {
    const sp_plan *plan = &t->plans[section->precision];
    return plan->count && strcmp(sp_json_text(section->head, "arg_plan"), plan->name) == 0;
}

/* Everything that can refuse the run does so before the first sample. */
static sp_status prepare(tuning *t, sp_settings settings[SP_PRECISIONS], sp_error *error) {
    const sp_device_info *info = &t->supervisor.info;
    SP_TRY(tuning_fit(t, error));
    SP_TRY(database_load(t->args, t->db_path, &t->db, error));
    sp_db_filter own = {sp_device_key_of(&info->identity), NULL, -1};
    for (size_t i = 0; i < t->db.count; i++)
        if (!sp_db_matches(&own, &t->db.sections[i]) || is_from_plan(t, &t->db.sections[i]))
            sp_section_free(&t->db.sections[i]);
    sp_db_compact(&t->db);
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
        if (selection_has(&t->chosen, SP_F_PRECISION, precision))
            SP_TRY(live_settings(&t->db, info, precision, &settings[precision], error));
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
        if (t->plans[precision].count)
            SP_TRY(preview_plan(t, precision, &settings[precision], error));
    live_device_json(cJSON_AddObjectToObject(t->document, "device"), info);
    return SP_OK;
}

static sp_status open_files(tuning *t, int *lock, sp_error *error) {
    char path[PATH_MAX], suffix[32];
    SP_TRY(sp_folder_prepare(t->folder, error));
    sp_folder_of(t->db_path, path);
    if (!t->args->values[OPT_NO_SAVE])
        SP_TRY(sp_folder_prepare(path, error));
    SP_TRY(sp_user_file(t->args->values[OPT_STORE], "samples.sqlite", path, error));
    SP_TRY(sp_store_open(&t->store, path, true, error));
    const sp_device_info *info = &t->supervisor.info;
    sp_text_format(suffix, sizeof suffix, ".%08" PRIx32 ".lock",
                   (uint32_t)sp_hash(SP_HASH_START, info->name, strlen(info->name)));
    return sp_file_lock(path, suffix,
                        "the device is being measured by another run; waiting for it to finish",
                        &terminal, lock, error);
}

static sp_status tune_device(tuning *t, sp_error *error) {
    SP_TRY(live_open(t->args, &t->supervisor, error));
    sp_settings settings[SP_PRECISIONS];
    int lock = -1;
    sp_status status = prepare(t, settings, error);
    if (status == SP_OK && !t->args->values[OPT_DRY_RUN]) {
        status = open_files(t, &lock, error);
        if (status == SP_OK)
            status = tune_precisions(t, settings, error);
    }
    sp_supervisor_close(&t->supervisor);
    sp_store_close(&t->store);
    if (lock >= 0)
        close(lock);
    return status;
}

static sp_status tune_replay(tuning *t, sp_error *error) {
    if (t->folder)
        SP_TRY(sp_folder_prepare(t->folder, error));
    sp_replay replay;
    SP_TRY(sp_replay_open(&replay, &t->grid, error));
    sp_job job = start_job(t, &replay.timer, t->grid.pattern.precision);
    sp_status status = run_job(t, &job, error);
    show(t, &job);
    if (status == SP_OK)
        status = tuning_write(t, &job, "", true, error);
    sp_job_free(&job);
    sp_replay_close(&replay);
    return status;
}

static void print_ending(const tuning *t) {
    const cJSON *files = sp_json_get(t->document, "files"), *file;
    if (files->child || t->saved)
        putchar('\n');
    cJSON_ArrayForEach(file, files) printf("Wrote %s\n", file->valuestring);
    if (!t->saved)
        return;
    const char *db = t->args->values[OPT_DB];
    printf("Saved in %s\n", t->db_path);
    printf("Next: switchpoint run%s%s -- YOUR_PROGRAM   (speeds it up with no rebuild)\n",
           db ? " --db " : "", db ? db : "");
}

static sp_status finish(tuning *t, sp_status status, sp_error *error) {
    if (status == SP_INTERRUPTED && !terminal_signalled()) {
        sp_note(&terminal, "the time limit was reached, so the result is incomplete");
        status = SP_OK;
    }
    cJSON_AddBoolToObject(t->document, "saved", t->saved);
    if (!t->args->values[OPT_JSON])
        print_ending(t);
    else if (status == SP_OK || status == SP_INTERRUPTED ||
             sp_json_get(t->document, "results")->child)
        SP_TRY(sp_json_print(stdout, t->document, error));
    if (status == SP_OK && t->wrong)
        return sp_fail(error, SP_WRONG_RESULT,
                       "a path computed a wrong result, as named above; 'switchpoint validate' "
                       "shows how far the fault goes");
    if (status == SP_OK && t->unsolved)
        return sp_fail(error, SP_FAILED,
                       "no value avoids all the failures above, so none was saved");
    return status;
}

sp_status command_tune(const arguments *args, sp_error *error) {
    tuning t = {.args = args, .document = document_create()};
    cJSON_AddArrayToObject(t.document, "results");
    cJSON_AddArrayToObject(t.document, "joint");
    cJSON_AddArrayToObject(t.document, "files");
    sp_status status = tuning_parse(&t, error);
    if (status == SP_OK) {
        terminal_watch(t.limit_s);
        status = finish(
            &t, args->values[OPT_REPLAY] ? tune_replay(&t, error) : tune_device(&t, error), error);
    }
    cJSON_Delete(t.document);
    sp_db_free(&t.db);
    sp_sweep_free(&t.grid);
    sp_workload_free(&t.workload);
    for (size_t i = 0; i < SP_PRECISIONS; i++)
        sp_plan_free(&t.plans[i]);
    return status;
}
