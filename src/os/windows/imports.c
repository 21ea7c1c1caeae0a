/* The loaded modules, and the tables through which they call each other. */
#include "os/imports.h"

#include "os/windows/win.h"

#include <psapi.h>
#include <string.h>
#include <wchar.h>

size_t sp_windows_modules(HMODULE modules[SP_WINDOWS_MODULES_MAX]) {
    DWORD size = 0, room = SP_WINDOWS_MODULES_MAX * sizeof(HMODULE);
    K32EnumProcessModules(GetCurrentProcess(), modules, room, &size);
    return (size < room ? size : room) / sizeof(HMODULE);
}

HMODULE sp_windows_module_at(const void *address) {
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       address, &module);
    return module;
}

/* The modules come in the order of their loading, so the OpenCL loader comes before its drivers. */
void *sp_windows_find_export(const char *name) {
    static const char here;
    HMODULE modules[SP_WINDOWS_MODULES_MAX], own = sp_windows_module_at(&here);
    for (size_t i = 1, count = sp_windows_modules(modules); i < count; i++) {
        FARPROC found = modules[i] == own ? NULL : GetProcAddress(modules[i], name);
        if (found)
            return __extension__(void *) found;
    }
    return NULL;
}

void sp_windows_patch_imports(HMODULE module,
                              void *(*replace)(void *context, const char *name, void *bound),
                              void *context) {
    char *base = (char *)module;
    const IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)module)->e_lfanew);
    DWORD at = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *from = (void *)(base + at); at && from->Name; from++) {
        const IMAGE_THUNK_DATA *names = (void *)(base + from->OriginalFirstThunk);
        void **slots = (void *)(base + from->FirstThunk);
        for (size_t i = 0; from->OriginalFirstThunk && names[i].u1.AddressOfData; i++) {
            if (IMAGE_SNAP_BY_ORDINAL(names[i].u1.Ordinal))
                continue;
            const IMAGE_IMPORT_BY_NAME *named = (void *)(base + names[i].u1.AddressOfData);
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

void sp_os_patch_imports(const void *address, sp_os_replacer *replace, void *context) {
    static const char here;
    HMODULE modules[SP_WINDOWS_MODULES_MAX], own;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const void *)&here, &own);
    for (size_t i = 0, count = sp_windows_modules(modules); i < count; i++)
        if (!address || modules[i] == sp_windows_module_at(address))
            sp_windows_patch_imports(modules[i], replace, context);
}

/* Sets the name that is sought to NULL once it has been seen. */
static void *note_import(void *context, const char *name, void *bound) {
    const char **sought = context;
    (void)bound;
    if (*sought && strcmp(name, *sought) == 0)
        *sought = NULL;
    return NULL;
}

const void *sp_os_module_with(const char *import, const char *text, const void *after) {
    HMODULE modules[SP_WINDOWS_MODULES_MAX];
    for (size_t i = 0, count = sp_windows_modules(modules); i < count; i++) {
        const char *sought = import, *base = (const char *)modules[i];
        if (!after)
            sp_windows_patch_imports(modules[i], note_import, &sought);
        else if (modules[i] == sp_windows_module_at(after))
            after = NULL;
        const IMAGE_NT_HEADERS *headers =
            (const void *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
        const IMAGE_SECTION_HEADER *section = IMAGE_FIRST_SECTION(headers);
        for (WORD left = headers->FileHeader.NumberOfSections; !sought && left--; section++) {
            const void *found = section->Characteristics & IMAGE_SCN_MEM_READ
                                    ? memmem(base + section->VirtualAddress,
                                             section->Misc.VirtualSize, text, strlen(text))
                                    : NULL;
            if (found)
                return found;
        }
    }
    return NULL;
}

/* kernel32 has one address in all processes of one architecture. */
bool sp_windows_inject(const PROCESS_INFORMATION *process, const wchar_t *library) {
    BOOL narrow = FALSE;
    size_t size = (wcslen(library) + 1) * sizeof *library;
    if (IsWow64Process(process->hProcess, &narrow) && narrow)
        return false;
    void *copy = VirtualAllocEx(process->hProcess, NULL, size, MEM_COMMIT, PAGE_READWRITE);
    FARPROC load = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "LoadLibraryW");
    return copy && WriteProcessMemory(process->hProcess, copy, library, size, NULL) &&
           QueueUserAPC((PAPCFUNC)(void (*)(void))load, process->hThread, (ULONG_PTR)copy);
}
