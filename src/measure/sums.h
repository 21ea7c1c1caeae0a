/* A timer that holds the accuracy of a long sum against stock CLBlast's.
 *
 * The error bound of an ordinary check is for operands of mean zero, whose roundings cancel. Where
 * the terms are equal they do not cancel, and the error grows with the length of the longest
 * running sum. That length depends on the parameters: a dot product with 8 partial sums is a
 * thousand times less exact than one with 8192. No fixed bound is fair to every routine and size,
 * so a problem with equal values runs on stock CLBlast too, and the two errors are compared. */
#ifndef SP_MEASURE_SUMS_H
#define SP_MEASURE_SUMS_H

#include "measure/retry.h"

typedef struct sp_sums {
    sp_timer timer;
    sp_retry retry;
    const sp_device_info *info;
} sp_sums;

/* It takes its samples from the backend, and retries those that break. */
sp_sums sp_sums_over(sp_backend *backend);

#endif
