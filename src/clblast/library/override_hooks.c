/* The hooks on CLBlast's functions that compute nothing. A program's own overrides go to the real
 * id, and the routines that they concern follow them there. Its caches include the runtime's. */
#include "clblast/library/hook.h"
#include "os/platform.h"
#include "runtime/compile.h"

SP_HOOK(CLBlastStatusCode, override_from_c, "CLBlastOverrideParameters",
        (cl_device_id device, const char *kernel, CLBlastPrecision precision, size_t count,
         const char **names, const size_t *values)) {
    __typeof__(override_from_c) *next = SP_HOOKED(override_from_c, "CLBlastOverrideParameters");
    sp_thread *thread = sp_this_thread();
    thread->nested_calls++;
    CLBlastStatusCode code =
        next ? next(device, kernel, precision, count, names, values) : CLBlastNotImplemented;
    if (--thread->nested_calls == 0 && code == CLBlastSuccess)
        sp_site_yield(device, (int)precision, kernel);
    return code;
}

#define Z SP_MANGLED_SIZE
#define NAME_OVERRIDE                                                                              \
    "_ZN7clblast18OverrideParametersEP13_cl_device_idRKNSt7__cxx1112basic_stringIcSt11char_"       \
    "traitsIcESaIcEEENS_9PrecisionERKSt13unordered_mapIS7_" Z                                      \
    "St4hashIS7_ESt8equal_toIS7_ESaISt4pairIS8_" Z "EEE"

/* The kernel's name is in a std::string, which only its own C++ library can read. */
SP_HOOK(int, override_from_cxx, NAME_OVERRIDE,
        (cl_device_id device, const void *kernel, int precision, const void *parameters)) {
    __typeof__(override_from_cxx) *next = SP_HOOKED(override_from_cxx, NAME_OVERRIDE);
    int code = next ? next(device, kernel, precision, parameters) : CLBlastNotImplemented;
    if (sp_this_thread()->nested_calls == 0 && code == CLBlastSuccess)
        sp_site_yield(device, precision, NULL);
    return code;
}

#define CLEAR_HOOK(name, symbol)                                                                   \
    SP_HOOK(int, name, symbol, (void)) {                                                           \
        __typeof__(name) *next = SP_HOOKED(name, symbol);                                          \
        sp_clear_caches();                                                                         \
        return next ? next() : CLBlastNotImplemented;                                              \
    }
CLEAR_HOOK(clear_from_c, "CLBlastClearCache")
CLEAR_HOOK(clear_from_cxx, "_ZN7clblast10ClearCacheEv")

/* The C interface calls the C++ one, which must not do it all again. */
static int fill(int (*next)(cl_device_id), cl_device_id device, const void *caller) {
    sp_this_thread()->nested_calls++;
    int code = next ? next(device) : CLBlastNotImplemented;
    if (--sp_this_thread()->nested_calls > 0 || code != CLBlastSuccess)
        return code;
    for (uint32_t precision = SP_SINGLE; precision < SP_PRECISIONS; precision++) {
        sp_site *site = sp_site_of(device, precision);
        if (site)
            sp_hook_prepare(site, caller, __extension__(const void *) next);
        sp_site_fill_cache(site);
    }
    return code;
}

#define FILL_HOOK(name, symbol)                                                                    \
    SP_HOOK(int, name, symbol, (cl_device_id device)) {                                            \
        return fill(SP_HOOKED(name, symbol), device, __builtin_return_address(0));                 \
    }
FILL_HOOK(fill_from_c, "CLBlastFillCache")
FILL_HOOK(fill_from_cxx, "_ZN7clblast9FillCacheEP13_cl_device_id")

#ifdef SP_HOOKS_IMPORTS
sp_import_hook *const sp_override_hooks[] = {SP_LISTED(override_from_c),
                                             SP_LISTED(override_from_cxx),
                                             SP_LISTED(clear_from_c),
                                             SP_LISTED(clear_from_cxx),
                                             SP_LISTED(fill_from_c),
                                             SP_LISTED(fill_from_cxx),
                                             NULL};
#endif
