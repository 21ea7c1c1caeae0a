#include "input/run_file.h"

#include "base/file.h"
#include "base/text.h"
#include "input/timing_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEGABYTES = 32, MOST_CASES = 2 * SP_SWEEP_MAX };

static sp_status read_case(const cJSON *item, sp_snapshot *cases, sp_error *error) {
    const char *path = sp_json_text(item, "path"),
               *kernels = sp_json_text(item, "kernel_parameters");
    const cJSON *times = sp_json_get(item, "ms"), *ms;
    sp_problem problem;
    uint32_t outcome = SP_PASSED;
    SP_TRY(sp_problem_parse(sp_json_text(item, "case"), &problem, error));
    SP_TRY(sp_words_parse(sp_outcome_names, "outcome", sp_json_text(item, "outcome"), &outcome,
                          error));
    if (!*path || strlen(path) >= SP_PATH_NAME || (times && !cJSON_IsArray(times)))
        return sp_fail(error, SP_BAD_INPUT, "a case needs a \"path\", and its \"ms\" is a list");
    sp_sample sample = {0};
    cJSON_ArrayForEach(ms, times) {
        sample.ms = cJSON_GetNumberValue(ms);
        if (!(sample.ms > 0 && isfinite(sample.ms)))
            return sp_fail(error, SP_BAD_INPUT, "a time in \"ms\" is not a number above zero");
        SP_TRY(sp_snapshot_add(cases, &problem, path, kernels, &sample, error));
    }
    sample = (sp_sample){.outcome = (sp_outcome)outcome};
    sp_text_copy(sample.cause, sizeof sample.cause, sp_json_text(item, "cause"));
    return sp_snapshot_add(cases, &problem, path, kernels, &sample, error);
}

static sp_status read_cases(const cJSON *items, sp_snapshot *cases, sp_error *error) {
    const cJSON *item;
    if (cJSON_GetArraySize(items) > MOST_CASES)
        return sp_fail(error, SP_BAD_INPUT, "it has more than %d cases", MOST_CASES);
    cJSON_ArrayForEach(item, items) SP_TRY(read_case(item, cases, error));
    return SP_OK;
}

sp_status sp_run_take_validation(sp_whole_run *run, sp_error *error) {
    return read_cases(sp_json_get(sp_json_get(run->head, "validation"), "failures"), &run->cases,
                      error);
}

/* `validate --json` has no provenance but what it says of the device. */
static sp_status take_validation(cJSON *document, sp_whole_run *run, sp_error *error) {
    static const char *const facts[][2] = {{"clblast", "clblast"},
                                           {"device", "opencl_name"},
                                           {"driver", "driver"},
                                           {"platform", "platform_name"}};
    const cJSON *device = sp_json_get(document, "device");
    run->head = cJSON_CreateObject();
    cJSON *provenance = cJSON_AddObjectToObject(run->head, "provenance");
    for (size_t i = 0; i < SP_COUNT(facts); i++)
        if (*sp_json_text(device, facts[i][1]))
            cJSON_AddStringToObject(provenance, facts[i][0], sp_json_text(device, facts[i][1]));
    cJSON_AddItemToObject(run->head, "validation", cJSON_Duplicate(document, true));
    return sp_run_take_validation(run, error);
}

static sp_status take_document(cJSON *document, sp_whole_run *run, sp_error *error) {
    if (sp_json_number(document, "format") > SP_OUTPUT_FORMAT)
        return sp_fail(error, SP_BAD_INPUT, "a later release of switchpoint wrote it");
    if (cJSON_IsArray(sp_json_get(document, "failures")))
        return take_validation(document, run, error);
    if (!cJSON_IsObject(sp_json_get(document, "run")) ||
        !cJSON_IsArray(sp_json_get(document, "cases")))
        return sp_fail(error, SP_BAD_INPUT,
                       "it holds no run's samples; make the file with 'switchpoint history "
                       "--export RUN --json' or 'switchpoint validate --json'");
    run->head = cJSON_DetachItemFromObject(document, "run");
    return read_cases(sp_json_get(document, "cases"), &run->cases, error);
}

static sp_status parse(const char *text, const sp_listener *listener, sp_whole_run *run,
                       sp_error *error) {
    cJSON *document = NULL;
    sp_sweep table = {0};
    bool json = text[strspn(text, " \t\r\n")] == '{';
    sp_status status = json ? sp_json_parse(text, NULL, NULL, NULL, &document, error)
                            : sp_timing_table_parse(text, listener, &table, error);
    if (status == SP_OK && json) {
        status = take_document(document, run, error);
    } else if (status == SP_OK) {
        run->head = cJSON_CreateObject();
        run->is_table = true;
        status = sp_snapshot_add_sweep(&run->cases, &table, error);
    }
    cJSON_Delete(document);
    sp_sweep_free(&table);
    return status;
}

sp_status sp_run_file_read(const char *path, const sp_listener *listener, sp_whole_run *run,
                           sp_error *error) {
    char *text;
    SP_TRY(sp_file_read(path, SP_MEGABYTES(MOST_MEGABYTES), &text, error));
    sp_status status = parse(text, listener, run, error);
    free(text);
    if (status != SP_OK)
        sp_error_prefix(error, "%s", path);
    return status;
}

void sp_case_json(const sp_case *c, cJSON *item) {
    char text[SP_PROBLEM_TEXT], label[SP_PROBLEM_TEXT];
    sp_problem_format(&c->problem, text);
    sp_problem_label(&c->problem, true, label);
    const char *const members[][2] = {{"case", text},
                                      {"label", label},
                                      {"path", c->path},
                                      {"kernel_parameters", c->settings},
                                      {"outcome", sp_outcome_names[c->series.outcome]},
                                      {"cause", c->series.cause}};
    sp_json_add_texts(item, members, SP_COUNT(members) - !c->series.cause);
}

cJSON *sp_run_file_json(const sp_whole_run *run) {
    cJSON *document = sp_json_document();
    cJSON_AddItemToObject(document, "run", cJSON_Duplicate(run->head, true));
    cJSON *cases = cJSON_AddArrayToObject(document, "cases");
    for (size_t i = 0; i < run->cases.count; i++) {
        const sp_series *series = &run->cases.cases[i].series;
        cJSON *item = sp_json_append(cases);
        sp_case_json(&run->cases.cases[i], item);
        cJSON *times = cJSON_AddArrayToObject(item, "ms");
        for (size_t n = 0; n < series->count; n++)
            if (!isnan(series->ms[n]))
                cJSON_AddItemToArray(times, cJSON_CreateNumber(series->ms[n]));
    }
    return document;
}

void sp_whole_run_free(sp_whole_run *run) {
    cJSON_Delete(run->head);
    run->head = NULL;
    sp_snapshot_free(&run->cases);
}
