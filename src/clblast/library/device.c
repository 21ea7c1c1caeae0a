#include "clblast/library/device.h"

#include "base/text.h"
#include "clblast/library/drivers.h"
#include "clblast/library/loader.h"
#include "clblast/library/override.h"
#include "os/library.h"
#include "os/system.h"

#include <string.h>

#define NVIDIA_COMPILER "libnvidia-nvvm.so.4"

static uint32_t list_platforms(cl_platform_id platforms[SP_DEVICES_MAX]) {
    cl_uint count = 0;
    if (SP_LOADED(clGetPlatformIDs)(SP_DEVICES_MAX, platforms, &count) != CL_SUCCESS)
        return 0;
    return count < SP_DEVICES_MAX ? count : SP_DEVICES_MAX;
}

static uint32_t list_devices(uint32_t platform, cl_device_id devices[SP_DEVICES_MAX]) {
    cl_platform_id platforms[SP_DEVICES_MAX];
    cl_uint count = 0;
    if (platform >= list_platforms(platforms) ||
        SP_LOADED(clGetDeviceIDs)(platforms[platform], CL_DEVICE_TYPE_ALL, SP_DEVICES_MAX, devices,
                                  &count) != CL_SUCCESS)
        return 0;
    return count < SP_DEVICES_MAX ? count : SP_DEVICES_MAX;
}

uint32_t sp_platform_count(void) {
    cl_platform_id platforms[SP_DEVICES_MAX];
    return list_platforms(platforms);
}

uint32_t sp_device_count(uint32_t platform) {
    cl_device_id devices[SP_DEVICES_MAX];
    return list_devices(platform, devices);
}

sp_status sp_device_adopt(sp_device *device, cl_command_queue queue, sp_error *error) {
    memset(device, 0, sizeof *device);
    SP_TRY(sp_libraries_load(error));
    SP_TRY(sp_device_check(SP_LOADED(clGetCommandQueueInfo)(
                               queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device->id, NULL),
                           "reading the queue", error));
    SP_TRY(sp_device_check(SP_LOADED(clGetCommandQueueInfo)(
                               queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &device->context, NULL),
                           "reading the queue", error));
    sp_device_query(device->id, sp_clblast_address(), &device->info);
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
        if (device->info.supports[precision])
            SP_TRY(
                sp_threshold_in_force(queue, precision, &device->info.threshold[precision], error));
    SP_LOADED(clRetainContext)(device->context);
    SP_LOADED(clRetainCommandQueue)(queue);
    device->queue = queue;
    return SP_OK;
}

static sp_status fail_platform(uint32_t platform, uint32_t platforms, sp_error *error) {
    sp_drivers drivers;
    sp_drivers_check(&drivers);
    if (platforms > 0)
        return sp_fail(
            error, SP_BAD_INPUT,
            "there is no platform %u (%u found, counted from 0); %s%ssee 'switchpoint devices'",
            platform, platforms, drivers.failures, drivers.broken ? "; " : "");
    if (drivers.broken)
        return sp_fail(error, SP_FAILED,
                       "no OpenCL platform was found: %s; repair that, or use PoCL "
                       "(pocl-opencl-icd) on the CPU",
                       drivers.failures);
    if (drivers.loaded)
        return sp_fail(error, SP_FAILED,
                       "no OpenCL platform was found: the listed drivers (%s) load but offer none; "
                       "check that the GPU's kernel module is loaded and that you may use its "
                       "files in /dev, or use PoCL (pocl-opencl-icd) on the CPU",
                       drivers.names);
    return sp_fail(error, SP_FAILED,
                   "no OpenCL platform was found; install your GPU's OpenCL driver, or PoCL "
                   "(pocl-opencl-icd) to use the CPU");
}

sp_status sp_device_open(sp_device *device, uint32_t platform, uint32_t index, sp_error *error) {
    cl_device_id ids[SP_DEVICES_MAX];
    uint32_t platforms = sp_platform_count(), devices = list_devices(platform, ids);
    if (platform >= platforms)
        return fail_platform(platform, platforms, error);
    if (index >= devices)
        return sp_fail(
            error, SP_BAD_INPUT,
            "platform %u has no device %u (%u found, counted from 0); see 'switchpoint devices'",
            platform, index, devices);
    cl_int code;
    cl_context context = SP_LOADED(clCreateContext)(NULL, 1, &ids[index], NULL, NULL, &code);
    SP_TRY(sp_device_check(code, "creating a context", error));
    cl_command_queue queue = SP_LOADED(clCreateCommandQueue)(context, ids[index], 0, &code);
    sp_status status = sp_device_check(code, "creating a queue", error);
    if (status == SP_OK) {
        status = sp_device_adopt(device, queue, error);
        SP_LOADED(clReleaseCommandQueue)(queue);
    }
    SP_LOADED(clReleaseContext)(context);
    device->info.platform_index = platform;
    device->info.device_index = index;
    return status;
}

sp_status sp_device_check_compiler(const sp_device *device, sp_error *error) {
    const char *source = "__kernel void first(__global int *x) { *x = 1; }",
               *options = sp_os_variable("CLBLAST_BUILD_OPTIONS");
    cl_int code;
    cl_program program =
        SP_LOADED(clCreateProgramWithSource)(device->context, 1, &source, NULL, &code);
    if (code != CL_SUCCESS)
        return sp_device_check(code, "making a program of one line", error);
    code = SP_LOADED(clBuildProgram)(program, 1, &device->id, options, NULL, NULL);
    char log[16384] = "";
    SP_LOADED(clGetProgramBuildInfo)
    (program, device->id, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
    SP_LOADED(clReleaseProgram)(program);
    if (code == CL_SUCCESS)
        return SP_OK;
    if (!*sp_text_trim(log) && strcmp(device->info.identity.vendor, "NVIDIA") == 0 &&
        !sp_os_library_open(NVIDIA_COMPILER))
        return sp_fail(error, SP_FAILED,
                       "the driver builds no kernel, and its compiler " NVIDIA_COMPILER
                       " is missing. It "
                       "comes with the driver; in a container, mount the host's copy or update the "
                       "container toolkit");
    return sp_fail(error, SP_FAILED,
                   "the driver cannot build even a kernel of one line (error %d)%s. %s%.600s", code,
                   options ? " with CLBLAST_BUILD_OPTIONS" : "",
                   *sp_text_trim(log) ? "Its build log:\n" : "Its build log is empty",
                   sp_text_trim(log));
}

void sp_device_close(sp_device *device) {
    if (!device->queue)
        return;
    SP_LOADED(clReleaseCommandQueue)(device->queue);
    SP_LOADED(clReleaseContext)(device->context);
    device->queue = NULL;
}
