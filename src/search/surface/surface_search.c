/* The search for the switch surface starts from the cubes that the sweep has timed. It then has
 * three steps:
 *
 *   1. It times the shape whose prediction is least certain, fits the cost models again, and
 *      repeats that until its budget is spent. A time far above the prediction is measured again.
 *   2. It times held-out shapes, which were drawn at random and kept out of the fit. They give the
 *      regrets, and the margin by which a prediction must win before it is followed. Then they join
 *      the fit.
 *   3. It finds up to how many rows or columns GEMV wins, and fits GEMV's model in the same way.
 *
 * It fails where a path's time jumps for a reason that the model has no term for, such as a leading
 * dimension that causes cache conflicts. If that is common, the held-out shapes show it, and no
 * prediction is followed. As in the search for T, every decision depends on the samples alone. */
#include "search/surface/surface_search.h"

#include <math.h>

static const struct effort {
    double budget; /* in pairs of calls at the largest size of the default grid */
    size_t least, most, held_out, gemv;
} efforts[] = {[SP_QUICK] = {0.04, 16, 40, 8, 12},
               [SP_NORMAL] = {0.2, 32, 80, 16, 16},
               [SP_EXHAUSTIVE] = {3, 96, 160, 48, 32}};

/* A held-out shape may cost this share of the budget, or this many ms if that is more. */
static const double HELD_OUT_SHARE = 0.08, HELD_OUT_MS = 15;
static const double OUTLIER = 1.4, LEAST_MARGIN = 1.04, LEAST_GEMV_MARGIN = 1.1;
/* The model does not fit if the typical error of its log ratio is above the first of these while it
 * does worse than the untuned T, or above the second while it has over half of that T's regret. */
static const double DOUBTFUL_ERROR = 0.4, MOST_ERROR = 0.7;
/* A driver that fails this often will go on failing, and each hang costs a minute. */
enum { MOST_FAILURES = 3, LEAST_HELD_OUT = 4, BUDGET_SIZE = 1984 };

typedef struct search {
    const sp_surface_search *what;
    const struct effort *effort;
    sp_shape_model *model;
    sp_sampler *sampler;
    sp_surface_result *result;
    sp_path paths[SP_ALL_PATHS];
    size_t given; /* the observations that the search was given */
    size_t failures;
    double budget_ms;
} search;

static void refit(search *s) {
    s->model->count = s->given;
    for (size_t i = 0; i < s->result->count; i++) {
        const struct sp_probe *probe = &s->result->probes[i];
        if (!probe->held_out || s->result->surface.held_out)
            sp_shape_model_observe(s->model, &probe->shape.call.problem, probe->shape.series,
                                   SP_ALL_PATHS);
    }
    sp_shape_model_fit(s->model);
    for (int path = 0; path < SP_ALL_PATHS; path++)
        for (int term = 0; term < SP_TERMS; term++)
            s->result->surface.rule.weights[path][term] = s->model->fits[path].weights[term];
}

/* The returned pointer is valid until the next shape is added. */
static sp_shape *add_probe(search *s, const sp_problem *problem, bool held_out) {
    sp_surface_result *r = s->result;
    struct sp_probe *grown = sp_array_grow(r->probes, r->count, sizeof *grown);
    if (!grown)
        return NULL;
    r->probes = grown;
    grown[r->count] = (struct sp_probe){{.call = {*problem, 1, 0}}, held_out};
    const struct effort *e = s->effort;
    sp_progress(s->sampler->listener, "other shapes",
                fmin((double)r->count / (double)(e->most + e->held_out + e->gemv), 1));
    return &grown[r->count++].shape;
}

static sp_status take(search *s, sp_shape *shape, int path, sp_error *error) {
    sp_series *series = &shape->series[path];
    if (s->what->options->runs && series->count >= s->what->options->runs)
        return SP_OK;
    SP_TRY(sp_sampler_take(s->sampler, &shape->call.problem, &s->paths[path], series, error));
    s->failures += path != SP_GEMV && series->outcome >= SP_BROKE;
    return SP_OK;
}

static sp_status take_pair(search *s, sp_shape *shape, sp_error *error) {
    int first = s->result->count % 2 ? SP_DIRECT : SP_INDIRECT;
    SP_TRY(take(s, shape, first, error));
    return take(s, shape, 1 - first, error);
}

/* How much longer than predicted the path took. It is infinite without a time. */
static double excess_of(const search *s, const sp_shape *shape, int path) {
    const sp_series *series = &shape->series[path];
    return sp_series_usable(series)
               ? series->least / sp_shape_model_predict(s->model, &shape->call.problem, path)
               : HUGE_VAL;
}

/* If one path is far slower than predicted and another is not, all paths of that shape are timed
 * again. Their times then come from the same moment. */
static sp_status retake_outliers(search *s, size_t first, sp_error *error) {
    for (size_t i = first; i < s->result->count; i++) {
        sp_shape *shape = &s->result->probes[i].shape;
        double least = HUGE_VAL, most = 0;
        for (int path = 0; path < SP_ALL_PATHS; path++) {
            double excess = excess_of(s, shape, path);
            least = fmin(least, excess);
            most = isinf(excess) ? most : fmax(most, excess);
        }
        for (int path = 0; path < SP_ALL_PATHS && most > OUTLIER * least; path++)
            if (shape->series[path].count)
                SP_TRY(take(s, shape, path, error));
    }
    refit(s);
    return SP_OK;
}

/* The held-out shapes are drawn first. Otherwise they would be only those that the fit passed
 * over. */
static size_t set_aside(search *s, sp_problem *problems) {
    double dearest = fmax(HELD_OUT_SHARE * s->budget_ms, HELD_OUT_MS);
    size_t count = 0;
    for (size_t i = 0; i < s->model->pool_count && count < s->effort->held_out; i++) {
        struct sp_pooled *shape = &s->model->pool[i];
        shape->taken = sp_shape_model_cost(s->model, &shape->problem) <= dearest;
        if (shape->taken)
            problems[count++] = shape->problem;
    }
    return count;
}

static sp_problem token_product(const search *s, bool by_rows, uint32_t calls) {
    enum { OUTPUTS = 512, DEPTH = 512 };
    return (sp_problem){.precision = s->what->precision,
                        .m = by_rows ? calls : OUTPUTS,
                        .n = by_rows ? OUTPUTS : calls,
                        .k = DEPTH,
                        .batch = 1};
}

/* The direct path has a kernel for each way to store A and B, and GEMV has several. */
static sp_status compile_ahead(const search *s, const sp_problem *coming, size_t count,
                               sp_error *error) {
    sp_timer *timer = s->sampler->timer;
    if (!s->sampler->compiled || !timer->prepare)
        return SP_OK;
    sp_request requests[6] = {{token_product(s, false, 1), s->paths[SP_GEMV], .purpose = SP_CHECK}};
    size_t listed = 1;
    unsigned seen = 0;
    for (const sp_problem *p = coming; p < coming + count; p++) {
        unsigned kernel = 1U << (2 * (p->layout != p->transa) + (p->layout != p->transb));
        if (p->routine != SP_GEMM || seen & kernel)
            continue;
        seen |= kernel;
        requests[listed++] = (sp_request){*p, s->paths[SP_DIRECT], .purpose = SP_CHECK};
    }
    requests[listed++] =
        (sp_request){token_product(s, true, 1), s->paths[SP_GEMV], .purpose = SP_CHECK};
    return timer->prepare(timer, requests, listed, error);
}

static sp_status explore(search *s, sp_error *error) {
    double spent_ms = 0;
    for (size_t taken = 0; taken < s->effort->most && s->failures < MOST_FAILURES; taken++) {
        struct sp_pooled *next = sp_shape_model_next(s->model);
        if (!next || (taken >= s->effort->least && spent_ms >= s->budget_ms))
            break;
        next->taken = true;
        sp_shape *shape = add_probe(s, &next->problem, false);
        SP_TRY(shape ? take_pair(s, shape, error) : sp_fail_memory(error));
        refit(s);
        spent_ms += sp_shape_model_cost(s->model, &next->problem);
    }
    return retake_outliers(s, 0, error);
}

static bool is_timed(const sp_shape *shape) {
    return sp_series_usable(&shape->series[SP_DIRECT]) &&
           sp_series_usable(&shape->series[SP_INDIRECT]);
}

static double ratio_error(const search *s, const sp_shape *shape) {
    return fabs(log(excess_of(s, shape, SP_INDIRECT) / excess_of(s, shape, SP_DIRECT)));
}

static double loss_on(const sp_shape *shape, int path) {
    return shape->series[path].least / shape->series[sp_pair_faster(shape->series)].least - 1;
}

static void find_regrets(const search *s) {
    sp_surface *surface = &s->result->surface;
    double count = surface->held_out;
    surface->regrets = (sp_regrets){0};
    for (size_t i = 0; i < s->result->count; i++) {
        const sp_shape *shape = &s->result->probes[i].shape;
        const sp_problem *problem = &shape->call.problem;
        switchpoint_product product;
        int why;
        if (!s->result->probes[i].held_out || !is_timed(shape))
            continue;
        sp_surface_product(problem, &product);
        int untuned = sp_path_taken((uint32_t)surface->rule.untuned, problem),
            chosen = switchpoint_gemm_path(&surface->rule, s->what->tuned, &product, &why);
        surface->regrets.untuned += loss_on(shape, untuned) / count;
        surface->regrets.tuned += loss_on(shape, sp_path_taken(s->what->tuned, problem)) / count;
        surface->regrets.surface += loss_on(shape, chosen) / count;
    }
}

/* For normal errors, the median absolute error is 0.674 standard deviations. */
static double held_out_deviation(const search *s, size_t *count) {
    double errors[SP_OBSERVATIONS_MAX];
    *count = 0;
    for (size_t i = 0; i < s->result->count; i++)
        if (s->result->probes[i].held_out && is_timed(&s->result->probes[i].shape))
            errors[(*count)++] = ratio_error(s, &s->result->probes[i].shape);
    return sp_median(errors, *count) / 0.674;
}

/* Sets the margin from the errors on the held-out shapes. With a margin of half a deviation, few
 * gains are given up, and a prediction that loses 25% is rare. */
static void judge(search *s) {
    sp_surface *surface = &s->result->surface;
    size_t count;
    double deviation = held_out_deviation(s, &count);
    surface->held_out = (uint32_t)count;
    surface->rule.margin = fmax(exp(deviation / 2), LEAST_MARGIN);
    find_regrets(s);
    double allowed = surface->regrets.untuned / (deviation > MOST_ERROR ? 2 : 1);
    if (count >= LEAST_HELD_OUT &&
        (deviation <= DOUBTFUL_ERROR || surface->regrets.surface <= allowed))
        return;
    surface->rule.margin = 0;
    find_regrets(s);
}

static sp_status try_held_out(search *s, const sp_problem *problems, size_t count,
                              sp_error *error) {
    size_t first = s->result->count;
    for (size_t i = 0; i < count && s->failures < MOST_FAILURES; i++) {
        sp_shape *shape = add_probe(s, &problems[i], true);
        SP_TRY(shape ? take_pair(s, shape, error) : sp_fail_memory(error));
    }
    SP_TRY(retake_outliers(s, first, error));
    /* Large errors come more often from a spell of load than from the model. */
    if (held_out_deviation(s, &count) > DOUBTFUL_ERROR) {
        for (size_t i = 0; i < s->result->count && s->failures < MOST_FAILURES; i++)
            SP_TRY(take_pair(s, &s->result->probes[i].shape, error));
        refit(s);
    }
    judge(s);
    refit(s);
    return SP_OK;
}

/* Times a product like a transformer's for one token, and doubles its rows or columns until GEMV
 * loses. */
static sp_status climb_gemv(search *s, bool by_rows, bool *failed, sp_error *error) {
    switchpoint_surface *rule = &s->result->surface.rule;
    for (uint32_t calls = 1; calls <= SP_GEMV_MOST_CALLS && s->failures < MOST_FAILURES;
         calls *= 2) {
        sp_problem problem = token_product(s, by_rows, calls);
        sp_shape *shape = add_probe(s, &problem, false);
        SP_TRY(shape ? take_pair(s, shape, error) : sp_fail_memory(error));
        const sp_series *gemv = &shape->series[SP_GEMV];
        int faster = sp_pair_faster(shape->series);
        bool wins = false;
        /* A loss ends the doubling, so it must be seen twice. */
        for (int tries = 0; tries < 2 && !wins && faster >= 0; tries++) {
            SP_TRY(take(s, shape, SP_GEMV, error));
            wins = sp_series_usable(gemv) && gemv->least < shape->series[faster].least;
        }
        *failed |= gemv->outcome >= SP_BROKE;
        if (!wins)
            break;
        /* GEMV may still win just below the next doubling. Its cost model decides there. */
        unsigned long reach = calls == SP_GEMV_MOST_CALLS ? calls : 2 * calls - 1;
        rule->gemv_up_to = reach > rule->gemv_up_to ? reach : rule->gemv_up_to;
    }
    return SP_OK;
}

static double gemv_deviation(const search *s, size_t first) {
    double errors[SP_OBSERVATIONS_MAX];
    size_t count = 0;
    for (size_t i = first; i < s->result->count; i++) {
        const sp_shape *shape = &s->result->probes[i].shape;
        int faster = sp_pair_faster(shape->series);
        if (faster >= 0 && sp_series_usable(&shape->series[SP_GEMV]))
            errors[count++] = fabs(log(excess_of(s, shape, SP_GEMV) / excess_of(s, shape, faster)));
    }
    return sp_median(errors, count) / 0.674;
}

/* Times GEMV, and beside it the GEMM path that is predicted to be faster. */
static sp_status take_gemv(search *s, sp_shape *shape, sp_error *error) {
    const sp_problem *problem = &shape->call.problem;
    bool direct = sp_shape_model_predict(s->model, problem, SP_DIRECT) <
                  sp_shape_model_predict(s->model, problem, SP_INDIRECT);
    if (s->failures < MOST_FAILURES)
        SP_TRY(take(s, shape, direct ? SP_DIRECT : SP_INDIRECT, error));
    return take(s, shape, SP_GEMV, error);
}

/* GEMV is one kernel, so a failure on any shape rules it out for all. */
static sp_status learn_gemv(search *s, sp_error *error) {
    switchpoint_surface *rule = &s->result->surface.rule;
    size_t first = s->result->count;
    bool failed = false;
    SP_TRY(climb_gemv(s, false, &failed, error));
    if (!failed)
        SP_TRY(climb_gemv(s, true, &failed, error));
    refit(s);
    for (size_t taken = 0; taken < s->effort->gemv && rule->gemv_up_to && !failed; taken++) {
        struct sp_pooled *next = sp_shape_model_next_gemv(s->model, (uint32_t)rule->gemv_up_to);
        if (!next)
            break;
        next->taken = true;
        sp_shape *shape = add_probe(s, &next->problem, false);
        SP_TRY(shape ? take_gemv(s, shape, error) : sp_fail_memory(error));
        failed = shape->series[SP_GEMV].outcome >= SP_BROKE;
        refit(s);
    }
    SP_TRY(retake_outliers(s, first, error));
    if (failed)
        rule->gemv_up_to = 0;
    if (rule->gemv_up_to)
        rule->gemv_margin = LEAST_GEMV_MARGIN * exp(gemv_deviation(s, first));
    return SP_OK;
}

sp_status sp_surface_search_run(const sp_surface_search *what, sp_sampler *sampler,
                                sp_surface_result *result, sp_error *error) {
    search s = {what,   &efforts[what->options->effort], what->model, sampler,
                result, .given = what->model->count};
    for (int path = 0; path < SP_ALL_PATHS; path++)
        s.paths[path] = sp_path_of(path, what->settings);
    sp_shape_range range = sp_shape_range_around(what->tuned);
    range.volume = fmin(range.volume, pow(what->largest, 3));
    sp_shape_model_fill_pool(s.model, range, what->precision, what->batched, what->info);
    result->surface.rule.tiles = s.model->tiles;
    refit(&s);
    sp_problem cube = sp_problem_square(&(sp_problem){.precision = what->precision}, BUDGET_SIZE);
    s.budget_ms = s.effort->budget * (sp_shape_model_predict(s.model, &cube, SP_DIRECT) +
                                      sp_shape_model_predict(s.model, &cube, SP_INDIRECT));
    /* A user who ends the sweep early wants a short run, so the budget shrinks too. */
    s.budget_ms *= fmin((double)what->largest / BUDGET_SIZE, 1);
    sp_problem held_out[SP_OBSERVATIONS_MAX / 4];
    size_t count = set_aside(&s, held_out);
    SP_TRY(compile_ahead(&s, held_out, count, error));
    SP_TRY(explore(&s, error));
    SP_TRY(try_held_out(&s, held_out, count, error));
    SP_TRY(learn_gemv(&s, error));
    result->surface.shapes = (uint32_t)result->count;
    result->learnt = true;
    return SP_OK;
}
