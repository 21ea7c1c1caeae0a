#include "cli/launch.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "preload/environment.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 };

sp_status launch_find(const char *name, char found[PATH_MAX], sp_error *error) {
    char program[PATH_MAX] = "", folder[PATH_MAX], path[PATH_MAX];
    if (realpath("/proc/self/exe", program))
        sp_folder_of(program, folder);
    for (size_t i = 0; *program && i < 2; i++) {
        sp_text_format(path, sizeof path, "%s/%s/%s", folder, i ? SP_LIBRARY_FROM_PROGRAM : ".",
                       name);
        if (realpath(path, found))
            return SP_OK;
    }
    return sp_fail(error, SP_FAILED,
                   "%s is neither beside %s nor in its library folder; install switchpoint again",
                   name, program);
}

sp_status launch_prepare(launch *l, sp_error *error) {
    char library[PATH_MAX], link[PATH_MAX], *preload;
    const char *temporary = getenv("TMPDIR"), *others = getenv("LD_PRELOAD");
    *l = (launch){0};
    SP_TRY(launch_find(SP_PRELOAD_NAME, library, error));
    sp_text_format(link, sizeof link, "%s/switchpoint-XXXXXX",
                   temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(link) || !realpath(link, l->folder))
        return sp_fail(error, SP_FAILED, "cannot make the folder %s: %s; set TMPDIR", link,
                       strerror(errno));
    /* LD_PRELOAD has no way to quote a space or a colon. */
    sp_text_format(link, sizeof link, "%s/" SP_PRELOAD_NAME, l->folder);
    const char *name = strpbrk(library, " :") && symlink(library, link) == 0 ? link : library;
    if (asprintf(&preload, "%s%s%s", others ? others : "", others && *others ? ":" : "", name) < 0)
        return sp_fail_memory(error);
    setenv("LD_PRELOAD", preload, 1);
    setenv(SP_ENV_SEEN, l->folder, 1);
    free(preload);
    return SP_OK;
}

static _Noreturn void become(char **argv, const sigset_t *mask, int failure) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(argv[0], argv);
    int code = errno == ENOENT ? NOT_FOUND : NOT_EXECUTABLE;
    sp_note(&terminal, "switchpoint: cannot run %s: %s", argv[0], strerror(errno));
    _exit(write(failure, "", 1) == 1 ? code : NOT_EXECUTABLE);
}

static volatile sig_atomic_t child;

/* What the terminal sends, the program has had already. */
static void pass_on(int number, siginfo_t *sent, void *context) {
    (void)context;
    if (sent->si_code <= 0 && sent->si_pid != child)
        kill(child, number);
}

sp_status launch_run(launch *l, char **argv, sp_error *error) {
    static const int passed[] = {SIGHUP,  SIGINT,  SIGQUIT,  SIGTERM, SIGUSR1,
                                 SIGUSR2, SIGALRM, SIGWINCH, SIGCONT};
    sigset_t all, mask;
    int failure[2];
    if (pipe2(failure, O_CLOEXEC) != 0)
        return sp_fail(error, SP_FAILED, "cannot start %s: %s", argv[0], strerror(errno));
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    signal(SIGCHLD, SIG_DFL);
    child = fork();
    if (child == 0)
        become(argv, &mask, failure[1]);
    if (child < 0)
        return sp_fail(error, SP_FAILED, "cannot start %s: %s", argv[0], strerror(errno));
    for (size_t i = 0; i < SP_COUNT(passed); i++)
        sigaction(passed[i],
                  &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART},
                  NULL);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    close(failure[1]);
    char byte, seen[PATH_MAX];
    bool started = read(failure[0], &byte, 1) == 0;
    close(failure[0]);
    while (waitpid(child, &l->how, 0) < 0 && errno == EINTR)
        continue;
    sigprocmask(SIG_BLOCK, &all, NULL);
    sp_text_format(seen, sizeof seen, "%s/" SP_SEEN_FILE, l->folder);
    if (started && *l->folder && !sp_file_exists(seen))
        sp_note(&terminal, "switchpoint: no CLBlast call was seen; the program made none, or has "
                           "CLBlast linked in statically");
    return SP_OK;
}

void launch_clean(launch *l) {
    DIR *folder = opendir(l->folder);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(l->folder);
}

_Noreturn void launch_exit(launch *l) {
    launch_clean(l);
    fflush(NULL);
    if (WIFSIGNALED(l->how)) {
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, WTERMSIG(l->how));
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(WTERMSIG(l->how), SIG_DFL);
        raise(WTERMSIG(l->how));
        sigprocmask(SIG_UNBLOCK, &one, NULL);
    }
    _exit(WEXITSTATUS(l->how));
}
