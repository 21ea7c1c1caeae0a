/* Compares the user's kernels with CLBlast's two paths. All are timed at the sizes that the search
 * for T measured. Where the fastest differs between two of those sizes, the gap is bisected. */
#include "base/text.h"
#include "search/kernels/race.h"

#include <math.h>
#include <stdlib.h>

enum { PAIRS = 2, NOBODY = -1 };
/* A user's kernel that is slower by this factor, and takes this many ms, is not timed at larger
 * sizes. */
static const double HOPELESS = 4, HOPELESS_MS = 200;

typedef struct contest {
    sp_job *job;
    const sp_sweep *grid;
    sp_rival *rivals;
    size_t *given_up; /* for each, the first size at which it no longer runs */
    size_t count;
    int *fastest;
    sp_contest *result;
} contest;

static sp_status measure(contest *c, size_t at, sp_error *error) {
    sp_problem problem = sp_problem_square(
        &(sp_problem){.precision = c->job->precision, .beta = SP_ZERO}, c->grid->points[at].size);
    sp_contest *result = c->result;
    struct sp_contest_size *grown = sp_array_grow(result->sizes, result->size_count, sizeof *grown);
    if (grown)
        result->sizes = grown;
    sp_series *series = grown ? calloc(c->count, sizeof *series) : NULL;
    if (!series)
        return sp_fail_memory(error);
    grown[result->size_count++] = (struct sp_contest_size){problem, series};
    sp_progress(c->job->sampler.listener, "own kernels against CLBlast",
                pow((double)at / (double)c->grid->count, 3));
    for (size_t i = 0; i < c->count; i++)
        c->rivals[i] =
            (sp_rival){problem, c->rivals[i].path, at < c->given_up[i] ? &series[i] : NULL, NULL};
    sp_status status = sp_sampler_rounds(&c->job->sampler, c->rivals, c->count,
                                         (sp_stopping_rule){.most = PAIRS}, error);
    double least = HUGE_VAL;
    c->fastest[at] = NOBODY;
    for (size_t i = 0; i < c->count; i++) {
        if (!sp_series_usable(&series[i]) || series[i].least >= least)
            continue;
        least = series[i].least;
        c->fastest[at] = (int)i;
    }
    for (size_t i = SP_PATHS; i < c->count; i++)
        if (series[i].least > fmax(HOPELESS * least, HOPELESS_MS))
            c->given_up[i] = at + 1;
    return status;
}

static sp_status settle(contest *c, size_t low, size_t high, sp_error *error) {
    if (c->fastest[low] == c->fastest[high]) {
        for (size_t at = low; at < high; at++)
            c->fastest[at] = c->fastest[low];
    } else if (high > low + 1) {
        size_t middle = (low + high) / 2;
        SP_TRY(measure(c, middle, error));
        SP_TRY(settle(c, low, middle, error));
        SP_TRY(settle(c, middle, high, error));
    }
    return SP_OK;
}

static sp_status compete(contest *c, sp_error *error) {
    for (size_t at = 0, low = 0; at < c->grid->count; at++) {
        if (!sp_point_measured(&c->grid->points[at]) && at + 1 < c->grid->count)
            continue;
        SP_TRY(measure(c, at, error));
        SP_TRY(settle(c, low, at, error));
        low = at;
    }
    return SP_OK;
}

sp_status sp_plan_ranges(sp_job *job, const sp_race *const *own, size_t own_count, sp_result *sweep,
                         sp_error *error) {
    const sp_sweep *grid = &sweep->sweep.sweep;
    sp_contest *result = &sweep->sweep.contest;
    size_t count = SP_PATHS + own_count;
    sp_rival rivals[SP_PATHS + SP_PLAN_STEPS] = {0};
    size_t given_up[SP_COUNT(rivals)] = {0};
    sp_settings *settings = calloc(count, sizeof *settings);
    contest c = {job, grid, rivals, given_up, count, calloc(grid->count, sizeof(int)), result};
    result->names = calloc(count, sizeof *result->names);
    sp_status status = settings && c.fastest && result->names ? SP_OK : sp_fail_memory(error);
    for (; result->rivals < count && status == SP_OK; result->rivals++) {
        size_t i = result->rivals;
        const sp_race *race = i < SP_PATHS ? NULL : own[i - SP_PATHS];
        given_up[i] = grid->count;
        rivals[i].path = race ? sp_candidate_path(race, race->field->winners[0], &settings[i])
                              : sp_path_clblast(sp_path_threshold((int)i), &job->setup.overrides);
        sp_text_copy(result->names[i], SP_NAME_SIZE,
                     race ? race->step->start.kernel : sp_path_names[i]);
    }
    sp_sampler before = job->sampler;
    if (status == SP_OK)
        status = compete(&c, error);
    sp_job_close(job, sweep, &before, status);
    free(settings);
    if (status == SP_OK)
        result->fastest = c.fastest;
    else
        free(c.fastest);
    return status;
}
