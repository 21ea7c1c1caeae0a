#include "job/job.h"

#include "base/clock.h"
#include "base/text.h"
#include "formats/json.h"
#include "model/provenance.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

cJSON *sp_job_result(sp_job *job, const char *kind, const sp_problem *pattern,
                     const char *parameter) {
    cJSON *result = sp_json_append(job->results);
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(pattern, false, label);
    cJSON_AddStringToObject(result, "kind", kind);
    cJSON_AddStringToObject(result, "label", label);
    for (sp_field field = 0; field <= SP_F_DIAG; field++) {
        uint32_t value = sp_problem_get(pattern, field);
        if (!sp_problem_uses(pattern, field))
            continue;
        if (sp_field_words[field])
            cJSON_AddStringToObject(result, sp_field_names[field], sp_field_words[field][value]);
        else if (field == SP_F_BATCH)
            cJSON_AddNumberToObject(result, "batch", value);
    }
    cJSON_AddStringToObject(result, "parameter", parameter);
    cJSON_AddStringToObject(result, "kernel_parameters", job->settings);
    cJSON_AddArrayToObject(result, "notes");
    return result;
}

void sp_result_note(cJSON *result, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cJSON_AddItemToArray(sp_json_get(result, "notes"), cJSON_CreateString(text));
}

void sp_result_series(cJSON *object, const char *path, const sp_series *series, double flops) {
    char key[64];
    if (series->outcome != SP_PASSED) {
        sp_text_format(key, sizeof key, "%s_%s", path, sp_outcome_names[series->outcome]);
        cJSON_AddStringToObject(object, key, series->cause ? series->cause : "");
    }
    if (!sp_series_usable(series))
        return;
    const struct {
        const char *suffix;
        double value;
    } figures[] = {{"ms", series->least},
                   {"max_ms", series->most},
                   {"gflops", flops / series->least / 1e6},
                   {"samples", (double)series->good}};
    for (size_t i = 0; i < SP_COUNT(figures); i++) {
        sp_text_format(key, sizeof key, "%s_%s", path, figures[i].suffix);
        sp_json_add_rounded(object, key, figures[i].value, 6);
    }
}

void sp_result_close(cJSON *result, const sp_sampler *sampler, const sp_sampler *before,
                     sp_status status) {
    size_t failures = sampler->failed + sampler->wrong - before->failed - before->wrong;
    /* A result may be closed again after more work for it. */
    double ms = sp_json_number(result, "device_ms") + sampler->device_ms - before->device_ms;
    double all_failures = sp_json_number(result, "failures") + (double)failures;
    static const char *const keys[] = {"device_ms", "failures", "complete"};
    for (size_t i = 0; i < SP_COUNT(keys); i++)
        cJSON_DeleteItemFromObject(result, keys[i]);
    sp_json_add_rounded(result, "device_ms", ms, 6);
    cJSON_AddNumberToObject(result, "failures", all_failures);
    cJSON_AddBoolToObject(result, "complete", status == SP_OK);
    if (status != SP_OK)
        sp_result_note(result,
                       "INCOMPLETE: this is the best so far. The same command goes on from here.");
}

double sp_job_round(double time) {
    char rounded[400];
    sp_text_format(rounded, sizeof rounded, "%.3f", time);
    return strtod(rounded, NULL);
}

sp_status sp_job_row(sp_section *section, const char *name, uint32_t value, double time,
                     sp_error *error) {
    sp_parameters parameters = {0};
    SP_TRY(sp_parameters_set(&parameters, name, value, error));
    return sp_section_add(section, &parameters, sp_job_round(time), error);
}

void sp_job_stamp(sp_job *job, const char *measured) {
    char now[SP_DATE_SIZE];
    sp_clock_date(now);
    for (sp_section *section = job->sections.sections;
         section && section < job->sections.sections + job->sections.count; section++) {
        sp_section_put_own(section, "measured", cJSON_CreateString(measured ? measured : now));
        sp_section_put_own(section, "saved", cJSON_CreateString(now));
        if (!measured)
            sp_section_put_own(section, "incomplete", cJSON_CreateTrue());
        if (!job->info)
            continue;
        cJSON *provenance = sp_provenance_create(job->info, job->settings);
        /* Only a switch point depends on other kernels' parameters. */
        if (!sp_section_is_switch(section))
            cJSON_DeleteItemFromObject(provenance, "kernel_parameters");
        sp_section_put_own(section, "provenance", provenance);
    }
}

sp_status sp_job_check_memory(const sp_device_info *info, const sp_problem *problem,
                              sp_error *error) {
    double largest, total, host = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    sp_problem_bytes(problem, &largest, &total);
    /* The indirect path copies the operands, and the host holds them beside the reference. CLBlast
     * counts elements in an int. */
    double allowed = fmin((double)info->largest_buffer,
                          INT32_MAX * (double)sp_precision_size(problem->precision));
    double available =
        fmin((double)info->memory, strcmp(info->identity.type, "CPU") == 0 ? host / 2 : host);
    if (largest <= allowed && 2 * total <= available)
        return SP_OK;
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(problem, true, label);
    return sp_fail(
        error, SP_BAD_INPUT,
        "%s is too large for the device's memory: it needs %.0f MB, %.0f MB in one buffer, and "
        "there are %.0f MB, %.0f MB in one; lower --to, --batch or the shape",
        label, 2 * total / 1e6, largest / 1e6, available / 1e6, allowed / 1e6);
}

void sp_job_free(sp_job *job) {
    cJSON_Delete(job->results);
    cJSON_Delete(job->joint);
    cJSON_Delete(job->files);
    sp_db_free(&job->sections);
}
