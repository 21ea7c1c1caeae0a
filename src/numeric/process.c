/* The covariance of two sites has four parts: a constant, a slope along the prior, an effect of
 * each feature by itself, and a joint effect that decays with the distance in all features. The
 * separate effects carry what is learnt about one parameter to the whole space, and the joint one
 * finds what works only in combination. The slope lets the samples overrule a misleading prior.
 *
 * The weights maximise the marginal likelihood, under a log-normal penalty that holds them near
 * their defaults while samples are few. See Rasmussen and Williams, Gaussian Processes for Machine
 * Learning, chapters 2 and 5. */
#include "numeric/process.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double OWN = 0.03, DECAY = 0.08, JOINT = 0.6, PRIOR = 0.1, NOISE = 0.01;
enum { FIT_STEPS = 20, LANES = 8 };

static double default_weight(size_t w) {
    if (w < SP_W_JOINT)
        return w < SP_W_DECAY ? OWN : DECAY;
    return w == SP_W_JOINT ? JOINT : w == SP_W_PRIOR ? PRIOR : NOISE;
}

sp_process sp_process_of(size_t width) {
    sp_process process = {.width = width, .fits = 1};
    for (size_t w = 0; w < SP_WEIGHTS; w++)
        process.weights[w] = default_weight(w);
    return process;
}

void sp_process_free(sp_process *p) {
    for (size_t i = 0; i < p->count; i++)
        free(p->lower[i]);
    free((void *)p->lower);
    free(p->sites);
    free(p->residuals);
    *p = (sp_process){0};
}

/* Separate sums let the compiler use vectors. */
static double dot(const float *a, const float *b, size_t count) {
    float sums[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    double sum = 0;
    for (; i < count; i++)
        sum += (double)(a[i] * b[i]);
    for (size_t lane = 0; lane < LANES; lane++)
        sum += (double)sums[lane];
    return sum;
}

/* With `slopes`, it also gives the derivative by the logarithm of each weight. */
static double covariance(const sp_process *p, const sp_site *a, const sp_site *b, double *slopes) {
    const double *weights = p->weights;
    double own = 0, distance = 0;
    for (size_t f = 0; f < p->width; f++) {
        double apart = (double)fabsf(a->features[f] - b->features[f]),
               effect = weights[f] / (1 + apart);
        own += effect;
        distance += weights[SP_W_DECAY + f] * apart;
        if (slopes) {
            slopes[f] = effect;
            slopes[SP_W_DECAY + f] = -weights[SP_W_DECAY + f] * apart;
        }
    }
    double joint = weights[SP_W_JOINT] * exp(-distance),
           along = weights[SP_W_PRIOR] * (double)(a->prior * b->prior);
    if (slopes) {
        for (size_t f = 0; f < p->width; f++)
            slopes[SP_W_DECAY + f] *= joint;
        slopes[SP_W_JOINT] = joint;
        slopes[SP_W_PRIOR] = along;
    }
    return 1 + along + own + joint;
}

/* Forward substitution, from element `from` of the site's whitened covariances up to `to`. */
static double whiten(const sp_process *p, const sp_site *site, float *row, size_t from, size_t to) {
    double squares = 0;
    for (size_t j = from; j < to; j++) {
        double value = (covariance(p, site, &p->sites[j], NULL) - dot(row, p->lower[j], j)) /
                       (double)p->lower[j][j];
        row[j] = (float)value;
        squares += value * value;
    }
    return squares;
}

static void factor_row(sp_process *p, size_t i) {
    const sp_site *site = &p->sites[i];
    double left = covariance(p, site, site, NULL) - whiten(p, site, p->lower[i], 0, i);
    p->lower[i][i] = (float)sqrt(fmax(left, 0) + p->weights[SP_W_NOISE]);
}

sp_status sp_process_add(sp_process *p, const sp_site *site, sp_error *error) {
    sp_site *sites = sp_array_grow(p->sites, p->count, sizeof *sites);
    p->sites = sites ? sites : p->sites;
    float **lower = (float **)sp_array_grow((void *)p->lower, p->count, sizeof *lower);
    p->lower = lower ? lower : p->lower;
    float *residuals = sp_array_grow(p->residuals, p->count, sizeof *residuals);
    p->residuals = residuals ? residuals : p->residuals;
    if (!sites || !lower || !residuals || !(lower[p->count] = calloc(p->count + 1, sizeof(float))))
        return sp_fail_memory(error);
    sites[p->count] = *site;
    factor_row(p, p->count++);
    return SP_OK;
}

static double prior_mean(const sp_site *site) {
    return SP_PRIOR_SLOPE * (double)site->prior;
}

/* A configuration that has no time yet is assumed to be as fast as predicted. */
void sp_process_set_targets(sp_process *p, const double *targets) {
    for (size_t i = 0; i < p->count; i++) {
        double surprise = targets[i] - prior_mean(&p->sites[i]) - dot(p->lower[i], p->residuals, i);
        p->residuals[i] = isnan(targets[i]) ? 0 : (float)(surprise / (double)p->lower[i][i]);
    }
}

/* Row i of `inverse` becomes column i of the inverse of the Cholesky factor. */
static void invert(const sp_process *p, float *inverse) {
    size_t n = p->count;
    for (size_t i = 0; i < n; i++) {
        float *column = &inverse[i * n];
        for (size_t j = i; j < n; j++)
            column[j] = (float)(((i == j) - dot(p->lower[j] + i, column + i, j - i)) /
                                (double)p->lower[j][j]);
    }
}

/* The gradient of the penalised log likelihood, with respect to the logarithm of each weight. */
static void gradient_of(const sp_process *p, float *inverse, double *solved, double *gradient) {
    size_t n = p->count;
    double slopes[SP_WEIGHTS] = {0};
    invert(p, inverse);
    for (size_t i = 0; i < n; i++)
        solved[i] = dot(&inverse[i * n + i], p->residuals + i, n - i);
    for (size_t w = 0; w < SP_WEIGHTS; w++)
        gradient[w] = -log(p->weights[w] / default_weight(w));
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            double pull =
                solved[i] * solved[j] - dot(&inverse[i * n + i], &inverse[j * n + i], n - i);
            covariance(p, &p->sites[i], &p->sites[j], slopes);
            slopes[SP_W_NOISE] = i == j ? p->weights[SP_W_NOISE] : 0;
            for (size_t w = 0; w < SP_WEIGHTS; w++)
                gradient[w] += (i == j ? 0.5 : 1) * pull * slopes[w];
        }
    }
}

/* Each weight takes steps that grow while its gradient keeps its sign (resilient propagation). */
sp_status sp_process_fit(sp_process *p, const double *targets, sp_error *error) {
    static const double LEAST_NOISE = 1e-3;
    float *inverse = calloc(p->count * p->count + 1, sizeof *inverse);
    double *solved = calloc(p->count + 1, sizeof *solved), steps[SP_WEIGHTS] = {0};
    for (int round = 0; inverse && solved && round < FIT_STEPS; round++) {
        double gradient[SP_WEIGHTS];
        sp_process_set_targets(p, targets);
        gradient_of(p, inverse, solved, gradient);
        for (size_t w = 0; w < SP_WEIGHTS; w++) {
            double size = round ? fabs(steps[w]) * (steps[w] * gradient[w] > 0 ? 1.2 : 0.5) : 0.25;
            steps[w] = copysign(size, gradient[w]);
            p->weights[w] *= exp(steps[w]);
        }
        p->weights[SP_W_NOISE] = fmax(p->weights[SP_W_NOISE], LEAST_NOISE);
        for (size_t i = 0; i < p->count; i++)
            factor_row(p, i);
    }
    p->fits++;
    sp_status status = inverse && solved ? SP_OK : sp_fail_memory(error);
    free(inverse);
    free(solved);
    return status;
}

sp_status sp_process_predict(const sp_process *p, const sp_site *site, sp_projection *projection,
                             double *mean, double *deviation, sp_error *error) {
    if (projection->fit != p->fits)
        *projection = (sp_projection){projection->whitened, 0, projection->capacity, 0, p->fits};
    if (projection->capacity <= p->count) {
        float *grown = realloc(projection->whitened, (2 * p->count + 1) * sizeof *grown);
        if (!grown)
            return sp_fail_memory(error);
        projection->whitened = grown;
        projection->capacity = 2 * p->count + 1;
    }
    projection->explained += whiten(p, site, projection->whitened, projection->count, p->count);
    projection->count = p->count;
    /* A configuration's distance from itself is 0, so each part of the covariance counts in
     * full. */
    double variance =
        1 + p->weights[SP_W_JOINT] + p->weights[SP_W_PRIOR] * (double)(site->prior * site->prior);
    for (size_t f = 0; f < p->width; f++)
        variance += p->weights[f];
    *mean = prior_mean(site) + dot(projection->whitened, p->residuals, p->count);
    *deviation = sqrt(fmax(variance - projection->explained, 1e-6));
    return SP_OK;
}
