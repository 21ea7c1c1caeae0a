/* macOS. */
#include "os/system.h"

#include "os/file.h"
#include "os/posix/posix.h"

#include <errno.h>
#include <mach-o/dyld.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

const char *const sp_posix_preload_variable = "DYLD_INSERT_LIBRARIES";
const char *const sp_posix_user_folders[2] = {"Library/Application Support", "Library/Caches"};

const char *sp_posix_self(char path[PATH_MAX]) {
    uint32_t size = PATH_MAX;
    return _NSGetExecutablePath(path, &size) == 0 ? path : "";
}

void sp_posix_file_times(const struct stat *about, struct timespec *modified,
                         struct timespec *changed) {
    *modified = about->st_mtimespec;
    *changed = about->st_ctimespec;
}

int sp_posix_reserve(int file, size_t size) {
    return ftruncate(file, (off_t)size) == 0 ? 0 : errno;
}

void sp_posix_close_from(int first) {
    for (int file = first; file < 1024; file++)
        close(file);
}

static void *watch_parent(void *unused) {
    for (pid_t parent = getppid(); getppid() == parent;)
        sleep(1);
    kill(getpid(), SIGKILL);
    return unused;
}

/* The thread does not outlive an exec, so this binds a worker and not the user's program. */
void sp_posix_die_with_parent(void) {
    pthread_t thread;
    sp_os_start_thread(&thread, watch_parent, NULL);
}

double sp_os_waking_ms(void) {
    return sp_posix_now_ms();
}

sp_volume sp_os_volume(const char *folder, const char *path) {
    (void)path;
    struct statfs about;
    return statfs(folder, &about) != 0 || about.f_flags & MNT_LOCAL ? SP_VOLUME_LOCAL
                                                                    : SP_VOLUME_SHARED;
}

/* The terminal sends Ctrl-C to the program too, so only a request to end is passed on. */
int sp_posix_relay(pid_t child, sp_os_launch *launch) {
    static const int relayed[] = {SIGTERM, SIGHUP, SIGINT};
    int how = 0;
    while (waitpid(child, &how, WNOHANG) == 0) {
        sigset_t pending, one;
        sigpending(&pending);
        for (size_t i = 0; i < sizeof relayed / sizeof *relayed; i++) {
            int number;
            sigemptyset(&one);
            sigaddset(&one, relayed[i]);
            if (sigismember(&pending, relayed[i]) && sigwait(&one, &number) == 0 &&
                number != SIGINT)
                kill(child, number);
        }
        sp_posix_enforce_limit(child, launch);
        nanosleep(&(struct timespec){0, 10000000}, NULL);
    }
    return how;
}

/* No process can be given another's orphans. */
void sp_posix_adopt_orphans(void) {
}

long sp_posix_await_orphans(void) {
    return 0;
}

/* macOS cannot confine a process to some cores. */
bool sp_os_may_use_all_cores(void) {
    return true;
}

void sp_os_with_large_stack(void (*work)(void *), void *context) {
    work(context);
}
