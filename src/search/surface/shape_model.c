#include "search/surface/shape_model.h"

#include "base/random.h"

#include <math.h>

/* The host's work on a pair of samples, and on each element of the operands. */
static const double PAIR_MS = 3, ELEMENT_MS = 3e-6;
/* The variance of the log ratio that comes from the model's misfit. More samples do not reduce
 * it. */
static const double MISFIT = 0.03;
static const double COMMON_SHARE = 0.8;
enum { LEVELLINGS = 3, ROUND_SIZE = 64, MOST_DRAWS = 20 * SP_POOL_SHAPES };

/* Programs favour round sizes, at which CLBlast skips copies and takes its fast kernels. */
static void vary(sp_problem *problem, uint32_t batched, uint64_t *random) {
    bool round = sp_random_below(random, 3) == 0;
    for (sp_field field = SP_F_M; round && field <= SP_F_K; field++) {
        uint32_t size = sp_problem_get(problem, field), unit = size > 256 ? 256 : ROUND_SIZE;
        if (size >= ROUND_SIZE)
            sp_problem_set(problem, field, size / unit * unit);
    }
    problem->layout = sp_random_below(random, 2);
    problem->transa = sp_random_below(random, 2);
    problem->transb = sp_random_below(random, 2);
    unsigned traits = sp_random_below(random, 2) ? SP_BETA_ZERO : 0;
    if (sp_random_below(random, 4) == 0)
        traits |= sp_random_below(random, 2) ? SP_HAS_OFFSETS : SP_PADDED_LD;
    if (sp_random_below(random, 4) == 0 && batched != SP_GEMM) {
        /* Offsets cause no extra copy in these routines, and could meet a known fault of
         * CLBlast. */
        traits &= ~(unsigned)SP_HAS_OFFSETS;
        problem->routine = batched;
        problem->batch = 2 + sp_random_below(random, 7);
    }
    sp_problem_set_traits(problem, traits);
}

static void find_terms(const sp_shape_model *model, const sp_problem *problem, int path,
                       double terms[SP_TERMS]) {
    switchpoint_product product;
    sp_surface_product(problem, &product);
    switchpoint_terms(&model->tiles, &product, path, terms);
}

void sp_shape_model_fill_pool(sp_shape_model *model, sp_shape_range range, uint32_t precision,
                              uint32_t batched, const sp_device_info *info) {
    uint64_t random = 14;
    for (int draws = 0; draws < MOST_DRAWS && model->pool_count < SP_POOL_SHAPES; draws++) {
        struct sp_pooled *shape = &model->pool[model->pool_count];
        shape->problem = sp_shape_draw(range, precision, &random);
        vary(&shape->problem, batched, &random);
        for (int path = 0; path < SP_ALL_PATHS; path++)
            find_terms(model, &shape->problem, path, shape->terms[path]);
        model->pool_count += sp_device_check_memory(info, &shape->problem, NULL) == SP_OK;
    }
}

void sp_shape_model_observe(sp_shape_model *model, const sp_problem *problem,
                            const sp_series *series, int paths) {
    if (model->count == SP_OBSERVATIONS_MAX)
        return;
    sp_observation *all = model->observations[model->count++];
    for (int path = 0; path < SP_ALL_PATHS; path++) {
        all[path].ms = path < paths && sp_series_usable(&series[path]) ? series[path].least : 0;
        find_terms(model, problem, path, all[path].terms);
    }
}

/* The factor by which all of a shape's paths were slower than predicted. It comes mostly from the
 * machine's load, so most of it is removed before the fit. */
static double common_factor(const sp_shape_model *model, const sp_observation *all) {
    double sum = 0, count = 0;
    for (int path = 0; path < SP_ALL_PATHS; path++) {
        if (all[path].ms <= 0)
            continue;
        sum += log(all[path].ms / sp_fit_predict(&model->fits[path], all[path].terms));
        count++;
    }
    return count > 1 ? exp(COMMON_SHARE * sum / count) : 1;
}

/* Sets the prior of each weight. Until it is measured, a term may take as long as all the others
 * together, at the shape where it is largest. */
static void inform(sp_shape_model *model, int path, const sp_observation *observations,
                   size_t count) {
    sp_fit *fit = &model->fits[path];
    double scales[SP_TERMS] = {0};
    for (size_t i = 0; i < model->pool_count; i++) {
        const double *terms = model->pool[i].terms[path];
        double ms = sp_fit_predict(fit, terms);
        for (int term = 0; term < SP_TERMS; term++)
            scales[term] = fmax(scales[term], terms[term] / ms);
    }
    sp_fit_inform(fit, observations, count, scales);
}

/* A machine's speed wanders from one shape to the next, and that says nothing about which path is
 * faster. So the fit is repeated on times from which each shape's common factor has been removed.
 */
void sp_shape_model_fit(sp_shape_model *model) {
    sp_observation levelled[SP_OBSERVATIONS_MAX];
    double factors[SP_OBSERVATIONS_MAX] = {0};
    for (int round = 0; round <= LEVELLINGS; round++) {
        for (size_t i = 0; i < model->count; i++)
            factors[i] = round ? common_factor(model, model->observations[i]) : 1;
        for (int path = 0; path < SP_ALL_PATHS; path++) {
            size_t count = 0;
            for (size_t i = 0; i < model->count; i++) {
                levelled[count] = model->observations[i][path];
                levelled[count].ms /= factors[i];
                count += levelled[count].ms > 0;
            }
            sp_fit_weights(&model->fits[path], levelled, count);
            if (round == LEVELLINGS)
                inform(model, path, levelled, count);
        }
    }
}

double sp_shape_model_predict(const sp_shape_model *model, const sp_problem *problem, int path) {
    double terms[SP_TERMS];
    find_terms(model, problem, path, terms);
    return sp_fit_predict(&model->fits[path], terms);
}

/* The timer calls twice, since the first call of a new shape may compile. */
static double cost_of(const sp_problem *p, double device_ms) {
    double elements = p->batch * ((double)p->m * p->k + (double)p->k * p->n + 3.0 * p->m * p->n);
    return 2 * device_ms + PAIR_MS + ELEMENT_MS * elements;
}

double sp_shape_model_cost(const sp_shape_model *model, const sp_problem *problem) {
    return cost_of(problem, sp_shape_model_predict(model, problem, SP_DIRECT) +
                                sp_shape_model_predict(model, problem, SP_INDIRECT));
}

/* A shape is worth more the larger the variance of its predicted ratio is, and the nearer that
 * ratio is to 1. */
struct sp_pooled *sp_shape_model_next(sp_shape_model *model) {
    struct sp_pooled *best = NULL;
    double most = 0;
    for (struct sp_pooled *s = model->pool; s < model->pool + model->pool_count; s++) {
        double ms[SP_PATHS], variance = 0;
        for (int path = 0; path < SP_PATHS; path++) {
            ms[path] = sp_fit_predict(&model->fits[path], s->terms[path]);
            variance += sp_fit_variance(&model->fits[path], s->terms[path]);
        }
        double log_ratio = log(ms[SP_INDIRECT] / ms[SP_DIRECT]);
        double closeness = 0.15 + exp(-log_ratio * log_ratio / (2 * (variance + MISFIT)));
        double worth = log1p(variance / MISFIT) * closeness /
                       sqrt(cost_of(&s->problem, ms[SP_DIRECT] + ms[SP_INDIRECT]));
        if (!s->taken && worth > most) {
            most = worth;
            best = s;
        }
    }
    return best;
}

struct sp_pooled *sp_shape_model_next_gemv(sp_shape_model *model, uint32_t most_calls) {
    const sp_fit *fit = &model->fits[SP_GEMV];
    struct sp_pooled *best = NULL;
    double most = 0;
    for (struct sp_pooled *s = model->pool; s < model->pool + model->pool_count; s++) {
        const sp_problem *p = &s->problem;
        if (s->taken || p->routine != SP_GEMM || (p->m > most_calls && p->n > most_calls))
            continue;
        double worth = log1p(sp_fit_variance(fit, s->terms[SP_GEMV]) / MISFIT) /
                       sqrt(cost_of(p, sp_fit_predict(fit, s->terms[SP_GEMV])));
        if (worth > most) {
            most = worth;
            best = s;
        }
    }
    return best;
}
