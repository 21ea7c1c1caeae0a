/* The backend that calls OpenCL and OpenBLAS in this process. */
#ifndef SP_MEASURE_DEVICE_TIMER_H
#define SP_MEASURE_DEVICE_TIMER_H

#include "base/array.h"
#include "base/pauses.h"
#include "measure/overrides.h"
#include "measure/own_kernel.h"
#include "measure/pace.h"

typedef struct sp_device_timer {
    sp_backend backend;
    const sp_device *device;
    /* Of the last problem. */
    sp_operands operands;
    sp_buffers buffers;
    sp_reference reference;
    void *scratch;
    bool loaded;
    /* Of the last call. */
    int last_code;
    double failed_after_ms;
    sp_pace pace;
    sp_pauses pauses;
    sp_overrides overrides[SP_PRECISIONS];
    sp_own_kernels own;
    uint64_t *warmed; /* the kinds of call that have run before */
    sp_index warmed_index;
} sp_device_timer;

void sp_device_timer_open(sp_device_timer *timer, const sp_device *device);
void sp_device_timer_close(sp_device_timer *timer);

#endif
