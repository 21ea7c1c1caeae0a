/* `tune --like RUN`. */
#include "base/text.h"
#include "cli/runs.h"
#include "cli/terminal.h"
#include "cli/tune/tune.h"
#include "numeric/change.h"
#include "report/change_json.h"

#include <stdlib.h>

static sp_status check_options(const arguments *args, sp_error *error) {
    static const option allowed[] = {OPT_LIKE, OPT_PLATFORM, OPT_DEVICE,     OPT_LIBRARY,
                                     OPT_RUNS, OPT_TIMEOUT,  OPT_CALL_LIMIT, OPT_FRESH,
                                     OPT_DB,   OPT_STORE,    OPT_NO_SAVE,    OPT_JSON};
    arguments rest = *args;
    for (size_t i = 1; i < SP_COUNT(allowed); i++)
        rest.values[allowed[i]] = NULL;
    for (option which = OPT_ROUTINE; which < OPTIONS; which++)
        if (which != OPT_LIKE)
            SP_TRY(option_excludes(&rest, OPT_LIKE, (option[]){which, OPT_END}, error));
    return args->operand_count
               ? sp_fail(error, SP_BAD_INPUT, "--like cannot be used with a program")
               : SP_OK;
}

static sp_status measure(const arguments *args, const sp_whole_run *model, live *device,
                         sp_repeated *repeated, sp_error *error) {
    const char *source = sp_json_text(model->head, "source");
    char name[SP_PROBLEM_TEXT];
    sp_text_format(name, sizeof name, "like %s", source);
    sp_repeat_request request = {
        .name = name,
        .cases = &model->cases,
        .overrides = sp_json_text(sp_json_get(model->head, "provenance"), "kernel_parameters")};
    SP_TRY(option_count(args, OPT_RUNS, 1, SP_RUNS_MAX, &request.rounds, error));
    SP_TRY(option_seconds(args, OPT_CALL_LIMIT, &request.limit_ms, error));
    request.limit_ms *= 1e3;
    if (sp_json_get(model->head, "validation"))
        return sp_fail(error, SP_BAD_INPUT,
                       "%s is a validation; repeat its 'switchpoint validate' command", source);
    if (!model->cases.count)
        return sp_fail(error, SP_BAD_INPUT, "%s has no samples", source);
    terminal_watch(0);
    SP_TRY(live_open(args, device, error));
    selection chosen = {.values[SP_F_PRECISION] = 1U << model->cases.cases->problem.precision};
    if (!device->supervisor.info.supports[model->cases.cases->problem.precision])
        SP_TRY(selection_fit(&chosen, &device->supervisor.info, error));
    SP_TRY(sp_pipeline_reserve(&device->pipeline, error));
    sp_status status = sp_pipeline_repeat(&device->pipeline, &request, repeated, error);
    terminal_end_progress();
    return status;
}

/* The comparison is stored as the run's result, where the report finds it. */
static sp_status compare(const arguments *args, const sp_whole_run *model, live *device,
                         const sp_repeated *repeated, cJSON *document, sp_error *error) {
    char number[32];
    sp_whole_run run;
    sp_text_format(number, sizeof number, "%lld", repeated->run);
    sp_status status = run_load(args, number, &run, error);
    cJSON_AddNumberToObject(document, "run", (double)repeated->run);
    sp_json_add_count(document, "value", (uint32_t)sp_json_number(run.head, "value"));
    if (status == SP_OK)
        status = sp_change_json(model, &run, SP_DEFAULT_TOLERANCE,
                                cJSON_AddObjectToObject(document, "compared"), error);
    if (status == SP_OK) {
        char *text = cJSON_PrintUnformatted(document);
        status = text ? sp_pipeline_annotate(&device->pipeline, repeated, text, error)
                      : sp_fail_memory(error);
        free(text);
    }
    sp_whole_run_free(&run);
    return status;
}

static void print_ending(const arguments *args, const cJSON *document, double seconds) {
    char next[SP_COMMAND_TEXT] = "switchpoint compare";
    if (args->values[OPT_STORE]) {
        sp_text_append_word(next, sizeof next, "--store");
        sp_text_append_word(next, sizeof next, args->values[OPT_STORE]);
    }
    sp_text_append_word(next, sizeof next, args->values[OPT_LIKE]);
    double run = sp_json_number(document, "run");
    terminal_print("Measured the same cases again as run %.0f, in %.0f s. The tuning in force is "
                   "unchanged.\nNext: %s %.0f\n",
                   run, seconds, next, run);
}

sp_status tune_like(const arguments *args, sp_error *error) {
    SP_TRY(check_options(args, error));
    double started_ms = sp_clock_ms();
    cJSON *document = sp_json_document();
    live device = {0};
    sp_repeated repeated = {0};
    sp_whole_run model;
    sp_status status = run_load(args, args->values[OPT_LIKE], &model, error);
    if (status == SP_OK)
        status = measure(args, &model, &device, &repeated, error);
    if (status == SP_OK)
        status = compare(args, &model, &device, &repeated, document, error);
    live_close(&device);
    sp_whole_run_free(&model);
    if (status == SP_OK && args->values[OPT_JSON])
        status = sp_json_print(stdout, document, error);
    else if (status == SP_OK)
        print_ending(args, document, (sp_clock_ms() - started_ms) / 1e3);
    cJSON_Delete(document);
    return status == SP_OK && repeated.wrong
               ? sp_fail(error, SP_WRONG_RESULT, "a path computed a wrong result, as named above")
               : status;
}
