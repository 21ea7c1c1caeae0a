#include "tune/sampler.h"

#include "model/watchdog.h"

static const double COMPILE_MS = 700;

static sp_status ask(sp_sampler *sampler, const sp_request *request, sp_sample *sample,
                     sp_error *error) {
    SP_TRY(sp_poll(sampler->listener, error));
    *sample = (sp_sample){0};
    SP_TRY(sampler->timer->sample(sampler->timer, request, sample, error));
    if (sample->outcome != SP_OUT_OF_REACH)
        sampler->device_ms += sample->ms + sample->warmup_ms;
    sampler->compiled |= sample->warmup_ms > COMPILE_MS && sample->warmup_ms > 100 * sample->ms;
    if (sample->outcome == SP_PASSED)
        return SP_OK;
    char label[SP_PROBLEM_TEXT], name[SP_PATH_NAME];
    sp_problem_label(&request->problem, true, label);
    if (sample->outcome == SP_BROKE && sample->trouble == SP_IN_HOST && !sampler->tolerant)
        return sp_fail(
            error, SP_FAILED,
            "%s: %s. That happened twice, and is not the fault of either path; free some "
            "memory or use smaller sizes, and the same command goes on from here",
            label, sample->cause);
    bool wrong = sample->outcome == SP_WRONG;
    sp_path_name(&request->path, name);
    if (sample->outcome == SP_OUT_OF_REACH) {
        sp_note(sampler->listener, "%s, %s path: not timed: %s", label, name, sample->cause);
        return SP_OK;
    }
    sp_note(sampler->listener, "%s, %s path: %s: %s", label, name,
            wrong ? "WRONG RESULT" : "failed", sample->cause);
    *(wrong ? &sampler->wrong : &sampler->failed) += 1;
    return SP_OK;
}

sp_status sp_sampler_take(sp_sampler *sampler, const sp_problem *problem, const sp_path *path,
                          sp_series *series, sp_error *error) {
    if (series->outcome != SP_PASSED)
        return SP_OK;
    sp_request request = {*problem, *path, series->count ? SP_TIME : SP_TIME_AND_CHECK,
                          .optional = sampler->optional, .as_program = sampler->as_program};
    sp_sample sample;
    SP_TRY(ask(sampler, &request, &sample, error));
    series->trouble = sample.trouble;
    if (sample.outcome == SP_OUT_OF_REACH && sample.ms > 0)
        series->excess = sample.ms / sp_watchdog_next_limit(&sample, sample.waited_ms);
    return sp_series_add(series, sample.outcome, sample.ms, sample.cause, error);
}

sp_status sp_sampler_check(sp_sampler *sampler, const sp_problem *problem, const sp_path *path,
                           sp_sample *sample, sp_error *error) {
    return ask(sampler, &(sp_request){*problem, *path, .purpose = SP_CHECK}, sample, error);
}

sp_status sp_sampler_take_pair(sp_sampler *sampler, const sp_problem *problem,
                               const sp_path paths[SP_PATHS], sp_series series[SP_PATHS],
                               sp_error *error) {
    size_t first = series[SP_DIRECT].count % 2 ? SP_DIRECT : SP_INDIRECT;
    SP_TRY(sp_sampler_take(sampler, problem, &paths[first], &series[first], error));
    return sp_sampler_take(sampler, problem, &paths[1 - first], &series[1 - first], error);
}

sp_status sp_sampler_compare(sp_sampler *sampler, const sp_problem *problem,
                             const sp_path paths[SP_PATHS], sp_series series[SP_PATHS],
                             size_t least, size_t most, sp_error *error) {
    for (size_t taken = 1; taken <= most; taken++) {
        SP_TRY(sp_sampler_take_pair(sampler, problem, paths, series, error));
        if (!sp_series_usable(&series[SP_DIRECT]) || !sp_series_usable(&series[SP_INDIRECT]))
            break;
        int faster = series[SP_INDIRECT].least <= series[SP_DIRECT].least;
        if (taken >= least && series[faster].most * 1.1 < series[1 - faster].least)
            break;
    }
    return SP_OK;
}
