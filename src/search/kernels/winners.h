/* What won on other devices: share/winners.txt. */
#ifndef SP_SEARCH_KERNELS_WINNERS_H
#define SP_SEARCH_KERNELS_WINNERS_H

#include "clblast/kernels.h"

typedef struct sp_winner {
    sp_parameters parameters;
    uint32_t gpus, cpus; /* on how many */
} sp_winner;

/* Reads the kernel's next winner. `*cursor` starts as NULL. */
bool sp_winners_next(const sp_kernel *kernel, const char **cursor, sp_winner *winner);

#endif
