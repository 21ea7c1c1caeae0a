#include "os/system.h"

#include "os/windows/win.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <locale.h>
#include <shellapi.h>
#include <signal.h>
#include <string.h>

sp_wide sp_windows_widen(const char *text) {
    sp_wide wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide.text, PATH_MAX))
        wide.text[0] = L'\0';
    return wide;
}

wchar_t *sp_windows_widen_long(const char *text) {
    int size = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)size + 1, sizeof *wide);
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, size);
    return wide;
}

char *sp_windows_narrow_long(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = calloc((size_t)size + 1, 1);
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

bool sp_windows_narrow_path(const wchar_t *text, char path[PATH_MAX]) {
    if (!WideCharToMultiByte(CP_UTF8, 0, text, -1, path, PATH_MAX, NULL, NULL))
        return false;
    for (char *c = path; (c = strchr(c, '\\'));)
        *c = '/';
    return true;
}

bool sp_windows_check(bool done) {
    static const struct {
        DWORD error;
        int number;
    } causes[] = {{ERROR_FILE_NOT_FOUND, ENOENT},    {ERROR_PATH_NOT_FOUND, ENOENT},
                  {ERROR_INVALID_NAME, ENOENT},      {ERROR_ACCESS_DENIED, EACCES},
                  {ERROR_SHARING_VIOLATION, EACCES}, {ERROR_WRITE_PROTECT, EROFS},
                  {ERROR_FILE_EXISTS, EEXIST},       {ERROR_ALREADY_EXISTS, EEXIST},
                  {ERROR_DISK_FULL, ENOSPC},         {ERROR_LOCK_VIOLATION, EWOULDBLOCK},
                  {ERROR_DIRECTORY, ENOTDIR},        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
                  {ERROR_BAD_EXE_FORMAT, ENOEXEC},   {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG}};
    if (done)
        return true;
    DWORD error = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < ARRAYSIZE(causes); i++)
        if (causes[i].error == error)
            errno = causes[i].number;
    return false;
}

static UINT former_code_page;

static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(former_code_page);
}

void sp_os_start(int *argc, char ***argv) {
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char **words = wide ? calloc((size_t)count + 1, sizeof *words) : NULL;
    bool whole = words != NULL;
    for (int i = 0; whole && i < count; i++)
        whole = (words[i] = sp_windows_narrow_long(wide[i])) != NULL;
    LocalFree(wide);
    if (whole) {
        *argc = count;
        *argv = words;
    }
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* A console needs the bytes of one character in one write. */
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ * 8);
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ * 8);
    former_code_page = GetConsoleOutputCP();
    if (former_code_page && former_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

/* Callers keep the pointer, as they may with getenv, so each value stays allocated. */
const char *sp_os_variable(const char *name) {
    sp_wide wide = sp_windows_widen(name);
    DWORD size = GetEnvironmentVariableW(wide.text, NULL, 0);
    wchar_t *value = size ? calloc(size, sizeof *value) : NULL;
    if (!value)
        return NULL;
    GetEnvironmentVariableW(wide.text, value, size);
    char *text = sp_windows_narrow_long(value);
    free(value);
    return text;
}

void sp_os_set_variable(const char *name, const char *value) {
    wchar_t *wide = value ? sp_windows_widen_long(value) : NULL;
    sp_wide key = sp_windows_widen(name);
    SetEnvironmentVariableW(key.text, wide);
    free(wide);
}

long sp_os_process_id(void) {
    return (long)GetCurrentProcessId();
}

/* GetVersionEx tells a program without a manifest that it runs on Windows 8. */
void sp_os_describe(char *text, size_t size) {
    HMODULE system = GetModuleHandleW(L"ntdll.dll");
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    LONG(WINAPI * ask)(OSVERSIONINFOW *);
    ask = (__typeof__(ask))(void (*)(void))GetProcAddress(system, "RtlGetVersion");
    if (ask)
        ask(&version);
    const char *machine = getenv("PROCESSOR_ARCHITECTURE");
    snprintf(text, size, "%s %lu.%lu.%lu %s",
             GetProcAddress(system, "wine_get_version") ? "Wine" : "Windows",
             version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber,
             machine ? machine : "");
}

unsigned sp_os_cores(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

bool sp_os_may_use_all_cores(void) {
    DWORD_PTR allowed, all;
    return GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed == all;
}

uint64_t sp_os_memory_bytes(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? memory.ullTotalPhys : 0;
}

double sp_os_waking_ms(void) {
    return (double)GetTickCount64();
}

/* A console that cannot take escape sequences is written to as a file is. */
bool sp_os_is_terminal(FILE *stream) {
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

unsigned sp_os_terminal_width(void) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen)
               ? (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1)
               : 0;
}

static void (*on_interrupt)(int);

static BOOL WINAPI on_console_event(DWORD event) {
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        return FALSE;
    on_interrupt(SIGINT);
    return TRUE;
}

void sp_os_catch_interrupts(void (*handler)(int)) {
    on_interrupt = handler;
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

/* Windows has no signals, no stopped jobs and no fork. */
void sp_os_catch_resumes(void (*handler)(int)) {
    (void)handler;
}

void sp_os_after_fork(void (*function)(void)) {
    (void)function;
}

bool sp_os_start_thread(pthread_t *thread, void *(*run)(void *), void *context) {
    return pthread_create(thread, NULL, run, context) == 0;
}

/* The older C library has no locale for one thread, so this changes the process's, and only where
 * the decimal mark differs. The value is the former locale's name. */
void *sp_os_locale_enter(void) {
    return *localeconv()->decimal_point == '.' ? NULL : sp_os_locale_switch("C");
}

void *sp_os_locale_switch(void *locale) {
    static _Thread_local char names[2][256];
    if (!locale)
        return NULL;
    char *former = names[strcmp(setlocale(LC_NUMERIC, NULL), "C") == 0];
    snprintf(former, sizeof *names, "%s", setlocale(LC_NUMERIC, NULL));
    setlocale(LC_NUMERIC, locale);
    return former;
}

void sp_os_locale_leave(void *before) {
    sp_os_locale_switch(before);
}

void sp_os_with_large_stack(void (*work)(void *), void *context) {
    work(context);
}
