/* Linked into a program that knows only CLBlast, it applies the database of SWITCHPOINT_DB to the
 * first device before the program starts. */
#include <switchpoint/switchpoint.h>

#include <stdlib.h>

__attribute__((constructor)) static void apply(void) {
    cl_platform_id platform;
    cl_device_id device;
    sp_database *database;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS ||
        sp_database_open_profile(NULL, getenv("SWITCHPOINT_PROFILE"), &database, NULL) != SP_OK ||
        sp_database_apply(database, device, NULL, NULL) != SP_OK)
        abort();
    sp_database_close(database);
}
