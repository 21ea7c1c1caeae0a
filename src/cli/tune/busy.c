/* Noticing that other programs are using the processor. A load average lags by a minute, so this
 * keeps every core busy for a moment, and sees how much of that time the process was given. */
#include "base/clock.h"
#include "cli/terminal.h"
#include "cli/tune/tune.h"
#include "os/system.h"

enum { MOST_THREADS = 64 };
static const double SPIN_MS = 200, LEAST_SHARE = 0.8;

static void *spin(void *end_ms) {
    while (sp_clock_ms() < *(const double *)end_ms)
        continue;
    return NULL;
}

static double share_of_cores(void) {
    pthread_t threads[MOST_THREADS];
    unsigned count = 0, cores = sp_os_cores();
    double busy_ms = sp_clock_busy_ms(), end_ms = sp_clock_ms() + SPIN_MS;
    while (count < cores && count < MOST_THREADS &&
           sp_os_start_thread(&threads[count], spin, &end_ms))
        count++;
    for (unsigned i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    return count ? (sp_clock_busy_ms() - busy_ms) / (count * SPIN_MS) : 1;
}

/* New threads can share a core at first, so a low share must be seen twice. */
void note_if_busy(void) {
    double share = sp_os_may_use_all_cores() ? share_of_cores() : 1;
    if (share < LEAST_SHARE)
        share = share_of_cores();
    if (share < LEAST_SHARE)
        sp_note(&terminal,
                "the machine is busy: tuning gets only %.0f%% of the processor, so it will be "
                "slower and may find less; close other programs if you can",
                100 * share);
}
