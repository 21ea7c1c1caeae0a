/* What identifies a user's program. Where it is not sure that two commands run one program, they
 * are two, since tuning a program replaces its profile.
 *
 * No interpreter or option is known by name. The process that calls CLBlast looks at itself, so
 * wrappers such as env, and the scripts that started it, play no part. */
#ifndef SP_WORKLOAD_PROGRAM_H
#define SP_WORKLOAD_PROGRAM_H

#include "clblast/device.h"

#include <limits.h>

enum { SP_FINGERPRINT_SIZE = 17, SP_COMMAND_TEXT = 8192 };

typedef struct sp_program {
    /* The real path of an executable, or a command with the real paths of its files. */
    char identity[PATH_MAX];
    /* A hash of the same with the files' contents for their paths, which a move or a copy keeps. */
    char fingerprint[SP_FINGERPRINT_SIZE];
    char name[SP_LABEL_SIZE]; /* for its profile */
} sp_program;

void sp_program_of_executable(const char *path, sp_program *program);
/* `words` start with the one that named `executable`, and were given in `folder`. The program is:
 *
 *   - the command up to its script, which is the first text file among the words;
 *   - without a script the executable, unless that is an installed tool such as java;
 *   - else the whole command in that folder, for which this returns false. */
bool sp_program_of_command(const char *executable, char *const *words, const char *folder,
                           sp_program *program);
/* Appends the words with the real paths of their files, each with a space before and after it. */
void sp_command_resolve(const char *executable, char *const *words, const char *folder,
                        char text[SP_COMMAND_TEXT]);
/* Whether such a text runs the program of a profile that has no fingerprint. Release 1.1 saved the
 * path of an executable or a script, or that of an interpreter with one more word. */
bool sp_command_runs(const char *text, const char *identity);

/* A profile's name from a file's: without its folder and its extension. */
void sp_program_name_after(const char *path, char name[SP_LABEL_SIZE]);

#endif
