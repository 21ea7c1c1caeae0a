/* The backend that calls OpenCL and OpenBLAS in this process. */
#ifndef SP_MEASURE_DEVICE_DEVICE_TIMER_H
#define SP_MEASURE_DEVICE_DEVICE_TIMER_H

#include "measure/device/device_state.h"

void sp_device_timer_open(sp_device_timer *timer, const sp_device *device);
void sp_device_timer_close(sp_device_timer *timer);

#endif
