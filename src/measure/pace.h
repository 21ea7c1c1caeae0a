/* Which calls make up one sample, so that its time is that of a warm device and no call is too
 * long. It knows nothing of OpenCL. */
#ifndef SP_MEASURE_PACE_H
#define SP_MEASURE_PACE_H

#include "model/timer.h"

/* The calls of one request, on buffers that fit its problem. */
typedef struct sp_calls sp_calls;
struct sp_calls {
    /* Makes the request's own call on fresh input. */
    sp_status (*whole)(sp_calls *calls, double *ms, sp_error *error);
    /* Makes that call, or a smaller one, on whatever the buffers hold. */
    sp_status (*bare)(sp_calls *calls, const sp_problem *problem, double *ms, sp_error *error);
    /* Fetches the output of a whole call, to be checked. */
    sp_status (*keep)(sp_calls *calls, sp_error *error);
    double (*now_ms)(sp_calls *calls);
};

enum { SP_RATES_REMEMBERED = 32 };

/* What earlier samples have shown of the device. */
typedef struct sp_pace {
    bool idles;      /* the device lowers its clocks while the host works */
    double ramp_ms;  /* the longest that they were seen to rise */
    double owed_ms;  /* how long it must be busy before a time counts */
    double ended_ms; /* when the last call ended */
    struct sp_rate {
        uint64_t program;
        double flops, ms; /* of its largest call */
    } rates[SP_RATES_REMEMBERED];
    size_t rate_count;
    double expected_ms; /* of the last call, before it was made; 0 if that was not known */
} sp_pace;

sp_pace sp_pace_start(bool idles);
/* Sets the sample's times, or marks it as out of reach. `first` says that the call's kernels may
 * never have been launched. */
sp_status sp_pace_sample(sp_pace *pace, sp_calls *calls, const sp_request *request, bool first,
                         sp_sample *sample, sp_error *error);

#endif
