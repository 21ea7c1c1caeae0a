/* What the device timer keeps from one sample to the next. */
#ifndef SP_MEASURE_DEVICE_DEVICE_STATE_H
#define SP_MEASURE_DEVICE_DEVICE_STATE_H

#include "base/array.h"
#include "base/pauses.h"
#include "measure/device/overrides.h"
#include "measure/device/pace.h"
#include "measure/device/user_kernel.h"
#include "runtime/sites.h"

typedef struct sp_device_timer {
    sp_backend backend;
    const sp_device *device;
    /* Of the last problem. */
    sp_operands operands;
    sp_buffers buffers;
    sp_reference reference;
    void *scratch;
    bool loaded;
    bool host_was_timed; /* by the latest sample */
    sp_buffers spare;    /* for the calls that warm the device */
    size_t spare_bytes;
    /* Of the last call. */
    int last_code;
    double failed_after_ms;
    sp_pace pace;
    sp_pauses pauses;
    sp_overrides overrides[SP_PRECISIONS];
    sp_user_kernels own;
    /* The variant of the current request, and a runner apart from any that the process has. */
    sp_variant variant;
    char kernels[SP_SETTINGS_TEXT];
    sp_site sites[SP_PRECISIONS];
    sp_runner runner;
    sp_dispatch_table inner_table;
    sp_variant inner_variants[SP_INNER_MODELS];
    uint64_t *warmed; /* the kinds of call that have run before */
    sp_index warmed_index;
} sp_device_timer;

#endif
