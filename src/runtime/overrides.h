/* Giving CLBlast the parameters of a text such as "Copy: A=1 B=2; Xgemm: C=3". Unlike lanes, this
 * is plain C, which the generated header uses with any compiler. */
#ifndef SP_RUNTIME_OVERRIDES_H
#define SP_RUNTIME_OVERRIDES_H

#include "runtime/call.h"

#include <stdlib.h>

/* The rest of such a text, after its first kernel. */
static inline const char *sp_skip_kernel(const char *parameters) {
    parameters += strcspn(parameters, ";");
    return parameters + strspn(parameters, "; ");
}

/* Overrides the first kernel, and returns CLBlast's status. */
static inline int sp_override_kernel(cl_device_id device, uint32_t precision,
                                     const char *parameters) {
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

/* Overrides those of the table's kernels that are right for every call, but for the bit set of
 * groups in `done`, and those that have a routine which is left to stock CLBlast. Returns how many
 * CLBlast has accepted. */
SP_SMALL static inline size_t sp_override_for_all(cl_device_id device, uint32_t precision,
                                                  const sp_dispatch_table *table, bool on_cpu,
                                                  unsigned done) {
    size_t count = 0;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
        done |= (unsigned)(table->on_stock >> routine & 1) << sp_group_of(routine);
    for (size_t i = 0; i < table->variant_count; i++) {
        /* The first variant of a group has all of that group's kernels. */
        const sp_variant *variant = &table->variants[i];
        const char *rest = done >> variant->group & 1 ? "" : variant->parameters;
        for (; *rest; rest = sp_skip_kernel(rest))
            if (sp_suits_every_call(rest, on_cpu))
                count += sp_override_kernel(device, precision, rest) == CLBlastSuccess;
        done |= 1U << variant->group;
    }
    return count;
}

#endif
