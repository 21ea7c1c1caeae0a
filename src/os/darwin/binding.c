/* dyld has bound each hook's original already, in the pairs of os/hook.h. */
#include "os/binding.h"

#include "os/library.h"

#include <dlfcn.h>
#include <mach-o/getsect.h>
#include <stdlib.h>

sp_os_module sp_os_module_at(const void *address) {
    Dl_info found;
    unsigned long size = 1;
    if (!dladdr(address, &found) || !getsegmentdata(found.dli_fbase, "__TEXT", &size))
        return (sp_os_module){"", (uintptr_t)address, (uintptr_t)address + 1, 0};
    return (sp_os_module){found.dli_fname, (uintptr_t)found.dli_fbase,
                          (uintptr_t)found.dli_fbase + size, 0};
}

bool sp_os_module_keep(const void *address) {
    return sp_os_library_at(address) != NULL;
}

/* dlsym answers with the hook, if there is one. */
static void *original_of(void *symbol) {
    static const char here;
    Dl_info own;
    unsigned long size = 0;
    void *const *pairs = dladdr(&here, &own)
                             ? (void *)getsectiondata(own.dli_fbase, "__DATA", "__interpose", &size)
                             : NULL;
    for (size_t i = 0; pairs && i + 1 < size / sizeof *pairs; i += 2)
        if (pairs[i] == symbol)
            return pairs[i + 1];
    return symbol;
}

void *sp_os_module_symbol(const sp_os_module *module, const char *name) {
    void *symbol = original_of(sp_os_library_symbol(sp_os_library_at((void *)module->start), name));
    return sp_os_module_has(module, symbol) ? symbol : NULL;
}

void *sp_os_bind(sp_os_bindings *known, const char *name, const void *caller) {
    const sp_os_binding *old = *known;
    if (old)
        return old->function;
    void *function = original_of(dlsym(RTLD_DEFAULT, name));
    function =
        function ? function : original_of(sp_os_library_symbol(sp_os_library_at(caller), name));
    sp_os_binding *added = function ? calloc(1, sizeof *added) : NULL;
    if (added) {
        added->function = function;
        *known = added;
    }
    return function;
}
