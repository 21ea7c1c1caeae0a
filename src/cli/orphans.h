/* The processes that a recorded program leaves running when it ends. */
#ifndef SP_CLI_ORPHANS_H
#define SP_CLI_ORPHANS_H

#include <stddef.h>
#include <sys/types.h>

enum { ORPHANS_WAIT_S = 5, ORPHANS_STRANGERS_MAX = 64 };

typedef struct orphans {
    /* Children that this process had before, such as a shell makes for `2> >(tee log)`. */
    pid_t strangers[ORPHANS_STRANGERS_MAX];
    size_t stranger_count;
} orphans;

/* From now on, descendants that lose their parent become children of this process. */
void orphans_adopt(orphans *o);
/* Waits for them to end, for at most ORPHANS_WAIT_S, since one may be a daemon, or until a signal
 * asks us to end. Returns one that still runs, or 0. All signals must be blocked. */
pid_t orphans_wait(const orphans *o);

#endif
