/* The backend that keeps a worker process. It turns a crash or a hang of the worker into a failed
 * sample, and starts another worker. */
#ifndef SP_MEASURE_DEVICE_SUPERVISOR_H
#define SP_MEASURE_DEVICE_SUPERVISOR_H

#include "measure/device/worker.h"

enum { SP_PROGRAMS_REMEMBERED = 64 };

typedef struct sp_supervisor {
    sp_backend backend;
    sp_device_info info;
    sp_worker worker;
    const sp_listener *listener;
    double timeout_s; /* 0 scales it with the expected time */
    struct sp_speed {
        double flops, ms_per_flop;
    } speeds[SP_PATHS]; /* of each path's largest call so far */
    unsigned
        readable[SP_PRECISIONS]; /* the kernels whose own parameters CLBlast told, as bit sets */
    /* Of the running worker. */
    bool as_program;
    unsigned overridden[SP_PRECISIONS]; /* bit set of sp_kernels */
    uint64_t compiled[SP_PROGRAMS_REMEMBERED];
    size_t programs;
} sp_supervisor;

sp_status sp_supervisor_open(sp_supervisor *supervisor, uint32_t platform, uint32_t device,
                             double timeout_s, const sp_listener *listener, sp_error *error);
void sp_supervisor_close(sp_supervisor *supervisor);

#endif
