/* Prints the simulated GPU's state, from the file that GPU_STATE names, as JSON. A command that
 * began without that file took its real time plus offset_s. The longest call and the device's time
 * count kernels alone. */
#include "gpu_time.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
    const gpu_state *state = gpu_shared();
    int64_t now = gpu_virtual_ns();
    printf("{\"offset_s\": %.6f, \"calls\": %" PRIu64 ", \"kills\": %" PRIu64
           ", \"longest_ms\": %.6f, \"device_s\": %.6f}\n",
           (double)(now - gpu_real_ns()) / 1e9, state->calls, state->kills, state->longest_ms,
           state->total_ms / 1e3);
    return 0;
}
