/* What LD_PRELOAD does elsewhere. Once this library is in a process, each import of a function that
 * it exports is pointed at that export. The same happens to modules that are loaded later, to
 * addresses that the program asks for, and to the processes that it starts. Windows's own modules
 * are left alone, and no file changes. */
#include "os/imports.h"
#include "os/modules.h"
#include "os/windows/win.h"

#include <string.h>
#include <wchar.h>

static HMODULE own;

#define ADDRESS(function) (__extension__(void *)(function))

static bool is_hooked(const char *name) {
    return GetProcAddress(own, name) != NULL;
}

static void *replacement(void *unused, const char *name, void *bound);

static void patch_all(void) {
    /* Two threads must not change and restore the protection of one page at once. */
    static SRWLOCK patching = SRWLOCK_INIT;
    DWORD error = GetLastError();
    HMODULE modules[SP_WINDOWS_MODULES_MAX];
    sp_wide system, path;
    UINT length = GetWindowsDirectoryW(system.text, PATH_MAX - 1);
    system.text[length++] = L'\\';
    /* A thread that waited here could hold the loader's lock, which the other one needs. */
    bool locked = TryAcquireSRWLockExclusive(&patching);
    for (int naps = 0; !locked && naps < 200; naps++, Sleep(1))
        locked = TryAcquireSRWLockExclusive(&patching);
    for (size_t i = 0, count = locked ? sp_windows_modules(modules) : 0; i < count; i++)
        if (modules[i] != own && GetModuleFileNameW(modules[i], path.text, PATH_MAX) &&
            (i == 0 || _wcsnicmp(path.text, system.text, length) != 0))
            sp_windows_patch_imports(modules[i], replacement, NULL);
    if (locked)
        ReleaseSRWLockExclusive(&patching);
    SetLastError(error);
}

static HMODULE patched(HMODULE loaded) {
    if (loaded)
        patch_all();
    return loaded;
}

static HMODULE WINAPI load_narrow(LPCSTR file) {
    return patched(LoadLibraryA(file));
}

static HMODULE WINAPI load_wide(LPCWSTR file) {
    return patched(LoadLibraryW(file));
}

static HMODULE WINAPI load_narrow_with(LPCSTR file, HANDLE reserved, DWORD flags) {
    return patched(LoadLibraryExA(file, reserved, flags));
}

static HMODULE WINAPI load_wide_with(LPCWSTR file, HANDLE reserved, DWORD flags) {
    return patched(LoadLibraryExW(file, reserved, flags));
}

static FARPROC WINAPI find_address(HMODULE module, LPCSTR name) {
    FARPROC found = GetProcAddress(module, name);
    void *hook = found && !IS_INTRESOURCE(name) ? replacement(NULL, name, ADDRESS(found)) : NULL;
    return hook ? __extension__(FARPROC) hook : found;
}

static BOOL followed(BOOL started, DWORD flags, const PROCESS_INFORMATION *process) {
    sp_wide library;
    if (started && GetModuleFileNameW(own, library.text, PATH_MAX))
        sp_windows_inject(process, library.text);
    if (started && !(flags & CREATE_SUSPENDED))
        ResumeThread(process->hThread);
    return started;
}

static BOOL WINAPI create_narrow(LPCSTR file, LPSTR line, LPSECURITY_ATTRIBUTES of_process,
                                 LPSECURITY_ATTRIBUTES of_thread, BOOL inherits, DWORD flags,
                                 LPVOID environment, LPCSTR folder, LPSTARTUPINFOA start,
                                 LPPROCESS_INFORMATION process) {
    return followed(CreateProcessA(file, line, of_process, of_thread, inherits,
                                   flags | CREATE_SUSPENDED, environment, folder, start, process),
                    flags, process);
}

static BOOL WINAPI create_wide(LPCWSTR file, LPWSTR line, LPSECURITY_ATTRIBUTES of_process,
                               LPSECURITY_ATTRIBUTES of_thread, BOOL inherits, DWORD flags,
                               LPVOID environment, LPCWSTR folder, LPSTARTUPINFOW start,
                               LPPROCESS_INFORMATION process) {
    return followed(CreateProcessW(file, line, of_process, of_thread, inherits,
                                   flags | CREATE_SUSPENDED, environment, folder, start, process),
                    flags, process);
}

/* A hook calls the first module that has its function, so only what is bound to that is replaced.
 */
static void *replacement(void *unused, const char *name, void *bound) {
    (void)unused;
    static const struct {
        const char *name;
        void (*hook)(void);
    } of_windows[] = {{"LoadLibraryA", (void (*)(void))load_narrow},
                      {"LoadLibraryW", (void (*)(void))load_wide},
                      {"LoadLibraryExA", (void (*)(void))load_narrow_with},
                      {"LoadLibraryExW", (void (*)(void))load_wide_with},
                      {"GetProcAddress", (void (*)(void))find_address},
                      {"CreateProcessA", (void (*)(void))create_narrow},
                      {"CreateProcessW", (void (*)(void))create_wide}};
    for (size_t i = 0; i < ARRAYSIZE(of_windows); i++)
        if (strcmp(name, of_windows[i].name) == 0)
            return ADDRESS(of_windows[i].hook);
    char c_name[64];
    if (_strnicmp(name, "cl", 2) != 0 && !strstr(name, "clblast"))
        return NULL;
    if (sp_os_c_name(name, is_hooked, c_name))
        name = c_name;
    bool ours = is_hooked(name) &&
                sp_windows_module_at(bound) == sp_windows_module_at(sp_windows_find_export(name));
    return ours ? ADDRESS(GetProcAddress(own, name)) : NULL;
}

__attribute__((constructor)) static void take_over(void) {
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const void *)&own, &own);
    patch_all();
}
