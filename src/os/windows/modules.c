/* Looking through the loaded modules, and loading one into another process. */
#include "os/modules.h"

#include "os/windows/win.h"

#include <string.h>
#include <wchar.h>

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

const void *sp_os_module_with(const char *import, const char *text, const void *after) {
    HMODULE modules[SP_WINDOWS_MODULES_MAX];
    for (size_t i = 0, count = sp_windows_modules(modules); i < count; i++) {
        const char *base = (const char *)modules[i];
        bool imports = !after && sp_windows_import(modules[i], import);
        if (after && modules[i] == sp_windows_module_at(after))
            after = NULL;
        const IMAGE_NT_HEADERS *headers =
            (const void *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
        const IMAGE_SECTION_HEADER *section = IMAGE_FIRST_SECTION(headers);
        for (WORD left = headers->FileHeader.NumberOfSections; imports && left--; section++) {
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
