/* CLBlast's routines, interposed. The build compiles this file once for each precision and for each
 * of the C and C++ interfaces. */
#include "device/signatures.h"
#include "preload/preload.h"

#if SP_FOR_CXX
#define SYMBOL(c, cxx) cxx
#else
#define SYMBOL(c, cxx) c
#endif
#define JOIN(name, precision, cxx) hook_##name##_##precision##_##cxx
#define EXPAND_AND_JOIN(name, precision, cxx) JOIN(name, precision, cxx)
#define STORE(type, name, assignment) call.given.assignment;

#define DEFINE_HOOK(hook, text, PARAMETERS, ours, how_alike, symbol)                               \
    SP_OS_HOOK(int, hook, symbol, (PARAMETERS(SP_DECLARE, SP_DECLARE_LAST))) {                     \
        static sp_os_bindings real;                                                                \
        __typeof__(hook) *next = PRELOAD_NEXT(hook, &real, symbol);                                \
        preload_call call = {.given = {.routine = (ours),                                          \
                                       .name = (text),                                             \
                                       .likeness = (how_alike),                                    \
                                       .batch = 1,                                                 \
                                       .gemm.precision = PRECISION}};                              \
        PARAMETERS(STORE, STORE)                                                                   \
        preload_enter(&call, PRELOAD_ADDRESS(next));                                               \
        return preload_leave(&call,                                                                \
                             call.done ? call.status : next(PARAMETERS(SP_PASS, SP_PASS_LAST)));   \
    }
#define SP_ENTRY(name, PARAMETERS, ours, how_alike, c, cxx)                                        \
    DEFINE_HOOK(EXPAND_AND_JOIN(name, SP_FOR_PRECISION, SP_FOR_CXX), #name, PARAMETERS, ours,      \
                how_alike, SYMBOL(c, cxx))

#include "device/interface.h"
