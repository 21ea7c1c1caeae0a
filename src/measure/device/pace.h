/* Which calls make up one sample, so that its time is that of a warm device and no call is too
 * long. */
#ifndef SP_MEASURE_DEVICE_PACE_H
#define SP_MEASURE_DEVICE_PACE_H

#include "measure/device/warming.h"

enum { SP_PROGRAMS_PACED = 32 };

/* What earlier samples have shown of the device. A zeroed struct stands for a CPU of which nothing
 * is known. */
typedef struct sp_pace {
    bool idles; /* the device lowers its clocks while the host works */
    sp_clocks clocks;
    struct sp_paced {
        uint64_t key; /* of the routine, precision and path */
        sp_load load;
        double flops, ms; /* of its largest call */
    } programs[SP_PROGRAMS_PACED];
    size_t program_count;
    double expected_ms; /* of the last request's call; 0 if that was not known */
} sp_pace;

/* Sets the sample's time, or marks it as out of reach. `first` says that the call's kernels may
 * never have been launched. */
sp_status sp_pace_sample(sp_pace *pace, sp_calls *calls, const sp_request *request, bool first,
                         sp_sample *sample, sp_error *error);

#endif
