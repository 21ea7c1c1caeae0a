/* What is known of the drivers that kill a long call. */
#ifndef SP_MEASURE_WATCHDOG_H
#define SP_MEASURE_WATCHDOG_H

#include "clblast/device.h"
#include "measure/timer.h"

/* The limit on one call when the user sets none; 0 for no limit. */
double sp_watchdog_default_ms(const sp_device_info *info);

/* Each makes a broken sample one that is out of reach, if a watchdog explains it. `expected_ms` is
 * the call's predicted time. The first is for an error that came after `ran_ms`, and the second for
 * a crash or a hang. */
void sp_watchdog_judge_error(sp_sample *sample, double expected_ms, double ran_ms);
void sp_watchdog_judge_loss(sp_sample *sample, const sp_device_info *info, double expected_ms);
/* The limit for the calls that follow this sample. */
double sp_watchdog_next_limit(const sp_sample *sample, double limit_ms);

#endif
