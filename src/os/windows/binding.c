/* A process has one CLBlast here: the first module that exports its routines. */
#include "os/binding.h"

#include "os/library.h"
#include "os/windows/win.h"

#include <string.h>

sp_os_module sp_os_module_at(const void *address) {
    static _Thread_local char paths[4][PATH_MAX];
    static _Thread_local size_t turn;
    HMODULE module = sp_windows_module_at(address);
    if (!module)
        return (sp_os_module){"", (uintptr_t)address, (uintptr_t)address + 1, 0};
    const IMAGE_NT_HEADERS *headers =
        (void *)((char *)module + ((IMAGE_DOS_HEADER *)module)->e_lfanew);
    char *path = paths[turn++ % ARRAYSIZE(paths)];
    sp_wide wide;
    if (!GetModuleFileNameW(module, wide.text, PATH_MAX) ||
        !sp_windows_narrow_path(wide.text, path))
        *path = '\0';
    return (sp_os_module){path, (uintptr_t)module,
                          (uintptr_t)module + headers->OptionalHeader.SizeOfImage, 0};
}

bool sp_os_module_keep(const void *address) {
    HMODULE module;
    return GetModuleHandleExW(
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, address, &module);
}

static HMODULE first_modules[SP_WINDOWS_MODULES_MAX];
static size_t modules_at_start;

__attribute__((constructor)) static void list_modules(void) {
    modules_at_start = sp_windows_modules(first_modules);
}

bool sp_os_module_came_at_start(const void *address) {
    for (size_t i = 0; i < modules_at_start; i++)
        if (first_modules[i] == sp_windows_module_at(address))
            return true;
    return false;
}

/* A DLL that has CLBlast inside it calls that copy directly, so its calls are never seen. */
void *sp_os_library_open_apart(const char *file, sp_os_replacer *replace, void *context) {
    (void)file, (void)replace, (void)context;
    return NULL;
}

void *sp_os_module_symbol(const sp_os_module *module, const char *name) {
    return sp_os_library_symbol(sp_windows_module_at((void *)module->start), name);
}

void *sp_os_bind(sp_os_bindings *known, const char *name, const void *caller) {
    (void)caller;
    const sp_os_binding *old = *known;
    if (old)
        return old->function;
    void *function = sp_windows_find_export(name);
    sp_os_binding *added =
        function && sp_os_module_keep(function) ? calloc(1, sizeof *added) : NULL;
    if (added) {
        added->function = function;
        *known = added;
    }
    return function;
}
