#include "support/curves.h"

#include "base/random.h"
#include "measure/replay.h"
#include "numeric/change.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIZES = 31, ROWS = 40, REPEATS = 5 };

const char *const curve_names[CURVE_KINDS] = {"crossover", "nowhere", "sawtooth", "two crossings"};

static void must(sp_status status) {
    if (status != SP_OK)
        abort();
}

static double noisy(uint64_t *state, double ms) {
    double radius = sqrt(-2 * log(sp_random_between(state, 1e-12, 1)));
    double normal = radius * cos(sp_random_between(state, 0, 2 * M_PI));
    return ms * exp(0.1 * normal) * (sp_random_below(state, 20) ? 1 : 3);
}

/* The direct path has an overhead and a cubic term. The indirect one is up to `gain` times faster
 * at large sizes, and pays a quadratic term for padding that sets where the two cross. */
static void draw_curve(curve_kind kind, uint64_t *state, sp_sweep *truth) {
    double gain = sp_random_between(state, 1.3, 4), overhead = sp_random_between(state, 1, 30);
    double cross = sp_random_between(state, 1, kind == CURVE_TWO_CROSSINGS ? 14 : SIZES);
    if (kind == CURVE_NOWHERE)
        cross = sp_random_below(state, 2) ? 0.3 : sp_random_between(state, 35, 90);
    double back = sp_random_between(state, cross + 3, SIZES - 1),
           tooth = sp_random_between(state, 1.1, 1.5);
    uint32_t period = 2 + sp_random_below(state, 3);
    for (uint32_t i = 1; i <= SIZES; i++) {
        double direct = 0.01 * (overhead + pow(i, 3));
        double ratio = fmin(1 / gain + (1 - 1 / gain) * cross / i, 5);
        if (kind == CURVE_SAWTOOTH && i % period)
            ratio *= tooth;
        if (kind == CURVE_TWO_CROSSINGS && i > back)
            ratio = tooth;
        sp_series *series = truth->points[i - 1].series;
        must(sp_series_add(&series[SP_DIRECT], SP_PASSED, direct, "", NULL));
        must(sp_series_add(&series[SP_INDIRECT], SP_PASSED, direct * ratio, "", NULL));
    }
}

typedef struct proxy_replay {
    sp_timer timer, *cubes;
} proxy_replay;

/* A proxy takes its share of the cube's time, and the indirect path pays a tenth more for copies.
 */
static sp_status replay_proxy(sp_timer *timer, const sp_request *request, sp_sample *sample,
                              sp_error *error) {
    sp_timer *cubes = ((proxy_replay *)timer)->cubes;
    const sp_problem *p = &request->problem;
    double share = (double)p->n * p->k / p->m / p->m;
    SP_TRY(cubes->sample(cubes, request, sample, error));
    sample->ms *= share < 1 && request->path.threshold == 0 ? 1.1 * share : share;
    return SP_OK;
}

/* Searches a noisy copy of the curve, and returns the device time that this took. */
static double search(const sp_sweep *truth, uint64_t *seed, const sp_search_options *options,
                     sp_sweep *sweep) {
    sp_sweep table;
    must(sp_sweep_like(&table, truth, NULL));
    must(sp_sweep_like(sweep, truth, NULL));
    for (size_t i = 0; i < SIZES; i++) {
        for (int path = 0; path < SP_PATHS; path++) {
            double ms = truth->points[i].series[path].least;
            for (int row = 0; row < ROWS; row++)
                must(sp_series_add(&table.points[i].series[path], SP_PASSED, noisy(seed, ms), "",
                                   NULL));
        }
    }
    sp_replay replay;
    must(sp_replay_open(&replay, &table, NULL));
    proxy_replay shapes = {{replay_proxy, NULL}, &replay.timer};
    sp_sampler sampler = {.timer = &shapes.timer};
    sp_path paths[SP_PATHS];
    sp_path_pair(paths, &sp_no_settings);
    sp_search_report report;
    must(sp_search_run(sweep, paths, options, &sampler, &report, NULL));
    sp_replay_close(&replay);
    sp_sweep_free(&table);
    return sampler.device_ms;
}

curve_trial curve_replay(curve_kind kind, uint64_t seed, const sp_search_options *options) {
    sp_sweep truth = {0}, sweep;
    must(sp_sweep_grid(&truth, 64, 2048, 64, NULL));
    draw_curve(kind, &seed, &truth);
    double full_ms = 0, device_ms = search(&truth, &seed, options, &sweep);
    for (size_t i = 0; i < SIZES; i++)
        for (int path = 0; path < SP_PATHS; path++)
            full_ms += 11 * truth.points[i].series[path].least;
    sp_score found = {0}, best = {0};
    must(sp_score_sweep(&sweep, options->objective, &found, NULL));
    must(sp_score_sweep(&truth, options->objective, &best, NULL));
    double regret = best.candidates[found.chosen].regret;
    curve_trial trial = {.excess = 100 * (regret - best.candidates[best.chosen].regret),
                         .cost = device_ms / full_ms};
    sp_score_choose(&best, SP_LEAST_REGRET);
    trial.excess_over_least = 100 * (regret - best.candidates[best.chosen].regret);
    sp_score_free(&found);
    sp_score_free(&best);
    sp_sweep_free(&truth);
    sp_sweep_free(&sweep);
    return trial;
}

bool curve_pair_alarms(uint64_t seed, double slowdown) {
    sp_sweep truth = {0}, sweep;
    sp_snapshot old = {0}, new = {0};
    const char *slowed = sp_path_names[seed / CURVE_KINDS % SP_PATHS];
    must(sp_sweep_grid(&truth, 64, 2048, 64, NULL));
    draw_curve((curve_kind)(seed % CURVE_KINDS), &seed, &truth);
    search(&truth, &seed, &(sp_search_options){.effort = SP_NORMAL}, &sweep);
    must(sp_snapshot_add_sweep(&old, &sweep, NULL));
    for (size_t i = 0; i < REPEATS * old.count; i++) {
        const sp_case *c = &old.cases[i % old.count];
        int path = strcmp(c->path, sp_path_names[SP_DIRECT]) ? SP_INDIRECT : SP_DIRECT;
        double ms = truth.points[c->problem.m / 64 - 1].series[path].least;
        sp_sample sample = {.ms = noisy(&seed, strcmp(c->path, slowed) ? ms : slowdown * ms)};
        must(sp_snapshot_add(&new, &c->problem, c->path, "", &sample, NULL));
    }
    sp_change change;
    must(sp_change_find(&old, &new, SP_DEFAULT_TOLERANCE, &change, NULL));
    bool slower = change.slower;
    sp_change_free(&change);
    sp_snapshot_free(&old);
    sp_snapshot_free(&new);
    sp_sweep_free(&sweep);
    sp_sweep_free(&truth);
    return slower;
}
