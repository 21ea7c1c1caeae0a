/* Noticing that this process did not run for a while: it was stopped or frozen, or the machine
 * slept. */
#ifndef SP_BASE_PAUSES_H
#define SP_BASE_PAUSES_H

#include <pthread.h>
#include <stdbool.h>

/* A zeroed struct is a watch that has not started. */
typedef struct sp_pauses {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool running;
    double last_beat_ms;
    unsigned count;
} sp_pauses;

/* A number that grows with every pause. The first call starts a thread. */
unsigned sp_pauses_count(sp_pauses *pauses);
void sp_pauses_close(sp_pauses *pauses);
/* Takes over SIGCONT, to count the stops that are too short for the thread to notice. This is for a
 * process of our own. */
void sp_pauses_catch_stops(void);

#endif
