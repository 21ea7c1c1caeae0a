/* The preloaded library's part in how a program starts and ends. */
#include "os/linux/ending.h"

#include "os/hook.h"
#include "os/posix/posix.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct {
    pid_t process;
    char pipe[PATH_MAX];
    void (*real_exit)(int);
} ending;

/* ASan calls this before it has started, so it must not be instrumented. */
// NOLINTBEGIN(bugprone-reserved-identifier)
SP_OS_EXPORT const char *__asan_default_options(void);
__attribute__((no_sanitize_address)) const char *__asan_default_options(void) {
    return SP_ASAN_OPTIONS;
}
// NOLINTEND(bugprone-reserved-identifier)

__attribute__((constructor)) static void prepare_ending(void) {
    const char *folder = getenv(SP_ENDING_VARIABLE);
    ending.real_exit = __extension__(void (*)(int)) dlsym(RTLD_NEXT, "_exit");
    if (folder && snprintf(ending.pipe, PATH_MAX, "%s/" SP_ENDING_PIPE "%ld", folder,
                           (long)getpid()) < PATH_MAX)
        ending.process = getpid();
}

/* Lets the watcher of `run` speak before whoever waits for the program goes on. This may run in a
 * signal handler. */
__attribute__((destructor)) static void announce_ending(void) {
    enum { PATIENCE_MS = 2000 };
    int pipe =
        getpid() == ending.process ? open(ending.pipe, O_WRONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (pipe < 0)
        return;
    if (write(pipe, "", 1) == 1)
        poll(&(struct pollfd){.fd = pipe}, 1, PATIENCE_MS);
    close(pipe);
}

/* Shells end in this way, which runs no destructor. */
SP_OS_EXPORT void _exit(int status) {
    announce_ending();
    if (ending.real_exit)
        ending.real_exit(status);
    for (;;)
        syscall(SYS_exit_group, status);
}
