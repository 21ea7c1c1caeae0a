/* The OpenCL calls that this library makes for itself. Linking a loader would put it in the place
 * of the program's own, so these go to the one that the served CLBlast uses. */
#include "preload/preload.h"

/* Only device/query.c calls the functions that are marked so. The program never sees them. */
#define PRIVATE __attribute__((visibility("hidden")))

#define LOADERS(function, known)                                                                   \
    (__extension__(__typeof__(function) *) preload_bind(known, #function, preload_clblast()))

bool preload_queue_device(cl_command_queue queue, cl_device_id *id) {
    static preload_bindings real;
    __typeof__(clGetCommandQueueInfo) *next = LOADERS(clGetCommandQueueInfo, &real);
    if (!next) {
        preload_mark_seen();
        preload_warn("the program has OpenCL linked in statically, so its devices cannot be "
                     "identified and CLBlast keeps its own parameters");
    }
    return next && next(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), id, NULL) == CL_SUCCESS;
}

PRIVATE cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                               size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
    static preload_bindings real;
    __typeof__(clGetDeviceInfo) *next = LOADERS(clGetDeviceInfo, &real);
    return next ? next(device, param_name, param_value_size, param_value, param_value_size_ret)
                : CL_INVALID_DEVICE;
}

PRIVATE cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                 size_t param_value_size, void *param_value,
                                 size_t *param_value_size_ret) {
    static preload_bindings real;
    __typeof__(clGetPlatformInfo) *next = LOADERS(clGetPlatformInfo, &real);
    return next ? next(platform, param_name, param_value_size, param_value, param_value_size_ret)
                : CL_INVALID_PLATFORM;
}
