/* Switching without an override.
 *
 * CLBlast keeps its parameters in a table whose key has the device's platform id, which it asks
 * OpenCL for at every call and uses for nothing else. If we answer with an id of our own, it takes
 * another row. So each T gets a lane: an id under which its parameters are overridden once. A call
 * then chooses its lane through a thread-local variable, and threads do not disturb each other.
 * What is in force under the real id never changes, and stays right for calls that we do not see.
 *
 * Only the served CLBlast gets such an id, and only in the versions whose source we have read. */
#include "device/loader.h"
#include "os/system.h"
#include "preload/preload.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local const preload_lane *current;
static _Thread_local bool asked;

bool preload_lanes_allowed(const char *version) {
    const char *wish = sp_os_variable(SP_ENV_SWITCHING);
    char *rest;
    if (!version || (wish && strcmp(wish, "overrides") == 0))
        return false;
    return strtol(version, &rest, 10) == 1 && *rest == '.' && strtol(rest + 1, NULL, 10) <= 7;
}

void preload_lane_answer(const void *asker, cl_platform_id *platform) {
    if (!current || !preload_is_served(asker))
        return;
    *platform = (cl_platform_id)current->id;
    asked = true;
}

/* The first override shows whether CLBlast's question reaches us. If another library stands between
 * the two, that override has changed the real T, which is then put back. */
static bool fill(preload_switch *s, const preload_lane *lane, cl_device_id device,
                 uint32_t precision) {
    const sp_setup *setup = &s->configuration->setup;
    sp_parameters threshold = sp_parameters_threshold(lane->threshold);
    current = lane;
    asked = false;
    bool filled = preload_override(device, precision, &threshold) && asked;
    for (unsigned i = 0; i < SP_KERNELS && filled; i++) {
        const sp_parameters *parameters =
            i == SP_XGEMM_INDEX ? preload_xgemm(setup, lane->on_fallback)
                                : sp_settings_find(&setup->overrides, sp_kernels[i].name);
        if (parameters && PRELOAD_STEERED_KERNELS >> i & 1)
            filled = preload_override(device, precision, parameters);
    }
    current = NULL;
    threshold = sp_parameters_threshold(s->in_force);
    if (!asked)
        preload_override(device, precision, &threshold);
    return filled;
}

preload_lane *preload_lane_find(const preload_switch *s, uint32_t threshold, bool on_fallback) {
    preload_lane *lane = s->lanes;
    while (lane && (lane->threshold != threshold || lane->on_fallback != on_fallback))
        lane = lane->next;
    return lane;
}

preload_lane *preload_lane_open(preload_switch *s, cl_device_id device, uint32_t precision,
                                uint32_t threshold, bool on_fallback) {
    preload_lane *lane = preload_lane_find(s, threshold, on_fallback);
    if (lane || !s->has_lanes)
        return lane;
    if ((lane = malloc(sizeof *lane)))
        *lane = (preload_lane){s->lanes, lane, threshold, on_fallback, 0};
    s->has_lanes = lane && fill(s, lane, device, precision);
    if (s->has_lanes)
        return s->lanes = lane;
    preload_remark("paths are switched by overrides, where that pays");
    free(lane);
    return NULL;
}

void preload_lane_take(const preload_lane *lane) {
    current = lane;
}
