#include "measure/failures.h"

#include "base/array.h"
#include "base/text.h"
#include "clblast/identity.h"

#include <stdlib.h>
#include <string.h>

sp_failure sp_failure_of(const sp_device_info *info, const sp_settings *stock_settings,
                         const sp_request *request, const sp_sample *sample) {
    sp_failure failure = {.device = info->identity,
                          .problem = request->problem,
                          .path = sp_path_index(&request->path, &request->problem),
                          .outcome = sample->outcome};
    /* The record has the call that CLBlast got, so that it can be made again without the variant.
     */
    const sp_parameters *own =
        sp_settings_find(request->path.settings, sp_path_names[failure.path]);
    if (own && sp_parameters_get(own, "MIRRORED"))
        failure.problem = sp_problem_mirrored(&request->problem);
    sp_text_copy(failure.driver, sizeof failure.driver, info->driver);
    sp_text_copy(failure.cause, sizeof failure.cause, sample->cause);
    sp_clock_date(failure.seen);
    sp_failure_set_kernels(&failure, request->path.settings, stock_settings);
    return failure;
}

void sp_failure_set_kernels(sp_failure *failure, const sp_settings *overrides,
                            const sp_settings *stock_settings) {
    unsigned launched = sp_kernels_reaching(failure->problem.routine, failure->path);
    failure->overridden = launched & sp_settings_kernels(overrides);
    failure->overrides_text[0] = failure->stock_text[0] = '\0';
    if (failure->path >= SP_CLBLAST_PATHS) {
        char text[SP_SETTINGS_TEXT];
        sp_settings_format(overrides, text);
        sp_text_copy(failure->overrides_text, SP_FAILURE_TEXT, text);
        failure->values = sp_settings_hash(overrides) + 1;
    }
    for (unsigned i = 0; i < SP_KERNELS; i++) {
        const sp_parameters *given =
            sp_settings_overlay(overrides, stock_settings, sp_kernels[i]->name);
        failure->kernels[i] = 0;
        if (!given || !(launched >> i & 1))
            continue;
        sp_parameters parameters = sp_kernel_select(sp_kernels[i], given);
        char values[SP_PARAMETERS_TEXT],
            *text = failure->overridden >> i & 1 ? failure->overrides_text : failure->stock_text;
        failure->kernels[i] = sp_parameters_hash(&parameters);
        sp_parameters_format(&parameters, values);
        sp_text_append(text, SP_FAILURE_TEXT, "%s%s: %s", *text ? "; " : "", parameters.kernel,
                       values);
    }
}

static bool ran_with(const sp_failure *failure, const sp_settings *overrides,
                     const sp_settings *stock_settings) {
    sp_failure now = {.problem = failure->problem, .path = failure->path};
    sp_failure_set_kernels(&now, overrides, stock_settings);
    for (unsigned i = 0; i < SP_KERNELS; i++) {
        /* If the library's parameters cannot be read now, they are assumed to be unchanged. */
        bool same = now.kernels[i] && failure->kernels[i]
                        ? now.kernels[i] == failure->kernels[i]
                        : !((now.overridden | failure->overridden) >> i & 1);
        if (!same)
            return false;
    }
    return now.values == failure->values;
}

bool sp_failure_applies(const sp_failure *failure, const sp_setup *setup,
                        const sp_settings *wanted) {
    sp_settings settings;
    if (failure->values)
        return false;
    sp_setup_for_call(setup, wanted, &failure->problem, failure->path, &settings);
    return ran_with(failure, &settings, &setup->stock_settings);
}

bool sp_failure_is_mended_on(const sp_failure *failure, const char *driver) {
    return *failure->right_on && strcmp(failure->right_on, driver) == 0;
}

static bool same_call(const sp_failure *a, const sp_failure *b) {
    return a->path == b->path && memcmp(&a->problem, &b->problem, sizeof a->problem) == 0;
}

static bool same_device(const sp_failure *a, const sp_failure *b) {
    return !strcmp(a->driver, b->driver) && sp_identity_overlaps(&a->device, &b->device);
}

sp_failure *sp_failures_find(const sp_failures *failures, const sp_failure *failure) {
    for (size_t i = 0; i < failures->count; i++) {
        sp_failure *entry = &failures->items[i];
        if (same_call(entry, failure) && same_device(entry, failure) &&
            entry->values == failure->values &&
            memcmp(entry->kernels, failure->kernels, sizeof entry->kernels) == 0)
            return entry;
    }
    return NULL;
}

sp_status sp_failures_add(sp_failures *failures, const sp_failure *failure, sp_error *error) {
    sp_failure *entry = sp_failures_find(failures, failure);
    if (entry) {
        if (failure->outcome > entry->outcome)
            *entry = *failure;
        return SP_OK;
    }
    SP_GROW(failures->items, failures->count, error);
    failures->items[failures->count++] = *failure;
    return SP_OK;
}

void sp_failures_remove(sp_failures *failures, sp_failure *entry) {
    size_t after = --failures->count - (size_t)(entry - failures->items);
    memmove(entry, entry + 1, after * sizeof *entry);
}

void sp_failures_free(sp_failures *failures) {
    free(failures->items);
    *failures = (sp_failures){0};
}

bool sp_failures_blame_kernels(const sp_failures *failures, const sp_failure *failure,
                               const sp_setup *setup) {
    for (size_t i = 0; i < failures->count; i++)
        if (same_call(&failures->items[i], failure) &&
            !strcmp(failures->items[i].driver, failure->driver) &&
            ran_with(&failures->items[i], &sp_no_settings, &setup->stock_settings))
            return false;
    return failure->overridden != 0;
}

bool sp_failures_rule_out(const sp_failures *failures, const sp_variant *variant,
                          const sp_setup *setup, sp_outcome least) {
    int path = sp_path_number(variant->path);
    for (size_t i = 0; failures && i < failures->count; i++) {
        const sp_failure *failure = &failures->items[i];
        sp_settings settings;
        if (failure->outcome < least || failure->path != path)
            continue;
        sp_variant_path(variant, &failure->problem, 0, &settings);
        if (ran_with(failure, &settings, &setup->stock_settings) &&
            (path >= SP_PATHS || !sp_failure_applies(failure, setup, &setup->overrides)))
            return true;
    }
    return false;
}

/* The largest T under which all of the call is indirect. */
static uint32_t indirect_up_to(const sp_problem *problem) {
    uint32_t low = 0, high = SP_THRESHOLD_MAX;
    while (low < high) {
        uint32_t middle = high - (high - low) / 2;
        if (sp_path_takes_all(middle, problem, SP_INDIRECT))
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

sp_bounds sp_failures_bounds(const sp_failures *failures, const sp_setup *setup) {
    sp_bounds bounds = {0, SP_THRESHOLD_MAX};
    for (size_t i = 0; failures && i < failures->count; i++) {
        const sp_failure *failure = &failures->items[i];
        if (!sp_routines[failure->problem.routine].switches || failure->path >= SP_PATHS ||
            !sp_failure_applies(failure, setup, &setup->overrides))
            continue;
        const sp_problem *problem = &failure->problem;
        bounds = sp_bounds_meet(bounds,
                                failure->path == SP_INDIRECT
                                    ? (sp_bounds){sp_problem_direct_from(problem), SP_THRESHOLD_MAX}
                                    : (sp_bounds){0, indirect_up_to(problem)});
    }
    return bounds;
}

sp_bounds sp_bounds_meet(sp_bounds a, sp_bounds b) {
    return (sp_bounds){a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
}

bool sp_bounds_allow(sp_bounds bounds, uint32_t threshold) {
    return threshold >= bounds.low && (threshold <= bounds.high || bounds.high == SP_THRESHOLD_MAX);
}

uint32_t sp_bounds_clamp(sp_bounds bounds, uint32_t threshold) {
    return threshold < bounds.low ? bounds.low : threshold > bounds.high ? bounds.high : threshold;
}
