/* The user's kernels against CLBlast's two paths. All are timed at the sizes that the switch
 * point's search measured, and by halving wherever the fastest differs between two of those. */
#include "formats/json.h"
#include "plan/field.h"

#include <math.h>
#include <stdlib.h>

enum { PAIRS = 2, NOBODY = -1 };
/* An own kernel this far behind, at this many ms, is not timed at larger sizes. */
static const double HOPELESS = 4, HOPELESS_MS = 200;

typedef struct rival {
    sp_path path;
    const char *name;
    size_t given_up; /* the first size at which it no longer runs */
} rival;

typedef struct contest {
    sp_job *job;
    const sp_sweep *grid;
    rival *rivals;
    size_t count;
    int *fastest;
    cJSON *sizes;
} contest;

static sp_status measure(contest *c, size_t at, sp_error *error) {
    sp_series series[SP_PATHS + SP_PLAN_STEPS] = {{0}};
    sp_problem problem = sp_problem_square(
        &(sp_problem){.precision = c->job->precision, .beta = SP_ZERO}, c->grid->points[at].size);
    sp_status status = SP_OK;
    sp_progress(c->job->sampler.listener, "own kernels against CLBlast",
                pow((double)at / (double)c->grid->count, 3));
    for (size_t turn = 0; turn < PAIRS * c->count && status == SP_OK; turn++)
        if (at < c->rivals[turn % c->count].given_up)
            status = sp_sampler_take(&c->job->sampler, &problem, &c->rivals[turn % c->count].path,
                                     &series[turn % c->count], error);
    double least = HUGE_VAL;
    c->fastest[at] = NOBODY;
    for (size_t i = 0; i < c->count; i++) {
        if (!sp_series_usable(&series[i]) || series[i].least >= least)
            continue;
        least = series[i].least;
        c->fastest[at] = (int)i;
    }
    cJSON *item = sp_json_append(c->sizes);
    cJSON_AddNumberToObject(item, "size", problem.m);
    for (size_t i = 0; i < c->count; i++) {
        if (i >= SP_PATHS && series[i].least > fmax(HOPELESS * least, HOPELESS_MS))
            c->rivals[i].given_up = at + 1;
        sp_result_series(item, c->rivals[i].name, &series[i], sp_problem_flops(&problem));
        sp_series_free(&series[i]);
    }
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

static sp_status compete(contest *c, cJSON *result, sp_error *error) {
    const cJSON *size = sp_json_get(result, "sizes")->child;
    for (size_t at = 0, low = 0; at < c->grid->count && size; at++, size = size->next) {
        if (!sp_json_true(size, "measured") && at + 1 < c->grid->count)
            continue;
        SP_TRY(measure(c, at, error));
        SP_TRY(settle(c, low, at, error));
        low = at;
    }
    cJSON *ranges = cJSON_AddArrayToObject(result, "ranges");
    for (size_t first = 0, last; first < c->grid->count; first = last + 1) {
        for (last = first; last + 1 < c->grid->count && c->fastest[last + 1] == c->fastest[first];)
            last++;
        const char *name = c->fastest[first] == NOBODY ? "none" : c->rivals[c->fastest[first]].name;
        cJSON *range = sp_json_append(ranges);
        cJSON_AddNumberToObject(range, "from", c->grid->points[first].size);
        cJSON_AddNumberToObject(range, "to", c->grid->points[last].size);
        cJSON_AddStringToObject(range, "fastest", name);
        sp_result_note(result, "Fastest from %u to %u: %s.", c->grid->points[first].size,
                       c->grid->points[last].size, name);
    }
    return SP_OK;
}

sp_status sp_plan_ranges(sp_job *job, const sp_sweep *grid, const sp_race *const *own,
                         size_t own_count, cJSON *result, sp_error *error) {
    contest c = {job,
                 grid,
                 calloc(SP_PATHS + own_count, sizeof(rival)),
                 SP_PATHS + own_count,
                 calloc(grid->count, sizeof(int)),
                 cJSON_AddArrayToObject(result, "contest")};
    sp_status status = c.rivals && c.fastest ? SP_OK : sp_fail_memory(error);
    sp_path paths[SP_PATHS];
    sp_path_pair(paths, job->settings);
    for (size_t i = 0; i < c.count && status == SP_OK; i++) {
        const sp_race *race = i < SP_PATHS ? NULL : own[i - SP_PATHS];
        c.rivals[i] = race ? (rival){sp_entrant_path(race, race->winners[0]),
                                     race->step->start.kernel, grid->count}
                           : (rival){paths[i], sp_path_names[i], grid->count};
    }
    sp_sampler before = job->sampler;
    if (status == SP_OK)
        status = compete(&c, result, error);
    sp_result_close(result, &job->sampler, &before, status);
    free(c.rivals);
    free(c.fastest);
    return status;
}
