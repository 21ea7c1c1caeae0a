#include "runtime/lanes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static __thread sp_thread sp_thread_state;
static sp_lane *sp_lanes;

SP_LINKAGE sp_thread *sp_this_thread(void) {
    return &sp_thread_state;
}

SP_LINKAGE cl_int CL_API_CALL sp_hook_device_info(cl_device_id device, cl_device_info name,
                                                  size_t size, void *value, size_t *needed) {
    cl_int code = SP_NEXT(clGetDeviceInfo)(device, name, size, value, needed);
    if (name != CL_DEVICE_PLATFORM || code != CL_SUCCESS || !value)
        return code;
    sp_thread *thread = sp_this_thread();
    const sp_lane *lane = thread->lane;
    if (size == SP_ASKS_FOR_OTHERS) {
        if (lane || thread->nested_calls || thread->watched_calls)
            ((unsigned char *)value)[size - 1] |= SP_OTHER_HAS_CALL;
        return code;
    }
    thread->forwarding = false;
    thread->asked = true;
    if (lane && !lane->is_real && lane->device == device)
        memcpy(value, (const void *)&lane, sizeof(cl_platform_id));
    return code;
}

SP_LINKAGE unsigned sp_ask_others(cl_device_id device) {
    union {
        cl_platform_id id;
        unsigned char bytes[SP_ASKS_FOR_OTHERS];
    } answer;
    memset(&answer, 0, sizeof answer);
    SP_NEXT(clGetDeviceInfo)(device, CL_DEVICE_PLATFORM, SP_ASKS_FOR_OTHERS, &answer, NULL);
    return answer.bytes[SP_ASKS_FOR_OTHERS - 1];
}

/* The rest of a text such as "Copy: A=1 B=2; Xgemm: C=3", after its first kernel. */
static const char *sp_skip_kernel(const char *parameters) {
    parameters += strcspn(parameters, ";");
    return parameters + strspn(parameters, "; ");
}

/* Overrides the first kernel, and returns CLBlast's status. */
static int sp_override_kernel(cl_device_id device, uint32_t precision, const char *parameters) {
    enum { SP_MOST_NAMES = 24 };
    char text[1280];
    const char *names[SP_MOST_NAMES];
    size_t values[SP_MOST_NAMES], count = 0, length = strcspn(parameters, ";");
    if (length >= sizeof text)
        return CLBlastInvalidValue;
    memcpy(text, parameters, length);
    text[length] = '\0';
    /* The colon, and then each value, is followed by a space and a name. */
    char *at = text + strcspn(text, ":"), *equals;
    if (*at)
        *at++ = '\0';
    for (; count < SP_MOST_NAMES && *at == ' ' && (equals = strchr(at, '=')); count++) {
        names[count] = at + 1;
        *equals = '\0';
        values[count] = strtoul(equals + 1, &at, 10);
    }
    return SP_LOADED(CLBlastOverrideParameters)(
        device, text, (CLBlastPrecision)sp_precision_code(precision), count, names, values);
}

SP_LINKAGE int sp_override_first(cl_device_id device, uint32_t precision, const char *parameters) {
    sp_this_thread()->nested_calls++;
    int code = sp_override_kernel(device, precision, parameters);
    sp_this_thread()->nested_calls--;
    return code;
}

SP_LINKAGE int sp_override_switch(cl_device_id device, uint32_t precision, uint32_t threshold) {
    char text[64];
    snprintf(text, sizeof text, SP_SWITCH_KERNEL ": " SP_SWITCH_PARAMETER "=%lu",
             (unsigned long)threshold);
    return sp_override_first(device, precision, text);
}

SP_LINKAGE bool sp_is_pocl(cl_device_id device) {
    char version[256] = "";
    SP_NEXT(clGetDeviceInfo)(device, CL_DEVICE_VERSION, sizeof version, version, NULL);
    return strstr(version, " PoCL") || strstr(version, " pocl");
}

SP_LINKAGE sp_lane *sp_lane_make(cl_device_id device, uint32_t precision,
                                 uint32_t stock_threshold) {
    sp_lane *lane = (sp_lane *)calloc(1, sizeof *lane);
    if (!lane)
        return NULL;
    lane->device = device;
    lane->precision = precision;
    lane->stock_threshold = stock_threshold;
    lane->on_pocl = sp_is_pocl(device);
    SP_PUSH(&sp_lanes, lane);
    return lane;
}

/* Threads that want the same lane at once each make one, and none sees another's before it is
 * whole. */
SP_LINKAGE const sp_lane *sp_lane_open(cl_device_id device, uint32_t precision,
                                       uint32_t stock_threshold, const sp_variant *variant) {
    const char *parameters = variant->kernels;
    for (const sp_lane *known = SP_READ(sp_lanes); known; known = known->next) {
        const char *has = SP_READ(known->kernels);
        if (has && known->device == device && known->precision == precision &&
            known->threshold == variant->threshold && strcmp(has, parameters) == 0)
            return known;
    }
    size_t size = strlen(parameters) + 1;
    char *copy = (char *)malloc(size);
    sp_lane *lane = copy ? sp_lane_make(device, precision, stock_threshold) : NULL;
    sp_thread *thread = sp_this_thread();
    const sp_lane *before = thread->lane;
    bool filled = lane != NULL;
    thread->lane = lane;
    for (const char *rest = parameters; filled && *rest; rest = sp_skip_kernel(rest))
        filled = sp_override_first(device, precision, rest) == CLBlastSuccess;
    if (filled && variant->threshold != SP_STOCK_THRESHOLD)
        filled = sp_override_switch(device, precision, variant->threshold) == CLBlastSuccess;
    thread->lane = before;
    if (!filled) {
        free(copy);
        return NULL;
    }
    memcpy(copy, parameters, size);
    lane->threshold = variant->threshold;
    SP_WRITE(lane->kernels, copy);
    return lane;
}
