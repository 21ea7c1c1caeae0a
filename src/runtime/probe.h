/* What a CLBlast is like on one device and precision, found out through its C interface. This
 * compiles nothing and launches nothing. */
#ifndef SP_RUNTIME_PROBE_H
#define SP_RUNTIME_PROBE_H

#include "runtime/lanes.h"

typedef struct sp_probed {
    bool on_cpu;
    bool has_lanes;    /* if not, stock's tiles are not known */
    sp_lane real_lane; /* for the calls that need no override */
    sp_stock stock;
    bool has_stock_xgemm; /* the program has given the real id other tiles */
} sp_probed;

SP_LINKAGE sp_probed sp_probe(cl_command_queue queue, cl_device_id device, uint32_t precision);

/* The T of the thread's lane, with CLBlast's status in `code`. A T of 0 reads as 1. */
SP_LINKAGE uint32_t sp_probe_threshold(cl_command_queue queue, uint32_t precision, int *code);

#endif
