/* One set of kernel parameters does not suit every shape. Large tiles win on large calls, and on a
 * thin shape they mostly multiply padding. So other candidates of the search get cost models too:
 *
 *   1. Each is timed beside the parameters in force, on the same few dozen shapes, and checked.
 *   2. Its model is fitted to the surface's prediction times the measured ratio. So it has the
 *      surface's scale, whatever the machine's speed was meanwhile.
 *   3. It drops out unless it was measured to gain on those timed shapes for which its model would
 *      choose it. Two models of equal kernels differ by their errors, which look like a gain.
 *   4. The candidate that is predicted to gain most over all shapes of the pool is kept, and then
 *      the next, while one pays for its compile.
 *
 * CLBlast's own direct path skips the last step, so that tuned parameters take no call on which
 * they are slower than stock. The candidates for a program skip both, since they have gained on its
 * own calls. */
#include "search/job.h"
#include "search/surface/shape_model.h"
#include "workload/cases.h"

#include <math.h>
#include <stdlib.h>

enum { SHAPES = 40, QUICK_SHAPES = 24, ROUNDS = 2, COMPILED_AHEAD = 6 };
/* The share of the pool that is cheap enough to time, and the geometric mean of the gain that an
 * alternative must bring. */
static const double CHEAP_SHARE = 0.9, LEAST_GAIN = 1.025;

typedef struct rival {
    sp_alternative alternative;
    sp_settings settings;
    sp_observation observations[SHAPES];
    double ratios[SHAPES]; /* of its time to that of the parameters in force */
    size_t count;
    bool failed, kept;
} rival;

typedef struct contest {
    sp_job *job;
    const sp_shape_model *model;
    sp_surface *surface;
    rival rivals[SP_CANDIDATES_MAX + 1];
    size_t count;
} contest;

static void enter(contest *c, const sp_parameters *parameters, bool is_stock) {
    const sp_parameters *in_force =
        parameters ? sp_setup_find(&c->job->setup, parameters->kernel) : NULL;
    if (!in_force || sp_parameters_equal(in_force, parameters) ||
        sp_kernel_missing(sp_kernel_find(parameters->kernel), parameters))
        return;
    rival *r = &c->rivals[c->count++];
    r->alternative = sp_alternative_of(parameters, is_stock);
    sp_alternative_settings(&r->alternative, &c->job->setup, &r->settings);
}

static bool is_on(const rival *r, int path) {
    return !r->failed && sp_alternative_path(&r->alternative) == path;
}

static size_t choose_shapes(const contest *c, int path, sp_problem shapes[SHAPES]) {
    const sp_shape_model *model = c->model;
    double times[SP_POOL_SHAPES] = {0};
    for (size_t i = 0; i < model->pool_count; i++)
        times[i] = sp_shape_model_predict(model, &model->pool[i].problem, path);
    /* This sorts them. */
    sp_median(times, model->pool_count);
    double longest = times[(size_t)(CHEAP_SHARE * (double)model->pool_count)];
    size_t count = 0, wanted = c->job->search.effort == SP_QUICK ? QUICK_SHAPES : SHAPES;
    for (size_t i = 0; i < model->pool_count && count < wanted; i++) {
        const sp_problem *p = &model->pool[i].problem;
        if (p->routine == SP_GEMM && sp_shape_model_predict(model, p, path) <= longest)
            shapes[count++] = *p;
    }
    return count;
}

static sp_status compile_ahead(const contest *c, int path, const sp_problem *shapes, size_t count,
                               sp_error *error) {
    sp_timer *timer = c->job->sampler.timer;
    sp_request requests[SP_COUNT(c->rivals) * COMPILED_AHEAD];
    size_t listed = 0;
    for (const rival *r = c->rivals; r < c->rivals + c->count; r++)
        for (size_t i = 0; is_on(r, path) && i < count && i < COMPILED_AHEAD; i++)
            requests[listed++] =
                (sp_request){shapes[i], sp_path_of(path, &r->settings), .purpose = SP_CHECK};
    return timer->prepare && listed ? timer->prepare(timer, requests, listed, error) : SP_OK;
}

static void observe(const contest *c, rival *r, const sp_problem *shape, int path, double ratio) {
    switchpoint_product product;
    r->ratios[r->count] = ratio;
    sp_observation *seen = &r->observations[r->count++];
    sp_surface_product(shape, &product);
    switchpoint_terms(&r->alternative.model.tiles, &product, path, seen->terms);
    seen->ms = ratio * switchpoint_ms(&c->surface->rule, &product, path);
}

/* A candidate that fails only loses. The parameters in force have the last series. */
static sp_status time_shape(contest *c, const sp_problem *shape, int path, sp_error *error) {
    sp_job *job = c->job;
    sp_series series[SP_COUNT(c->rivals) + 1] = {{0}}, *own = &series[c->count];
    sp_sampler quiet = {.timer = job->sampler.timer, .tolerant = true};
    sp_rival timed[SP_COUNT(series)];
    for (size_t i = 0; i < c->count; i++)
        timed[i] = (sp_rival){*shape, sp_path_of(path, &c->rivals[i].settings),
                              is_on(&c->rivals[i], path) ? &series[i] : NULL, &quiet};
    timed[c->count] = (sp_rival){*shape, sp_path_of(path, &job->setup.overrides), own, NULL};
    sp_status status =
        sp_sampler_rounds(&job->sampler, timed, c->count + 1,
                          (sp_stopping_rule){.most = job->search.runs == 1 ? 1 : ROUNDS}, error);
    job->sampler.device_ms += quiet.device_ms;
    for (size_t i = 0; i < c->count; i++) {
        c->rivals[i].failed |= series[i].outcome >= SP_BROKE;
        if (sp_series_usable(&series[i]) && sp_series_usable(own))
            observe(c, &c->rivals[i], shape, path, series[i].least / own->least);
    }
    for (size_t i = 0; i <= c->count; i++)
        sp_series_free(&series[i]);
    return status;
}

static double measured_gain(const rival *r, const sp_fit *fit) {
    double logs = 0;
    for (size_t i = 0; i < r->count; i++)
        if (sp_fit_predict(fit, r->observations[i].terms) < r->observations[i].ms / r->ratios[i])
            logs -= log(r->ratios[i]);
    return exp(logs / (double)r->count);
}

/* The timed shapes have no guard zones, so each candidate also gets a call that has them. */
static sp_status check_and_fit(const contest *c, rival *r, int path, sp_error *error) {
    sp_sampler quiet = {.timer = c->job->sampler.timer, .tolerant = true};
    sp_problem odd = sp_case_odd(&(sp_problem){.precision = c->job->precision});
    sp_path on = sp_path_of(path, &r->settings);
    sp_sample sample;
    SP_TRY(sp_sampler_check(&quiet, &odd, &on, &sample, error));
    r->failed = sample.outcome != SP_PASSED || r->count < SP_TERMS;
    if (r->failed)
        return SP_OK;
    sp_fit fit = {0};
    sp_fit_weights(&fit, r->observations, r->count);
    bool is_stock = r->alternative.model.is_stock;
    if (is_stock || !c->job->only_for)
        r->failed = measured_gain(r, &fit) <= (is_stock ? LEAST_GAIN : 1);
    for (int term = 0; term < SP_TERMS; term++)
        r->alternative.model.weights[term] = fit.weights[term];
    return SP_OK;
}

static sp_status learn_path(contest *c, int path, sp_error *error) {
    bool any = false;
    for (size_t i = 0; i < c->count; i++)
        any |= is_on(&c->rivals[i], path);
    sp_problem shapes[SHAPES];
    size_t count = any ? choose_shapes(c, path, shapes) : 0;
    SP_TRY(compile_ahead(c, path, shapes, count, error));
    for (size_t i = 0; i < count; i++) {
        sp_progress(c->job->sampler.listener, "other parameters on other shapes", 1);
        SP_TRY(time_shape(c, &shapes[i], path, error));
    }
    for (rival *r = c->rivals; r < c->rivals + c->count; r++)
        if (is_on(r, path))
            SP_TRY(check_and_fit(c, r, path, error));
    return SP_OK;
}

/* The mean logarithm of the predicted times of the pool's GEMM calls, each by its fastest way. */
static double mean_log_ms(const contest *c, const rival *added) {
    const switchpoint_surface *rule = &c->surface->rule;
    double sum = 0, count = 0;
    for (size_t i = 0; i < c->model->pool_count; i++) {
        sp_problem plain = c->model->pool[i].problem, mirrored = sp_problem_mirrored(&plain);
        if (plain.routine != SP_GEMM)
            continue;
        switchpoint_product forms[2];
        sp_surface_product(&plain, &forms[0]);
        sp_surface_product(&mirrored, &forms[1]);
        double ms = fmin(switchpoint_ms(rule, forms, SP_DIRECT),
                         fmin(switchpoint_ms(rule, forms, SP_INDIRECT),
                              switchpoint_ms(rule, forms + 1, SP_INDIRECT)));
        for (const rival *r = c->rivals; r < c->rivals + c->count; r++) {
            const switchpoint_model *model = &r->alternative.model;
            int path = sp_alternative_path(&r->alternative);
            for (int form = 0; (r->kept || r == added) && form <= (path == SP_INDIRECT); form++)
                ms = fmin(ms, switchpoint_weigh(&model->tiles, model->weights, forms + form, path));
        }
        sum +=
            log(switchpoint_gemv_wins(rule, forms, ms) ? switchpoint_ms(rule, forms, SP_GEMV) : ms);
        count++;
    }
    return sum / count;
}

static rival *next_to_keep(contest *c) {
    rival *best = NULL;
    double least = mean_log_ms(c, NULL) - log(LEAST_GAIN);
    for (rival *r = c->rivals; r < c->rivals + c->count; r++) {
        if (r->failed || r->kept)
            continue;
        double with =
            r->alternative.model.is_stock || c->job->only_for ? -HUGE_VAL : mean_log_ms(c, r);
        best = with < least ? r : best;
        least = fmin(least, with);
    }
    return best;
}

sp_status sp_job_alternatives(sp_job *job, const sp_shape_model *model, sp_surface *surface,
                              sp_error *error) {
    contest *c = calloc(1, sizeof *c);
    if (!c)
        return sp_fail_memory(error);
    c->job = job;
    c->model = model;
    c->surface = surface;
    enter(c, sp_settings_find(&job->setup.library, "XgemmDirect"), true);
    for (size_t i = 0; i < job->candidate_count; i++)
        enter(c, &job->candidates[i], false);
    sp_status status = SP_OK;
    for (int path = 0; path < SP_PATHS && status == SP_OK; path++)
        status = learn_path(c, path, error);
    for (rival *r; status == SP_OK && surface->alternative_count < SP_ALTERNATIVES_MAX &&
                   (r = next_to_keep(c));
         r->kept = true)
        surface->alternatives[surface->alternative_count++] = r->alternative;
    free(c);
    return status;
}
