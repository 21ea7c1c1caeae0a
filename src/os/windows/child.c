/* An anonymous pipe cannot be read with a time limit, so the two processes share a named one. */
#include "os/child.h"

#include "os/windows/win.h"

#include <io.h>
#include <stdio.h>
#include <wchar.h>

enum { PIPE_BYTES = 1 << 16 };

/* Closing the job, as our own end does however it comes, kills the child. */
static HANDLE make_job(void) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

static bool spawn(PROCESS_INFORMATION *process, const char *argument, HANDLE pipe) {
    char line[128];
    sp_wide self;
    snprintf(line, sizeof line, "switchpoint %s", argument);
    sp_wide words = sp_windows_widen(line);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = pipe,
                          .hStdOutput = GetStdHandle(STD_ERROR_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    return GetModuleFileNameW(NULL, self.text, PATH_MAX) &&
           CreateProcessW(self.text, words.text, NULL, NULL, TRUE,
                          CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED, NULL, NULL, &start, process);
}

bool sp_os_child_start(sp_os_child *child, const char *argument) {
    static LONG count;
    char name[96];
    snprintf(name, sizeof name, "\\\\.\\pipe\\switchpoint-%lu-%ld", GetCurrentProcessId(),
             InterlockedIncrement(&count));
    HANDLE ours = CreateNamedPipeA(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES, PIPE_BYTES, 0, NULL);
    if (!sp_windows_check(ours != INVALID_HANDLE_VALUE))
        return false;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE theirs = CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING,
                                FILE_FLAG_OVERLAPPED, NULL);
    PROCESS_INFORMATION process;
    bool started =
        sp_windows_check(theirs != INVALID_HANDLE_VALUE && spawn(&process, argument, theirs));
    CloseHandle(theirs);
    if (!started) {
        CloseHandle(ours);
        return false;
    }
    HANDLE job = make_job();
    AssignProcessToJobObject(job, process.hProcess);
    ResumeThread(process.hThread);
    CloseHandle(process.hThread);
    *child =
        (sp_os_child){(intptr_t)process.hProcess, (intptr_t)ours, (intptr_t)ours, (intptr_t)job};
    return true;
}

/* A crash must end the process at once, and not wait for someone to close a dialog. */
static LONG WINAPI end_at_once(EXCEPTION_POINTERS *crash) {
    TerminateProcess(GetCurrentProcess(), crash->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

sp_os_child sp_os_child_begin(void) {
    intptr_t pipe = (intptr_t)GetStdHandle(STD_INPUT_HANDLE);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(end_at_once);
    SetHandleInformation((HANDLE)pipe, HANDLE_FLAG_INHERIT, 0);
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
    return (sp_os_child){-1, pipe, pipe, 0};
}

void sp_os_child_mute(void) {
    if (freopen("NUL", "w", stderr))
        freopen("NUL", "w", stdout);
}

static long transfer(HANDLE pipe, void *bytes, size_t size, bool writes, int ms) {
    OVERLAPPED pending = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
    DWORD count = 0;
    bool begun = (writes ? WriteFile(pipe, bytes, (DWORD)size, NULL, &pending)
                         : ReadFile(pipe, bytes, (DWORD)size, NULL, &pending)) ||
                 GetLastError() == ERROR_IO_PENDING;
    if (begun &&
        WaitForSingleObject(pending.hEvent, ms < 0 ? INFINITE : (DWORD)ms) != WAIT_OBJECT_0)
        CancelIo(pipe);
    bool alive = begun && (GetOverlappedResult(pipe, &pending, &count, TRUE) ||
                           GetLastError() == ERROR_OPERATION_ABORTED);
    CloseHandle(pending.hEvent);
    return alive ? (long)count : -1;
}

bool sp_os_child_write(const sp_os_child *other, const void *bytes, size_t size) {
    return transfer((HANDLE)other->to, (void *)bytes, size, true, -1) == (long)size;
}

long sp_os_child_read(const sp_os_child *other, void *bytes, size_t size, int ms) {
    return transfer((HANDLE)other->from, bytes, size, false, ms);
}

void sp_os_child_end(sp_os_child *child, char *how, size_t size) {
    HANDLE process = (HANDLE)child->process;
    DWORD status = 0;
    /* Its pipe closes just before its status is set. */
    if (how)
        WaitForSingleObject(process, 100);
    TerminateProcess(process, 1);
    WaitForSingleObject(process, 500);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    CloseHandle((HANDLE)child->to);
    CloseHandle((HANDLE)child->spare);
    *child = (sp_os_child){0};
    if (how)
        snprintf(how, size, status >> 30 ? "died of exception 0x%08lX" : "exited with status %lu",
                 status);
}
