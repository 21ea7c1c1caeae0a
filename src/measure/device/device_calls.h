/* A request's calls on the real device, with the operands that the timer has loaded. */
#ifndef SP_MEASURE_DEVICE_DEVICE_CALLS_H
#define SP_MEASURE_DEVICE_DEVICE_CALLS_H

#include "measure/device/device_state.h"

typedef struct sp_device_calls {
    sp_calls calls;
    sp_device_timer *timer;
    const sp_request *request;
    double total_ms;
} sp_device_calls;

sp_device_calls sp_device_calls_for(sp_device_timer *timer, const sp_request *request);

#endif
