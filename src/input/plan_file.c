#include "input/plan_file.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/formats/json.h"
#include "base/text.h"
#include "input/plan_step.h"

#include <stdlib.h>
#include <string.h>

static sp_status read_steps(const cJSON *document, const sp_plan_context *context, sp_plan *plan,
                            sp_error *error) {
    const cJSON *steps = sp_json_get(document, "steps"), *json;
    double top = SP_DEFAULT_TOP, lines = 1, candidates = 0;
    SP_TRY(sp_plan_check_keys(document, "key", (const char *[]){"steps", "top", "comment", NULL},
                              error));
    SP_TRY(sp_plan_read_top(document, &top, error));
    int count = cJSON_IsArray(steps) ? cJSON_GetArraySize(steps) : 0, number = 0;
    if (count < 1 || count > SP_PLAN_STEPS)
        return sp_fail(error, SP_BAD_INPUT, "\"steps\" must be a list of 1 to %d steps",
                       SP_PLAN_STEPS);
    if (!(plan->steps = calloc((size_t)count, sizeof *plan->steps)))
        return sp_fail_memory(error);
    cJSON_ArrayForEach(json, steps) {
        sp_step *step = &plan->steps[plan->count];
        *step = (sp_step){.top = top};
        sp_text_copy(step->name, sizeof step->name,
                     sp_json_text(json, *sp_json_text(json, "name") ? "name" : "kernel"));
        bool wanted = false;
        sp_status status = sp_step_read(json, context, step, &wanted, error);
        if (wanted && plan->count && sp_step_is_switch(step - 1))
            status = sp_fail(error, SP_BAD_INPUT,
                             "it follows the switch point, which must be the last step");
        if (wanted)
            candidates += step->budget ? step->budget : lines * (double)sp_step_combinations(step);
        if (candidates > SP_PLAN_CANDIDATES)
            status = sp_fail(error, SP_BAD_INPUT,
                             "with it the plan has %.3g candidates, more than the limit of a "
                             "million; join earlier, or shorten the lists",
                             candidates);
        number++;
        if (status != SP_OK)
            sp_error_prefix(error, "step %d (%s)", number, step->name);
        if (status != SP_OK || !wanted)
            sp_step_free(step);
        SP_TRY(status);
        if (wanted && (step->join || step->budget))
            lines = 1;
        for (size_t i = 0; wanted && i < step->axis_count; i++)
            lines *= strcmp(step->axes[i].name, step->fork) == 0 ? (double)step->axes[i].count : 1;
        plan->count += wanted;
    }
    return plan->count || !context->device_type
               ? SP_OK
               : sp_fail(error, SP_BAD_INPUT, "no step is for a %s", context->device_type);
}

sp_status sp_plan_parse(const char *text, const sp_plan_context *context, sp_plan *plan,
                        sp_error *error) {
    cJSON *document;
    *plan = (sp_plan){0};
    /* A bare list of steps is a plan too. */
    char *wrapped = NULL;
    const char *end = strrchr(text, ']');
    bool closed = end && !end[1 + strspn(end + 1, " \t\r\n")];
    if (text[strspn(text, " \t\r\n")] == '[' &&
        asprintf(&wrapped, "{\"steps\": %s%s", text, closed ? "}" : "") < 0)
        return sp_fail_memory(error);
    sp_status status = sp_json_parse(wrapped ? wrapped : text, NULL, NULL, NULL, &document, error);
    if (status == SP_OK)
        status = read_steps(document, context, plan, error);
    cJSON_Delete(document);
    free(wrapped);
    return status;
}

sp_status sp_plan_read(const char *name, sp_plan_context context, sp_plan *plan, sp_error *error) {
    static const char *const shipped[] = {"quick", "thorough", NULL};
    const char *const texts[] = {sp_embedded_plan_quick, sp_embedded_plan_thorough};
    int index = sp_words_find(shipped, name);
    char folder[PATH_MAX], *text = NULL;
    *plan = (sp_plan){0};
    const char *near = sp_words_nearest(shipped, name);
    if (index < 0 && !strpbrk(name, "./") && !sp_file_exists(name))
        return sp_fail(error, SP_BAD_INPUT,
                       "there is no plan '%.80s'; %s%s%s quick, thorough or a JSON file", name,
                       near ? "did you mean '" : "", near ? near : "", near ? "'? Use" : "use");
    if (index < 0)
        SP_TRY(sp_file_read(name, SP_MEGABYTES(1), &text, error));
    sp_folder_of(name, folder);
    context.folder = folder;
    sp_status status = sp_plan_parse(index < 0 ? text : texts[index], &context, plan, error);
    free(text);
    sp_text_copy(plan->name, sizeof plan->name, index < 0 ? sp_file_name(name) : shipped[index]);
    if (status != SP_OK)
        sp_error_prefix(error, "%s", name);
    return status;
}
