/* The calls that one request can make. The code that decides which to make knows no OpenCL. */
#ifndef SP_MEASURE_DEVICE_CALLS_H
#define SP_MEASURE_DEVICE_CALLS_H

#include "measure/timer.h"

typedef struct sp_calls sp_calls;
struct sp_calls {
    /* Restores the input that a call overwrites. */
    sp_status (*refresh)(sp_calls *calls, sp_error *error);
    /* Makes the request's call, on whatever its buffers hold. */
    sp_status (*own)(sp_calls *calls, double *ms, sp_error *error);
    /* Fetches its output, to be checked. */
    sp_status (*keep)(sp_calls *calls, sp_error *error);
    /* Makes another call on the same path, in buffers that hold nothing of use. */
    sp_status (*other)(sp_calls *calls, const sp_problem *problem, double *ms, sp_error *error);
    double (*now_ms)(sp_calls *calls);
};

#endif
