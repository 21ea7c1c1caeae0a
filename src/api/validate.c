#include <switchpoint/switchpoint.h>

#include "api/caller.h"
#include "base/text.h"
#include "report/result_json.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static sp_status parse_routines(const char *text, sp_validate_request *request, sp_error *error) {
    char copy[256], *rest = copy;
    if (!sp_text_copy(copy, sizeof copy, text))
        return sp_fail(error, SP_BAD_INPUT, "the list of routines is too long");
    while (rest) {
        const char *word = sp_text_trim(strsep(&rest, ","));
        sp_problem named = {.precision = request->precision};
        if (strcasecmp(word, "all") == 0) {
            request->routines |= SP_EVERY_ROUTINE & ~SP_ROUTINE(SP_TRSV);
            continue;
        }
        SP_TRY(sp_problem_parse_field(&named, SP_F_ROUTINE, word, error));
        if (!sp_problem_exists(&named))
            return sp_fail(error, SP_BAD_INPUT, "CLBlast has no %s in precision %s", word,
                           sp_precision_names[request->precision]);
        request->routines |= SP_ROUTINE(named.routine);
    }
    return SP_OK;
}

static sp_status validate(sp_caller *c, const sp_validate_options *options,
                          sp_validate_result *result, sp_error *error) {
    sp_validate_request request = {
        .precision = c->precision,
        .cases = {.max_size = options->max_size, .seed = options->seed ? options->seed : 1}};
    SP_TRY(parse_routines(options->routines ? options->routines : "gemm", &request, error));
    sp_validation validation = {0};
    sp_status status = sp_pipeline_validate(&c->pipeline, &request, &validation, error);
    validation.complete = status == SP_OK;
    cJSON *document = sp_json_document();
    sp_validation_json(&validation, &c->device.info, "", document);
    *result =
        (sp_validate_result){0, validation.wrong, validation.failed, sp_json_format(document)};
    cJSON_Delete(document);
    for (size_t i = 0; i < validation.cell_count; i++)
        result->checks += validation.cells[i].cases;
    sp_error verdict;
    if (status == SP_OK && sp_validation_verdict(&validation, &verdict) != SP_OK)
        status = sp_fail(error, SP_WRONG_RESULT, "%s; the first: %s", verdict.message,
                         validation.failures->sample.cause);
    sp_validation_free(&validation);
    return status;
}

sp_status sp_validate(cl_command_queue queue, const sp_validate_options *options,
                      sp_validate_result *result, sp_error *error) {
    static const sp_validate_options defaults = {0};
    if (result)
        *result = (sp_validate_result){0};
    if (!queue || !result)
        return sp_fail(error, SP_BAD_INPUT, "sp_validate needs a queue and a place for the result");
    options = options ? options : &defaults;
    sp_caller *c;
    sp_status status = sp_caller_open(
        queue, options->precision, options->database,
        (sp_callbacks){options->progress, options->cancel, options->context}, &c, error);
    if (status == SP_OK)
        status = validate(c, options, result, error);
    sp_caller_close(c);
    return status;
}

void sp_validate_result_free(sp_validate_result *result) {
    if (!result)
        return;
    free(result->json);
    result->json = NULL;
}
