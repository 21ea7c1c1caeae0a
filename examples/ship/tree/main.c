#include "../product.h"

#include <clblast_switchpoint.h>
#include <stdio.h>

int main(void) {
    cl_device_id device;
    cl_command_queue queue = open_queue(&device);

    /* These two calls are optional, and so is their header. */
    CLBlastSwitchpointMode mode = CLBlastSwitchpointGetMode(device, CLBlastPrecisionSingle);
    puts(mode == CLBlastSwitchpointDispatched ? "tuned" : "not tuned");
    if (CLBlastSwitchpointCompile(queue, CLBlastPrecisionSingle) != CLBlastSuccess)
        return 1;
    return multiply(queue);
}
