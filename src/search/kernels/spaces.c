#include "search/kernels/spaces.h"

#include "base/text.h"
#include "measure/watchdog.h"
#include "search/kernels/rules.h"
#include "search/kernels/winners.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A win on the other kind of device counts this much, where one on the same kind counts 1. */
static const double OTHER_KIND = 0.05;
/* Compilers for CPUs unroll a work-item's work. With the most that a family allows, a candidate
 * costs this much more. */
static const double UNROLLING = 4;

sp_parameters sp_family_space_parameters(const sp_family_space *s, const sp_values *values) {
    sp_parameters parameters = s->fixed;
    for (size_t i = 0; i < s->space.axis_count; i++)
        parameters.values[s->positions[i]] = values->of[i];
    return parameters;
}

bool sp_family_space_values(const sp_family_space *s, const sp_parameters *parameters,
                            sp_values *values) {
    const char *selector = s->family->selector;
    bool fits = !selector ||
                sp_parameters_get(parameters, selector) == sp_parameters_get(&s->fixed, selector);
    *values = (sp_values){{0}};
    for (size_t i = 0; i < s->space.axis_count; i++) {
        const sp_axis *axis = &s->space.axes[i];
        values->of[i] = sp_parameters_get(parameters, axis->name);
        if (selector && strcmp(axis->name, selector) == 0)
            fits =
                values->of[i] >= axis->values[0] && values->of[i] <= axis->values[axis->count - 1];
    }
    return fits;
}

bool sp_family_space_has(const sp_family_space *s, const sp_parameters *parameters) {
    sp_values values;
    if (!sp_family_space_values(s, parameters, &values))
        return false;
    for (size_t i = 0; i < s->space.axis_count; i++) {
        const sp_axis *axis = &s->space.axes[i];
        bool listed =
            *axis->same_as && sp_parameters_get(parameters, axis->same_as) == values.of[i];
        for (size_t at = 0; at < axis->count; at++)
            listed |= axis->values[at] == values.of[i];
        if (!listed)
            return false;
    }
    return s->space.valid(&s->space, &values);
}

static double traits_of(const sp_space *space, const sp_values *values, float traits[SP_TRAITS]) {
    const sp_family_space *s = (const sp_family_space *)space;
    sp_parameters parameters = sp_family_space_parameters(s, values);
    sp_demands d = s->family->demands(&parameters);
    double work = d.work[0] * d.work[1], group = d.group[0] * d.group[1];
    const double quantities[SP_TRAITS] = {group, d.work[0],    d.work[1],
                                          work,  work * group, 1 + d.local / 1024};
    /* A table may hold values that the kernel's rules forbid, such as 0. */
    for (size_t i = 0; i < SP_TRAITS; i++)
        traits[i] = isnormal(quantities[i]) ? (float)log2(quantities[i]) : 0;
    bool unrolls = s->job && sp_device_is_host(s->job->info) && s->family->most_work > 0;
    return unrolls ? 1 + UNROLLING * work / s->family->most_work : 1;
}

static bool valid_on_device(const sp_space *space, const sp_values *values) {
    const sp_family_space *s = (const sp_family_space *)space;
    sp_parameters parameters = sp_family_space_parameters(s, values);
    char reason[SP_REASON_SIZE];
    if (!sp_rules_allow_in_step(&parameters, s->step, s->job, reason) ||
        sp_rules_lose_a_call(&parameters, s->step, s->job))
        return false;
    sp_demands demands = s->family->demands(&parameters);
    return s->family->most_work == 0 || demands.work[0] * demands.work[1] <= s->family->most_work;
}

static bool valid_in_table(const sp_space *space, const sp_values *values) {
    const sp_space_table *table = ((const sp_family_space *)space)->table;
    return sp_index_find(&table->index, table->rows, values) != SP_ABSENT;
}

/* Keeps the values rising. Returns false if the axis is full. */
static bool add_value(sp_axis *axis, uint32_t value) {
    size_t at = 0;
    while (at < axis->count && axis->values[at] < value)
        at++;
    if (at < axis->count && axis->values[at] == value)
        return true;
    if (axis->count == SP_PLAN_VALUES)
        return false;
    memmove(&axis->values[at + 1], &axis->values[at], (axis->count++ - at) * sizeof value);
    axis->values[at] = value;
    return true;
}

static void start(sp_family_space *s, const sp_kernel *family, size_t variant) {
    memset(s, 0, sizeof *s);
    s->family = family;
    s->space.traits = traits_of;
    sp_text_copy(s->fixed.kernel, SP_NAME_SIZE, family->name);
    for (const sp_span *span = family->spans[variant]; span->name; span++)
        sp_parameters_set(&s->fixed, span->name, span->on_gpu[0], NULL);
}

static sp_axis *add_axis(sp_family_space *s, const char *name) {
    s->positions[s->space.axis_count] = sp_parameters_find(&s->fixed, name);
    sp_axis *axis = &s->space.axes[s->space.axis_count++];
    sp_text_copy(axis->name, SP_NAME_SIZE, name);
    return axis;
}

/* The step's list or start replaces the span. A variant's selector can only be confirmed. */
static bool fill_axis(sp_axis *axis, const sp_span *span, const sp_family_space *s) {
    const sp_step *step = s->step;
    sp_axis stated = {.values = {sp_parameters_get(&step->start, span->name)},
                      .count = sp_parameters_find(&step->start, span->name) >= 0};
    for (size_t i = 0; i < step->axis_count; i++)
        if (strcmp(step->axes[i].name, span->name) == 0)
            stated = step->axes[i];
    bool selects = s->family->selector && strcmp(s->family->selector, span->name) == 0;
    for (size_t i = 0; i < stated.count; i++)
        if (!selects || stated.values[i] == span->on_gpu[0])
            add_value(axis, stated.values[i]);
    sp_text_copy(axis->same_as, SP_NAME_SIZE,
                 stated.count    ? stated.same_as
                 : span->same_as ? span->same_as
                                 : "");
    const uint32_t *range =
        sp_device_is_host(s->job->info) && span->on_cpu[1] ? span->on_cpu : span->on_gpu;
    for (uint32_t value = range[0]; !stated.count && value <= range[1]; value += value ? value : 1)
        add_value(axis, value);
    return axis->count > 0;
}

bool sp_family_space_of_step(sp_family_space *s, const sp_step *step, size_t variant,
                             const sp_job *job) {
    const sp_kernel *family = step->known;
    if (!family->spans[variant])
        return false;
    start(s, family, variant);
    s->job = job;
    s->step = step;
    s->space.valid = valid_on_device;
    for (const sp_span *span = family->spans[variant]; span->name; span++)
        if (!fill_axis(add_axis(s, span->name), span, s))
            return false;
    return true;
}

sp_status sp_family_space_of_table(sp_family_space *s, const sp_space_table *table,
                                   sp_error *error) {
    start(s, sp_kernel_find(table->names.kernel), 0);
    s->table = table;
    s->space.valid = valid_in_table;
    s->space.listed = table->rows;
    s->space.listed_count = table->index.count;
    for (size_t i = 0; i < table->names.count; i++) {
        sp_axis *axis = add_axis(s, table->names.names[i]);
        for (size_t row = 0; row < table->index.count; row++)
            if (!add_value(axis, table->rows[row].of[i]))
                return sp_fail(error, SP_BAD_INPUT, "%s has more than the limit of %d values",
                               axis->name, SP_PLAN_VALUES);
    }
    return SP_OK;
}

sp_status sp_family_space_learn(sp_family_space *s, bool on_cpu, uint64_t seed, sp_error *error) {
    sp_precedent *precedents = NULL;
    size_t count = 0;
    sp_winner winner;
    for (const char *cursor = NULL; sp_winners_next(s->family, &cursor, &winner);) {
        sp_precedent *grown = sp_array_grow(precedents, count, sizeof *grown);
        if (!grown) {
            free(precedents);
            return sp_fail_memory(error);
        }
        precedents = grown;
        grown[count].weight = on_cpu ? winner.cpus + OTHER_KIND * winner.gpus
                                     : winner.gpus + OTHER_KIND * winner.cpus;
        count += sp_family_space_values(s, &winner.parameters, &grown[count].values);
    }
    sp_status status = sp_learner_open(&s->learner, &s->space, precedents, count, seed, error);
    free(precedents);
    return status;
}
