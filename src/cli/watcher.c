/* The watcher is no child of the program and has its own session, so the program cannot wait for
 * it and no signal to the job reaches it. The preloaded library holds up the program's exit until
 * the watcher is done. After a fatal signal, or without the library, it acts just after the end. */
#include "cli/watcher.h"

#include "base/text.h"
#include "preload/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void watch(launch *l, int program, int ending) {
    prctl(PR_SET_NAME, "sp-watcher");
    /* Of the program's files, only standard error stays open here. */
    dup2(program, STDIN_FILENO);
    dup2(ending, STDOUT_FILENO);
    closefrom(STDERR_FILENO + 1);
    struct pollfd ends[] = {{STDIN_FILENO, POLLIN, 0}, {STDOUT_FILENO, POLLIN, 0}};
    while (poll(ends, SP_COUNT(ends), -1) < 0 && errno == EINTR)
        continue;
    launch_note_unseen(l);
    launch_clean(l);
    _exit(0);
}

static bool detach(launch *l, int program, int ending) {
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
            watch(l, program, ending);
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

bool watcher_start(launch *l) {
    char path[PATH_MAX];
    sp_text_format(path, sizeof path, "%s/" SP_ENDING_PIPE "%ld", l->folder, (long)getpid());
    int program = move_up((int)syscall(SYS_pidfd_open, getpid(), 0));
    if (program < 0)
        return false;
    int ending = mkfifo(path, 0600) == 0 ? move_up(open(path, O_RDWR)) : -1;
    bool started = ending >= 0 && detach(l, program, ending);
    close(program);
    if (ending >= 0)
        close(ending);
    return started;
}
