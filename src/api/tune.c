#include <switchpoint/switchpoint.h>

#include "api/caller.h"
#include "api/database.h"
#include "base/text.h"
#include "clblast/library/loader.h"
#include "input/plan_file.h"
#include "input/workload_csv.h"
#include "report/result_json.h"
#include "report/workload_json.h"
#include "search/plans/run.h"

#include <stdlib.h>

/* A request, with all that it borrows. */
typedef struct asked {
    sp_tune_request request;
    sp_sweep grid;
    sp_workload workload;
    sp_plan plan;
} asked;

static sp_status read_workload(const char *path, bool for_kernels, const sp_device_info *info,
                               asked *a, sp_error *error) {
    SP_TRY(sp_workload_read(path, &a->grid.pattern, &a->workload, error));
    sp_workload_sort(&a->workload);
    if (!for_kernels)
        SP_TRY(sp_workload_keep_switching(&a->workload, error));
    SP_TRY(sp_workload_fit(&a->workload, info, 1U << a->request.precision, error));
    a->request.workload = &a->workload;
    for (size_t i = 0; i < a->workload.count; i++)
        if (a->workload.calls[i].problem.precision == a->request.precision)
            return SP_OK;
    return sp_fail(error, SP_BAD_INPUT, "%s has no call in precision %s", path,
                   sp_precision_names[a->request.precision]);
}

static sp_status ask(const sp_tune_options *options, const sp_caller *c, asked *a,
                     sp_error *error) {
    if (options->workload && options->plan && !options->profile)
        return sp_fail(error, SP_BAD_INPUT,
                       "set a workload or a plan, not both, or name a profile for the result");
    if (options->profile)
        SP_TRY(sp_profile_check_name(options->profile, error));
    const sp_tune_choices choices = {options->effort,
                                     options->objective,
                                     options->from,
                                     options->to,
                                     options->step,
                                     options->runs,
                                     (double)options->call_limit_ms};
    SP_TRY(sp_tune_request_begin(&choices, &a->grid, &a->request, error));
    a->request.precision = a->grid.pattern.precision = c->precision;
    sp_problem_normalize(&a->grid.pattern);
    a->request.sweep.patterns = &a->grid.pattern;
    a->request.sweep.count = 1;
    a->request.sweep.modelled = SP_COVERED;
    a->request.refuse_after_wrong = true;
    const sp_sweep_job *sweep = &a->request.sweep;
    SP_TRY(sp_sweep_grid(&a->grid, sweep->from, sweep->to, sweep->step, error));
    if (options->workload)
        SP_TRY(read_workload(options->workload, options->plan != NULL, &c->device.info, a, error));
    if (!options->plan)
        return SP_OK;
    a->request.plan = &a->plan;
    SP_TRY(sp_plan_read(options->plan,
                        (sp_plan_context){NULL, c->device.info.identity.type, a->grid.pattern},
                        &a->plan, error));
    return options->workload ? sp_plan_for_profile(&a->plan, error) : SP_OK;
}

static void fill_result(const sp_caller *c, const sp_workload *workload, const sp_tuning *tuning,
                        sp_tune_result *result) {
    cJSON *document = sp_json_document();
    cJSON_AddArrayToObject(document, "results");
    sp_tuning_json(tuning, document);
    if (workload)
        sp_workload_notes_json(workload, document);
    cJSON_AddBoolToObject(document, "saved", tuning->saved);
    *result = (sp_tune_result){tuning->threshold, c->previous, tuning->threshold, tuning->threshold,
                               sp_json_format(document)};
    cJSON_Delete(document);
    const sp_result *last = tuning->results.last;
    if (last && last->kind == SP_SWEEP_RESULT && last->value) {
        uint32_t low, high;
        sp_score_range(&last->sweep.score, &low, &high);
        result->low = low;
        result->high = high;
    }
}

static sp_status tune(sp_caller *c, const sp_tune_request *request, sp_tune_result *result,
                      bool *verified, sp_error *error) {
    SP_TRY(sp_pipeline_check(&c->pipeline, request, NULL, error));
    SP_TRY(sp_pipeline_reserve(&c->pipeline, error));
    sp_tuned tuned;
    sp_status status = sp_pipeline_tune(&c->pipeline, request, &tuned, error);
    fill_result(c, request->workload, &tuned.tuning, result);
    if (status == SP_OK && tuned.tuning.wrong)
        status = sp_fail(error, SP_WRONG_RESULT, "%s", c->last_note.message);
    else if (status == SP_OK && tuned.tuning.unsolved)
        status = sp_fail(error, SP_FAILED, "no T avoids all the failures; the last was %s",
                         *c->last_note.message ? c->last_note.message : "put on record earlier");
    *verified = status == SP_OK && tuned.tuning.verified;
    sp_tuned_free(&tuned);
    return status;
}

/* The real id first gets its own parameters back. */
static sp_status apply(sp_caller *c, sp_error *error) {
    size_t applied = 0;
    SP_TRY(sp_caller_restore(c, error));
    return sp_api_apply(&c->pipeline.db, c->device.id, c->device.queue, &c->device.info,
                        c->precision, &applied, error);
}

sp_status sp_tune(cl_command_queue queue, const sp_tune_options *options, sp_tune_result *result,
                  sp_error *error) {
    static const sp_tune_options defaults = {0};
    if (result)
        *result = (sp_tune_result){0};
    if (!queue || !result)
        return sp_fail(error, SP_BAD_INPUT, "sp_tune needs a queue and a place for the result");
    options = options ? options : &defaults;
    sp_caller *c;
    asked a = {0};
    const sp_profile_label profile = {options->profile, "", "", NULL};
    bool verified = false;
    sp_status status = sp_caller_open(
        queue, options->precision, options->database,
        (sp_callbacks){options->progress, options->cancel, options->context}, &c, error);
    if (status == SP_OK)
        status = ask(options, c, &a, error);
    if (status == SP_OK) {
        c->pipeline.store = options->store;
        c->pipeline.profile = options->profile ? &profile : NULL;
        status = sp_pipeline_open(&c->pipeline, error);
    }
    if (status == SP_OK)
        status = tune(c, &a.request, result, &verified, error);
    if (verified)
        status = sp_libraries_serve(__builtin_return_address(0), error);
    if (verified && status == SP_OK)
        status = apply(c, error);
    sp_sweep_free(&a.grid);
    sp_workload_free(&a.workload);
    sp_plan_free(&a.plan);
    sp_caller_close(c);
    return status;
}

void sp_tune_result_free(sp_tune_result *result) {
    if (!result)
        return;
    free(result->json);
    result->json = NULL;
}
