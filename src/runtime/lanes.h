/* CLBlast files its parameters under the device's platform id. It asks OpenCL for that id at every
 * call, and uses it for nothing else. If we answer with an id of our own, it takes other rows. Such
 * an id is a lane. A lane gets its parameters once and never changes, and a call enters it through
 * a thread-local variable. So threads need no lock, and a call that enters no lane runs on the real
 * id, as on stock CLBlast. */
#ifndef SP_RUNTIME_LANES_H
#define SP_RUNTIME_LANES_H

#include "runtime/table.h"
#include "runtime/threads.h"

/* The lane's address is its id. CLBlast cannot forget an id, so a lane is never freed. */
typedef struct sp_lane {
    struct sp_lane *next;
    cl_device_id device;
    uint32_t precision;
    uint32_t stock_threshold;
    bool on_pocl;
    bool is_real; /* it keeps the real id, and only has its programs made as a lane's are */
    uint32_t threshold;
    const char *kernels;
} sp_lane;

SP_LINKAGE sp_thread *sp_this_thread(void);

/* Makes a lane without parameters. Returns NULL if memory runs out. */
SP_LINKAGE sp_lane *sp_lane_make(cl_device_id device, uint32_t precision, uint32_t stock_threshold);
/* Finds or makes the lane that has the variant's overrides. Returns NULL if CLBlast refuses them.
 */
SP_LINKAGE const sp_lane *sp_lane_open(cl_device_id device, uint32_t precision,
                                       uint32_t stock_threshold, const sp_variant *variant);
SP_LINKAGE bool sp_is_pocl(cl_device_id device);

/* These give the thread's lane the first of a variant's kernels, or a T. They return CLBlast's
 * status. */
SP_LINKAGE int sp_override_first(cl_device_id device, uint32_t precision, const char *parameters);
SP_LINKAGE int sp_override_switch(cl_device_id device, uint32_t precision, uint32_t threshold);

/* Each route has CLBlast call this in place of clGetDeviceInfo. */
SP_LINKAGE cl_int CL_API_CALL sp_hook_device_info(cl_device_id device, cl_device_info name,
                                                  size_t size, void *value, size_t *needed);

/* A process can hold several runtimes, as when an application with the generated header is
 * recorded, or a rebuilt CLBlast is tuned. Their hooks then form a chain, down which one can ask
 * for the others. The question is that for the platform id, with room for one more byte, where they
 * set these bits. */
enum {
    SP_OTHER_HAS_CALL = 1,
    SP_OTHER_IS_PRELOADED = 2,
    SP_ASKS_FOR_OTHERS = sizeof(cl_platform_id) + 1
};
SP_LINKAGE unsigned sp_ask_others(cl_device_id device);

/* SP_NEXT(function) is the function of OpenCL that a hook stands in for. */
#ifndef SP_NEXT
#define SP_NEXT SP_LOADED
#endif

#endif
