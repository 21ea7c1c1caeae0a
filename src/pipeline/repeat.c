/* Measuring the cases of an earlier run again, so that the two can be compared. It chooses nothing,
 * and so saves nothing but wrong results. The cases take turns, which spreads each one's samples
 * over the whole run: a spell of load then spoils one sample of many cases, and not all of one. */
#include "base/text.h"
#include "measure/sums.h"
#include "measure/watchdog.h"
#include "pipeline/stages.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_ROUNDS = 5, WARMING_CALLS = 2 };
/* A search times a call several times in a row. A shorter one than this runs slower after other
 * calls than after itself, so it is first made without being stored. */
static const double SHORT_MS = 5;

typedef struct repeater {
    sp_stages *stages;
    sp_setup setup;
    sp_sums sums;
    sp_run run;
    sp_sampler sampler;
    sp_series *series; /* one for each case */
} repeater;

/* Calls on the host, on a plan's own kernel or beyond the watchdog's limit are not repeated. */
static bool repeatable(const sp_case *c, sp_path *path) {
    bool known = sp_path_parse(c->path, path);
    path->transfers = strchr(c->path, '+');
    return known && c->series.outcome != SP_OUT_OF_REACH;
}

static sp_status take(repeater *r, const sp_case *c, uint32_t round, sp_series *series,
                      sp_error *error) {
    sp_settings settings;
    sp_path path = {.settings = &settings};
    if (c->problem.precision != r->stages->precision ||
        sp_settings_parse(&settings, c->settings, NULL) != SP_OK || !repeatable(c, &path) ||
        sp_device_check_memory(r->stages->info, &c->problem, NULL) != SP_OK)
        return SP_OK;
    sp_sample sample;
    bool warms = sp_series_usable(series) && series->least < SHORT_MS;
    sp_guard unstored = r->stages->guard;
    unstored.inner = &r->sums.timer;
    for (int i = 0; warms && i < WARMING_CALLS; i++) {
        sp_request request = {c->problem, path, .purpose = SP_TIME};
        SP_TRY(unstored.timer.sample(&unstored.timer, &request, &sample, error));
    }
    if (!c->problem.guard && c->series.count)
        return sp_sampler_take(&r->sampler, &c->problem, &path, series, error);
    return round ? SP_OK : sp_sampler_check(&r->sampler, &c->problem, &path, &sample, error);
}

static sp_status measure(repeater *r, const sp_repeat_request *request, sp_error *error) {
    const sp_snapshot *cases = request->cases;
    uint32_t rounds = request->rounds ? request->rounds : DEFAULT_ROUNDS;
    for (uint32_t round = 0; round < rounds; round++) {
        for (size_t n = 0; n < cases->count; n++) {
            size_t i = round % 2 ? cases->count - 1 - n : n;
            sp_progress(r->sampler.listener, "measuring the same cases",
                        (round + (double)n / (double)cases->count) / rounds);
            SP_TRY(take(r, &cases->cases[i], round, &r->series[i], error));
        }
    }
    return SP_OK;
}

/* The calls with guard zones are checks. A mirrored call has the same arithmetic. */
static bool has_one_size(const sp_snapshot *cases) {
    double least = HUGE_VAL, most = 0;
    for (const sp_case *c = cases->cases; c < cases->cases + cases->count; c++) {
        if (c->problem.guard)
            continue;
        least = fmin(least, sp_problem_flops(&c->problem));
        most = fmax(most, sp_problem_flops(&c->problem));
    }
    return least == most;
}

static sp_status repeat(repeater *r, const sp_repeat_request *request, sp_repeated *repeated,
                        sp_error *error) {
    sp_stages *s = r->stages;
    r->setup.stock_settings = s->stock_settings;
    sp_text_copy(r->setup.clblast, sizeof r->setup.clblast, s->info->clblast);
    SP_TRY(sp_settings_parse(&r->setup.overrides, request->overrides, error));
    SP_TRY(sp_pipeline_start_run(s->pipeline, request->name, &r->setup, SP_ON_OVERRIDES,
                                 &r->sums.timer, &r->run, error));
    repeated->run = r->run.id;
    s->guard.inner = &r->run.timer;
    s->guard.setup = &r->setup;
    s->guard.one_size = has_one_size(request->cases);
    s->guard.limit_ms = request->limit_ms > 0 ? request->limit_ms : sp_watchdog_default_ms(s->info);
    r->sampler = (sp_sampler){.timer = &s->guard.timer, .listener = s->pipeline->listener};
    sp_status status = measure(r, request, error);
    repeated->wrong = r->sampler.wrong;
    sp_stages_commit_failures(s);
    SP_TRY(status);
    sp_run_finish(&r->run);
    sp_text_copy(repeated->finished, sizeof repeated->finished, r->run.finished);
    return sp_run_save_result(&r->run, NULL, true, error);
}

sp_status sp_pipeline_repeat(sp_pipeline *p, const sp_repeat_request *request,
                             sp_repeated *repeated, sp_error *error) {
    const sp_snapshot *cases = request->cases;
    *repeated = (sp_repeated){0};
    repeater *r = calloc(1, sizeof *r);
    sp_series *series = calloc(cases->count, sizeof *series);
    sp_status status = r && series ? SP_OK : sp_fail_memory(error);
    if (r && series) {
        r->sums = sp_sums_over(p->backend);
        r->series = series;
        status = sp_stages_open(p, cases->cases->problem.precision, p->listener, &r->stages, error);
        if (status == SP_OK)
            status = repeat(r, request, repeated, error);
        for (size_t i = 0; i < cases->count; i++)
            sp_series_free(&series[i]);
        sp_run_close(&r->run);
        sp_stages_close(r->stages);
    }
    free(series);
    free(r);
    return status;
}

sp_status sp_pipeline_annotate(sp_pipeline *p, const sp_repeated *repeated, const char *result,
                               sp_error *error) {
    sp_run run;
    sp_run_continue(&run, &p->samples, repeated->run, repeated->finished, NULL);
    return sp_run_save_result(&run, result, true, error);
}
