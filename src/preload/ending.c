/* What the library tells `run` and `record`: that a call was seen, and that the program is ending.
 */
#include "base/text.h"
#include "preload/environment.h"
#include "preload/preload.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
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
HOOK const char *__asan_default_options(void);
__attribute__((no_sanitize_address)) const char *__asan_default_options(void) {
    return SP_ASAN_OPTIONS;
}
// NOLINTEND(bugprone-reserved-identifier)

__attribute__((constructor)) static void prepare_ending(void) {
    const char *folder = getenv(SP_ENV_SEEN);
    ending.real_exit = __extension__(void (*)(int)) dlsym(RTLD_NEXT, "_exit");
    if (folder &&
        sp_text_format(ending.pipe, PATH_MAX, "%s/" SP_ENDING_PIPE "%ld", folder, (long)getpid()))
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
HOOK void _exit(int status) {
    announce_ending();
    if (ending.real_exit)
        ending.real_exit(status);
    for (;;)
        syscall(SYS_exit_group, status);
}

void preload_mark_seen(void) {
    const char *folder = getenv(SP_ENV_SEEN);
    char path[PATH_MAX];
    int file = folder && sp_text_format(path, sizeof path, "%s/" SP_SEEN_FILE, folder)
                   ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600)
                   : -1;
    if (file >= 0)
        close(file);
}
