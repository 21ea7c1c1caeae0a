#include "measure/sweep.h"

#include "base/array.h"

#include <stdlib.h>

sp_status sp_sweep_add(sp_sweep *sweep, uint32_t size, sp_error *error) {
    if (sweep->count == SP_SWEEP_MAX)
        return sp_fail(error, SP_BAD_INPUT, "more than the limit of %d sizes; use fewer",
                       SP_SWEEP_MAX);
    if (size == 0 || size >= SP_THRESHOLD_MAX)
        return sp_fail(error, SP_BAD_INPUT,
                       "size %u cannot be a switch point; use sizes from 1 to %u", size,
                       SP_THRESHOLD_MAX - 1);
    SP_GROW(sweep->points, sweep->count, error);
    sweep->points[sweep->count++].size = size;
    return SP_OK;
}

sp_point *sp_sweep_insert(sp_sweep *sweep, uint32_t size) {
    if (sp_sweep_add(sweep, size, NULL) != SP_OK)
        return NULL;
    sp_point *point = &sweep->points[sweep->count - 1];
    for (; point > sweep->points && point[-1].size > size; point--)
        point[0] = point[-1];
    *point = (sp_point){.size = size};
    return point;
}

sp_status sp_sweep_grid(sp_sweep *sweep, uint32_t from, uint32_t to, uint32_t step,
                        sp_error *error) {
    if (from >= to || step == 0)
        return sp_fail(error, SP_BAD_INPUT,
                       "the sweep from %u to %u in steps of %u is empty; 'to' is excluded and must "
                       "be above 'from', and 'step' at least 1",
                       from, to, step);
    uint32_t count = (to - from - 1) / step + 1;
    if (count > SP_SWEEP_MAX)
        return sp_fail(
            error, SP_BAD_INPUT,
            "the sweep has %u sizes, more than the limit of %d; raise 'step' or lower 'to'", count,
            SP_SWEEP_MAX);
    for (uint32_t i = 0; i < count; i++)
        SP_TRY(sp_sweep_add(sweep, from + i * step, error));
    return SP_OK;
}

sp_status sp_sweep_like(sp_sweep *sweep, const sp_sweep *model, sp_error *error) {
    *sweep = (sp_sweep){.pattern = model->pattern, .ceiling = model->ceiling};
    for (size_t i = 0; i < model->count; i++)
        SP_TRY(sp_sweep_add(sweep, model->points[i].size, error));
    return SP_OK;
}

void sp_sweep_free(sp_sweep *sweep) {
    for (size_t i = 0; i < sweep->count; i++)
        for (int path = 0; path < SP_PATHS; path++)
            sp_series_free(&sweep->points[i].series[path]);
    for (size_t i = 0; i < sweep->proxy_count; i++)
        for (int path = 0; path < SP_PATHS; path++)
            sp_series_free(&sweep->proxies[i].series[path]);
    free(sweep->points);
    sweep->points = NULL;
    sweep->count = sweep->proxy_count = 0;
}

bool sp_point_measured(const sp_point *point) {
    return point->series[SP_DIRECT].count && point->series[SP_INDIRECT].count;
}

bool sp_point_timed(const sp_point *point) {
    return sp_series_usable(&point->series[SP_DIRECT]) &&
           sp_series_usable(&point->series[SP_INDIRECT]);
}

bool sp_point_out_of_reach(const sp_point *point) {
    return point->series[SP_DIRECT].outcome == SP_OUT_OF_REACH ||
           point->series[SP_INDIRECT].outcome == SP_OUT_OF_REACH;
}

size_t sp_sweep_measured(const sp_sweep *sweep) {
    size_t measured = 0;
    for (size_t i = 0; i < sweep->count; i++)
        measured += sp_point_measured(&sweep->points[i]);
    return measured;
}
