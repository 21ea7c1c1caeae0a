#include "cli/launch.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/relay.h"
#include "cli/terminal.h"
#include "preload/environment.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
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

/* Sets the variable to both lists, either of which may be NULL. */
static sp_status set_joined(const char *name, const char *first, const char *second,
                            sp_error *error) {
    char *both;
    if (asprintf(&both, "%s%s%s", first ? first : "", first && *first && second ? ":" : "",
                 second ? second : "") < 0)
        return sp_fail_memory(error);
    setenv(name, both, 1);
    free(both);
    return SP_OK;
}

sp_status launch_prepare(launch *l, sp_error *error) {
    char library[PATH_MAX], link[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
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
    SP_TRY(set_joined("LD_PRELOAD", getenv("LD_PRELOAD"), name, error));
    setenv(SP_ENV_SEEN, l->folder, 1);
    /* The library asks ASan for the same, but a program's own default options would hide that. */
    return set_joined("ASAN_OPTIONS", SP_ASAN_OPTIONS, getenv("ASAN_OPTIONS"), error);
}

_Noreturn void launch_become(launch *l, char **argv) {
    execvp(argv[0], argv);
    int code = errno == ENOENT ? NOT_FOUND : NOT_EXECUTABLE;
    sp_note(&terminal, "switchpoint: cannot run %s: %s", argv[0], strerror(errno));
    /* That is all there is to say: nobody is to add that the program made no call. */
    char seen[PATH_MAX];
    if (*l->folder && sp_text_format(seen, sizeof seen, "%s/" SP_SEEN_FILE, l->folder))
        mknod(seen, S_IFREG | 0600, 0);
    _exit(code);
}

sp_status launch_run(launch *l, char **argv, sp_error *error) {
    sigset_t all, mask;
    struct sigaction inherited;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited);
    pid_t child = fork();
    if (child < 0)
        return sp_fail(error, SP_FAILED, "cannot start %s: %s", argv[0], strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigaction(SIGCHLD, &inherited, NULL);
        sigprocmask(SIG_SETMASK, &mask, NULL);
        launch_become(l, argv);
    }
    l->how = relay_until_end(child, argv);
    return SP_OK;
}

void launch_note_unseen(const launch *l) {
    char seen[PATH_MAX];
    sp_text_format(seen, sizeof seen, "%s/" SP_SEEN_FILE, l->folder);
    if (!sp_file_exists(seen))
        sp_note(&terminal, "switchpoint: no CLBlast call was seen; the program made none, or has "
                           "CLBlast linked in statically");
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
