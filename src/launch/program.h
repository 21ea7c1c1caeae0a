/* The command that the user typed, and the one that tunes for it. */
#ifndef SP_LAUNCH_PROGRAM_H
#define SP_LAUNCH_PROGRAM_H

#include "cli/options.h"
#include "workload/program.h"

/* The program by the typed words alone. That counts where the process which calls CLBlast cannot
 * tell what it is, and where several programs do. `resolved` may be NULL, and otherwise receives
 * what sp_command_resolve gives. */
void program_identify(char **words, sp_program *program, char *resolved);

/* "switchpoint VERB", the options that name the database and the profile, and the program's words,
 * for a shell. `words` may be NULL. */
void program_command(const arguments *args, const char *verb, const char *profile, char **words,
                     char text[SP_COMMAND_TEXT]);

#endif
