/* The simulated GPU's virtual time, and the state that processes share through GPU_STATE. */
#ifndef GPU_TIME_H
#define GPU_TIME_H

#include <stdatomic.h>
#include <stdint.h>

/* All zeros is a device that has never run. Times are in virtual milliseconds. */
typedef struct gpu_state {
    /* Twice the offset from real time in nanoseconds; or, while time stands still, one more than
     * twice the virtual time. One word lets a signal handler read the clock without a lock. */
    _Atomic int64_t time;
    _Atomic int holder; /* The process that has stopped time. */
    uint64_t calls, kills;
    double longest_ms, total_ms;
    double busy_until, clock_at;
    double level;                /* The clock at clock_at, from 0 (idle) to 1 (full). */
    double next_poll, polled_ms; /* The governor's next poll, and the busy time since its last. */
} gpu_state;

gpu_state *gpu_shared(void);
int64_t gpu_real_ns(void);
int64_t gpu_virtual_ns(void);

/* Time stands still between these two, which nest. They also lock out all other threads and
 * processes. gpu_stop_time returns the time. */
double gpu_stop_time(void);
void gpu_start_time(void);

/* Moves time, which must stand still, forward. With GPU_SLEEP, gpu_start_time sleeps instead. */
void gpu_pass_time(double ms);

#endif
