/* Finding the function that a caller would have reached without this library. A program may have
 * its OpenCL loader and its CLBlast under any name, inside another library, or out of the global
 * search order, so nothing is looked for by file name and nothing is ever loaded. */
#ifndef SP_OS_BINDING_H
#define SP_OS_BINDING_H

#include "os/imports.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The program or one of its shared libraries. */
typedef struct sp_os_module {
    const char *path; /* empty for the program */
    uintptr_t start, end;
    size_t order; /* of loading */
} sp_os_module;

/* An address outside every module, as in generated code, is a module of one byte. */
sp_os_module sp_os_module_at(const void *address);
static inline bool sp_os_module_has(const sp_os_module *module, const void *address) {
    return (uintptr_t)address >= module->start && (uintptr_t)address < module->end;
}
/* Whether the module with this address was loaded when the process started. */
bool sp_os_module_came_at_start(const void *address);
/* Loads a library whose symbols are apart from all others, even those that C++ keeps unique, and
 * calls `replace` with its imports. Returns NULL where the system cannot do that. */
void *sp_os_library_open_apart(const char *file, sp_os_replacer *replace, void *context);
/* Keeps the module with this address loaded until the process ends. */
bool sp_os_module_keep(const void *address);
/* The module's own definition of a symbol, and not one of its dependencies'. NULL if it has none.
 */
void *sp_os_module_symbol(const sp_os_module *module, const char *name);

typedef struct sp_os_binding {
    const struct sp_os_binding *next;
    void *function;
    sp_os_module caller;
    bool lasting;               /* the function is global, and stays loaded */
    unsigned long long unloads; /* how many modules had been unloaded when this was found */
} sp_os_binding;

/* What has been found for one symbol. It starts as NULL. */
typedef const sp_os_binding *_Atomic sp_os_bindings;

/* `caller` is any address in the calling module. NULL if no loaded module has the symbol. */
void *sp_os_bind(sp_os_bindings *known, const char *name, const void *caller);

#endif
