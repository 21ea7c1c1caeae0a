/* The processes that a program leaves in the background become our children. */
#include "os/posix/posix.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

enum { STRANGERS_MAX = 64, WAIT_S = 5 };

/* The children that this process had before, as from a shell that replaced itself with it. */
static pid_t strangers[STRANGERS_MAX];
static size_t stranger_count;

static bool has_child(idtype_t kind, id_t id) {
    siginfo_t about;
    return waitid(kind, id, &about, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static bool is_stranger(pid_t pid) {
    for (size_t i = 0; i < stranger_count; i++)
        if (strangers[i] == pid)
            return true;
    return false;
}

/* Any child that is no stranger, or 0. */
static pid_t find_child(void) {
    DIR *processes = has_child(P_ALL, 0) ? opendir("/proc") : NULL;
    if (!processes)
        return 0;
    pid_t found = 0;
    for (const struct dirent *entry; !found && (entry = readdir(processes));) {
        id_t pid = (id_t)strtoul(entry->d_name, NULL, 10);
        if (pid && has_child(P_PID, pid) && !is_stranger((pid_t)pid))
            found = (pid_t)pid;
    }
    closedir(processes);
    return found;
}

void sp_posix_adopt_orphans(void) {
    stranger_count = 0;
    for (pid_t pid; stranger_count < STRANGERS_MAX && (pid = find_child());)
        strangers[stranger_count++] = pid;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

long sp_posix_await_orphans(void) {
    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof awaited / sizeof *awaited; i++)
        sigaddset(&set, awaited[i]);
    double deadline_ms = sp_posix_now_ms() + WAIT_S * 1e3;
    for (int number = 0;; number = sigtimedwait(&set, NULL, &(struct timespec){0, 100000000})) {
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        pid_t left = find_child();
        if (!left || (number > 0 && number != SIGCHLD) || sp_posix_now_ms() > deadline_ms)
            return left;
    }
}
