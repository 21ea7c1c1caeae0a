#include "os/library.h"

#include "os/file.h"
#include "os/windows/win.h"

#include <string.h>
#include <wchar.h>

/* A library that is named by its path finds its own dependencies beside it. */
void *sp_os_library_open(const char *file) {
    sp_wide named = sp_windows_widen(file), full;
    bool placed = strpbrk(file, "/\\") && GetFullPathNameW(named.text, PATH_MAX, full.text, NULL);
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE library = LoadLibraryExW(placed ? full.text : named.text, NULL,
                                     placed ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
    DWORD error = GetLastError();
    SetThreadErrorMode(mode, NULL);
    SetLastError(error);
    return library;
}

const char *sp_os_library_error(void) {
    static _Thread_local char text[128];
    DWORD error = GetLastError();
    if (error == ERROR_MOD_NOT_FOUND)
        return "the file, or a library that it needs, was not found";
    if (error == ERROR_BAD_EXE_FORMAT)
        return "it is no library, or one for another architecture";
    snprintf(text, sizeof text, "Windows error %lu", error);
    return text;
}

void *sp_os_library_symbol(void *library, const char *name) {
    return library ? __extension__(void *) GetProcAddress(library, name) : NULL;
}

void *sp_os_global_symbol(const char *name) {
    return sp_windows_find_export(name);
}

void *sp_os_library_at(const void *address) {
    return sp_windows_module_at(address);
}

bool sp_os_same_library(const void *a, const void *b) {
    return a && b && sp_windows_module_at(a) == sp_windows_module_at(b);
}

bool sp_os_library_file(const void *address, char path[PATH_MAX]) {
    sp_wide wide;
    char named[PATH_MAX];
    HMODULE module = sp_windows_module_at(address);
    return module && GetModuleFileNameW(module, wide.text, PATH_MAX) &&
           sp_windows_narrow_path(wide.text, named) && sp_os_real_path(named, path);
}
