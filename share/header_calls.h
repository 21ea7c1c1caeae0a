/* The rest needs CLBlast. Its headers can be included here once the version of OpenCL is settled.
 */
#ifdef __cplusplus
extern "C++" {
#endif
#if defined SWITCHPOINT_IMPLEMENTATION && !defined CLBLAST_CLBLAST_C_H_
#include <clblast_c.h>
#endif
#if defined CL_TARGET_OPENCL_VERSION && defined __has_include
#if !defined CLBLAST_CLBLAST_C_H_ && __has_include(<clblast_c.h>)
#include <clblast_c.h>
#endif
#if defined __cplusplus && !defined CLBLAST_CLBLAST_H_ && __has_include(<clblast.h>)
#include <clblast.h>
#endif
#endif

#if defined CLBLAST_CLBLAST_C_H_ && !defined SWITCHPOINT_DB_CALLS_H
#define SWITCHPOINT_DB_CALLS_H

#define SP_LOADED(function) function
#define SP_NEXT(function) (sp_next_##function ? sp_next_##function : function)

#include "runtime/identity.h"
#include "runtime/wrappers.h"

#include <stdlib.h>

/* Every file defines these, and the linker keeps one of each. So a program without the
 * implementation still links. The first is that of the program or library which this file is part
 * of. The second serves the libraries that have none, and has a name that no other version of the
 * runtime uses. */
#if defined __GNUC__ && defined _WIN32
__attribute__((selectany)) const sp_entries *sp_own_entries = NULL;
__attribute__((selectany)) const sp_entries *sp_shared_entries_RELEASE = NULL;
#elif defined __GNUC__
__attribute__((weak, visibility("hidden"))) const sp_entries *sp_own_entries = NULL;
__attribute__((weak, visibility("default"))) const sp_entries *sp_shared_entries_RELEASE = NULL;
#endif

static inline const sp_entries *sp_entries_linked(void) {
#ifdef __GNUC__
    return sp_own_entries ? sp_own_entries : SP_READ(sp_shared_entries_RELEASE);
#else
    return NULL;
#endif
}

static inline const sp_entries *sp_entries_for_call(void) {
    const sp_entries *entries = sp_entries_linked();
    return entries && !entries->is_nested() ? entries : NULL;
}

/* The table of a device that has none of its own. */
typedef struct sp_defaults {
    switchpoint_table found;
    sp_variant variants[3];
    char parameters[4096];
} sp_defaults;

/* Gives every variant the kernels that have a default row at `level` or nearer. Xgemm and T stay
 * CLBlast's. Nothing says that the device can launch those kernels, so the routines that could not
 * be repeated stay on stock. Returns NULL if there is no such row, or if the device has a table. */
SP_SMALL static inline const switchpoint_table *sp_table_of_defaults(cl_device_id device,
                                                                     int precision, int level) {
    switchpoint_names is = switchpoint_identify(device);
    sp_defaults *made = sp_table_for(switchpoint_tables, device, precision)
                            ? NULL
                            : (sp_defaults *)calloc(1, sizeof *made);
    if (!made)
        return NULL;
    char *text = made->parameters;
    for (const switchpoint_row *last = switchpoint_rows; last->kernel; last++) {
        if (last->level != SWITCHPOINT_GLOBAL || last->precision != precision ||
            !strcmp(last->kernel, "Xgemm") || !strcmp(last->kernel, SP_SWITCH_KERNEL))
            continue;
        const switchpoint_row *row = switchpoint_lookup(is.type, is.vendor, is.architecture,
                                                        is.name, last->kernel, precision);
        if (row->level > level || !row->overridable)
            continue;
        for (size_t i = 0; i < row->count; i++) {
            size_t used = strlen(text);
            snprintf(text + used, sizeof made->parameters - used, "%s%s%s %s=%lu",
                     i || !used ? "" : "; ", i ? "" : row->kernel, i ? "" : ":", row->names[i],
                     (unsigned long)row->values[i]);
        }
        made->found.tuned++;
    }
    sp_dispatch_table *table = &made->found.table;
    made->variants->path = &sp_stock_path;
    made->variants->kernels = text;
    made->variants->threshold = SP_STOCK_THRESHOLD;
    made->variants->default_for = SP_EVERY_ROUTINE & ~SP_SWITCHING;
    made->variants[1] = made->variants[2] = made->variants[0];
    made->variants[1].path = &sp_direct_path;
    made->variants[2].path = &sp_indirect_path;
    made->variants[1].default_for = made->variants[2].default_for = SP_SWITCHING;
    table->variants = made->variants;
    table->variant_count = sizeof made->variants / sizeof *made->variants;
    table->high = table->safe_high = SP_THRESHOLD_MAX;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
        table->on_stock |= (uint64_t)sp_writes_in_steps(routine) << routine;
    if (made->found.tuned)
        return &made->found;
    free(made);
    return NULL;
}

/* From now on, the calls on this device are dispatched as under `switchpoint run`. Where that
 * cannot be done, as without SWITCHPOINT_IMPLEMENTATION, they stay on stock CLBlast. Pass
 * SWITCHPOINT_DEVICE, unless the defaults for other devices rest on more results than CLBlast's
 * own. Returns the number of kernels, counting each T as one. */
SP_SMALL static inline int switchpoint_apply(cl_device_id device, int level) {
    const sp_entries *entries = sp_entries_linked();
    int applied = 0;
    for (uint32_t i = 0; entries && i < SP_PRECISIONS; i++) {
        int precision = sp_precision_code(i);
        applied += entries->apply(
            device, precision,
            level > SWITCHPOINT_DEVICE ? sp_table_of_defaults(device, precision, level) : NULL);
    }
    return applied;
}

enum { SWITCHPOINT_STOCK, SWITCHPOINT_KERNELS, SWITCHPOINT_DISPATCHED };

/* What the calls in that precision get. SWITCHPOINT_KERNELS means that only switchpoint's own
 * kernels take calls, since CLBlast cannot be given other parameters. */
static inline int switchpoint_mode(cl_device_id device, int precision) {
    const sp_entries *entries = sp_entries_linked();
    return entries ? entries->mode(device, precision) : (int)SWITCHPOINT_STOCK;
}

/* 1 if the device has results in that precision, and they were not verified on its present driver.
 * switchpoint_apply applies them all the same, so an application that wants none asks this first.
 */
static inline int switchpoint_driver_differs(cl_device_id device, int precision) {
    const switchpoint_table *found = sp_table_for(switchpoint_tables, device, precision);
    return sp_driver_differs_from(found ? &found->table : NULL, device);
}

/* After switchpoint_apply, has the driver compile the variants for the queue's context. It makes
 * small calls on buffers of its own, waits for them, and returns CLBlast's status. */
static inline int switchpoint_compile(cl_command_queue queue, int precision) {
    const sp_entries *entries = sp_entries_linked();
    return entries ? entries->compile(queue, precision) : (int)CLBlastSuccess;
}

#ifdef __GNUC__
#define SP_WRAP_C(P, T, R, prefix, name, Name, PARAMETERS, ours, likeness)                         \
    static inline CLBlastStatusCode sp_##prefix##name(                                             \
        PARAMETERS(SP_DECLARE, SP_DECLARE_LAST, T, R))                                             \
        SP_WRAPPER_BODY(CLBlastStatusCode, prefix##name, P, T, R, PARAMETERS, ours, likeness)
SP_ALL_C_ROUTINES(SP_WRAP_C)

static inline CLBlastStatusCode
sp_CLBlastOverrideParameters(cl_device_id device, const char *kernel, CLBlastPrecision precision,
                             size_t count, const char **names, const size_t *values) {
    CLBlastStatusCode code =
        CLBlastOverrideParameters(device, kernel, precision, count, names, values);
    sp_note_override((int)code, device, (int)precision, kernel);
    return code;
}

static inline CLBlastStatusCode sp_CLBlastClearCache(void) {
    sp_note_clearing();
    return CLBlastClearCache();
}

static inline CLBlastStatusCode sp_CLBlastFillCache(cl_device_id device) {
    CLBlastStatusCode code = CLBlastFillCache(device);
    sp_note_filling((int)code, device);
    return code;
}

#define SP_CALLED(name) sp_##name
/* clang-format off */
/* @macros */
/* clang-format on */

#if defined __cplusplus && defined CLBLAST_CLBLAST_H_
/* Macros over names such as Copy and Max would break a program. So CLBlast's templates get a
 * definition that is only ever inlined. Their symbols and addresses stay CLBlast's, and the wrapper
 * calls that address, which the compiler may not look through. */
#define SP_INLINED extern inline __attribute__((gnu_inline, always_inline))
#define SP_WRAP_CXX(P, T, R, TYPES, name, Name, PARAMETERS, ours, likeness)                        \
    template <TYPES(typename)>                                                                     \
    static inline StatusCode sp_##Name(PARAMETERS(SP_DECLARE, SP_DECLARE_LAST, T, R)) {            \
        StatusCode (*volatile own)(PARAMETERS(SP_DECLARE, SP_DECLARE_LAST, T, R)) = Name<TYPES()>; \
        SP_WRAPPER_BODY(StatusCode, own, P, T, R, PARAMETERS, ours, likeness)                      \
    }                                                                                              \
    template <TYPES(typename)>                                                                     \
    SP_INLINED StatusCode Name(PARAMETERS(SP_DECLARE, SP_DECLARE_LAST, T, R)) {                    \
        return sp_##Name<TYPES()>(PARAMETERS(SP_PASS, SP_PASS_LAST, T, R));                        \
    }

namespace clblast {
SP_ALL_TEMPLATES(SP_WRAP_CXX)

/* A function that is imported from a DLL cannot be defined. */
#ifndef CLBLAST_DLL
SP_INLINED StatusCode
OverrideParameters(cl_device_id device, const std::string &kernel, Precision precision,
                   const std::unordered_map<std::string, size_t> &parameters) {
    decltype(OverrideParameters) *volatile own = OverrideParameters;
    StatusCode code = own(device, kernel, precision, parameters);
    sp_note_override((int)code, device, (int)precision, kernel.c_str());
    return code;
}

SP_INLINED StatusCode ClearCache() {
    decltype(ClearCache) *volatile own = ClearCache;
    sp_note_clearing();
    return own();
}

SP_INLINED StatusCode FillCache(cl_device_id device) {
    decltype(FillCache) *volatile own = FillCache;
    StatusCode code = own(device);
    sp_note_filling((int)code, device);
    return code;
}
#endif
} // namespace clblast
#endif
#endif
#endif

#if defined SWITCHPOINT_IMPLEMENTATION && defined __GNUC__ && !defined SWITCHPOINT_DB_IMPLEMENTED
#define SWITCHPOINT_DB_IMPLEMENTED
/* The runtime's own calls go straight to CLBlast. */
#undef SP_CALLED
#define SP_CALLED(name) name
#include "header_implementation.h"
#undef SP_CALLED
#define SP_CALLED(name) sp_##name
#endif
#ifdef __cplusplus
}
#endif
