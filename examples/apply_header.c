/* Applies a generated switchpoint_db.h to CLBlast, with no other part of switchpoint.
 *
 *     cc -I FOLDER_OF_THE_HEADER apply_header.c -lclblast -lOpenCL */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <clblast_c.h>
#include <stdio.h>

#define SWITCHPOINT_IMPLEMENTATION
#include "switchpoint_db.h"

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
        fputs("no OpenCL device\n", stderr);
        return 1;
    }
    switchpoint_names is = switchpoint_identify(device);
    size_t threshold = switchpoint_threshold(is.type, is.vendor, is.architecture, is.name, 32);
    int applied = switchpoint_apply(device, SWITCHPOINT_DEVICE);
    printf("%s: T = %zu, %d kernels overridden\n", is.name, threshold, applied);
    return applied < 0;
}
