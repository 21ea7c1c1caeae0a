/* A timer that takes a broken sample a second time before it counts. */
#ifndef SP_MEASURE_RETRY_H
#define SP_MEASURE_RETRY_H

#include "measure/timer.h"

typedef struct sp_retry {
    sp_timer timer;
    sp_timer *inner;
} sp_retry;

sp_retry sp_retry_over(sp_timer *inner);

#endif
