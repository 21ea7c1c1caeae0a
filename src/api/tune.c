#include <switchpoint/switchpoint.h>

#include "base/c_locale.h"
#include "base/clock.h"
#include "base/text.h"
#include "db/lookup.h"
#include "formats/db_file.h"
#include "formats/json.h"
#include "job/job.h"
#include "measure/device_timer.h"

#include <stdlib.h>

/* The caller's callbacks run in the caller's locale. */
typedef struct caller {
    const sp_tune_options *options;
    locale_t locale;
    sp_error last_note;
} caller;

static void on_note(void *context, const char *text) {
    sp_error_set(&((caller *)context)->last_note, "%s", text);
}

static void on_progress(void *context, const char *doing, double fraction) {
    const caller *c = context;
    locale_t ours = uselocale(c->locale);
    if (c->options->progress)
        c->options->progress(c->options->context, doing, fraction);
    uselocale(ours);
}

static sp_status on_poll(void *context) {
    const caller *c = context;
    locale_t ours = uselocale(c->locale);
    bool cancelled = c->options->cancel && c->options->cancel(c->options->context);
    uselocale(ours);
    return cancelled ? SP_INTERRUPTED : SP_OK;
}

static sp_status configure(const sp_tune_options *options, sp_job *job, sp_sweep_job *sweep,
                           sp_sweep *grid, sp_error *error) {
    int precision = sp_precision_find(options->precision ? options->precision : 32);
    if (precision < 0 || !job->info->supports[precision])
        return sp_fail(error, SP_BAD_INPUT, "the device has no precision %d", options->precision);
    if (options->runs > SP_RUNS_MAX)
        return sp_fail(error, SP_BAD_INPUT, "runs is above the limit of %d", SP_RUNS_MAX);
    uint32_t effort = SP_NORMAL, objective = SP_FEWEST_MISCLASSIFIED;
    if (options->effort)
        SP_TRY(sp_words_parse(sp_effort_names, "effort", options->effort, &effort, error));
    if (options->objective)
        SP_TRY(
            sp_words_parse(sp_objective_names, "objective", options->objective, &objective, error));
    job->precision = (uint32_t)precision;
    job->search = (sp_search_options){effort, objective, options->runs};
    grid->pattern = (sp_problem){.precision = job->precision, .batch = 1};
    *sweep = (sp_sweep_job){grid,
                            options->from ? options->from : SP_DEFAULT_FROM,
                            options->to ? options->to : SP_DEFAULT_TO,
                            options->step ? options->step : SP_DEFAULT_STEP,
                            &grid->pattern,
                            1,
                            false};
    SP_TRY(sp_sweep_grid(grid, sweep->from, sweep->to, sweep->step, error));
    sp_problem largest = sp_problem_square(&grid->pattern, grid->points[grid->count - 1].size);
    SP_TRY(sp_job_check_memory(job->info, &largest, error));
    if (!options->database)
        return SP_OK;
    sp_db db;
    sp_settings settings;
    sp_device_key key = sp_device_key_of(&job->info->identity);
    SP_TRY(sp_db_load(options->database, &db, error));
    sp_db_gemm_settings(&db, &key, job->precision, &settings);
    sp_settings_format(&settings, job->settings);
    sp_db_free(&db);
    return SP_OK;
}

static sp_status absorb(sp_db *db, void *sections, sp_error *error) {
    return sp_db_absorb(db, sections, error);
}

static sp_status tune(const sp_device *device, const caller *c, sp_job *job,
                      const sp_sweep_job *sweep, sp_error *error) {
    SP_TRY(sp_job_sweep(job, sweep, error));
    if (job->sampler.wrong)
        return sp_fail(error, SP_WRONG_RESULT, "%s", c->last_note.message);
    if (!job->has_threshold)
        return sp_fail(error, SP_FAILED, "no T avoids all the failures; the last was %s",
                       c->last_note.message);
    SP_TRY(sp_threshold_apply(device, job->precision, job->threshold, error));
    char now[SP_DATE_SIZE];
    sp_clock_date(now);
    sp_job_stamp(job, now);
    return c->options->database ? sp_db_update(c->options->database, absorb, &job->sections, error)
                                : SP_OK;
}

static void fill_result(const sp_job *job, sp_tune_result *result) {
    const cJSON *range = sp_json_get(cJSON_GetArrayItem(job->results, 0), "range");
    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "format", SP_OUTPUT_FORMAT);
    cJSON_AddItemReferenceToObject(document, "results", job->results);
    *result = (sp_tune_result){job->threshold, job->info->threshold[job->precision],
                               (size_t)sp_json_number(range, "low"),
                               (size_t)sp_json_number(range, "high"), cJSON_Print(document)};
    cJSON_Delete(document);
}

sp_status sp_tune(cl_command_queue queue, const sp_tune_options *options, sp_tune_result *result,
                  sp_error *error) {
    static const sp_tune_options defaults = {0};
    if (result)
        *result = (sp_tune_result){0};
    if (!queue || !result)
        return sp_fail(error, SP_BAD_INPUT, "sp_tune needs a queue and a place for the result");
    sp_device device;
    SP_TRY(sp_device_adopt(&device, queue, error));
    caller c = {options ? options : &defaults, sp_c_locale_enter(), {""}};
    sp_listener listener = {on_note, on_progress, on_poll, &c};
    sp_device_timer timer;
    sp_device_timer_open(&timer, &device);
    sp_job job = {.sampler = {.timer = &timer.timer, .listener = &listener},
                  .info = &device.info,
                  .results = cJSON_CreateArray()};
    sp_sweep grid = {0};
    sp_sweep_job sweep;
    sp_status status = configure(c.options, &job, &sweep, &grid, error);
    if (status == SP_OK) {
        status = tune(&device, &c, &job, &sweep, error);
        if (status != SP_OK)
            sp_override_threshold(device.id, job.precision, device.info.threshold[job.precision],
                                  NULL);
        fill_result(&job, result);
    }
    sp_sweep_free(&grid);
    sp_job_free(&job);
    sp_device_timer_close(&timer);
    sp_device_close(&device);
    sp_c_locale_leave(c.locale);
    return status;
}

void sp_tune_result_free(sp_tune_result *result) {
    if (!result)
        return;
    free(result->json);
    result->json = NULL;
}
