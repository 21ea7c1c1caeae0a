/* The OpenCL calls that this library makes for itself. Linking a loader would put it in the place
 * of the program's own, so these go to the one that the served CLBlast uses. */
#include "device/loader.h"
#include "preload/preload.h"

static sp_gemv_functions gemv;

bool preload_queue_device(cl_command_queue queue, cl_device_id *id) {
    static sp_os_bindings real;
    __typeof__(clGetCommandQueueInfo) *next = PRELOAD_OF_CLBLAST(clGetCommandQueueInfo, &real);
    if (!next) {
        preload_mark_seen();
        preload_warn("the program has OpenCL linked in statically, so its devices cannot be "
                     "identified and CLBlast keeps its own parameters");
    }
    return next && next(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), id, NULL) == CL_SUCCESS;
}

/* Each caller keeps the answer, so this is asked a bounded number of times. */
void *sp_library_find(void *unused, const char *name) {
    (void)unused;
    static sp_os_bindings kept[64];
    static atomic_size_t count;
    size_t at = count++;
    return at < SP_COUNT(kept) ? sp_os_bind(&kept[at], name, preload_clblast()) : NULL;
}

static void find_gemv(void) {
    sp_gemv_find(&gemv, sp_library_find, NULL);
}

const sp_gemv_functions *preload_gemv(void) {
    static pthread_once_t found = PTHREAD_ONCE_INIT;
    pthread_once(&found, find_gemv);
    return &gemv;
}

SP_OS_HOOK(cl_int, device_info, "clGetDeviceInfo",
           (cl_device_id device, cl_device_info name, size_t size, void *value, size_t *needed)) {
    static sp_os_bindings real;
    __typeof__(device_info) *next = PRELOAD_NEXT(device_info, &real, "clGetDeviceInfo");
    cl_int code = next ? next(device, name, size, value, needed) : CL_INVALID_DEVICE;
    if (name == CL_DEVICE_PLATFORM && code == CL_SUCCESS && value)
        preload_lane_answer(__builtin_return_address(0), value);
    return code;
}
