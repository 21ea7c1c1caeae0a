/* Running a program under the preloaded library, for `run` and `record`. */
#ifndef SP_LAUNCH_LAUNCH_H
#define SP_LAUNCH_LAUNCH_H

#include "base/map.h"
#include "cli/options.h"
#include "os/launch.h"

/* It starts as zeros, but for the options in `run`. The caller must clean it, even after a
 * failure. */
typedef struct launch {
    sp_os_launch run;
    char library[PATH_MAX];
    char folder[PATH_MAX]; /* where the library leaves word for us; empty if there is none */
    sp_map environment;    /* what changes for the program; an empty value removes the variable */
} launch;

/* One of our files: beside the program in the build folder, or in the library folder once
 * installed. */
sp_status launch_find(const char *name, char found[PATH_MAX], sp_error *error);
/* Puts the library into the environment. */
sp_status launch_prepare(launch *l, sp_error *error);
/* Makes the folder, unless it is there. Running the program as a child does so too. */
sp_status launch_make_folder(launch *l, sp_error *error);
/* As launch_prepare, and has the library apply the database to the operands' program. `profile` may
 * be NULL.
 */
sp_status launch_prepare_tuned(launch *l, const arguments *args, const char *profile,
                               sp_error *error);
/* NULL removes the variable. */
sp_status launch_set(launch *l, const char *name, const char *value, sp_error *error);
/* The path of a file in the launch's folder. Returns false if there is no folder. */
bool launch_file(const launch *l, const char *name, char path[PATH_MAX]);
/* Replaces this process with the program, or says why not and ends as a shell would. Returns where
 * that is not possible. */
void launch_become(launch *l, char **argv);
/* Runs the program as a child to its end, passing signals on. They stay blocked until the launch
 * is cleaned. */
sp_status launch_run(launch *l, char **argv, sp_error *error);
/* Returns false if the program succeeded, or ran until its time was up. Otherwise says how it
 * ended. */
bool launch_describe_failure(const launch *l, char *text, size_t size);
/* Says so if the program has made no CLBlast call. */
void launch_note_unseen(const launch *l);
/* Removes the folder and ends this process as the program ended. */
_Noreturn void launch_exit(launch *l);
void launch_clean(launch *l);

#endif
