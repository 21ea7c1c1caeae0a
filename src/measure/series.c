#include "measure/series.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const sp_outcome_names[5] = {"ok", "out_of_reach", "failed", "wrong", NULL};

sp_status sp_series_add(sp_series *series, sp_outcome outcome, double ms, const char *cause,
                        sp_error *error) {
    SP_GROW(series->ms, series->count, error);
    series->ms[series->count++] = outcome == SP_PASSED ? ms : (double)NAN;
    if (outcome == SP_PASSED) {
        series->least = series->good++ ? fmin(series->least, ms) : ms;
        series->most = fmax(series->most, ms);
    } else if (outcome > series->outcome && !(outcome == SP_OUT_OF_REACH && series->good)) {
        series->outcome = outcome;
        free(series->cause);
        series->cause = strdup(cause);
    }
    return SP_OK;
}

bool sp_series_usable(const sp_series *series) {
    return series->good > 0 && series->outcome == SP_PASSED;
}

void sp_series_free(sp_series *series) {
    free(series->ms);
    free(series->cause);
    *series = (sp_series){0};
}

int sp_pair_faster(const sp_series series[SP_PATHS]) {
    bool direct = sp_series_usable(&series[SP_DIRECT]),
         indirect = sp_series_usable(&series[SP_INDIRECT]);
    if (direct && indirect)
        return series[SP_INDIRECT].least <= series[SP_DIRECT].least ? SP_INDIRECT : SP_DIRECT;
    return direct ? SP_DIRECT : indirect ? SP_INDIRECT : -1;
}
