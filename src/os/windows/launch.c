/* Windows looks for a DLL beside the program first, so a stand-in for clblast.dll would have to be
 * put among the user's files. Instead the program is started suspended and made to load our
 * library, which then takes over its imports; see windows/hooking.c. */
#include "os/launch.h"

#include "os/file.h"
#include "os/system.h"
#include "os/windows/win.h"

#include <errno.h>
#include <string.h>

bool sp_os_find_program(const char *word, char path[PATH_MAX]) {
    sp_wide named = sp_windows_widen(word), found;
    char narrow[PATH_MAX];
    return SearchPathW(NULL, named.text, L".exe", PATH_MAX, found.text, NULL) &&
           sp_windows_narrow_path(found.text, narrow) && sp_os_real_path(narrow, path);
}

/* Backslashes are doubled only where a quote follows them. */
static void put_word(FILE *out, const char *word) {
    bool quoted = !*word || strpbrk(word, " \t\n\"");
    fputs(quoted ? "\"" : "", out);
    for (size_t slashes = 0;; word++) {
        for (size_t i = 0; quoted && (*word == '"' || !*word) && i < slashes + (*word == '"'); i++)
            fputc('\\', out);
        if (!*word)
            break;
        slashes = *word == '\\' ? slashes + 1 : 0;
        fputc(*word, out);
    }
    fputs(quoted ? "\"" : "", out);
}

static wchar_t *command_line(char **argv) {
    sp_os_memory memory;
    FILE *out = sp_os_memory_open(&memory);
    for (char **word = argv; out && *word; word++) {
        fputs(word > argv ? " " : "", out);
        put_word(out, *word);
    }
    char *text = sp_os_memory_close(&memory);
    wchar_t *line = text ? sp_windows_widen_long(text) : NULL;
    free(text);
    return line;
}

static bool start(const sp_os_launch *launch, PROCESS_INFORMATION *process) {
    const char *former[SP_OS_VARIABLES_MAX];
    STARTUPINFOW streams = {
        .cb = sizeof streams,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = GetStdHandle(launch->output_to_errors ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE),
        .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    for (size_t i = 0; i < launch->variable_count; i++) {
        former[i] = sp_os_variable(launch->variables[i].name);
        sp_os_set_variable(launch->variables[i].name, launch->variables[i].value);
    }
    wchar_t *line = command_line(launch->argv);
    bool started =
        sp_windows_check(line && CreateProcessW(NULL, line, NULL, NULL, TRUE, CREATE_SUSPENDED,
                                                NULL, NULL, &streams, process));
    int cause = errno;
    free(line);
    for (size_t i = launch->variable_count; i-- > 0;)
        sp_os_set_variable(launch->variables[i].name, former[i]);
    errno = cause;
    return started;
}

/* The console tells the program of Ctrl-C itself. */
static BOOL WINAPI leave_to_program(DWORD event) {
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

bool sp_os_launch_run(sp_os_launch *launch) {
    PROCESS_INFORMATION process;
    LARGE_INTEGER started, ended, rate;
    fflush(NULL);
    SetConsoleCtrlHandler(leave_to_program, TRUE);
    QueryPerformanceCounter(&started);
    if (!start(launch, &process)) {
        launch->status = errno == ENOENT ? SP_OS_NOT_FOUND : SP_OS_CANNOT_RUN;
        launch->refused(launch->context, strerror(errno));
        return true;
    }
    if (launch->library) {
        sp_wide library = sp_windows_widen(launch->library);
        sp_windows_inject(&process, library.text);
    }
    ResumeThread(process.hThread);
    DWORD status = 0, limit_ms = launch->limit_s > 0 ? (DWORD)(launch->limit_s * 1e3) : INFINITE;
    launch->timed_out = WaitForSingleObject(process.hProcess, limit_ms) == WAIT_TIMEOUT;
    if (launch->timed_out && TerminateProcess(process.hProcess, 1))
        WaitForSingleObject(process.hProcess, INFINITE);
    QueryPerformanceCounter(&ended);
    QueryPerformanceFrequency(&rate);
    GetExitCodeProcess(process.hProcess, &status);
    CloseHandle(process.hThread);
    CloseHandle(process.hProcess);
    launch->wall_ms = 1e3 * (double)(ended.QuadPart - started.QuadPart) / (double)rate.QuadPart;
    launch->status = (int)status;
    launch->interrupted = status == CONTROL_C_EXIT;
    return true;
}

void sp_os_launch_release(void) {
    SetConsoleCtrlHandler(leave_to_program, FALSE);
}

/* No process can become another here. */
void sp_os_launch_become(const sp_os_launch *launch) {
    (void)launch;
}

_Noreturn void sp_os_launch_exit(const sp_os_launch *launch) {
    exit(launch->status);
}
