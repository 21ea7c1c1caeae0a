/* Running a program under the preloaded library, for `run` and `record`. */
#ifndef SP_CLI_LAUNCH_H
#define SP_CLI_LAUNCH_H

#include "base/error.h"

#include <limits.h>

typedef struct launch {
    char folder[PATH_MAX]; /* where the library leaves word for us; empty if none could be made */
    int how;               /* the program's wait status */
} launch;

/* One of our files: beside the program in the build folder, or in the library folder once
 * installed. */
sp_status launch_find(const char *name, char found[PATH_MAX], sp_error *error);
/* Puts the library into the environment. */
sp_status launch_prepare(launch *l, sp_error *error);
/* Replaces this process with the program, or says why not and ends as a shell would. */
_Noreturn void launch_become(launch *l, char **argv);
/* Runs the program as a child to its end, passing signals on. They stay blocked afterwards. */
sp_status launch_run(launch *l, char **argv, sp_error *error);
/* Says so if the program has made no CLBlast call. */
void launch_note_unseen(const launch *l);
/* Removes the folder and ends this process as the program ended. */
_Noreturn void launch_exit(launch *l);
void launch_clean(launch *l);

#endif
