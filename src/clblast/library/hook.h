/* The hooks on CLBlast's routines. The preloaded library exports them under CLBlast's names. The C
 * library is built with SP_HOOKS_IMPORTS, and points the program's imports at them. */
#ifndef SP_CLBLAST_LIBRARY_HOOK_H
#define SP_CLBLAST_LIBRARY_HOOK_H

#include "clblast/library/arguments.h"
#include "os/binding.h"
#include "os/hook.h"
#include "runtime/dispatch.h"

typedef struct sp_hooked_call {
    sp_call_arguments given;
    const char *name; /* CLBlast's, for a routine that is not the same as ours */
    sp_dispatch dispatch;
    const void *caller;
    /* If another copy of CLBlast makes the call on a variant, `in_lane` is its function of this
     * symbol. The hook keeps that in `stand_in`. */
    const char *symbol;
    void **stand_in, *in_lane;
    /* While recording: the call as it was made, its entry, and what times it, if anything does. */
    bool recorded;
    sp_problem exact;
    size_t at;
    struct preload_stopwatch *watch;
} sp_hooked_call;

/* Each of the two libraries defines these. `next` is the function that will make the call. */
sp_runner *sp_hook_enter(sp_hooked_call *call, const void *next);
void sp_hook_leave(sp_hooked_call *call);
/* Gives the site its runner, as a first call would. `caller` has called `next`. */
void sp_hook_prepare(sp_site *site, const void *caller, const void *next);

#ifdef SP_HOOKS_IMPORTS
typedef struct sp_import_hook {
    const char *symbol;
    void *hook, *original;
} sp_import_hook;

/* Each file of hooks lists them, up to a NULL. A name has 1 for the C++ interface and 0 for the C
 * one, and then the precision. */
typedef sp_import_hook *const sp_hook_list[];
extern sp_hook_list sp_override_hooks;
extern sp_hook_list sp_hooks_016, sp_hooks_032, sp_hooks_064, sp_hooks_03232, sp_hooks_06464;
extern sp_hook_list sp_hooks_116, sp_hooks_132, sp_hooks_164, sp_hooks_13232, sp_hooks_16464;

/* SP_HOOK(type, name, "symbol", (parameters)) goes before a hook's body, in which SP_HOOKED(name,
 * "symbol") is the function that it stands in for. */
#define SP_HOOK(type, name, symbol, parameters)                                                    \
    static type name parameters;                                                                   \
    static sp_import_hook name##_import = {symbol, __extension__(void *)(name), NULL};             \
    static type name parameters
#define SP_HOOKED(name, symbol) (__extension__(__typeof__(name) *) name##_import.original)
#define SP_LISTED(name) SP_IMPORT_OF(name)
#define SP_IMPORT_OF(name) (&name##_import)
#else
#define SP_HOOK(type, name, symbol, parameters)                                                    \
    static sp_os_bindings name##_bindings;                                                         \
    SP_OS_HOOK(type, name, symbol, parameters)
#define SP_HOOKED(name, symbol)                                                                    \
    (__extension__(__typeof__(name) *)                                                             \
         sp_os_bind(&name##_bindings, symbol, __builtin_return_address(0)))
#endif

#endif
