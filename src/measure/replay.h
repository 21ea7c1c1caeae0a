/* A timer that draws its samples from a timing table: each size's in order, and round again. */
#ifndef SP_MEASURE_REPLAY_H
#define SP_MEASURE_REPLAY_H

#include "measure/sweep.h"

typedef struct sp_replay {
    sp_timer timer;
    const sp_sweep *table;
    size_t (*drawn)[SP_PATHS];
} sp_replay;

sp_status sp_replay_open(sp_replay *replay, const sp_sweep *table, sp_error *error);
void sp_replay_close(sp_replay *replay);

#endif
