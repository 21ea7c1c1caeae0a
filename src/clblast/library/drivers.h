/* Why a driver that is listed for the OpenCL loader gives no platform. The loader itself skips such
 * a driver in silence. */
#ifndef SP_CLBLAST_LIBRARY_DRIVERS_H
#define SP_CLBLAST_LIBRARY_DRIVERS_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

#define SP_NVIDIA_DRIVER "libnvidia-opencl.so.1"

typedef struct sp_drivers {
    size_t loaded, broken;
    bool unlisted;      /* NVIDIA's driver is installed, and no file lists it */
    char names[256];    /* of those that load */
    char failures[768]; /* a clause for each of the others, with the cause */
} sp_drivers;

/* Loads every listed driver into this process, as the OpenCL loader does. */
void sp_drivers_check(sp_drivers *drivers);
/* NVIDIA's containers have its driver and no file that lists it. If no other driver loads, this has
 * the OpenCL loader take that one. Call it before the loader starts, and before any thread does. */
void sp_drivers_adopt(void);

#endif
