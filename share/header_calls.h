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

#undef SP_LINKAGE
#if defined __GNUC__ && !defined _WIN32
#define SP_LINKAGE SP_SMALL __attribute__((visibility("hidden")))
#else
#define SP_LINKAGE SP_SMALL
#endif
#define SP_LOADED(function) function
#define SP_NEXT(function) (sp_next_##function ? sp_next_##function : function)

#include "runtime/identity.h"
#include "runtime/wrappers.h"

/* Every file defines these, and the linker keeps one of each. So a program without the
 * implementation still links. The first is that of the program or library which this file is part
 * of. The second serves the libraries that have none, and has a name that no other release uses. */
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

/* Overrides the kernels that have a default row at `level` or nearer and are right for every call,
 * in the precisions for which the device has no table. */
static inline int sp_apply_defaults(cl_device_id device, int level, int applied) {
    switchpoint_names is = switchpoint_identify(device);
    for (const switchpoint_row *last = switchpoint_rows; last->kernel; last++) {
        if (last->level != SWITCHPOINT_GLOBAL || !last->overridable ||
            sp_table_of(switchpoint_tables, is.type, is.vendor, is.architecture, is.name,
                        last->precision))
            continue;
        const switchpoint_row *row = switchpoint_lookup(is.type, is.vendor, is.architecture,
                                                        is.name, last->kernel, last->precision);
        int suits = row && row->level <= level;
        const char *names[24];
        for (size_t i = 0; suits && i < row->count; i++) {
            char text[128];
            names[i] = row->names[i];
            snprintf(text, sizeof text, "%s: %s=%lu", row->kernel, names[i],
                     (unsigned long)row->values[i]);
            suits = sp_suits_every_call(text, strcmp(is.type, "CPU") == 0);
        }
        if (!suits)
            continue;
        CLBlastStatusCode code = CLBlastOverrideParameters(
            device, row->kernel, (CLBlastPrecision)row->precision, row->count, names, row->values);
        if (code != CLBlastSuccess)
            return (int)code;
        applied++;
    }
    return applied;
}

static inline int sp_apply_tables(cl_device_id device) {
    const sp_entries *entries = sp_entries_linked();
    int applied = 0;
    for (uint32_t i = 0; i < SP_PRECISIONS; i++) {
        const switchpoint_table *found =
            sp_table_for(switchpoint_tables, device, sp_precision_code(i));
        if (entries)
            applied += entries->apply(device, sp_precision_code(i));
        else if (found)
            applied += (int)sp_override_for_all(device, i, &found->table,
                                                strcmp(found->type, "CPU") == 0, 0);
    }
    return applied;
}

/* From now on, the calls on this device are dispatched as under `switchpoint run`. Where that
 * cannot be done, as without SWITCHPOINT_IMPLEMENTATION, it overrides the tuned kernels that are
 * right for every call. Pass SWITCHPOINT_DEVICE, unless the defaults for other devices rest on more
 * results than CLBlast's own. Returns the number of kernels, counting each T as one, or CLBlast's
 * negative status. */
SP_SMALL static inline int switchpoint_apply(cl_device_id device, int level) {
    int applied = sp_apply_tables(device);
    return level > SWITCHPOINT_DEVICE ? sp_apply_defaults(device, level, applied) : applied;
}

enum { SWITCHPOINT_STOCK, SWITCHPOINT_KERNELS, SWITCHPOINT_DISPATCHED };

/* What the implementation gives the calls in that precision: nothing, the kernels that are right
 * for every call, or all of the device's table. */
static inline int switchpoint_mode(cl_device_id device, int precision) {
    const sp_entries *entries = sp_entries_linked();
    return entries ? entries->mode(device, precision) : (int)SWITCHPOINT_STOCK;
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
        SP_WRAPPER_BODY(CLBlastStatusCode, prefix##name, P, T, R, PARAMETERS, ours)
SP_ALL_C_ROUTINES(SP_WRAP_C)

static inline CLBlastStatusCode
sp_CLBlastOverrideParameters(cl_device_id device, const char *kernel, CLBlastPrecision precision,
                             size_t count, const char **names, const size_t *values) {
    CLBlastStatusCode code =
        CLBlastOverrideParameters(device, kernel, precision, count, names, values);
    sp_note_override((int)code, device, (int)precision, kernel);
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
        SP_WRAPPER_BODY(StatusCode, own, P, T, R, PARAMETERS, ours)                                \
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
