/* Running the user's program with a library of ours inside it. */
#ifndef SP_OS_LAUNCH_H
#define SP_OS_LAUNCH_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum { SP_OS_VARIABLES_MAX = 12, SP_OS_CANNOT_RUN = 126, SP_OS_NOT_FOUND = 127 };

/* It borrows all that it is given. */
typedef struct sp_os_launch {
    char **argv;
    const char *library; /* may be NULL */
    const char *folder;  /* temporary; NULL without a library */
    struct sp_os_setting {
        const char *name, *value; /* NULL removes the variable */
    } variables[SP_OS_VARIABLES_MAX];
    size_t variable_count;
    double limit_s; /* after which it is stopped; 0 for never */
    bool output_to_errors;
    bool awaits_orphans; /* for a few seconds: those that it leaves in the background */
    /* Tells the user that the program cannot be started. It may run in a forked process. */
    void (*refused)(void *context, const char *cause);
    void *context;

    /* How it ended. */
    int status, signal;
    bool interrupted, timed_out;
    double wall_ms;
    long left_running; /* one of the orphans, or 0 */
} sp_os_launch;

/* As the system finds a command: gives the real path of its file. */
bool sp_os_find_program(const char *word, char path[PATH_MAX]);
/* Replaces this process with the program, and uses no folder. Returns where it cannot do that. */
void sp_os_launch_become(const sp_os_launch *launch);
/* Runs the program as a child to its end, and passes signals on. From then until
 * `sp_os_launch_release`, no signal ends this process. */
bool sp_os_launch_run(sp_os_launch *launch);
void sp_os_launch_release(void);
/* Ends this process as the program ended. */
_Noreturn void sp_os_launch_exit(const sp_os_launch *launch);
/* Replaces this process with another program of ours. Returns after a failure. */
void sp_os_hand_over(const char *path, char **argv);

#endif
