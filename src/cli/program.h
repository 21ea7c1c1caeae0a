/* The user's program: what identifies it, and the command that tunes for it. */
#ifndef SP_CLI_PROGRAM_H
#define SP_CLI_PROGRAM_H

#include "cli/options.h"
#include "model/device.h"

#include <limits.h>

typedef struct program {
    char identity[PATH_MAX];  /* the real path of its executable, or of an interpreter's script */
    char name[SP_LABEL_SIZE]; /* for its profile */
} program;

void program_identify(char **words, program *p);
/* A profile's name from a file's: without its folder and its extension. */
void program_name_after(const char *path, char name[SP_LABEL_SIZE]);

enum { COMMAND_TEXT = 8192 };
/* "switchpoint VERB", the options that name the database and the profile, and the program's words,
 * for a shell. `words` may be NULL. */
void program_command(const arguments *args, const char *verb, const char *profile, char **words,
                     char text[COMMAND_TEXT]);

#endif
