/* What the code for all POSIX systems needs from the code for one of them. */
#ifndef SP_OS_POSIX_POSIX_H
#define SP_OS_POSIX_POSIX_H

#include "os/launch.h"

#include <sys/stat.h>
#include <sys/types.h>

/* ASan refuses to start behind a preloaded library, which might replace malloc. Ours does not. */
#define SP_ASAN_OPTIONS "verify_asan_link_order=0"

extern const char *const sp_posix_preload_variable;
/* Under the home folder, by sp_os_place. */
extern const char *const sp_posix_user_folders[2];
/* What starts this executable again, also after its file has been replaced. */
const char *sp_posix_self(char path[PATH_MAX]);
void sp_posix_file_times(const struct stat *about, struct timespec *modified,
                         struct timespec *changed);
/* Gives an error number, or 0. */
int sp_posix_reserve(int file, size_t size);
void sp_posix_close_from(int first);
void sp_posix_die_with_parent(void);

/* Passes on the signals that the child has not had itself, stops when the job is stopped, and gives
 * the child's wait status. All signals are blocked. */
int sp_posix_relay(pid_t child, sp_os_launch *launch);
/* Around a launch: takes over the processes that it leaves, and waits a while for them. */
void sp_posix_adopt_orphans(void);
long sp_posix_await_orphans(void);

/* In posix/launch.c. Stops the child when its time is up: politely, and 10 s later by force. */
void sp_posix_enforce_limit(pid_t child, sp_os_launch *launch);
double sp_posix_now_ms(void);
/* In posix/system.c: this program's first argument, where the system put it. */
extern char *sp_posix_first_argument;

#endif
