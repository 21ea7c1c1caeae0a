/* Finding the function that a caller would have reached without this library. A program may have
 * its OpenCL loader and its CLBlast under any name, inside another library, or out of the global
 * search order, so nothing is looked for by file name and nothing is ever loaded. */
#ifndef SP_PRELOAD_BINDING_H
#define SP_PRELOAD_BINDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The program or one of its shared libraries. */
typedef struct preload_module {
    const char *path; /* empty for the program */
    uintptr_t start, end;
    size_t order; /* of loading */
} preload_module;

/* An address outside every module, as in generated code, is a module of one byte. */
preload_module preload_module_at(const void *address);
bool preload_module_has(const preload_module *module, const void *address);
/* Keeps the module with this address loaded until the process ends. */
bool preload_module_keep(const void *address);
/* The module's own definition of a symbol, and not one of its dependencies'. NULL if it has none.
 */
void *preload_module_symbol(const preload_module *module, const char *name);

typedef struct preload_binding {
    const struct preload_binding *next;
    void *function;
    preload_module caller;
    bool lasting;               /* the function is global, and stays loaded */
    unsigned long long unloads; /* how many modules had been unloaded when this was found */
} preload_binding;

/* What has been found for one symbol. It starts as NULL. */
typedef const preload_binding *_Atomic preload_bindings;

/* `caller` is any address in the calling module. NULL if no loaded module has the symbol. */
void *preload_bind(preload_bindings *known, const char *name, const void *caller);

/* In a hook, the function that it stands in for. */
#define PRELOAD_NEXT(hook, known, name)                                                            \
    (__extension__(__typeof__(hook) *) preload_bind(known, name, __builtin_return_address(0)))
#define PRELOAD_ADDRESS(function) (__extension__(const void *)(function))

#endif
