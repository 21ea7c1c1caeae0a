/* Learning the switch surface after the sweeps of one precision, from what they have timed. */
#include "search/job.h"
#include "search/surface/surface_search.h"

#include <stdlib.h>

/* A sweep that ends below this size tells too little about large shapes to learn a surface from. */
enum { LEAST_SIZE = 320, MOST_CUBES = 12, MOST_OBSERVED = 64 };

static void observe(sp_shape_model *model, const sp_problem *problem, const sp_series *series) {
    if (model->count < MOST_OBSERVED && sp_series_usable(&series[SP_DIRECT]) &&
        sp_series_usable(&series[SP_INDIRECT]))
        sp_shape_model_observe(model, problem, series, SP_PATHS);
}

/* Only a few cubes are used. They all give much the same information, and many would outweigh the
 * other shapes in the fit. */
static void observe_cubes(sp_shape_model *model, const sp_sweep *sweep) {
    size_t stride = sp_sweep_measured(sweep) / MOST_CUBES + 1, seen = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        sp_problem problem = sp_problem_square(&sweep->pattern, sweep->points[i].size);
        if (sp_point_measured(&sweep->points[i]) && seen++ % stride == 0)
            observe(model, &problem, sweep->points[i].series);
    }
}

/* SYMM, HEMM and TRMM add the same time to both paths, which the model has no term for. So their
 * sweeps are used only if there are no others. */
static void observe_sweeps(sp_surface_search *what, const sp_result *part, size_t count,
                           bool general, sp_surface *surface) {
    for (; count-- > 0; part = part->next) {
        const sp_sweep_result *r = &part->sweep;
        const sp_routine *routine = &sp_routines[part->pattern.routine];
        surface->swept_trsm |= routine->solves;
        if (routine->solves || (routine->structure == SP_GENERAL) != general)
            continue;
        if (general && part->pattern.routine != SP_GEMM)
            what->batched = part->pattern.routine;
        observe_cubes(what->model, &r->sweep);
        observe_cubes(what->model, &r->off_grid);
        for (size_t i = 0; i < r->skinny_count; i++)
            observe(what->model, &r->skinny[i].call.problem, r->skinny[i].series);
        for (size_t i = 0; i < r->sweep.proxy_count; i++)
            observe(what->model, &r->sweep.proxies[i].problem, r->sweep.proxies[i].series);
    }
}

static uint32_t largest_allowed(const sp_sweep_result *r) {
    uint32_t largest = 0;
    for (size_t i = 0; i < r->sweep.count; i++)
        if (!r->sweep.ceiling || r->sweep.points[i].size < r->sweep.ceiling)
            largest = r->sweep.points[i].size;
    for (size_t i = 0; i < r->off_grid.count; i++)
        if (sp_point_timed(&r->off_grid.points[i]) && r->off_grid.points[i].size > largest)
            largest = r->off_grid.points[i].size;
    return largest;
}

static sp_status learn(sp_job *job, sp_surface_search *what, sp_result *first, size_t count,
                       sp_error *error) {
    sp_surface_result *result = &first->sweep.surface;
    switchpoint_surface *rule = &result->surface.rule;
    observe_sweeps(what, first, count, true, &result->surface);
    if (!what->model->count)
        observe_sweeps(what, first, count, false, &result->surface);
    if (!what->model->count)
        return SP_OK;
    /* Batched calls of odd sizes would meet that fault. */
    sp_tiling tiling = sp_setup_fallback_tiling(&job->setup);
    if (sp_tiling_any_fault(&tiling))
        what->batched = SP_GEMM;
    sp_bounds bounds = sp_job_bounds(job);
    rule->untuned = job->info->threshold[job->precision];
    rule->low = bounds.low;
    rule->high = bounds.high;
    sp_sampler before = job->sampler;
    sp_status status = sp_surface_search_run(what, &job->sampler, result, error);
    if (status == SP_OK)
        status = sp_job_alternatives(job, what->model, &result->surface, error);
    sp_job_close(job, first, &before, status);
    if (sp_job_gemv_failed(job))
        rule->gemv_up_to = 0;
    bounds = sp_job_bounds(job);
    rule->low = bounds.low;
    rule->high = bounds.high;
    return status;
}

sp_status sp_job_surface(sp_job *job, sp_result *first, size_t count, sp_error *error) {
    sp_surface_search what = {
        &job->search,   &job->setup.overrides,          job->info, job->precision,
        job->threshold, largest_allowed(&first->sweep), SP_GEMM,   NULL};
    switchpoint_tiles tiles;
    if (what.largest < LEAST_SIZE || !sp_surface_tiles(&job->setup, &tiles))
        return SP_OK;
    if (!(what.model = calloc(1, sizeof *what.model)))
        return sp_fail_memory(error);
    what.model->tiles = tiles;
    sp_status status = learn(job, &what, first, count, error);
    free(what.model);
    return status;
}
