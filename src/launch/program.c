#include "launch/program.h"

#include "base/text.h"
#include "database/files/user_files.h"
#include "os/file.h"
#include "os/launch.h"

void program_identify(char **words, sp_program *program, char *resolved) {
    char executable[PATH_MAX], folder[PATH_MAX] = ".";
    if (!sp_os_find_program(*words, executable))
        sp_text_copy(executable, PATH_MAX, *words);
    sp_os_real_path(".", folder);
    sp_program_of_command(executable, words, folder, program);
    if (resolved)
        sp_command_resolve(executable, words, folder, resolved);
}

static void append_option(char text[SP_COMMAND_TEXT], option which, const char *value) {
    if (!value)
        return;
    sp_text_append(text, SP_COMMAND_TEXT, " --%s", option_table[which].name);
    sp_text_append_word(text, SP_COMMAND_TEXT, value);
}

void program_command(const arguments *args, const char *verb, const char *profile, char **words,
                     char text[SP_COMMAND_TEXT]) {
    sp_text_format(text, SP_COMMAND_TEXT, "switchpoint %s", verb);
    append_option(text, OPT_DB, sp_database_named(args->values[OPT_DB]));
    append_option(text, OPT_PROFILE, profile);
    sp_text_append(text, SP_COMMAND_TEXT, words ? " --" : " -- YOUR_PROGRAM");
    for (; words && *words; words++)
        sp_text_append_word(text, SP_COMMAND_TEXT, *words);
}
