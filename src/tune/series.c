#include "tune/series.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

sp_status sp_series_add(sp_series *series, sp_outcome outcome, double ms, const char *cause,
                        sp_error *error) {
    double *grown = sp_array_grow(series->ms, series->count, sizeof *grown);
    if (!grown)
        return sp_fail_memory(error);
    series->ms = grown;
    series->ms[series->count++] = outcome == SP_PASSED ? ms : (double)NAN;
    if (outcome == SP_PASSED) {
        series->least = series->good++ ? fmin(series->least, ms) : ms;
        series->most = fmax(series->most, ms);
    } else if (outcome > series->outcome) {
        series->outcome = outcome;
        free(series->cause);
        series->cause = strdup(cause);
    }
    return SP_OK;
}

bool sp_series_usable(const sp_series *series) {
    return series->good > 0 && series->outcome == SP_PASSED;
}

void sp_series_free(sp_series *series) {
    free(series->ms);
    free(series->cause);
    *series = (sp_series){0};
}

sp_status sp_sampler_take(sp_sampler *sampler, const sp_problem *problem, const sp_path *path,
                          sp_series *series, sp_error *error) {
    if (series->outcome != SP_PASSED)
        return SP_OK;
    SP_TRY(sp_poll(sampler->listener, error));
    sp_request request = {*problem, *path, series->count ? SP_TIME : SP_TIME_AND_CHECK};
    sp_sample sample = {0};
    SP_TRY(sampler->timer->sample(sampler->timer, &request, &sample, error));
    sampler->device_ms += sample.ms + sample.warmup_ms;
    if (sample.outcome != SP_PASSED) {
        char label[SP_PROBLEM_TEXT], name[SP_PATH_NAME];
        sp_problem_label(problem, true, label);
        sp_path_name(path, name);
        bool wrong = sample.outcome == SP_WRONG;
        sp_note(sampler->listener, "%s, %s path: %s: %s", label, name,
                wrong ? "WRONG RESULT" : "failed", sample.cause);
        *(wrong ? &sampler->wrong : &sampler->failed) += 1;
    }
    return sp_series_add(series, sample.outcome, sample.ms, sample.cause, error);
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

int sp_pair_faster(const sp_series series[SP_PATHS]) {
    bool direct = sp_series_usable(&series[SP_DIRECT]),
         indirect = sp_series_usable(&series[SP_INDIRECT]);
    if (direct && indirect)
        return series[SP_INDIRECT].least <= series[SP_DIRECT].least ? SP_INDIRECT : SP_DIRECT;
    return direct ? SP_DIRECT : indirect ? SP_INDIRECT : -1;
}
