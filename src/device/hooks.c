/* The build compiles this file once for each precision and for each of the C and C++ interfaces. */
#include "device/hook.h"
#include "device/signatures.h"

#if SP_FOR_CXX
#define SYMBOL(c, cxx) cxx
#else
#define SYMBOL(c, cxx) c
#endif
#define JOIN(name, precision, cxx) hook_##name##_##precision##_##cxx
#define EXPAND_AND_JOIN(name, precision, cxx) JOIN(name, precision, cxx)
#define STORE(type, name, assignment) call.given.assignment;

#define DEFINE_HOOK(hook, text, PARAMETERS, ours, how_alike, symbol)                               \
    SP_HOOK(int, hook, symbol, (PARAMETERS(SP_DECLARE, SP_DECLARE_LAST))) {                        \
        __typeof__(hook) *next = SP_HOOKED(hook, symbol);                                          \
        if (!next || sp_dispatch_is_nested())                                                      \
            return next ? next(PARAMETERS(SP_PASS, SP_PASS_LAST)) : CLBlastNotImplemented;         \
        sp_hooked_call call = {                                                                    \
            .given = {.routine = (ours), .batch = 1, .gemm.precision = PRECISION},                 \
            .name = (text),                                                                        \
            .likeness = (how_alike)};                                                              \
        PARAMETERS(STORE, STORE)                                                                   \
        sp_runner *runner = sp_hook_enter(&call, __extension__(const void *) next);                \
        if (sp_dispatch_begin(&call.dispatch, runner, &call.given))                                \
            do                                                                                     \
                call.dispatch.status = next(PARAMETERS(SP_PASS, SP_PASS_LAST));                    \
            while (sp_dispatch_again(&call.dispatch));                                             \
        sp_hook_leave(&call);                                                                      \
        return call.dispatch.status;                                                               \
    }
#define SP_ENTRY(name, PARAMETERS, ours, how_alike, c, cxx)                                        \
    DEFINE_HOOK(EXPAND_AND_JOIN(name, SP_FOR_PRECISION, SP_FOR_CXX), #name, PARAMETERS, ours,      \
                how_alike, SYMBOL(c, cxx))

#include "device/interface.h"
