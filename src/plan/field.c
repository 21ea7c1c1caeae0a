#include "plan/field.h"

#include "base/text.h"
#include "formats/json.h"
#include "plan/rules.h"

#include <stdlib.h>
#include <string.h>

typedef struct entry {
    sp_race *race;
    const sp_job *job;
    uint64_t *seen;
    sp_index index;
    sp_settings others; /* the line's other kernels */
    uint64_t others_hash, branch;
} entry;

/* `parameters` is NULL for the untouched setting. Only the step's own candidates are counted. */
static sp_status enter(entry *e, const sp_parameters *parameters, bool counted, sp_error *error) {
    sp_race *race = e->race;
    uint64_t hash = parameters ? sp_hash(e->others_hash, parameters->values,
                                         parameters->count * sizeof(uint32_t))
                               : e->others_hash;
    if (sp_index_find(&e->index, e->seen, &hash) != SP_ABSENT) {
        race->duplicates += counted;
        return SP_OK;
    }
    uint64_t *seen = sp_array_grow(e->seen, e->index.count, sizeof hash);
    if (!seen)
        return sp_fail_memory(error);
    e->seen = seen;
    seen[e->index.count] = hash;
    if (!sp_index_add(&e->index, seen))
        return sp_fail_memory(error);

    char text[SP_SETTINGS_TEXT];
    if (counted && parameters &&
        !sp_rules_allow(parameters, e->job->info, e->job->precision, text)) {
        cJSON *count = sp_json_get(race->reasons, text);
        if (count)
            cJSON_SetNumberHelper(count, count->valuedouble + 1);
        else
            cJSON_AddNumberToObject(race->reasons, text, 1);
        race->rejected++;
        return SP_OK;
    }
    sp_settings settings = e->others;
    if (parameters)
        SP_TRY(sp_settings_put(&settings, parameters, error));
    sp_settings_format(&settings, text);
    sp_entrant *grown = sp_array_grow(race->entrants, race->count, sizeof *grown);
    if (!grown)
        return sp_fail_memory(error);
    race->entrants = grown;
    uint64_t prong = !*race->step->fork ? 0
                     : parameters ? sp_parameters_get(parameters, race->step->fork) + UINT64_C(1)
                                  : 0;
    grown[race->count] = (sp_entrant){
        .settings = strdup(text), .untouched = !parameters, .group = e->branch << 33 | prong};
    race->valid += counted;
    return grown[race->count++].settings ? SP_OK : sp_fail_memory(error);
}

static sp_status overlay(sp_parameters *parameters, const sp_parameters *top, sp_error *error) {
    for (uint32_t i = 0; top && i < top->count; i++)
        SP_TRY(sp_parameters_set(parameters, top->names[i], top->values[i], error));
    return SP_OK;
}

static sp_status check_complete(const sp_step *step, const sp_parameters *parameters,
                                sp_error *error) {
    static const sp_kernel own = {.parameters = {"GROUP_M", "GROUP_N", "WORK_M", "WORK_N"}};
    const char *missing = sp_kernel_missing(step->known ? step->known : &own, parameters);
    for (size_t i = 0; i < step->axis_count && !missing; i++)
        if (*step->axes[i].same_as && sp_parameters_find(parameters, step->axes[i].same_as) < 0)
            missing = step->axes[i].same_as;
    if (!missing)
        return SP_OK;
    return sp_fail(error, SP_BAD_INPUT,
                   "%s has no value%s; state it under \"start\" or \"parameters\"", missing,
                   step->known ? " in the plan, the database or the working folder's tuner files, "
                                 "and CLBlast's own cannot be read"
                               : "");
}

static sp_status enter_product(entry *e, sp_parameters parameters, sp_error *error) {
    const sp_step *step = e->race->step;
    int positions[SP_PARAMETERS_MAX];
    for (size_t i = 0; i < step->axis_count; i++)
        SP_TRY(sp_parameters_set(&parameters, step->axes[i].name, 0, error));
    SP_TRY(check_complete(step, &parameters, error));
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

static sp_status enter_line(entry *e, const char *line, const sp_parameters *fallback,
                            sp_error *error) {
    const sp_step *step = e->race->step;
    sp_settings settings;
    SP_TRY(sp_settings_parse(&settings, line, error));
    const sp_parameters *incumbent = sp_settings_find(&settings, step->start.kernel);
    e->others.count = 0;
    for (uint32_t i = 0; i < settings.count; i++)
        if (&settings.kernels[i] != incumbent)
            SP_TRY(sp_settings_put(&e->others, &settings.kernels[i], error));
    char text[SP_SETTINGS_TEXT];
    sp_settings_format(&e->others, text);
    e->others_hash = sp_hash(SP_HASH_START, text, strlen(text) + 1);

    sp_parameters base = step->start;
    SP_TRY(overlay(&base, fallback, error));
    SP_TRY(overlay(&base, incumbent, error));
    SP_TRY(overlay(&base, &step->start, error));
    if (step->known)
        SP_TRY(enter(e, NULL, false, error));
    SP_TRY(enter_product(e, base, error));
    /* An own kernel that gains a parameter is another kernel. */
    bool comparable = incumbent && (step->known || incumbent->count == base.count);
    for (size_t i = 0; comparable && i < step->axis_count; i++)
        comparable = sp_parameters_find(incumbent, step->axes[i].name) >= 0;
    return comparable ? enter(e, incumbent, false, error) : SP_OK;
}

sp_status sp_race_enter(sp_race *race, const char *const *lines, size_t line_count,
                        const sp_parameters *fallback, const sp_job *job, sp_error *error) {
    entry e = {.race = race,
               .job = job,
               .index = {.item_size = sizeof(uint64_t), .key_size = sizeof(uint64_t)}};
    race->reasons = cJSON_CreateObject();
    sp_status status = SP_OK;
    for (size_t i = 0; i < line_count && status == SP_OK; i++) {
        e.branch = race->step->join ? 0 : i;
        status = enter_line(&e, lines[i], fallback, error);
    }
    sp_index_free(&e.index);
    free(e.seen);
    return status;
}

sp_status sp_race_declare(sp_race *race, sp_entrant *winner, sp_error *error) {
    const sp_entrant **grown =
        sp_array_grow(race->winners, race->winner_count, sizeof(const sp_entrant *));
    if (!grown)
        return sp_fail_memory(error);
    race->winners = grown;
    grown[race->winner_count++] = winner;
    winner->fate = SP_WON;
    return SP_OK;
}

sp_parameters sp_entrant_parameters(const sp_race *race, const sp_entrant *entrant) {
    sp_settings settings;
    const sp_parameters *found = sp_settings_parse(&settings, entrant->settings, NULL) == SP_OK
                                     ? sp_settings_find(&settings, race->step->start.kernel)
                                     : NULL;
    return found ? *found : (sp_parameters){0};
}

void sp_race_free(sp_race *race) {
    for (size_t i = 0; i < race->count; i++) {
        sp_entrant *entrant = &race->entrants[i];
        for (size_t p = 0; entrant->series && p < race->step->problems.count; p++)
            sp_series_free(&entrant->series[p]);
        free(entrant->series);
        free(entrant->settings);
        free(entrant->cause);
    }
    free(race->entrants);
    free(race->winners);
    cJSON_Delete(race->reasons);
    *race = (sp_race){0};
}
