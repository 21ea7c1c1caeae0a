/* Linked into a program that knows only CLBlast, it applies a result to the first device before the
 * program starts: with WITH_HEADER that of the generated header, and otherwise the database of
 * SWITCHPOINT_DB. */
#ifdef WITH_HEADER
#define SWITCHPOINT_IMPLEMENTATION
#include "switchpoint_db.h"
#else
#include <switchpoint/switchpoint.h>
#endif

#include <stdlib.h>

__attribute__((constructor)) static void apply(void) {
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        abort();
#ifdef WITH_HEADER
    if (switchpoint_apply(device, SWITCHPOINT_DEVICE) < 0)
        abort();
#else
    sp_database *database;
    if (sp_database_open_profile(NULL, getenv("SWITCHPOINT_PROFILE"), &database, NULL) != SP_OK ||
        sp_database_apply(database, device, NULL, NULL) != SP_OK)
        abort();
    sp_database_close(database);
#endif
}
