#include "cli/launch.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/program.h"
#include "cli/relay.h"
#include "cli/terminal.h"
#include "formats/user_files.h"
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

/* This process's signal mask from before the program ran. */
static sigset_t mask;
static bool blocked;

sp_status launch_find(const char *name, char found[PATH_MAX], sp_error *error) {
    char self[PATH_MAX] = "", folder[PATH_MAX], path[PATH_MAX];
    if (realpath("/proc/self/exe", self))
        sp_folder_of(self, folder);
    for (size_t i = 0; *self && i < 2; i++) {
        sp_text_format(path, sizeof path, "%s/%s/%s", folder, i ? SP_LIBRARY_FROM_PROGRAM : ".",
                       name);
        if (realpath(path, found))
            return SP_OK;
    }
    return sp_fail(error, SP_FAILED,
                   "%s is neither beside %s nor in its library folder; install switchpoint again",
                   name, self);
}

sp_status launch_set(launch *l, const char *name, const char *value, sp_error *error) {
    sp_map_put(&l->environment, name, "%s", value ? value : "");
    return l->environment.incomplete ? sp_fail_memory(error) : SP_OK;
}

/* Sets the variable to both lists, either of which may be NULL. */
static void set_joined(launch *l, const char *name, const char *first, const char *second) {
    sp_map_put(&l->environment, name, "%s%s%s", first ? first : "",
               first && *first && second ? ":" : "", second ? second : "");
}

sp_status launch_prepare(launch *l, sp_error *error) {
    char library[PATH_MAX], link[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    SP_TRY(launch_find(SP_PRELOAD_NAME, library, error));
    sp_text_format(link, sizeof link, "%s/switchpoint-XXXXXX",
                   temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(link) || !realpath(link, l->folder))
        return sp_fail(error, SP_FAILED, "cannot make the folder %s: %s; set TMPDIR", link,
                       strerror(errno));
    /* LD_PRELOAD has no way to quote a space or a colon. */
    sp_text_format(link, sizeof link, "%s/" SP_PRELOAD_NAME, l->folder);
    const char *name = strpbrk(library, " :") && symlink(library, link) == 0 ? link : library;
    set_joined(l, "LD_PRELOAD", getenv("LD_PRELOAD"), name);
    /* The library asks ASan for the same, but a program's own default options would hide that. */
    set_joined(l, "ASAN_OPTIONS", SP_ASAN_OPTIONS, getenv("ASAN_OPTIONS"));
    return launch_set(l, SP_ENV_SEEN, l->folder, error);
}

sp_status launch_prepare_tuned(launch *l, const arguments *args, const char *profile,
                               sp_error *error) {
    char path[PATH_MAX], absolute[PATH_MAX], redo[COMMAND_TEXT];
    program p;
    SP_TRY(sp_database_path(args->values[OPT_DB], path, error));
    program_identify(args->operands, &p);
    program_command(args, "tune", profile, args->operands, redo);
    /* The program may change its folder or its environment before it calls CLBlast. */
    SP_TRY(launch_set(l, SP_ENV_DB, realpath(path, absolute) ? absolute : path, error));
    SP_TRY(launch_set(l, SP_ENV_PROGRAM, p.identity, error));
    SP_TRY(launch_set(l, SP_ENV_REDO, redo, error));
    if (profile)
        SP_TRY(launch_set(l, SP_ENV_PROFILE, profile, error));
    if (args->values[OPT_VERBOSE])
        SP_TRY(launch_set(l, SP_ENV_VERBOSE, "1", error));
    return launch_prepare(l, error);
}

_Noreturn void launch_become(launch *l, char **argv) {
    for (size_t i = 0; i < l->environment.count; i++) {
        const struct sp_map_entry *variable = &l->environment.entries[i];
        if (*variable->value)
            setenv(variable->key, variable->value, 1);
        else
            unsetenv(variable->key);
    }
    if (l->output_to_errors)
        dup2(STDERR_FILENO, STDOUT_FILENO);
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
    sigset_t all;
    struct sigaction inherited;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited);
    blocked = true;
    fflush(NULL);
    double started_ms = sp_clock_ms();
    pid_t child = fork();
    if (child < 0)
        return sp_fail(error, SP_FAILED, "cannot start %s: %s", argv[0], strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigaction(SIGCHLD, &inherited, NULL);
        sigprocmask(SIG_SETMASK, &mask, NULL);
        launch_become(l, argv);
    }
    l->how = relay_until_end(child, argv, l->limit_s, &l->timed_out);
    l->wall_ms = sp_clock_ms() - started_ms;
    return SP_OK;
}

bool launch_describe_failure(const launch *l, char *text, size_t size, bool *interrupted) {
    int number = WIFSIGNALED(l->how) ? WTERMSIG(l->how) : 0, code = WEXITSTATUS(l->how);
    *interrupted = number == SIGINT || number == SIGTERM || (!number && code == SP_INTERRUPTED);
    if (*interrupted)
        sp_text_copy(text, size, "was interrupted");
    else if (number)
        sp_text_format(text, size, "died of signal %d (%s)", number, strsignal(number));
    else
        sp_text_format(text, size, "ended with status %d", code);
    return !l->timed_out && (number || code);
}

void launch_note_unseen(const launch *l) {
    char seen[PATH_MAX];
    sp_text_format(seen, sizeof seen, "%s/" SP_SEEN_FILE, l->folder);
    if (!sp_file_exists(seen))
        sp_note(&terminal, "switchpoint: no CLBlast call was seen; the program made none, or has "
                           "CLBlast linked in statically");
}

static void remove_folder(const launch *l) {
    DIR *folder = opendir(l->folder);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(l->folder);
}

void launch_clean(launch *l) {
    remove_folder(l);
    sp_map_free(&l->environment);
    if (blocked)
        sigprocmask(SIG_SETMASK, &mask, NULL);
    blocked = false;
}

_Noreturn void launch_exit(launch *l) {
    remove_folder(l);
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
