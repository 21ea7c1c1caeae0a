/* Both paths multiply in a time that grows as the cube of the size, and the indirect one also
 * copies in a time that grows as its square. So at large sizes their ratio is a straight line in
 * 1 / size. Launch overhead bends that line at small sizes, which are therefore left out. */
#include "numeric/trend.h"

#include <math.h>

/* Sizes below this fraction of the largest are left out of the fit. */
static const double UPPER = 0.3;

static uint32_t largest_timed(const sp_sweep *const *sweeps, size_t count) {
    uint32_t largest = 0;
    for (size_t s = 0; s < count; s++)
        for (size_t i = 0; i < sweeps[s]->count; i++)
            if (sp_point_timed(&sweeps[s]->points[i]) && sweeps[s]->points[i].size > largest)
                largest = sweeps[s]->points[i].size;
    return largest;
}

sp_trend sp_trend_fit(const sp_sweep *const *sweeps, size_t count) {
    sp_trend trend = {.limit = 1, .largest = largest_timed(sweeps, count)};
    double total = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (size_t s = 0; s < count; s++) {
        for (size_t i = 0; i < sweeps[s]->count; i++) {
            const sp_point *point = &sweeps[s]->points[i];
            if (!sp_point_timed(point) || point->size < UPPER * trend.largest)
                continue;
            double at = (double)trend.largest / point->size, ratio = exp(point->log_ratio);
            /* The noise is proportional to the ratio, and larger sizes get more weight, since they
             * lie nearer to the crossing. */
            double weight = 1 / (at * ratio * ratio);
            total += weight;
            x += weight * at;
            y += weight * ratio;
            xx += weight * at * at;
            xy += weight * at * ratio;
        }
    }
    if (total == 0)
        return trend;
    double spread = xx - x * x / total;
    double slope = spread > 1e-9 * total ? fmax((xy - x * y / total) / spread, 0) : 0;
    trend.limit = (y - slope * x) / total;
    trend.copies = slope * trend.largest;
    return trend;
}

double sp_trend_log_ratio(const sp_trend *trend, uint32_t size) {
    return log(fmax(trend->limit + trend->copies / size, 0.1));
}

double sp_trend_crossing(const sp_trend *trend) {
    return trend->limit < 1 ? trend->copies / (1 - trend->limit) : HUGE_VAL;
}
