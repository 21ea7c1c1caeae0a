#include "../product.h"

#include <stdio.h>

#define SWITCHPOINT_IMPLEMENTATION
#include "switchpoint_db.h"

int main(void) {
    cl_device_id device;
    cl_command_queue queue = open_queue(&device);
    switchpoint_apply(device, SWITCHPOINT_DEVICE);

    /* These three calls are optional. */
    if (switchpoint_driver_differs(device, 32))
        puts("the tuning was not verified on this driver");
    puts(switchpoint_mode(device, 32) == SWITCHPOINT_DISPATCHED ? "tuned" : "not tuned");
    if (switchpoint_compile(queue, 32) != CLBlastSuccess)
        return 1;
    return multiply(queue);
}
