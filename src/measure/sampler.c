#include "measure/sampler.h"

#include "measure/watchdog.h"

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
        sp_note(sampler->listener, "%s, %s path: not %s: %s", label, name,
                request->purpose == SP_CHECK ? "checked" : "timed", sample->cause);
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
    if (sp_sample_is_too_long(&sample))
        series->excess = sample.ms / sp_watchdog_next_limit(&sample, sample.waited_ms);
    return sp_series_add(series, sample.outcome, sample.ms, sample.cause, error);
}

sp_status sp_sampler_check(sp_sampler *sampler, const sp_problem *problem, const sp_path *path,
                           sp_sample *sample, sp_error *error) {
    return ask(sampler, &(sp_request){*problem, *path, .purpose = SP_CHECK}, sample, error);
}

sp_status sp_sampler_rounds(sp_sampler *sampler, const sp_rival *rivals, size_t count,
                            sp_stopping_rule rule, sp_error *error) {
    size_t earlier = rivals->series ? rivals->series->count : 0;
    for (size_t round = 1; round <= rule.most; round++) {
        for (size_t i = 0; i < count; i++) {
            const sp_rival *r = &rivals[(earlier + round) % 2 ? count - 1 - i : i];
            if (r->series)
                SP_TRY(sp_sampler_take(r->sampler ? r->sampler : sampler, &r->problem, &r->path,
                                       r->series, error));
        }
        if (rule.is_decided && rule.is_decided(rivals, round, rule.context))
            break;
    }
    return SP_OK;
}

static bool are_apart(const sp_rival *paths, size_t rounds, void *least) {
    const sp_series *direct = paths[SP_DIRECT].series, *indirect = paths[SP_INDIRECT].series;
    if (!direct || !indirect)
        return true;
    const sp_series *winner = indirect->least <= direct->least ? indirect : direct,
                    *loser = winner == direct ? indirect : direct;
    return !sp_series_usable(winner) || !sp_series_usable(loser) ||
           (rounds >= *(size_t *)least && winner->most * 1.1 < loser->least);
}

sp_status sp_sampler_compare(sp_sampler *sampler, const sp_problem *problem,
                             const sp_path paths[SP_PATHS], sp_series series[SP_PATHS],
                             size_t least, size_t most, sp_error *error) {
    const sp_rival rivals[] = {{*problem, paths[0], &series[0], NULL},
                               {*problem, paths[1], &series[1], NULL}};
    return sp_sampler_rounds(sampler, rivals, SP_PATHS, (sp_stopping_rule){most, are_apart, &least},
                             error);
}
