#include "cli/orphans.h"

#include "base/clock.h"
#include "base/text.h"

#include <dirent.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static bool has_child(idtype_t kind, id_t id) {
    siginfo_t about;
    return waitid(kind, id, &about, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static bool is_stranger(const orphans *o, pid_t pid) {
    for (size_t i = 0; i < o->stranger_count; i++)
        if (o->strangers[i] == pid)
            return true;
    return false;
}

/* Any child that is no stranger, or 0. */
static pid_t find_child(const orphans *o) {
    DIR *processes = has_child(P_ALL, 0) ? opendir("/proc") : NULL;
    if (!processes)
        return 0;
    pid_t found = 0;
    for (const struct dirent *entry; !found && (entry = readdir(processes));) {
        uint32_t pid;
        if (sp_text_to_count(entry->d_name, &pid) && has_child(P_PID, pid) &&
            !is_stranger(o, (pid_t)pid))
            found = (pid_t)pid;
    }
    closedir(processes);
    return found;
}

void orphans_adopt(orphans *o) {
    o->stranger_count = 0;
    for (pid_t pid; o->stranger_count < ORPHANS_STRANGERS_MAX && (pid = find_child(o));)
        o->strangers[o->stranger_count++] = pid;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

pid_t orphans_wait(const orphans *o) {
    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < SP_COUNT(awaited); i++)
        sigaddset(&set, awaited[i]);
    double deadline_ms = sp_clock_ms() + ORPHANS_WAIT_S * 1e3;
    for (int number = 0;; number = sigtimedwait(&set, NULL, &(struct timespec){0, 100000000})) {
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        pid_t left = find_child(o);
        if (!left || (number > 0 && number != SIGCHLD) || sp_clock_ms() > deadline_ms)
            return left;
    }
}
