/* The OpenCL calls that this library makes for itself. Linking a loader would put it in the place
 * of the program's own, so these go to the one that the served CLBlast uses. */
#include "preload/preload.h"

static preload_module ours;
static sp_gemv_functions gemv;

__attribute__((constructor)) static void find_ourselves(void) {
    ours = preload_module_at(&ours);
}

bool preload_queue_device(cl_command_queue queue, cl_device_id *id) {
    static preload_bindings real;
    __typeof__(clGetCommandQueueInfo) *next = PRELOAD_OF_CLBLAST(clGetCommandQueueInfo, &real);
    if (!next) {
        preload_mark_seen();
        preload_warn("the program has OpenCL linked in statically, so its devices cannot be "
                     "identified and CLBlast keeps its own parameters");
    }
    return next && next(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), id, NULL) == CL_SUCCESS;
}

static void *find_for_clblast(void *unused, const char *name) {
    (void)unused;
    static preload_bindings kept[32];
    static size_t count;
    return count < SP_COUNT(kept) ? preload_bind(&kept[count++], name, preload_clblast()) : NULL;
}

static void find_gemv(void) {
    sp_gemv_find(&gemv, find_for_clblast, NULL);
}

const sp_gemv_functions *preload_gemv(void) {
    static pthread_once_t found = PTHREAD_ONCE_INIT;
    pthread_once(&found, find_gemv);
    return &gemv;
}

/* Both device/query.c and the program call this one. */
HOOK cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                            void *param_value, size_t *param_value_size_ret) {
    static preload_bindings real;
    const void *asker = __builtin_return_address(0);
    __typeof__(clGetDeviceInfo) *next = __extension__(__typeof__(clGetDeviceInfo) *) preload_bind(
        &real, "clGetDeviceInfo", preload_module_has(&ours, asker) ? preload_clblast() : asker);
    cl_int code =
        next ? next(device, param_name, param_value_size, param_value, param_value_size_ret)
             : CL_INVALID_DEVICE;
    if (param_name == CL_DEVICE_PLATFORM && code == CL_SUCCESS && param_value)
        preload_lane_answer(asker, param_value);
    return code;
}

/* Only device/query.c calls it. The program never sees it. */
__attribute__((visibility("hidden"))) cl_int
clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                  void *param_value, size_t *param_value_size_ret) {
    static preload_bindings real;
    __typeof__(clGetPlatformInfo) *next = PRELOAD_OF_CLBLAST(clGetPlatformInfo, &real);
    return next ? next(platform, param_name, param_value_size, param_value, param_value_size_ret)
                : CL_INVALID_PLATFORM;
}
