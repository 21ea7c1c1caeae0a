/* A signal does not say whether it was sent to this process or to its group, in which case the
 * program has it already. A second child in the group, the witness, tells the two apart: nobody
 * addresses it, so it has only the group's signals. Linux signals the newest member of a group
 * first, so the witness has a signal by the time that we ask. */
#include "os/posix/posix.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct witness {
    pid_t pid; /* not above 0 if there is none */
    int socket;
} witness;

static sigset_t only(int number) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

static bool take_pending(int number, siginfo_t *sent) {
    sigset_t set = only(number);
    return sigtimedwait(&set, sent, &(struct timespec){0}) == number;
}

static _Noreturn void testify(int socket, char **words) {
    /* A `pkill switchpoint` that found the witness too would look like a signal to the group. */
    prctl(PR_SET_NAME, "sp-witness");
    memset(sp_posix_first_argument, ' ', (size_t)(words[0] - sp_posix_first_argument));
    for (siginfo_t asked, own; recv(socket, &asked, sizeof asked, 0) == (ssize_t)sizeof asked;) {
        bool same = false;
        while (!same && take_pending(asked.si_signo, &own))
            same = own.si_code == asked.si_code && own.si_pid == asked.si_pid;
        send(socket, &same, sizeof same, MSG_NOSIGNAL);
    }
    _exit(0);
}

static witness start_witness(char **words) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return (witness){0, -1};
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        testify(ends[1], words);
    }
    close(ends[1]);
    return (witness){pid, ends[0]};
}

static bool ask(const witness *w, const siginfo_t *sent) {
    bool same = false;
    siginfo_t stop = {0};
    if (w->pid <= 0)
        return false;
    /* SIGSTOP may have gone to the group, and SIGCONT to us alone. */
    if (waitid(P_PID, (id_t)w->pid, &stop, WSTOPPED | WNOHANG) == 0 && stop.si_pid)
        kill(w->pid, SIGCONT);
    send(w->socket, sent, sizeof *sent, MSG_NOSIGNAL);
    recv(w->socket, &same, sizeof same, 0);
    return same;
}

static bool went_to_group(const witness *w, const siginfo_t *sent) {
    if (!ask(w, sent))
        return false;
    /* Repeats of an ordinary signal merge while it is pending, so the witness may have had two of
     * ours as one. */
    for (siginfo_t repeat; sent->si_signo < SIGRTMIN && take_pending(sent->si_signo, &repeat);)
        ask(w, &repeat);
    return true;
}

static void pass_on(const witness *w, const siginfo_t *sent, pid_t child) {
    bool has_it = went_to_group(w, sent) && getpgid(child) == getpgrp();
    if (has_it || sent->si_pid == child)
        return;
    if (sent->si_code == SI_QUEUE)
        sigqueue(child, sent->si_signo, sent->si_value);
    else
        kill(child, sent->si_signo);
}

/* A shell learns that its job has stopped from this process. */
static void stop_too(int number) {
    sigset_t set = only(number);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    sigprocmask(SIG_BLOCK, &set, NULL);
}

/* Returns whether the child has ended. Orphans that were handed to us are reaped on the way. */
static bool reap(witness *w, pid_t child, int *how, bool *stopped) {
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (pid == w->pid)
            w->pid = 0;
        if (pid == child) {
            *how = status;
            return true;
        }
    }
    siginfo_t stop = {0};
    *stopped = waitid(P_PID, (id_t)child, &stop, WSTOPPED | WNOHANG | WNOWAIT) == 0 && stop.si_pid;
    return false;
}

int sp_posix_relay(pid_t child, sp_os_launch *launch) {
    witness w = start_witness(launch->argv);
    sigset_t all;
    sigfillset(&all);
    int how = 0, stop_asked = 0;
    for (bool stopped; !reap(&w, child, &how, &stopped);) {
        if (stopped && stop_asked) {
            stop_too(stop_asked);
            stop_asked = 0;
        }
        sp_posix_enforce_limit(child, launch);
        siginfo_t sent;
        int number = launch->limit_s > 0
                         ? sigtimedwait(&all, &sent, &(struct timespec){0, 50000000})
                         : sigwaitinfo(&all, &sent);
        if (number < 0 || (number == SIGCHLD && sent.si_code > 0))
            continue;
        if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU || number == SIGCONT)
            stop_asked = number == SIGCONT ? 0 : number;
        pass_on(&w, &sent, child);
    }
    if (w.pid > 0 && kill(w.pid, SIGKILL) == 0)
        waitpid(w.pid, NULL, 0);
    if (w.socket >= 0)
        close(w.socket);
    return how;
}
