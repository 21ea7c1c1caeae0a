/* Why a driver that is listed for the OpenCL loader gives no platform. The loader itself skips such
 * a driver in silence. */
#ifndef SP_DEVICE_DRIVERS_H
#define SP_DEVICE_DRIVERS_H

#include "base/error.h"

#include <stddef.h>

typedef struct sp_drivers {
    size_t loaded, broken;
    char names[256];    /* of those that load */
    char failures[768]; /* a clause for each of the others, with the cause */
} sp_drivers;

/* Loads every listed driver into this process, as the OpenCL loader does. */
void sp_drivers_check(sp_drivers *drivers);

#endif
