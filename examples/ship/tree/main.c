#include "../product.h"

#include <clblast_switchpoint.h>
#include <stdio.h>

int main(void) {
    cl_device_id device;
    cl_command_queue queue = open_queue(&device);

    /* These three calls are optional, and so is their header. */
    if (CLBlastSwitchpointDriverDiffers(device, CLBlastPrecisionSingle))
        puts("the tuning was not verified on this driver");
    CLBlastSwitchpointMode mode = CLBlastSwitchpointGetMode(device, CLBlastPrecisionSingle);
    puts(mode == CLBlastSwitchpointDispatched ? "tuned" : "not tuned");
    if (CLBlastSwitchpointCompile(queue, CLBlastPrecisionSingle) != CLBlastSuccess)
        return 1;
    return multiply(queue);
}
