#include "clblast/family/family.h"

#include "base/text.h"

#include <math.h>

const sp_kernel *const sp_kernels[SP_KERNELS] = {
    &sp_family_xgemm,        &sp_family_xgemm_direct, &sp_family_copy,
    &sp_family_pad,          &sp_family_transpose,    &sp_family_padtranspose,
    &sp_family_gemm_routine, &sp_family_trsv_routine, &sp_family_invert,
    &sp_family_xaxpy,        &sp_family_xconvgemm,    &sp_family_xdot,
    &sp_family_xgemv,        &sp_family_xgemv_fast,   &sp_family_xgemv_fast_rot,
    &sp_family_xger};

bool sp_family_call(const sp_kernel *kernel, size_t number, uint32_t precision, sp_problem *call) {
    if (number >= SP_FAMILY_CALLS || !(kernel->calls[number].m || kernel->calls[number].n))
        return false;
    *call = kernel->calls[number];
    call->precision = precision;
    call->alpha = call->beta = SP_AS_TUNERS;
    sp_problem_normalize(call);
    return true;
}

double sp_value(const sp_parameters *parameters, const char *name) {
    return sp_parameters_get(parameters, name);
}

bool sp_multiples_hold(const sp_parameters *p, const char *const rules[][4], size_t count,
                       char reason[SP_REASON_SIZE]) {
    for (size_t i = 0; i < count; i++) {
        const char *const *rule = rules[i];
        double unit = sp_value(p, rule[1]) * (rule[2] ? sp_value(p, rule[2]) : 1) /
                      (rule[3] ? sp_value(p, rule[3]) : 1);
        if (unit != floor(unit))
            return sp_reject(reason, "%s * %s is not a multiple of %s", rule[1], rule[2], rule[3]);
        if (fmod(sp_value(p, rule[0]), unit) != 0)
            return sp_reject(reason, "%s is not a multiple of %s%s%s%s%s", rule[0], rule[1],
                             rule[2] ? " * " : "", rule[2] ? rule[2] : "", rule[3] ? " / " : "",
                             rule[3] ? rule[3] : "");
    }
    return true;
}

bool sp_family_allows(const sp_kernel *kernel, const sp_parameters *p,
                      char reason[SP_REASON_SIZE]) {
    for (const sp_span *span = kernel->spans[0]; span->name; span++) {
        uint32_t value = sp_parameters_get(p, span->name);
        if (span->kind == SP_SWITCH && value > 1)
            return sp_reject(reason, "%s is neither 0 nor 1", span->name);
        if (span->kind <= SP_WIDTH && value == 0)
            return sp_reject(reason, "%s is 0", span->name);
        if (span->kind == SP_WIDTH && (value > 16 || (value & (value - 1))))
            return sp_reject(reason, "%s is not a vector width of 1, 2, 4, 8 or 16", span->name);
    }
    return !kernel->consistent || kernel->consistent(p, reason);
}

bool sp_group_fits(const double group[2], const char *const names[2], const sp_device_info *device,
                   char reason[SP_REASON_SIZE]) {
    const char *second = names[1] ? names[1] : "";
    if (group[0] * group[1] > (double)device->work_group)
        return sp_reject(reason, "%s%s%s is above the device's work-group limit of %zu", names[0],
                         *second ? " * " : "", second, device->work_group);
    if (group[0] > (double)device->work_items[0] || group[1] > (double)device->work_items[1])
        return sp_reject(reason, "%s%s%s is above the device's work-group limit for one dimension",
                         names[0], *second ? " or " : "", second);
    return true;
}

bool sp_family_allows_on(const sp_kernel *kernel, const sp_parameters *p,
                         const sp_device_info *device, uint32_t precision,
                         char reason[SP_REASON_SIZE]) {
    if (!sp_family_allows(kernel, p, reason))
        return false;
    if (!device)
        return true;
    sp_demands demands = kernel->demands(p);
    return sp_group_fits(demands.group, kernel->group_names, device, reason) &&
           (demands.local * (double)sp_precision_size(precision) <= (double)device->local_memory ||
            sp_reject(reason, "it needs more than the device's %llu bytes of local memory",
                      (unsigned long long)device->local_memory));
}

static void raise_to(uint32_t *most, double value) {
    *most = (uint32_t)fmin(fmax(*most, value), UINT32_MAX);
}

sp_resources sp_settings_needs(const sp_settings *settings, uint32_t precision) {
    sp_resources needs = {0};
    for (const sp_parameters *p = settings->kernels; p < settings->kernels + settings->count; p++) {
        const sp_kernel *kernel = sp_kernel_find(p->kernel);
        sp_demands demands = kernel->demands ? kernel->demands(p) : (sp_demands){0};
        raise_to(&needs.group, demands.group[0] * demands.group[1]);
        raise_to(&needs.sides[0], demands.group[0]);
        raise_to(&needs.sides[1], demands.group[1]);
        raise_to(&needs.local_bytes, demands.local * (double)sp_precision_size(precision));
    }
    return needs;
}
