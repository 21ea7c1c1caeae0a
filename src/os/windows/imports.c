/* A module calls an import through a slot, which its import directory names. */
#include "os/windows/pe.h"

#include <psapi.h>
#include <string.h>

static const char sp_windows_here = 0;

SP_LINKAGE size_t sp_windows_modules(HMODULE modules[SP_WINDOWS_MODULES_MAX]) {
    DWORD size = 0, room = SP_WINDOWS_MODULES_MAX * sizeof(HMODULE);
    K32EnumProcessModules(GetCurrentProcess(), modules, room, &size);
    return (size < room ? size : room) / sizeof(HMODULE);
}

SP_LINKAGE HMODULE sp_windows_module_at(const void *address) {
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       (LPCWSTR)address, &module);
    return module;
}

SP_LINKAGE void sp_windows_patch_imports(HMODULE module, sp_os_replacer *replace, void *context) {
    char *base = (char *)module;
#define SP_WINDOWS_AT(type, offset) ((type *)(void *)(base + (offset)))
    const IMAGE_NT_HEADERS *headers =
        SP_WINDOWS_AT(IMAGE_NT_HEADERS, SP_WINDOWS_AT(IMAGE_DOS_HEADER, 0)->e_lfanew);
    DWORD at = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *from = SP_WINDOWS_AT(IMAGE_IMPORT_DESCRIPTOR, at);
         at && from->Name; from++) {
        const IMAGE_THUNK_DATA *names = SP_WINDOWS_AT(IMAGE_THUNK_DATA, from->OriginalFirstThunk);
        void **slots = SP_WINDOWS_AT(void *, from->FirstThunk);
        for (size_t i = 0; from->OriginalFirstThunk && names[i].u1.AddressOfData; i++) {
            if (IMAGE_SNAP_BY_ORDINAL(names[i].u1.Ordinal))
                continue;
            const IMAGE_IMPORT_BY_NAME *named =
                SP_WINDOWS_AT(IMAGE_IMPORT_BY_NAME, names[i].u1.AddressOfData);
            void *hook = replace(context, (const char *)named->Name, slots[i]);
            DWORD before;
            if (!hook || hook == slots[i] ||
                !VirtualProtect(&slots[i], sizeof *slots, PAGE_EXECUTE_READWRITE, &before))
                continue;
            slots[i] = hook;
            VirtualProtect(&slots[i], sizeof *slots, before, &before);
        }
    }
}

SP_LINKAGE void sp_os_patch_imports(const void *address, sp_os_replacer *replace, void *context) {
    HMODULE modules[SP_WINDOWS_MODULES_MAX], own;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (LPCWSTR)(const void *)&sp_windows_here, &own);
    for (size_t i = 0, count = sp_windows_modules(modules); i < count; i++)
        if (!address || modules[i] == sp_windows_module_at(address))
            sp_windows_patch_imports(modules[i], replace, context);
}

typedef struct sp_windows_sought {
    const char *name;
    void *function;
} sp_windows_sought;

static void *sp_windows_note(void *context, const char *name, void *bound) {
    sp_windows_sought *sought = (sp_windows_sought *)context;
    if (strcmp(name, sought->name) == 0)
        sought->function = bound;
    return NULL;
}

SP_LINKAGE void *sp_windows_import(HMODULE module, const char *name) {
    sp_windows_sought sought = {name, NULL};
    sp_windows_patch_imports(module, sp_windows_note, &sought);
    return sought.function;
}

SP_LINKAGE bool sp_os_imports(const char *name) {
    return sp_windows_import(sp_windows_module_at(&sp_windows_here), name) != NULL;
}

SP_LINKAGE void *sp_os_definition(const char *name, void *address) {
    void *imported = sp_windows_import(sp_windows_module_at(&sp_windows_here), name);
    return imported ? imported : address;
}
