/* The watcher is no child of the program and has its own session, so the program cannot wait for
 * it and no signal to the job reaches it. The preloaded library holds up the program's exit until
 * the watcher is done. After a fatal signal, or without the library, it acts just after the end. */
#include "os/linux/ending.h"
#include "os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void watch(sp_os_launch *l, void (*ended)(void *), int program, int ending) {
    prctl(PR_SET_NAME, "sp-watcher");
    /* Of the program's files, only standard error stays open here. */
    dup2(program, STDIN_FILENO);
    dup2(ending, STDOUT_FILENO);
    sp_posix_close_from(STDERR_FILENO + 1);
    struct pollfd ends[] = {{STDIN_FILENO, POLLIN, 0}, {STDOUT_FILENO, POLLIN, 0}};
    while (poll(ends, 2, -1) < 0 && errno == EINTR)
        continue;
    ended(l->context);
    _exit(0);
}

static bool detach(sp_os_launch *l, void (*ended)(void *), int program, int ending) {
    sigset_t all, mask;
    struct sigaction inherited;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited);
    pid_t middle = fork();
    if (middle == 0) {
        setsid();
        pid_t watcher = fork();
        if (watcher == 0)
            watch(l, ended, program, ending);
        _exit(watcher < 0);
    }
    int how = -1;
    if (middle > 0)
        waitpid(middle, &how, 0);
    /* This also discards the SIGCHLD that is now pending. */
    sigaction(SIGCHLD, &inherited, NULL);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return how == 0;
}

/* Keeps a descriptor clear of the standard streams, any of which may be closed. */
static int move_up(int descriptor) {
    if (descriptor < 0)
        return -1;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

/* Android kills a process that tries a system call which its kernel lacks. */
static int open_own_process(void) {
#if defined SYS_pidfd_open && !defined __BIONIC__
    return (int)syscall(SYS_pidfd_open, getpid(), 0);
#else
    return -1;
#endif
}

bool sp_posix_watch(sp_os_launch *launch, void (*ended)(void *context)) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" SP_ENDING_PIPE "%ld", launch->folder, (long)getpid());
    int program = move_up(open_own_process());
    if (program < 0)
        return false;
    int ending = mkfifo(path, 0600) == 0 ? move_up(open(path, O_RDWR)) : -1;
    bool started = ending >= 0 && detach(launch, ended, program, ending);
    close(program);
    if (ending >= 0)
        close(ending);
    if (started)
        setenv(SP_ENDING_VARIABLE, launch->folder, 1);
    return started;
}
