/* This is Bayesian optimisation. A Gaussian process models the speed of a configuration from the
 * logarithms of its values and from traits such as the work per item. Before any sample it believes
 * that a configuration is the faster, the nearer it lies to many winners on other devices. The next
 * trial is the member of the pool with the greatest expected improvement per cost.
 *
 * The model is of speed and not of time, so that the differences between very slow configurations
 * do not shape it. Every few trials it is credited with more uncertainty than it claims, which
 * takes the search out of a region that the winners elsewhere made look better than it is.
 *
 * Proposals depend on the seed and the times alone, and not on the budget. So a search can be
 * resumed from stored samples, and a larger budget continues a smaller one. It fails where the best
 * configuration is a lone peak among slow neighbours. */
#include "search/kernels/learner.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>

/* The weight of another device's winner falls by a factor of e to this power for each doubling that
 * separates it from a configuration. */
static const double FADING = 1.2;
/* The model's standard deviation is multiplied by the first of these, or by the second in the
 * trials that are meant to explore. */
static const double USUAL = 1.6, BOLD = 3;
/* This keeps a few nearly equal speeds from being scaled up into large differences. */
static const double LEAST_SQUARES = 0.04;
enum { BOLD_FROM = 20, BOLD_EVERY = 3 };
enum { DRAWN = 1500, FIRST_FIT = 10, LAST_FIT = 250, LEADERS = 5 };

struct sp_prospect {
    sp_site site;
    double cost;
    sp_projection projection;
    size_t trial; /* its number plus 1, or 0 */
    bool surrounded;
};

struct sp_landmark {
    float features[SP_PARAMETERS_MAX];
    double weight;
};

/* A feature is the logarithm of the value to base 2. The value 0 lies one step below 1. */
static float feature_of(uint32_t value) {
    return value ? log2f((float)value) : -1;
}

/* The logarithm of the density of other devices' winners around this configuration. */
static double resemblance(const sp_learner *l, const sp_site *site) {
    const sp_space *space = l->pool.space;
    double density = 1e-9;
    for (const struct sp_landmark *mark = l->landmarks; mark < l->landmarks + l->landmark_count;
         mark++) {
        float distance = 0;
        for (size_t i = 0; i < space->axis_count; i++)
            if (space->axes[i].count > 1)
                distance += fabsf(site->features[i] - mark->features[i]);
        density += mark->weight * exp(-FADING * (double)distance);
    }
    return log(density);
}

static sp_status describe_new(sp_learner *l, sp_error *error) {
    const sp_space *space = l->pool.space;
    for (; l->described < l->pool.index.count; l->described++) {
        SP_GROW(l->prospects, l->described, error);
        sp_site *site = &l->prospects[l->described].site;
        const sp_values *values = &l->pool.members[l->described];
        for (size_t i = 0; i < space->axis_count; i++)
            site->features[i] = feature_of(values->of[i]);
        l->prospects[l->described].cost =
            space->traits(space, values, site->features + space->axis_count);
        site->prior = (float)((resemblance(l, site) - l->prior_mean) / l->prior_deviation);
    }
    return SP_OK;
}

/* Scales the prior to a mean of 0 and a standard deviation of 1 over the random sample. */
static void standardise_prior(sp_learner *l) {
    double sum = 0, squares = 0, count = fmax((double)l->described, 1);
    for (size_t i = 0; i < l->described; i++) {
        double prior = (double)l->prospects[i].site.prior;
        sum += prior;
        squares += prior * prior;
    }
    l->prior_mean = sum / count;
    l->prior_deviation = sqrt(fmax(squares / count - l->prior_mean * l->prior_mean, 0.1));
    for (size_t i = 0; i < l->described; i++) {
        float *prior = &l->prospects[i].site.prior;
        *prior = (float)(((double)*prior - l->prior_mean) / l->prior_deviation);
    }
}

sp_status sp_learner_open(sp_learner *l, const sp_space *space, const sp_precedent *precedents,
                          size_t count, uint64_t seed, sp_error *error) {
    *l = (sp_learner){.pool = sp_pool_of(space, seed),
                      .landmarks = calloc(count + 1, sizeof *l->landmarks),
                      .landmark_count = count,
                      .prior_deviation = 1,
                      .process = sp_process_of(space->axis_count + SP_TRAITS),
                      .next_fit = FIRST_FIT};
    if (!l->landmarks)
        return sp_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        /* Each seed weighs the winners a little differently, so that seeds lead to different
         * searches. */
        l->landmarks[i].weight =
            precedents[i].weight * sp_random_between(&l->pool.random, 0.2, 1.8);
        for (size_t f = 0; f < space->axis_count; f++)
            l->landmarks[i].features[f] = feature_of(precedents[i].values.of[f]);
    }
    SP_TRY(sp_pool_draw(&l->pool, DRAWN, error));
    SP_TRY(describe_new(l, error));
    standardise_prior(l);
    for (size_t i = 0; i < count; i++)
        SP_TRY(sp_pool_put_nearest(&l->pool, &precedents[i].values, error));
    return describe_new(l, error);
}

void sp_learner_close(sp_learner *l) {
    for (size_t i = 0; i < l->described; i++)
        free(l->prospects[i].projection.whitened);
    free(l->prospects);
    free(l->landmarks);
    free(l->trials);
    sp_pool_free(&l->pool);
    sp_process_free(&l->process);
    *l = (sp_learner){0};
}

static sp_status start_trial(sp_learner *l, size_t member, sp_error *error) {
    size_t count = l->process.count;
    SP_GROW(l->trials, count, error);
    l->trials[count] = (struct sp_trial){member, (double)NAN};
    SP_TRY(sp_process_add(&l->process, &l->prospects[member].site, error));
    l->prospects[member].trial = count + 1;
    return SP_OK;
}

sp_status sp_learner_tell(sp_learner *l, const sp_values *values, double ms, sp_error *error) {
    size_t member;
    SP_TRY(sp_pool_put(&l->pool, values, &member, error));
    SP_TRY(describe_new(l, error));
    if (!l->prospects[member].trial)
        SP_TRY(start_trial(l, member, error));
    l->trials[l->prospects[member].trial - 1].ms = ms;
    return SP_OK;
}

/* The model is fitted to the speeds, standardised and centred on the mean of the priors. Returns
 * the highest of them, and sets `told` to the number of trials that have a time. */
static double make_targets(const sp_learner *l, double *targets, size_t *told) {
    double least = HUGE_VAL, sum = 0, squares = 0, priors = 0, best = 0;
    *told = 0;
    for (size_t i = 0; i < l->process.count; i++)
        least = fmin(least, l->trials[i].ms);
    for (size_t i = 0; i < l->process.count; i++) {
        targets[i] = isinf(l->trials[i].ms) ? 0 : least / l->trials[i].ms;
        if (isnan(targets[i]))
            continue;
        ++*told;
        sum += targets[i];
        squares += targets[i] * targets[i];
        priors += (double)l->process.sites[i].prior;
    }
    double count = fmax((double)*told, 1), mean = sum / count,
           deviation = sqrt((fmax(squares - count * mean * mean, 0) + LEAST_SQUARES) / count);
    for (size_t i = 0; i < l->process.count; i++) {
        targets[i] = (targets[i] - mean) / deviation + SP_PRIOR_SLOPE * priors / count;
        best = fmax(best, targets[i]);
    }
    return best;
}

/* Widens the pool around the fastest trials, and at random once half of it has been tried. */
static sp_status grow_pool(sp_learner *l, sp_error *error) {
    double above = 0;
    for (int rank = 0; rank < LEADERS; rank++) {
        const struct sp_trial *next = NULL;
        for (const struct sp_trial *t = l->trials; t && t < l->trials + l->process.count; t++)
            if (t->ms > above && t->ms < (next ? next->ms : HUGE_VAL))
                next = t;
        if (!next)
            break;
        above = next->ms;
        if (!l->prospects[next->member].surrounded)
            SP_TRY(sp_pool_surround(&l->pool, next->member, error));
        l->prospects[next->member].surrounded = true;
    }
    if (2 * l->process.count >= l->pool.index.count)
        SP_TRY(sp_pool_draw(&l->pool, DRAWN, error));
    return describe_new(l, error);
}

static sp_status update_model(sp_learner *l, double *best, sp_error *error) {
    size_t count = l->process.count, told;
    double *targets = calloc(count + 1, sizeof *targets);
    if (!targets)
        return sp_fail_memory(error);
    *best = make_targets(l, targets, &told);
    sp_status status = SP_OK;
    if (told == count && count >= l->next_fit && count <= LAST_FIT) {
        status = sp_process_fit(&l->process, targets, error);
        l->next_fit = count + count / 2;
    }
    sp_process_set_targets(&l->process, targets);
    free(targets);
    return status;
}

static double expected_improvement(double lead, double deviation) {
    double z = lead / deviation;
    return lead * 0.5 * erfc(-z * M_SQRT1_2) + deviation * exp(-z * z / 2) / sqrt(2 * M_PI);
}

sp_status sp_learner_propose(sp_learner *l, sp_values *values, bool *found, sp_error *error) {
    double best, most = -1;
    size_t chosen = SP_ABSENT, count = l->process.count;
    SP_TRY(grow_pool(l, error));
    SP_TRY(update_model(l, &best, error));
    double boldness = count > BOLD_FROM && count % BOLD_EVERY == 0 ? BOLD : USUAL;
    for (size_t i = 0; i < l->described; i++) {
        struct sp_prospect *p = &l->prospects[i];
        double mean, deviation;
        if (p->trial)
            continue;
        SP_TRY(sp_process_predict(&l->process, &p->site, &p->projection, &mean, &deviation, error));
        double worth = expected_improvement(mean - best, boldness * deviation) / p->cost;
        if (worth <= most)
            continue;
        most = worth;
        chosen = i;
    }
    *found = chosen != SP_ABSENT;
    if (!*found)
        return SP_OK;
    *values = l->pool.members[chosen];
    return start_trial(l, chosen, error);
}
