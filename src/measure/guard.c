#include "measure/guard.h"

#include "measure/watchdog.h"

#include <stdlib.h>

sp_fault sp_guard_fault(const sp_setup *setup, const sp_problem *problem, int path) {
    sp_settings settings;
    sp_setup_for_call(setup, &setup->overrides, problem, path, &settings);
    sp_tiling tiling = sp_setup_tiling(setup, &settings);
    return sp_fault_of(&tiling, problem, path);
}

static sp_request as_applied(const sp_guard *guard, const sp_request *request,
                             sp_settings *settings) {
    sp_request applied = *request;
    applied.one_size = guard->one_size;
    const sp_path *path = &request->path;
    if (path->engine == SP_ON_CLBLAST || (path->engine == SP_ON_VARIANT && path->kind == SP_GEMV)) {
        sp_setup_for_call(guard->setup, request->path.settings, &request->problem,
                          sp_path_index(&request->path, &request->problem), settings);
        applied.path.settings = settings;
    }
    return applied;
}

static bool has_room(const sp_guard *guard, const sp_request *request) {
    const sp_problem *problem = &request->problem;
    if (request->path.engine != SP_ON_CLBLAST ||
        sp_path_index(&request->path, problem) != SP_INDIRECT ||
        !(sp_switches(problem->routine) || sp_is_rank_update(problem->routine)))
        return true;
    sp_tiling tiling = sp_setup_tiling(guard->setup, request->path.settings);
    sp_call_shape shape = sp_problem_shape(problem);
    return !tiling.known || !sp_exceeds_device(&tiling, &shape, guard->info->largest_buffer);
}

static bool is_taken(const sp_guard *guard, const sp_request *request) {
    if (request->path.engine != SP_ON_VARIANT)
        return true;
    char text[SP_SETTINGS_TEXT];
    const sp_problem *problem = &request->problem;
    sp_variant variant =
        sp_variant_of(request->path.kind, request->path.settings, NULL, problem->precision, text);
    sp_stock stock =
        sp_stock_of(guard->setup, guard->info->threshold[problem->precision], guard->info);
    return sp_variant_takes(&variant, problem, &stock);
}

static sp_status take_sample(sp_timer *timer, const sp_request *request, sp_sample *sample,
                             sp_error *error) {
    sp_guard *guard = (sp_guard *)timer;
    sp_settings settings;
    sp_request applied = as_applied(guard, request, &settings);
    if (!has_room(guard, &applied)) {
        *sample = (sp_sample){.outcome = SP_OUT_OF_REACH,
                              .cause = "its padded copies do not fit the device's largest buffer"};
        return SP_OK;
    }
    if (!is_taken(guard, &applied)) {
        *sample =
            (sp_sample){.outcome = SP_OUT_OF_REACH, .cause = "the path does not take this call"};
        return SP_OK;
    }
    applied.limit_ms = request->path.engine == SP_ON_HOST ? 0 : guard->limit_ms;
    SP_TRY(guard->inner->sample(guard->inner, &applied, sample, error));
    guard->limit_ms = sp_watchdog_next_limit(sample, guard->limit_ms);
    if (sample->outcome <= SP_OUT_OF_REACH || !sp_path_ships(&request->path) ||
        sample->trouble == SP_IN_HOST)
        return SP_OK;
    sp_failure failure =
        sp_failure_of(guard->info, &guard->setup->stock_settings, &applied, sample);
    sp_tiling tiling = sp_setup_tiling(guard->setup, applied.path.settings);
    /* A known fault is guarded against wherever it applies, and says nothing about other calls. */
    if (!failure.values && sp_fault_of(&tiling, &failure.problem, failure.path))
        return SP_OK;
    return sp_failures_add(guard->failures, &failure, error);
}

static sp_status prepare(sp_timer *timer, const sp_request *requests, size_t count,
                         sp_error *error) {
    sp_guard *guard = (sp_guard *)timer;
    if (!guard->inner->prepare || count == 0)
        return SP_OK;
    sp_request *applied = calloc(count, sizeof *applied);
    sp_settings *settings = calloc(count, sizeof *settings);
    sp_status status = applied && settings ? SP_OK : sp_fail_memory(error);
    for (size_t i = 0; i < count && status == SP_OK; i++)
        applied[i] = as_applied(guard, &requests[i], &settings[i]);
    if (status == SP_OK)
        status = guard->inner->prepare(guard->inner, applied, count, error);
    free(applied);
    free(settings);
    return status;
}

sp_guard sp_guard_for(const sp_device_info *info, sp_failures *failures) {
    return (sp_guard){.timer = {take_sample, prepare}, .info = info, .failures = failures};
}
