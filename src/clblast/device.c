#include "clblast/device.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

void sp_device_name_clean(char *name) {
    sp_drop_name_noise(name);
    sp_text_trim(name);
}

void sp_identity_map(sp_identity *identity) {
    sp_identity reported = *identity;
    sp_text_trim(reported.vendor);
    sp_text_trim(reported.architecture);
    sp_text_copy(identity->vendor, SP_LABEL_SIZE, sp_vendor_name(reported.vendor));
    sp_text_copy(identity->architecture, SP_LABEL_SIZE,
                 sp_architecture_name(reported.architecture));
    sp_device_name_clean(identity->name);
}

void sp_identity_format(const sp_identity *identity, char text[SP_IDENTITY_TEXT]) {
    sp_text_format(text, SP_IDENTITY_TEXT, "%s (%s %s%s%s)", identity->name, identity->vendor,
                   identity->type, *identity->architecture ? ", " : "", identity->architecture);
}

bool sp_device_is_host(const sp_device_info *info) {
    return !info->is_offload && strcmp(info->identity.type, "GPU") != 0;
}

sp_status sp_device_check_memory(const sp_device_info *info, const sp_problem *problem,
                                 sp_error *error) {
    double largest, total, host = info->host_memory ? (double)info->host_memory : HUGE_VAL;
    sp_problem_bytes(problem, &largest, &total);
    /* The indirect path copies the operands, and the host holds them beside the reference. CLBlast
     * counts elements in an int. */
    double allowed = fmin((double)info->largest_buffer,
                          INT32_MAX * (double)sp_precision_size(problem->precision));
    double available = fmin((double)info->memory, sp_device_is_host(info) ? host / 2 : host);
    if (largest <= allowed && 2 * total <= available)
        return SP_OK;
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(problem, true, label);
    return sp_fail(
        error, SP_BAD_INPUT,
        "%s is too large for the device's memory: it needs %.0f MB, %.0f MB in one buffer, and "
        "there are %.0f MB, %.0f MB in one; use smaller sizes or a smaller %s",
        label, 2 * total / 1e6, largest / 1e6, available / 1e6, allowed / 1e6,
        problem->pad || problem->offset ? "pad, offset or batch" : "batch");
}

const sp_device_info sp_replayed_device = {
    .identity = {"default", "replay", "", "replay"}, .name = "replay", .vendor = "replay"};
