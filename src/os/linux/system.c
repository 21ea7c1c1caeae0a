/* Linux, with any C library. */
#include "os/system.h"

#include "os/posix/posix.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

const char *const sp_posix_preload_variable = "LD_PRELOAD";
const char *const sp_posix_user_folders[2] = {".local/share", ".cache"};

const char *sp_posix_self(char path[PATH_MAX]) {
    (void)path;
    return "/proc/self/exe";
}

void sp_posix_file_times(const struct stat *about, struct timespec *modified,
                         struct timespec *changed) {
    *modified = about->st_mtim;
    *changed = about->st_ctim;
}

int sp_posix_reserve(int file, size_t size) {
    return posix_fallocate(file, 0, (off_t)size);
}

/* Kernels before 5.9 lack close_range, and Android kills a process that tries it there. */
void sp_posix_close_from(int first) {
#if defined SYS_close_range && !defined __BIONIC__
    if (syscall(SYS_close_range, first, ~0U, 0) == 0)
        return;
#endif
    for (int file = first; file < 1024; file++)
        close(file);
}

void sp_posix_die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

double sp_os_waking_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

bool sp_os_may_use_all_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
           CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_CONF);
}
