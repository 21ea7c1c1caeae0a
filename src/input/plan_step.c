#include "input/plan_step.h"

#include "base/file.h"
#include "base/formats/json.h"
#include "base/source_file.h"
#include "base/text.h"
#include "clblast/family/family.h"
#include "input/workload_csv.h"
#include "workload/cases.h"

#include <stdlib.h>
#include <string.h>

sp_status sp_plan_check_keys(const cJSON *object, const char *what, const char *const *keys,
                             sp_error *error) {
    if (!cJSON_IsObject(object))
        return sp_fail(error, SP_BAD_INPUT, "expected an object with %ss, such as \"%s\"", what,
                       keys[0]);
    for (const cJSON *member = object->child; member; member = member->next) {
        SP_TRY(sp_words_parse(keys, what, member->string, &(uint32_t){0}, error));
        if (sp_json_get(object, member->string) != member)
            return sp_fail(error, SP_BAD_INPUT, "the %s '%s' is there twice", what, member->string);
    }
    return SP_OK;
}

static sp_status read_word(const cJSON *object, const char *key, const char *const *words,
                           uint32_t *index, sp_error *error) {
    return sp_json_get(object, key)
               ? sp_words_parse(words, key, sp_json_text(object, key), index, error)
               : SP_OK;
}

static sp_status read_count(const cJSON *item, const char *what, uint32_t *value, sp_error *error) {
    return sp_json_to_count(item, value)
               ? SP_OK
               : sp_fail(error, SP_BAD_INPUT, "\"%.60s\" needs whole numbers of 0 or more", what);
}

sp_status sp_plan_read_top(const cJSON *object, double *top, sp_error *error) {
    const cJSON *item = sp_json_get(object, "top");
    if (item && !(cJSON_IsNumber(item) && item->valuedouble >= 0))
        return sp_fail(error, SP_BAD_INPUT, "\"top\" must be a percentage of 0 or more");
    if (item)
        *top = item->valuedouble;
    return SP_OK;
}

static void resolve(const sp_plan_context *context, const char *name, char path[PATH_MAX]) {
    sp_file_join(context->folder, name, path);
}

static sp_status read_kernel(const cJSON *json, const sp_plan_context *context, sp_step *step,
                             sp_error *error) {
    const char *name = sp_json_text(json, "kernel");
    const cJSON *source = sp_json_get(json, "source");
    if (!source) {
        const char *names[SP_KERNELS + 1] = {0};
        uint32_t index;
        for (size_t i = 0; i < SP_KERNELS; i++)
            names[i] = sp_kernels[i]->name;
        if (!*name)
            return sp_fail(error, SP_BAD_INPUT, "\"kernel\" is missing");
        SP_TRY(sp_words_parse(names, "kernel", name, &index, error));
        if (index == SP_TRSV_INDEX)
            return sp_fail(error, SP_BAD_INPUT,
                           "a plan cannot tune TRSV's block; use --routine trsv");
        step->known = sp_kernels[index];
        sp_text_copy(step->start.kernel, SP_NAME_SIZE, names[index]);
        return SP_OK;
    }
    if (!cJSON_IsString(source))
        return sp_fail(error, SP_BAD_INPUT,
                       "\"source\" must name the main file, which includes the others");
    if (!sp_text_is_identifier(name) || sp_kernel_find(name) ||
        !sp_text_copy(step->start.kernel, SP_NAME_SIZE, name))
        return sp_fail(
            error, SP_BAD_INPUT,
            "with \"source\", \"kernel\" must name a kernel function in it, and none of CLBlast's");
    char *text;
    resolve(context, source->valuestring, step->source);
    SP_TRY(sp_source_file_read(step->source, &text, error));
    step->source_hash = sp_hash(SP_HASH_START, text, strlen(text));
    free(text);
    return SP_OK;
}

/* CLBlast's parameters are known, so they may be typed in any letter case. */
static sp_status read_name(const sp_step *step, const char *typed, char name[SP_NAME_SIZE],
                           sp_error *error) {
    const char *names[SP_PARAMETERS_MAX + 1] = {0};
    uint32_t index;
    for (size_t i = 0; step->known && sp_kernel_parameter(step->known, i); i++)
        names[i] = sp_kernel_parameter(step->known, i);
    if (step->known)
        SP_TRY(sp_words_parse(names, "parameter", typed, &index, error));
    else
        SP_TRY(sp_parameters_set(&(sp_parameters){0}, typed, 0, error));
    if (!strcmp(typed, "PRECISION") || !strcmp(typed, "REAL"))
        return sp_fail(error, SP_BAD_INPUT, "%s is defined for you and cannot be a parameter",
                       typed);
    sp_text_copy(name, SP_NAME_SIZE, step->known ? names[index] : typed);
    return SP_OK;
}

static sp_status read_axis(const cJSON *json, sp_step *step, sp_error *error) {
    if (step->axis_count == SP_PARAMETERS_MAX)
        return sp_fail(error, SP_BAD_INPUT, "more than the limit of %d parameters",
                       SP_PARAMETERS_MAX);
    sp_axis *axis = &step->axes[step->axis_count++];
    SP_TRY(read_name(step, json->string, axis->name, error));
    for (const sp_axis *earlier = step->axes; earlier < axis; earlier++)
        if (!strcmp(earlier->name, axis->name))
            return sp_fail(error, SP_BAD_INPUT, "the parameter '%s' is there twice", axis->name);
    if (!cJSON_IsArray(json)) {
        axis->count = 1;
        if (cJSON_IsString(json) && sp_text_is_identifier(json->valuestring))
            return read_name(step, json->valuestring, axis->same_as, error);
        return read_count(json, axis->name, axis->values, error);
    }
    for (const cJSON *item = json->child; item; item = item->next) {
        if (axis->count == SP_PLAN_VALUES)
            return sp_fail(error, SP_BAD_INPUT, "\"%s\" has more than the limit of %d values",
                           axis->name, SP_PLAN_VALUES);
        SP_TRY(read_count(item, axis->name, &axis->values[axis->count++], error));
    }
    return axis->count ? SP_OK : sp_fail(error, SP_BAD_INPUT, "\"%s\" has no values", axis->name);
}

static sp_status read_parameters(const cJSON *json, sp_step *step, sp_error *error) {
    const cJSON *start = sp_json_get(json, "start"), *lists = sp_json_get(json, "parameters"),
                *item;
    if ((start && !cJSON_IsObject(start)) || (lists && !cJSON_IsObject(lists)))
        return sp_fail(error, SP_BAD_INPUT,
                       "\"start\" and \"parameters\" must be objects, as in {\"MWG\": [32, 64]}");
    double combinations = 1;
    cJSON_ArrayForEach(item, lists) combinations *=
        cJSON_IsArray(item) ? cJSON_GetArraySize(item) : 1;
    if (combinations > SP_PLAN_CANDIDATES && !sp_json_get(json, "search"))
        return sp_fail(error, SP_BAD_INPUT,
                       "%.3g candidates are more than the limit of a million; split the step, or "
                       "shorten its lists",
                       combinations);
    cJSON_ArrayForEach(item, start) {
        char name[SP_NAME_SIZE];
        uint32_t value;
        SP_TRY(read_name(step, item->string, name, error));
        SP_TRY(read_count(item, name, &value, error));
        SP_TRY(sp_parameters_set(&step->start, name, value, error));
    }
    cJSON_ArrayForEach(item, lists) SP_TRY(read_axis(item, step, error));
    const char *names[SP_PARAMETERS_MAX + 1] = {0};
    for (size_t i = 0; i < step->axis_count; i++)
        names[i] = step->axes[i].name;
    if (sp_json_get(json, "fork")) {
        uint32_t index = 0;
        if (!names[0])
            return sp_fail(error, SP_BAD_INPUT,
                           "\"fork\" must name one of the step's \"parameters\"");
        SP_TRY(read_word(json, "fork", names, &index, error));
        sp_text_copy(step->fork, SP_NAME_SIZE, names[index]);
    }
    if (sp_json_get(json, "join") && !cJSON_IsBool(sp_json_get(json, "join")))
        return sp_fail(error, SP_BAD_INPUT, "\"join\" must be true or false");
    step->join = sp_json_true(json, "join");
    return SP_OK;
}

static sp_status read_range(const cJSON *json, sp_sweep *grid, sp_error *error) {
    static const char *const keys[] = {"from", "to", "step", "workload", NULL};
    uint32_t range[] = {SP_DEFAULT_FROM, SP_DEFAULT_TO, SP_DEFAULT_STEP};
    SP_TRY(sp_plan_check_keys(json, "key of \"sizes\"", keys, error));
    for (size_t i = 0; i < SP_COUNT(range); i++)
        if (sp_json_get(json, keys[i]))
            SP_TRY(read_count(sp_json_get(json, keys[i]), keys[i], &range[i], error));
    return sp_sweep_grid(grid, range[0], range[1], range[2], error);
}

static sp_status read_size(const cJSON *item, sp_problem problem, sp_step *step, sp_error *error) {
    char text[64];
    sp_text_format(text, sizeof text, "%.15g", item->valuedouble);
    SP_TRY(
        sp_problem_parse_shape(&problem, cJSON_IsString(item) ? item->valuestring : text, error));
    if (!sp_step_is_switch(step) || cJSON_IsString(item))
        return sp_workload_add(&step->problems, &problem, 1, error);
    if (step->grid.count && problem.m <= step->grid.points[step->grid.count - 1].size)
        return sp_fail(error, SP_BAD_INPUT, "the switch point's \"sizes\" must rise");
    return sp_sweep_add(&step->grid, problem.m, error);
}

static sp_status read_sizes(const cJSON *sizes, const sp_plan_context *context, sp_step *step,
                            sp_error *error) {
    uint32_t precision = context->pattern.precision;
    sp_problem pattern = step->known ? context->pattern : (sp_problem){.precision = precision};
    if (!sizes)
        return step->budget ? sp_cases_add_tuned(step->known, precision, &step->problems, error)
                            : SP_OK;
    if (step->known && sp_kernel_index(step->known) > SP_SWITCH_INDEX)
        sp_family_call(step->known, 0, precision, &pattern);
    const char *file = cJSON_IsString(sizes) ? sizes->valuestring : sp_json_text(sizes, "workload");
    if (*file) {
        char path[PATH_MAX];
        resolve(context, file, path);
        return sp_workload_read(path, &pattern, &step->problems, error);
    }
    if (cJSON_IsArray(sizes)) {
        for (const cJSON *item = sizes->child; item; item = item->next)
            SP_TRY(read_size(item, pattern, step, error));
        return step->grid.count && step->problems.count
                   ? sp_fail(error, SP_BAD_INPUT,
                             "the switch point's \"sizes\" must be all numbers or all shapes")
                   : SP_OK;
    }
    SP_TRY(read_range(sizes, &step->grid, error));
    for (size_t i = 0; i < step->grid.count && !sp_step_is_switch(step); i++) {
        sp_problem problem = sp_problem_square(&pattern, step->grid.points[i].size);
        SP_TRY(sp_workload_add(&step->problems, &problem, 1, error));
    }
    return SP_OK;
}

/* Keeps the calls in the precision being tuned. A user's kernel computes a plain row-major product.
 */
static sp_status fit_problems(sp_step *step, uint32_t precision, sp_error *error) {
    sp_workload all = step->problems;
    sp_status status = SP_OK;
    step->problems =
        (sp_workload){.notes = all.notes, .note_count = all.note_count, .left_out = all.left_out};
    all = (sp_workload){.calls = all.calls, .count = all.count, .index = all.index};
    for (size_t i = 0; i < all.count && status == SP_OK; i++) {
        const sp_problem *p = &all.calls[i].problem;
        sp_problem plain = {
            .precision = precision, .m = p->m, .n = p->n, .k = p->k, .batch = 1, .beta = SP_ZERO};
        if (p->precision == precision)
            status = sp_workload_add(&step->problems, step->known ? p : &plain, all.calls[i].count,
                                     error);
    }
    bool optional = sp_step_is_switch(step) && !all.count;
    sp_workload_free(&all);
    SP_TRY(status);
    sp_workload_sort(&step->problems);
    if (!step->problems.count && !optional)
        return sp_fail(error, SP_BAD_INPUT,
                       "\"sizes\" is missing or has none in precision %s; give a list such as "
                       "[256, \"512x64x1024\"]",
                       sp_precision_names[precision]);
    if (step->problems.count > SP_PLAN_SIZES && !sp_step_is_switch(step))
        return sp_fail(error, SP_BAD_INPUT,
                       "\"sizes\" has more than the limit of %d; keep the heaviest", SP_PLAN_SIZES);
    return SP_OK;
}

static sp_status read_search(const cJSON *json, sp_step *step, sp_error *error) {
    const cJSON *search = sp_json_get(json, "search");
    if (!search || cJSON_IsFalse(search))
        return SP_OK;
    if (!step->known || !step->known->budget || *step->fork)
        return sp_fail(error, SP_BAD_INPUT, "\"search\" is for CLBlast's kernels, and cannot fork");
    step->budget = step->known->budget;
    if (!cJSON_IsTrue(search) && (!sp_json_to_count(search, &step->budget) || step->budget < 1 ||
                                  step->budget > SP_BUDGET_MAX))
        return sp_fail(error, SP_BAD_INPUT, "\"search\" must be true, or 1 to %d evaluations",
                       SP_BUDGET_MAX);
    return SP_OK;
}

/* Any kernel's calls may be timed in a step, unless they never launch it. */
static sp_status check_reach(const sp_step *step, sp_error *error) {
    if (sp_step_is_switch(step) && step->problems.count &&
        !sp_workload_switches(&step->problems, step->problems.calls->problem.precision))
        return sp_fail(error, SP_BAD_INPUT, "none of the calls in \"sizes\" switches paths");
    if (!step->known || sp_kernel_index(step->known) <= SP_SWITCH_INDEX)
        return SP_OK;
    for (size_t i = 0; i < step->problems.count; i++) {
        const sp_problem *call = &step->problems.calls[i].problem;
        if (!sp_problem_exists(call) ||
            !(step->known->reaches[SP_INDIRECT] & SP_ROUTINE(call->routine)))
            return sp_fail(error, SP_BAD_INPUT, "%s in precision %s does not launch %s",
                           sp_routine_names[call->routine], sp_precision_names[call->precision],
                           step->known->name);
    }
    return SP_OK;
}

sp_status sp_step_read(const cJSON *json, const sp_plan_context *context, sp_step *step,
                       bool *wanted, sp_error *error) {
    static const char *const keys[] = {"kernel", "name",      "source", "start", "parameters",
                                       "sizes",  "objective", "fork",   "join",  "top",
                                       "only",   "comment",   "search", NULL};
    static const char *const objectives[] = {"time", "gflops", NULL}, *const types[] = {
                                                                          "CPU", "GPU", NULL};
    uint32_t type = 0;
    SP_TRY(sp_plan_check_keys(json, "key", keys, error));
    SP_TRY(read_kernel(json, context, step, error));
    SP_TRY(read_parameters(json, step, error));
    if (sp_step_is_switch(step) && (step->axis_count || step->start.count))
        return sp_fail(
            error, SP_BAD_INPUT,
            "the switch point takes no \"parameters\": its candidates are its \"sizes\"");
    SP_TRY(read_search(json, step, error));
    SP_TRY(read_sizes(sp_json_get(json, "sizes"), context, step, error));
    SP_TRY(fit_problems(step, context->pattern.precision, error));
    SP_TRY(check_reach(step, error));
    uint32_t objective = step->budget > 0;
    SP_TRY(read_word(json, "objective", objectives, &objective, error));
    SP_TRY(read_word(json, "only", types, &type, error));
    step->by_gflops = objective == 1;
    /* Whatever is not a CPU is tuned as a GPU. */
    *wanted = !sp_json_get(json, "only") ||
              (context->device_type && (type == 0) == (strcmp(context->device_type, "CPU") == 0));
    return sp_plan_read_top(json, &step->top, error);
}
