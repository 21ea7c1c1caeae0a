/* All of this works on the logarithms of the times, where noise is about the same at every size. */
#include "numeric/change.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Quantiles of the normal distribution: for the intervals, for an alarm on a path, and for the gap
 * between two paths, which is only one of several conditions for an alarm. */
static const double CONFIDENT = 1.96, ALARM = 2.8, LIKELY = 1.28;
static const double ASSUMED_NOISE = 0.1, LEAST_NOISE = 0.01;
/* A machine whose samples scatter also drifts between runs, by about this share of the scatter. */
static const double DRIFT_SHARE = 0.5;
/* Load slows both paths, though not equally. A change is one path's own from this share on. */
static const double OWN_SHARE = 0.6;
/* One case raises an alarm by itself only with so many samples, and with so large a change that a
 * moment of load on the machine is an unlikely cause. */
static const double ALONE_ALARM = 5, ALONE_RATIO = 2.5;
enum { ALONE_SAMPLES = 2, FEWEST_FOR_SCATTER = 4 };

/* The logarithm of the least of `n` samples, averaged over all ways to draw them from the series.
 * The plain least would favour the run that took more samples. */
static double least_of(const sp_series *series, size_t n, double *scratch) {
    size_t count = 0;
    for (size_t i = 0; i < series->count; i++)
        if (!isnan(series->ms[i]))
            scratch[count++] = log(series->ms[i]);
    sp_median(scratch, count);
    double sum = 0, chance = (double)n / (double)count;
    for (size_t i = 0; i + n <= count; i++) {
        sum += chance * scratch[i];
        chance *= i + n < count ? (double)(count - i - n) / (double)(count - i - 1) : 0;
    }
    return sum;
}

/* From the median gap between successive samples, which outliers do not move. */
static double find_noise(const sp_change *change, double *scratch) {
    size_t count = 0;
    for (size_t i = 0; i < 2 * change->count; i++) {
        const sp_case_change *c = &change->cases[i / 2];
        const sp_series *series = i % 2 ? &c->new->series : &c->old->series;
        for (size_t n = 1; n < series->count; n++)
            if (!isnan(series->ms[n] + series->ms[n - 1]))
                scratch[count++] = fabs(log(series->ms[n] / series->ms[n - 1]));
    }
    return count < FEWEST_FOR_SCATTER ? ASSUMED_NOISE
                                      : fmax(sp_median(scratch, count) / 0.954, LEAST_NOISE);
}

/* The standard deviation of a case's log ratio, were the samples' noise its only error. */
static double deviation_of(const sp_change *change, const sp_case_change *c) {
    return change->noise * M_SQRT2 / pow((double)c->samples, 0.25);
}

typedef struct estimate {
    double mean, error; /* its standard error, widened as for Student's t at the alarm's level */
} estimate;

/* A mean in which values far from the median are clipped. `deviation` is what the noise of the
 * samples explains, and stands in for the scatter where there are too few values to show it. */
static estimate pool(double *values, size_t count, double deviation) {
    double n = (double)count, centre = sp_median(values, count), sum = 0, squares = 0;
    double reach = fmax(2 * deviation, 1.2 * (values[count - 1 - count / 4] - values[count / 4]));
    for (size_t i = 0; i < count; i++) {
        double gap = fmin(fmax(values[i] - centre, -reach), reach);
        sum += gap;
        squares += gap * gap;
    }
    double scatter = count > 1 ? sqrt(fmax(squares - sum * sum / n, 0) / (n - 1)) : 0;
    scatter = fmax(scatter, count < FEWEST_FOR_SCATTER ? deviation : deviation / 2);
    return (estimate){centre + sum / n, scatter / sqrt(n) * (1 + 2 / n)};
}

static sp_ratio ratio_of(double mean, double error, bool beyond_noise, double tolerance) {
    int sign = mean > 0 ? 1 : -1;
    return (sp_ratio){exp(mean), exp(mean - CONFIDENT * error), exp(mean + CONFIDENT * error),
                      beyond_noise && fabs(mean) > log1p(tolerance) ? sign : 0};
}

/* The same call on another path. It was timed in turns with this one, so under the same load. */
static const sp_case_change *partner_of(const sp_change *change, const sp_case_change *c) {
    for (const sp_case_change *other = change->cases; other < change->cases + change->count;
         other++)
        if (other->path != c->path &&
            !memcmp(&other->new->problem, &c->new->problem, sizeof c->new->problem))
            return other;
    return NULL;
}

/* A path has changed beyond the noise if it has moved against the other path, which cancels the
 * machine's load, or if it has moved further than that load was seen to move both paths. */
static void judge_path(sp_change *change, size_t path, double tolerance, double *own,
                       double *gaps) {
    size_t count = 0, pairs = 0;
    double deviation = 0, sums[2] = {0}, products = 0;
    for (const sp_case_change *c = change->cases; c < change->cases + change->count; c++) {
        if (c->path != path)
            continue;
        own[count++] = c->log_ratio;
        deviation += deviation_of(change, c) / (double)change->paths[path].cases;
        const sp_case_change *partner = partner_of(change, c);
        if (!partner)
            continue;
        gaps[pairs++] = c->log_ratio - partner->log_ratio;
        sums[0] += c->log_ratio;
        sums[1] += partner->log_ratio;
        products += c->log_ratio * partner->log_ratio;
    }
    estimate alone = pool(own, count, deviation);
    double n = (double)pairs, error = hypot(alone.error, DRIFT_SHARE * change->noise);
    bool apart = false;
    if (pairs >= FEWEST_FOR_SCATTER) {
        estimate gap = pool(gaps, pairs, M_SQRT2 * deviation);
        double covariance = (products - sums[0] * sums[1] / n) / (n - 1);
        error = sqrt(error * error + fmax(covariance, 0));
        apart = gap.mean * alone.mean > 0 && fabs(gap.mean) > LIKELY * gap.error &&
                fabs(gap.mean) > fmax(log1p(tolerance), OWN_SHARE * fabs(alone.mean)) &&
                fabs(alone.mean) > CONFIDENT * alone.error;
    }
    change->paths[path].ratio = ratio_of(alone.mean, apart ? alone.error : error,
                                         apart || fabs(alone.mean) > ALARM * error, tolerance);
}

static void judge_case(const sp_change *change, sp_case_change *c, double tolerance) {
    const sp_series *old = &c->old->series, *new = &c->new->series;
    double deviation = deviation_of(change, c);
    /* Outliers are too long and never too short, so two of them must not pass for a change. */
    bool clear = c->samples > ALONE_SAMPLES && (new->least > old->most || new->most < old->least) &&
                 fabs(c->log_ratio) > fmax(ALONE_ALARM * deviation, log(ALONE_RATIO));
    c->ratio = ratio_of(c->log_ratio, deviation, clear, tolerance);
}

static size_t path_of(sp_change *change, const sp_case *c) {
    size_t at = 0;
    for (; at < change->path_count; at++) {
        const sp_case *first = change->paths[at].first;
        if (first->problem.routine == c->problem.routine &&
            first->problem.precision == c->problem.precision && !strcmp(first->path, c->path))
            break;
    }
    if (at == change->path_count)
        change->paths[change->path_count++].first = c;
    change->paths[at].cases++;
    return at;
}

static int by_path_and_size(const void *a, const void *b) {
    const sp_case_change *x = a, *y = b;
    double gap = x->path != y->path
                     ? (double)x->path - (double)y->path
                     : sp_problem_flops(&x->new->problem) - sp_problem_flops(&y->new->problem);
    return gap != 0 ? (gap > 0) - (gap < 0) : (x->new > y->new) - (x->new < y->new);
}

sp_status sp_change_find(const sp_snapshot *old, const sp_snapshot *new, double tolerance,
                         sp_change *change, sp_error *error) {
    size_t samples = 2 * new->count + 1;
    for (size_t i = 0; i < old->count + new->count; i++)
        samples += (i < old->count ? old->cases[i] : new->cases[i - old->count]).series.count;
    *change = (sp_change){.cases = calloc(new->count + 1, sizeof *change->cases),
                          .paths = calloc(new->count + 1, sizeof *change->paths)};
    double *scratch = calloc(samples, sizeof *scratch);
    if (!scratch || !change->cases || !change->paths) {
        free(scratch);
        return sp_fail_memory(error);
    }
    for (size_t i = 0; i < new->count; i++) {
        const sp_case *now = &new->cases[i], *then = sp_snapshot_match(new, now, old);
        if (!then || !sp_series_usable(&then->series) || !sp_series_usable(&now->series))
            continue;
        size_t n = then->series.good < now->series.good ? then->series.good : now->series.good;
        double before = least_of(&then->series, n, scratch),
               after = least_of(&now->series, n, scratch);
        change->cases[change->count++] = (sp_case_change){.old = then,
                                                          .new = now,
                                                          .old_ms = exp(before),
                                                          .new_ms = exp(after),
                                                          .log_ratio = after - before,
                                                          .samples = n,
                                                          .path = path_of(change, now)};
    }
    qsort(change->cases, change->count, sizeof *change->cases, by_path_and_size);
    change->noise = find_noise(change, scratch);
    for (size_t i = 0; i < change->count; i++) {
        judge_case(change, &change->cases[i], tolerance);
        change->slower |= change->cases[i].ratio.verdict > 0;
    }
    for (size_t i = 0; i < change->path_count; i++) {
        judge_path(change, i, tolerance, scratch, scratch + new->count);
        change->slower |= change->paths[i].ratio.verdict > 0;
    }
    free(scratch);
    return SP_OK;
}

void sp_change_free(sp_change *change) {
    free(change->cases);
    free(change->paths);
    *change = (sp_change){0};
}
