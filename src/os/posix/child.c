#include "os/child.h"

#include "os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ORDERS = STDERR_FILENO + 1, REPLIES };

extern char **environ; // NOLINT(readability-redundant-declaration)

/* Both ends lie above the child's descriptors, and no other child inherits them. */
static bool make_pipe(int ends[2]) {
    int low[2];
    if (pipe(low) != 0)
        return false;
    for (int i = 0; i < 2; i++) {
        ends[i] = fcntl(low[i], F_DUPFD_CLOEXEC, REPLIES + 1);
        close(low[i]);
    }
    return ends[0] >= 0 && ends[1] >= 0;
}

static int spawn(pid_t *process, const char *argument, int orders, int replies) {
    char self[PATH_MAX];
    char *const words[] = {"switchpoint", (char *)argument, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, orders, ORDERS);
    posix_spawn_file_actions_adddup2(&actions, replies, REPLIES);
    int cause = posix_spawn(process, sp_posix_self(self), &actions, &attributes, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

/* The parent keeps the reading end of the orders too, so that writing never raises SIGPIPE. */
bool sp_os_child_start(sp_os_child *child, const char *argument) {
    int orders[2] = {-1, -1}, replies[2] = {-1, -1};
    pid_t process = 0;
    int cause = make_pipe(orders) && make_pipe(replies)
                    ? spawn(&process, argument, orders[0], replies[1])
                    : errno;
    const int ends[] = {replies[1], replies[0], orders[0], orders[1]};
    for (size_t i = 0; i < (cause ? 4 : 1); i++)
        if (ends[i] >= 0)
            close(ends[i]);
    errno = cause;
    if (cause)
        return false;
    fcntl(orders[1], F_SETFL, O_NONBLOCK);
    *child = (sp_os_child){process, orders[1], replies[0], orders[0]};
    return true;
}

sp_os_child sp_os_child_begin(void) {
    sp_posix_die_with_parent();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* A process that is stuck in the driver outlives even SIGKILL, and with it any lock it has. */
    sp_posix_close_from(REPLIES + 1);
    fcntl(ORDERS, F_SETFD, FD_CLOEXEC);
    fcntl(REPLIES, F_SETFD, FD_CLOEXEC);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
    return (sp_os_child){getppid(), REPLIES, ORDERS, -1};
}

void sp_os_child_mute(void) {
    if (freopen("/dev/null", "w", stderr))
        dup2(STDERR_FILENO, STDOUT_FILENO);
}

bool sp_os_child_write(const sp_os_child *other, const void *bytes, size_t size) {
    for (const char *rest = bytes; size;) {
        ssize_t written = write((int)other->to, rest, size);
        if (written > 0) {
            rest += written;
            size -= (size_t)written;
            continue;
        }
        struct pollfd ends[] = {{(int)other->to, POLLOUT, 0}, {(int)other->from, POLLIN, 0}};
        if ((errno != EAGAIN && errno != EINTR) || (poll(ends, 2, -1) > 0 && ends[1].revents))
            return false;
    }
    return true;
}

long sp_os_child_read(const sp_os_child *other, void *bytes, size_t size, int ms) {
    if (ms >= 0 && poll(&(struct pollfd){(int)other->from, POLLIN, 0}, 1, ms) <= 0)
        return 0;
    ssize_t count = read((int)other->from, bytes, size);
    return count > 0 ? count : count < 0 && errno == EINTR ? 0 : -1;
}

void sp_os_child_end(sp_os_child *child, char *how, size_t size) {
    pid_t process = (pid_t)child->process;
    int status = 0;
    kill(process, SIGKILL);
    for (int naps = 0; naps < 500 && waitpid(process, &status, WNOHANG) == 0; naps++)
        nanosleep(&(struct timespec){0, 1000000}, NULL);
    close((int)child->to);
    close((int)child->from);
    close((int)child->spare);
    *child = (sp_os_child){0};
    if (how && WIFSIGNALED(status))
        snprintf(how, size, "died of signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    else if (how)
        snprintf(how, size, "exited with status %d", WEXITSTATUS(status));
}
