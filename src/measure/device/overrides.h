/* The overrides in force for one precision in this process. CLBlast cannot undo an override, so
 * its own parameters are read first, and set again when a path wants them. */
#ifndef SP_MEASURE_DEVICE_OVERRIDES_H
#define SP_MEASURE_DEVICE_OVERRIDES_H

#include "clblast/kernels.h"
#include "clblast/library/device.h"

/* Start with a zeroed struct. */
typedef struct sp_overrides {
    unsigned read; /* the bit set of the kernels that the library was asked for */
    sp_settings stock_settings, in_force;
    bool has_threshold;
    uint32_t threshold;
} sp_overrides;

const sp_settings *sp_overrides_stock(sp_overrides *overrides, const sp_device *device,
                                      uint32_t precision);
/* Puts the path's T and kernels in force, and the library's own parameters for every other kernel.
 */
sp_status sp_overrides_select(sp_overrides *overrides, const sp_device *device, uint32_t precision,
                              const sp_path *path, sp_error *error);

#endif
