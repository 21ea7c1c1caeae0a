/* Making a step's list of candidates. */
#include "base/text.h"
#include "search/kernels/calls.h"
#include "search/kernels/race.h"
#include "search/kernels/rules.h"

#include <stdlib.h>
#include <string.h>

typedef struct entry {
    sp_race *race;
    const sp_job *job;
    uint64_t *seen;
    sp_index index;
    const sp_settings *others; /* the line's other kernels */
    uint64_t others_hash, branch;
} entry;

static sp_status reject(sp_step_result *field, const char *reason, sp_error *error) {
    size_t at = 0;
    while (at < field->rejection_count && strcmp(field->rejections[at].reason, reason) != 0)
        at++;
    if (at == field->rejection_count) {
        SP_GROW(field->rejections, at, error);
        sp_text_copy(field->rejections[field->rejection_count++].reason, SP_REASON_SIZE, reason);
    }
    field->rejections[at].count++;
    field->rejected++;
    return SP_OK;
}

/* `parameters` is NULL for the stock parameters. Only the step's own candidates are counted. */
static sp_status enter(entry *e, const sp_parameters *parameters, bool counted, sp_error *error) {
    const sp_step *step = e->race->step;
    sp_step_result *field = e->race->field;
    uint64_t hash = parameters ? sp_hash(e->others_hash, parameters->values,
                                         parameters->count * sizeof(uint32_t))
                               : e->others_hash;
    size_t at, known = e->index.count;
    uint64_t *seen = sp_index_obtain(&e->index, e->seen, &hash, &at);
    if (!seen)
        return sp_fail_memory(error);
    e->seen = seen;
    if (at < known) {
        field->duplicates += counted;
        return SP_OK;
    }
    char reason[SP_REASON_SIZE];
    if (counted && parameters && !sp_rules_allow_in_step(parameters, step, e->job, reason))
        return reject(field, reason, error);
    SP_GROW(field->candidates, field->count, error);
    uint64_t prong =
        *step->fork && parameters ? sp_parameters_get(parameters, step->fork) + UINT64_C(1) : 0;
    sp_candidate *candidate = &field->candidates[field->count++];
    *candidate = (sp_candidate){
        .others = e->others, .is_stock = !parameters, .group = e->branch << 33 | prong};
    if (parameters)
        memcpy(candidate->values, parameters->values, sizeof candidate->values);
    field->valid += counted;
    return SP_OK;
}

static sp_status overlay(sp_parameters *parameters, const sp_parameters *top, sp_error *error) {
    for (uint32_t i = 0; top && i < top->count; i++)
        SP_TRY(sp_parameters_set(parameters, top->names[i], top->values[i], error));
    return SP_OK;
}

static sp_status check_complete(const sp_step *step, const sp_parameters *parameters,
                                sp_error *error) {
    static const sp_span needed[] = {
        {.name = "GROUP_M"}, {.name = "GROUP_N"}, {.name = "WORK_M"}, {.name = "WORK_N"}, {0}};
    static const sp_kernel own = {.spans = {needed}};
    const char *missing = sp_kernel_missing(step->known ? step->known : &own, parameters);
    for (size_t i = 0; i < step->axis_count && !missing; i++)
        if (*step->axes[i].same_as && sp_parameters_find(parameters, step->axes[i].same_as) < 0)
            missing = step->axes[i].same_as;
    if (!missing)
        return SP_OK;
    return sp_fail(error, SP_BAD_INPUT,
                   "%s has no value%s; state it under \"start\" or \"parameters\"", missing,
                   step->known ? " in the plan, the database or the working folder's tuner files, "
                                 "and this CLBlast does not tell its own"
                               : "");
}

static sp_status enter_product(entry *e, sp_parameters parameters, sp_error *error) {
    const sp_step *step = e->race->step;
    int positions[SP_PARAMETERS_MAX];
    for (size_t i = 0; i < step->axis_count; i++)
        SP_TRY(sp_parameters_set(&parameters, step->axes[i].name, 0, error));
    SP_TRY(check_complete(step, &parameters, error));
    e->race->field->names = parameters;
    for (size_t i = 0; i < step->axis_count; i++)
        positions[i] = sp_parameters_find(&parameters, step->axes[i].name);
    for (size_t combination = 0, count = sp_step_combinations(step); combination < count;
         combination++) {
        for (size_t i = step->axis_count, rest = combination; i-- > 0; rest /= step->axes[i].count)
            parameters.values[positions[i]] = step->axes[i].values[rest % step->axes[i].count];
        for (size_t i = 0; i < step->axis_count; i++)
            if (*step->axes[i].same_as)
                parameters.values[positions[i]] =
                    sp_parameters_get(&parameters, step->axes[i].same_as);
        SP_TRY(enter(e, &parameters, true, error));
    }
    return SP_OK;
}

/* If a user's kernel has gained a parameter since, its earlier values do not compete. */
static sp_status enter_as_is(entry *e, const sp_parameters *parameters, sp_error *error) {
    const sp_parameters *names = &e->race->field->names;
    bool comparable = parameters && parameters->count == names->count;
    for (uint32_t i = 0; comparable && i < names->count; i++)
        comparable = strcmp(parameters->names[i], names->names[i]) == 0;
    return comparable ? enter(e, parameters, false, error) : SP_OK;
}

static sp_status enter_line(entry *e, const sp_entry_sources *sources, size_t line,
                            sp_error *error) {
    const sp_step *step = e->race->step;
    const char *kernel = step->start.kernel;
    const sp_parameters *incumbent = sp_settings_find(&sources->lines[line], kernel);
    sp_settings *others = &e->race->field->lines[line];
    *others = sources->lines[line];
    sp_settings_remove(others, kernel);
    e->others = others;
    e->others_hash = sp_settings_hash(others);
    e->branch = step->join ? 0 : line;

    if (step->budget) {
        sp_parameters *names = &e->race->field->names;
        for (const sp_span *span = step->known->spans[0]; span->name; span++)
            SP_TRY(sp_parameters_set(names, span->name, span->on_gpu[0], error));
        /* CLBlast does not tell its own values for Invert, so they could not go into the file to
         * post. They are always one of the search's two candidates. */
        bool posts_invert = step->known == sp_kernels[SP_INVERT_INDEX] && !e->job->only_for;
        return enter(e, posts_invert ? names : NULL, false, error);
    }
    sp_parameters base = step->start;
    SP_TRY(overlay(&base, sp_settings_find(&e->job->setup.stock_settings, kernel), error));
    SP_TRY(overlay(&base, sources->stated, error));
    SP_TRY(overlay(&base, incumbent, error));
    SP_TRY(overlay(&base, &step->start, error));
    if (step->known)
        SP_TRY(enter(e, NULL, false, error));
    SP_TRY(enter_product(e, base, error));
    SP_TRY(enter_as_is(e, incumbent, error));
    for (size_t i = 0; line == 0 && i < SP_COUNT(sources->rivals); i++)
        SP_TRY(enter_as_is(e, sources->rivals[i], error));
    return SP_OK;
}

static sp_status take_calls(sp_race *race, const sp_job *job, sp_error *error) {
    sp_workload calls;
    sp_status status = sp_step_calls(race->step, job->sampler.listener, &calls, error);
    race->field->problems = calls.calls;
    race->field->problem_count = calls.count;
    calls.calls = NULL;
    sp_workload_free(&calls);
    return status;
}

sp_status sp_race_enter(sp_race *race, const sp_entry_sources *sources, const sp_job *job,
                        sp_error *error) {
    const sp_step *step = race->step;
    sp_step_result *field = race->field;
    sp_text_copy(field->name, sizeof field->name, step->name);
    field->names = step->start;
    field->by_gflops = step->by_gflops;
    field->searched = step->budget > 0;
    const sp_parameters *stock_parameters =
        sp_settings_find(&job->setup.stock_settings, step->start.kernel);
    if (stock_parameters)
        field->stock_parameters = *stock_parameters;
    field->lines = calloc(sources->line_count + 1, sizeof *field->lines);
    if (!field->lines)
        return sp_fail_memory(error);
    SP_TRY(take_calls(race, job, error));
    entry e = {.race = race,
               .job = job,
               .index = {.item_size = sizeof(uint64_t), .key_size = sizeof(uint64_t)}};
    sp_status status = SP_OK;
    for (size_t i = 0; i < sources->line_count && status == SP_OK; i++)
        status = enter_line(&e, sources, i, error);
    sp_index_free(&e.index);
    free(e.seen);
    return status;
}

sp_status sp_race_add(sp_race *race, const sp_parameters *parameters, sp_error *error) {
    sp_step_result *field = race->field;
    size_t bytes = parameters->count * sizeof *parameters->values;
    for (const sp_candidate *e = field->candidates; e && e < field->candidates + field->count; e++)
        if (e->is_stock ? sp_parameters_equal(&field->stock_parameters, parameters)
                        : memcmp(e->values, parameters->values, bytes) == 0)
            return SP_OK;
    SP_GROW(field->candidates, field->count, error);
    field->candidates[field->count].others = field->lines;
    memcpy(field->candidates[field->count++].values, parameters->values, bytes);
    return SP_OK;
}

sp_path sp_candidate_path(const sp_race *race, const sp_candidate *candidate,
                          sp_settings *settings) {
    const sp_step *step = race->step;
    sp_candidate_settings(race->field, candidate, settings);
    sp_path path =
        sp_path_clblast(step->known && step->known->direct ? SP_THRESHOLD_MAX : 0, settings);
    if (step->known)
        return path;
    path.engine = SP_ON_USER_KERNEL;
    path.source_hash = step->source_hash;
    path.source = step->source;
    return path;
}
