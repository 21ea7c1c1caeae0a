/* Panfrost kills a job after 0.5 s, and the desktop drivers after about 2 s. No driver tells its
 * limit, or says that it was the watchdog: a kill arrives as an error, a crash or a hang. So a
 * failure counts as a kill only in a call that was known to be long. A failure in a short call, an
 * error that comes at once and any wrong result are held against the path. */
#include "measure/watchdog.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static const double PHONE_WATCHDOG_MS = 500, DESKTOP_WATCHDOG_MS = 2000;
/* The share of a watchdog's time that a call may be predicted to take. */
static const double MARGIN = 0.75;

double sp_watchdog_default_ms(const sp_device_info *info) {
    static const char *const desktop[] = {"NVIDIA", "AMD", "Intel", "Apple", NULL};
    if (sp_device_is_host(info))
        return 0;
    bool known = sp_words_find(desktop, info->identity.vendor) >= 0;
    return MARGIN * (known ? DESKTOP_WATCHDOG_MS : PHONE_WATCHDOG_MS);
}

static void blame_watchdog(sp_sample *sample, double ms) {
    sample->outcome = SP_OUT_OF_REACH;
    sample->ms = ms;
    sample->waited_ms = 0;
    sp_text_append(sample->cause, sizeof sample->cause,
                   "; in a call of %.2g s, that is taken for the driver's watchdog", ms / 1e3);
}

/* The prediction may be several times too low, where a path has a cliff at this size. */
void sp_watchdog_judge_error(sp_sample *sample, double expected_ms, double ran_ms) {
    if (ran_ms >= 0.9 * PHONE_WATCHDOG_MS && expected_ms >= ran_ms / 10)
        blame_watchdog(sample, ran_ms);
}

void sp_watchdog_judge_loss(sp_sample *sample, const sp_device_info *info, double expected_ms) {
    if (!sp_device_is_host(info) && expected_ms >= PHONE_WATCHDOG_MS / 2)
        blame_watchdog(sample, expected_ms);
}

double sp_watchdog_next_limit(const sp_sample *sample, double limit_ms) {
    bool killed = sp_sample_is_too_long(sample) && sample->waited_ms == 0;
    if (!killed)
        return limit_ms;
    return fmin(MARGIN * sample->ms, limit_ms > 0 ? limit_ms : HUGE_VAL);
}
