#include "os/launch.h"

#include "os/posix/posix.h"
#include "os/system.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* This process's signal mask from before the program ran. */
static sigset_t mask;
static bool blocked;
static double deadline_ms;

double sp_posix_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

bool sp_os_find_program(const char *word, char path[PATH_MAX]) {
    const char *folders = strchr(word, '/') ? NULL : getenv("PATH");
    char candidate[PATH_MAX];
    struct stat about;
    for (size_t length; folders && *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        snprintf(candidate, sizeof candidate, "%.*s/%s", (int)length, folders, word);
        if (access(candidate, X_OK) == 0 && stat(candidate, &about) == 0 && S_ISREG(about.st_mode))
            return realpath(candidate, path) != NULL;
    }
    return realpath(word, path) != NULL;
}

/* Sets the variable to both lists, either of which may be NULL. */
static void set_joined(const char *name, const char *first, const char *second) {
    char *both;
    if (asprintf(&both, "%s%s%s", first ? first : "", first && *first && second ? ":" : "",
                 second ? second : "") < 0)
        return;
    setenv(name, both, 1);
    free(both);
}

/* The first entry of a list of libraries that is CLBlast or an OpenCL loader, or NULL. */
static char *find_hooked(char *list) {
    for (size_t length; *list; list += length + (list[length] != '\0')) {
        char entry[PATH_MAX];
        length = strcspn(list, ": ");
        snprintf(entry, sizeof entry, "/%.*s", (int)length, list);
        if (strcasestr(strrchr(entry, '/'), "clblast") || strstr(strrchr(entry, '/'), "libOpenCL"))
            return list;
    }
    return NULL;
}

static void preload(const sp_os_launch *launch) {
    /* The variable has no way to quote a space or a colon. The link is to the library's folder,
     * where it may have others that it needs. */
    char folder[PATH_MAX], link[PATH_MAX];
    const char *name = strrchr(launch->library, '/');
    snprintf(folder, sizeof folder, "%.*s", (int)(name - launch->library), launch->library);
    snprintf(link, sizeof link, "%s/lib", launch->folder);
    bool linked = strpbrk(folder, " :") && symlink(folder, link) == 0;
    snprintf(link, sizeof link, "%s/lib%s", launch->folder, name);
    /* The user's libraries stay first, up to one that defines what ours stands in for. */
    const char *given = getenv(sp_posix_preload_variable);
    char *first = strdup(given ? given : ""), *rest = first ? find_hooked(first) : NULL;
    set_joined(sp_posix_preload_variable, NULL, linked ? link : launch->library);
    if (rest)
        set_joined(sp_posix_preload_variable, getenv(sp_posix_preload_variable), rest);
    if (rest)
        first[rest > first ? rest - first - 1 : 0] = '\0';
    set_joined(sp_posix_preload_variable, first, getenv(sp_posix_preload_variable));
    free(first);
    /* The library asks ASan for the same, but a program's own default options would hide that. */
    set_joined("ASAN_OPTIONS", SP_ASAN_OPTIONS, getenv("ASAN_OPTIONS"));
}

static _Noreturn void execute(const sp_os_launch *launch) {
    for (size_t i = 0; i < launch->variable_count; i++)
        sp_os_set_variable(launch->variables[i].name, launch->variables[i].value);
    if (launch->library)
        preload(launch);
    if (launch->output_to_errors)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    execvp(launch->argv[0], launch->argv);
    int status = errno == ENOENT ? SP_OS_NOT_FOUND : SP_OS_CANNOT_RUN;
    launch->refused(launch->context, strerror(errno));
    _exit(status);
}

void sp_os_launch_become(const sp_os_launch *launch) {
    if (!launch->library || !strpbrk(launch->library, " :"))
        execute(launch);
}

void sp_posix_enforce_limit(pid_t child, sp_os_launch *launch) {
    enum { PATIENCE_MS = 10000 };
    if (launch->limit_s <= 0 || sp_posix_now_ms() < deadline_ms)
        return;
    kill(child, launch->timed_out ? SIGKILL : SIGTERM);
    launch->timed_out = true;
    deadline_ms += PATIENCE_MS;
}

bool sp_os_launch_run(sp_os_launch *launch) {
    sigset_t all;
    struct sigaction inherited;
    if (launch->awaits_orphans)
        sp_posix_adopt_orphans();
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    blocked = true;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited);
    fflush(NULL);
    double started_ms = sp_posix_now_ms();
    deadline_ms = started_ms + launch->limit_s * 1e3;
    pid_t child = fork();
    if (child < 0)
        return false;
    if (child == 0) {
        sp_posix_die_with_parent();
        sigaction(SIGCHLD, &inherited, NULL);
        sigprocmask(SIG_SETMASK, &mask, NULL);
        execute(launch);
    }
    int how = sp_posix_relay(child, launch);
    launch->wall_ms = sp_posix_now_ms() - started_ms;
    launch->signal = WIFSIGNALED(how) ? WTERMSIG(how) : 0;
    launch->status = WIFEXITED(how) ? WEXITSTATUS(how) : 0;
    launch->interrupted =
        launch->signal == SIGINT || launch->signal == SIGTERM || launch->status == 128 + SIGINT;
    launch->left_running = launch->awaits_orphans ? sp_posix_await_orphans() : 0;
    return true;
}

void sp_os_launch_release(void) {
    if (blocked)
        sigprocmask(SIG_SETMASK, &mask, NULL);
    blocked = false;
}

_Noreturn void sp_os_launch_exit(const sp_os_launch *launch) {
    fflush(NULL);
    if (launch->signal) {
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, launch->signal);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(launch->signal, SIG_DFL);
        raise(launch->signal);
        sigprocmask(SIG_UNBLOCK, &one, NULL);
    }
    _exit(launch->status);
}

void sp_os_hand_over(const char *path, char **argv) {
    execv(path, argv);
}
