/* Estimates the ratio of the two paths' times at every size of a sweep, with its standard error.
 *
 * At a measured size, the estimate is the ratio of the least times. Its standard error comes from
 * the noise of one sample, which is pooled over the sweep, and it shrinks as samples are added.
 *
 * At a skipped size, the estimate is interpolated between the measured neighbours. Its own error is
 * the roughness of the curve, so a sawtooth curve has large errors and gets measured densely. It
 * also has the error of the interpolation, which all sizes in that gap share.
 *
 * If the direct path wins up to a size that is too long to time, the larger sizes are extrapolated
 * by numeric/trend.c. */
#include "numeric/estimate.h"

#include "base/array.h"
#include "numeric/trend.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_NOISE = 0.02;
/* This stands in for the log ratio at a size where only one path works. */
static const double WALKOVER = 1;

/* Estimates the noise from the differences between successive samples. It takes their median, so
 * outliers do not move it. */
static sp_status pool_noise(sp_sweep *sweep, sp_error *error) {
    size_t total = 1, count = 0;
    for (size_t i = 0; i < sweep->count; i++)
        total +=
            sweep->points[i].series[SP_DIRECT].count + sweep->points[i].series[SP_INDIRECT].count;
    double *steps = malloc(total * sizeof *steps);
    if (!steps)
        return sp_fail_memory(error);
    for (size_t i = 0; i < sweep->count; i++) {
        for (int path = 0; path < SP_PATHS; path++) {
            const sp_series *series = &sweep->points[i].series[path];
            for (size_t j = 1; j < series->count; j++) {
                double step = fabs(log(series->ms[j] / series->ms[j - 1]));
                if (!isnan(step))
                    steps[count++] = step;
            }
        }
    }
    /* The median of |x - y| for normal x and y is 0.954 standard deviations. */
    sweep->noise = fmax(sp_median(steps, count) / 0.954, LEAST_NOISE);
    free(steps);
    return SP_OK;
}

void sp_point_estimate(sp_point *point, double noise) {
    point->faster = sp_pair_faster(point->series);
    point->standard_error = point->shared = 0;
    if (!sp_point_timed(point)) {
        point->log_ratio = point->faster < 0            ? 0
                           : point->faster == SP_DIRECT ? WALKOVER
                                                        : -WALKOVER;
        return;
    }
    const sp_series *direct = &point->series[SP_DIRECT], *indirect = &point->series[SP_INDIRECT];
    point->log_ratio = log(indirect->least / direct->least);
    point->standard_error = noise * sqrt(1 / (double)direct->good + 1 / (double)indirect->good);
}

static double along(const sp_point *low, const sp_point *high, const sp_point *point) {
    return ((double)point->size - low->size) / ((double)high->size - low->size);
}

/* How far measured sizes lie from the line between their neighbours, beyond what noise explains. */
static double roughness(const sp_sweep *sweep) {
    const sp_point *low = NULL, *middle = NULL;
    double excess = 0, count = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        const sp_point *high = &sweep->points[i];
        if (!sp_point_timed(high))
            continue;
        if (low) {
            double share = along(low, high, middle);
            double off = middle->log_ratio - (1 - share) * low->log_ratio - share * high->log_ratio;
            /* The cap keeps one cliff from making the whole curve look rough. */
            excess += fmin(off * off, 0.25) - 1.5 * middle->standard_error * middle->standard_error;
            count++;
        }
        low = middle;
        middle = high;
    }
    return excess > 0 ? sqrt(excess / count / 1.5) : 0;
}

static void estimate_gap(const sp_point *low, const sp_point *high, sp_point *point, double rough) {
    double share = low == high ? 0 : along(low, high, point);
    point->log_ratio = (1 - share) * low->log_ratio + share * high->log_ratio;
    point->faster = point->log_ratio > 0 ? SP_DIRECT : SP_INDIRECT;
    point->standard_error = rough;
    double ends = hypot((1 - share) * hypot(low->standard_error, rough),
                        share * hypot(high->standard_error, rough));
    /* The ratio may jump anywhere between the two ends, which adds to the error. */
    double bend = 1.2 * share * (1 - share) * fabs(high->log_ratio - low->log_ratio);
    point->shared = low == high ? 0.5 : hypot(ends, bend);
}

static void follow_trend(sp_sweep *sweep) {
    sp_trend trend = sp_trend_fit(&(const sp_sweep *){sweep}, 1);
    size_t end = sweep->count;
    while (end > 0 && !sp_point_measured(&sweep->points[end - 1]))
        end--;
    if (end == 0 || sweep->points[end - 1].size != trend.largest ||
        sweep->points[end - 1].faster != SP_DIRECT)
        return;
    for (sp_point *point = &sweep->points[end]; point < sweep->points + sweep->count; point++) {
        point->log_ratio = sp_trend_log_ratio(&trend, point->size);
        point->faster = point->log_ratio > 0 ? SP_DIRECT : SP_INDIRECT;
    }
}

sp_status sp_sweep_estimate(sp_sweep *sweep, sp_error *error) {
    SP_TRY(pool_noise(sweep, error));
    for (size_t i = 0; i < sweep->count; i++)
        sp_point_estimate(&sweep->points[i], sweep->noise);
    double rough = roughness(sweep);
    const sp_point *low = NULL;
    size_t gap = 0;
    for (size_t i = 0; i <= sweep->count; i++) {
        if (i < sweep->count && !sp_point_measured(&sweep->points[i]))
            continue;
        const sp_point *high = i < sweep->count ? &sweep->points[i] : low;
        for (; high && gap < i; gap++)
            estimate_gap(low ? low : high, high, &sweep->points[gap], rough);
        low = high;
        gap = i + 1;
    }
    if (sweep->ceiling)
        follow_trend(sweep);
    return SP_OK;
}
