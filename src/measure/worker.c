#include "measure/worker.h"

#include "base/clock.h"
#include "base/pauses.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 50, QUESTION_TIMEOUT_S = 60, WORKER_SOCKET = STDERR_FILENO + 1 };

static _Noreturn void become_worker(pid_t parent, int socket) {
    /* Die with the parent, however it dies, and leave Ctrl-C to it. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(0);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    signal(SIGTERM, SIG_DFL);
    sp_pauses_catch_stops();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* A worker that is stuck in the driver outlives even SIGKILL, so it must hold none of the
     * parent's files: the device's lock would stay taken. */
    dup2(socket, WORKER_SOCKET);
    fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC);
    closefrom(WORKER_SOCKET + 1);
    /* CLBlast and drivers print to standard output, which is for results. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
    sp_worker_serve(WORKER_SOCKET);
    _exit(0);
}

static sp_status start(sp_worker *worker, sp_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return sp_fail(error, SP_FAILED, "cannot start a worker: %s", strerror(errno));
    fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        close(ends[0]);
        become_worker(parent, ends[1]);
    }
    sp_status status =
        child > 0 ? SP_OK : sp_fail(error, SP_FAILED, "cannot start a worker: %s", strerror(errno));
    close(ends[1]);
    if (status == SP_OK)
        *worker = (sp_worker){child, ends[0], false};
    else
        close(ends[0]);
    return status;
}

/* Returns the wait status. A process stuck in the driver is not waited for beyond half a second. */
static int reap(sp_worker *worker) {
    int how = 0;
    kill(worker->pid, SIGKILL);
    for (int naps = 0; naps < 500 && waitpid(worker->pid, &how, WNOHANG) == 0; naps++)
        sp_clock_sleep(1);
    close(worker->socket);
    worker->pid = 0;
    return how;
}

void sp_worker_stop(sp_worker *worker) {
    if (worker->pid)
        reap(worker);
}

sp_status sp_worker_send(sp_worker *worker, const sp_worker_order *order, sp_error *error) {
    if (!worker->pid)
        SP_TRY(start(worker, error));
    /* If the worker has died, receiving says how. */
    send(worker->socket, order, sizeof *order, MSG_NOSIGNAL);
    return SP_OK;
}

sp_status sp_worker_receive(sp_worker *worker, double timeout_s, const sp_listener *listener,
                            sp_worker_reply *reply, sp_error *error) {
    /* Counting naps, not reading the clock, so that a suspended run does not look like a hang. */
    struct pollfd ready = {worker->socket, POLLIN, 0};
    for (long naps = 1; poll(&ready, 1, POLL_MS) <= 0; naps++) {
        sp_status status = sp_poll(listener, error);
        worker->timed_out = status == SP_OK && (double)naps * POLL_MS > timeout_s * 1e3;
        if (worker->timed_out)
            status = sp_fail(error, SP_FAILED, "hang: timed out after %g s without an answer",
                             timeout_s);
        if (status != SP_OK) {
            reap(worker);
            return status;
        }
    }
    if (recv(worker->socket, reply, sizeof *reply, 0) == (ssize_t)sizeof *reply)
        return SP_OK;
    int how = reap(worker);
    SP_TRY(sp_poll(listener, error));
    if (WIFSIGNALED(how))
        return sp_fail(error, SP_FAILED, "crash: the worker died of signal %d (%s)", WTERMSIG(how),
                       strsignal(WTERMSIG(how)));
    return sp_fail(error, SP_FAILED, "crash: the worker exited with status %d", WEXITSTATUS(how));
}

sp_status sp_worker_ask(sp_worker *worker, const sp_worker_order *order,
                        const sp_listener *listener, sp_worker_reply *reply, sp_error *error) {
    SP_TRY(sp_worker_send(worker, order, error));
    SP_TRY(sp_worker_receive(worker, QUESTION_TIMEOUT_S, listener, reply, error));
    return reply->status == SP_OK ? SP_OK
                                  : sp_fail(error, reply->status, "%s", reply->error.message);
}
