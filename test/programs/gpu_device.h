/* What calls on the simulated GPU take: the model's times under clocks, noise and a watchdog. */
#ifndef GPU_DEVICE_H
#define GPU_DEVICE_H

#include "gpu_model.h"

const gpu_model *gpu_device(void);

/* Spends the host's part of a call and queues its kernels. Returns false if they will be killed. */
bool gpu_launch(gpu_cost cost);

/* Waits for all the calls that this process has queued. */
void gpu_wait(void);

/* Whether a call was killed since the last time that this was asked. */
bool gpu_take_kill(void);

#endif
