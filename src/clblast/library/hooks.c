/* The build compiles this file once for each precision and for each of the C and C++ interfaces. */
#include "clblast/library/hook.h"
#include "clblast/library/mangling.h"
#include "runtime/interface.h"
#include "runtime/signatures.h"

#define JOIN(a, b, c, d) a##b##_##c##d
#define NAME(a, b, c, d) JOIN(a, b, c, d)
#define ROUTINES_OF(precision) SP_ROUTINES_##precision
#define ROUTINES(precision) ROUTINES_OF(precision)

/* std::complex is passed as C passes its complex types. */
#if SP_FOR_CXX
#define SYMBOL(prefix, name, Name) MANGLED_##Name
#define FOR_EACH(E)                                                                                \
    ROUTINES(SP_FOR_PRECISION)(E, SP_NOT_WANTED, E, NAME(COMPLEX, , , SP_FOR_PRECISION))
#define COMPLEX_3232 float _Complex
#define COMPLEX_6464 double _Complex
#else
#define SYMBOL(prefix, name, Name) #prefix #name
#define FOR_EACH(E) ROUTINES(SP_FOR_PRECISION)(E, E, E, NAME(COMPLEX, , , SP_FOR_PRECISION))
#define COMPLEX_3232 cl_float2
#define COMPLEX_6464 cl_double2
#endif

#define DEFINE_HOOK(hook, linked_as, P, T, R, text, PARAMETERS, ours, how_alike)                   \
    SP_HOOK(int, hook, linked_as, (PARAMETERS(SP_DECLARE, SP_DECLARE_LAST, T, R))) {               \
        __typeof__(hook) *next = SP_HOOKED(hook, linked_as);                                       \
        if (!next || sp_dispatch_is_nested())                                                      \
            return next ? next(PARAMETERS(SP_PASS, SP_PASS_LAST, T, R)) : CLBlastNotImplemented;   \
        static void *stand_in;                                                                     \
        sp_hooked_call call = {.given = {.routine = (ours),                                        \
                                         .likeness = (how_alike),                                  \
                                         .batch = 1,                                               \
                                         .gemm.precision = (P)},                                   \
                               .name = (text),                                                     \
                               .caller = __builtin_return_address(0),                              \
                               .symbol = (linked_as),                                              \
                               .stand_in = &stand_in};                                             \
        PARAMETERS(call.SP_STORE, call.SP_STORE, T, R)                                             \
        sp_runner *runner = sp_hook_enter(&call, __extension__(const void *) next);                \
        if (sp_dispatch_begin(&call.dispatch, runner, &call.given))                                \
            do                                                                                     \
                call.dispatch.status = (call.in_lane && call.dispatch.variant >= 0                 \
                                            ? __extension__(__typeof__(next)) call.in_lane         \
                                            : next)(PARAMETERS(SP_PASS, SP_PASS_LAST, T, R));      \
            while (sp_dispatch_again(&call.dispatch));                                             \
        sp_hook_leave(&call);                                                                      \
        return call.dispatch.status;                                                               \
    }
#define HOOK_OF(name) NAME(hook_, name, SP_FOR_CXX, SP_FOR_PRECISION)
#define ENTRY(P, T, R, prefix, name, Name, PARAMETERS, ours, how_alike)                            \
    DEFINE_HOOK(HOOK_OF(name), SYMBOL(prefix, name, Name), P, T, R, #name, PARAMETERS, ours,       \
                how_alike)
FOR_EACH(ENTRY)

#ifdef SP_HOOKS_IMPORTS
#define LISTED(P, T, R, prefix, name, ...) SP_LISTED(HOOK_OF(name)),
sp_import_hook *const NAME(sp_, hooks, SP_FOR_CXX, SP_FOR_PRECISION)[] = {FOR_EACH(LISTED) NULL};
#endif
