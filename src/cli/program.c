#include "cli/program.h"

#include "base/file.h"
#include "base/text.h"
#include "formats/user_files.h"
#include "os/launch.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A word that names no file stays as it is. */
static void find_executable(const char *word, char found[PATH_MAX]) {
    if (!sp_os_find_program(word, found))
        sp_text_copy(found, PATH_MAX, word);
}

/* A version or an extension after the name, as in python3.11, does not count. */
static bool is_among(const char *word, const char *const *names) {
    char name[SP_LABEL_SIZE];
    sp_text_copy(name, sizeof name, sp_file_name(word));
    name[strcspn(name, "0123456789.")] = '\0';
    return sp_words_find(names, name) >= 0;
}

/* An option, a setting of a variable, or a number such as nice and taskset take. */
static bool is_no_program(const char *word) {
    return *word == '-' || strcasecmp(word, "/c") == 0 || strchr(word, '=') ||
           (*word >= '0' && *word <= '9' && !sp_file_exists(word));
}

void program_name_after(const char *path, char name[SP_LABEL_SIZE]) {
    enum { LONGEST = 64 };
    sp_text_copy(name, LONGEST, sp_file_name(path));
    char *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    if (!*name)
        sp_text_copy(name, LONGEST, "program");
}

/* Two scripts are two programs, whatever runs them. */
void program_identify(char **words, program *p) {
    static const char *const wrappers[] = {"env",     "nice",   "nohup",   "time", "timeout",
                                           "taskset", "stdbuf", "numactl", NULL};
    static const char *const interpreters[] = {
        "sh",   "bash",  "dash",    "zsh", "python", "py",     "pypy", "perl",       "ruby", "node",
        "java", "julia", "Rscript", "lua", "octave", "dotnet", "cmd",  "powershell", "pwsh", NULL};
    for (;;) {
        char **next = words + 1;
        while (*next && is_no_program(*next))
            next++;
        find_executable(*words, p->identity);
        program_name_after(*words, p->name);
        if (*next && is_among(*words, wrappers)) {
            words = next;
            continue;
        }
        if (!*next || !is_among(*words, interpreters))
            return;
        if (sp_file_exists(*next) && sp_os_real_path(*next, p->identity))
            program_name_after(*next, p->name);
        else
            sp_text_append(p->identity, sizeof p->identity, " %s", *next);
        return;
    }
}

static void append_option(char text[COMMAND_TEXT], option which, const char *value) {
    if (!value)
        return;
    sp_text_append(text, COMMAND_TEXT, " --%s", option_table[which].name);
    sp_text_append_word(text, COMMAND_TEXT, value);
}

void program_command(const arguments *args, const char *verb, const char *profile, char **words,
                     char text[COMMAND_TEXT]) {
    sp_text_format(text, COMMAND_TEXT, "switchpoint %s", verb);
    append_option(text, OPT_DB, sp_database_named(args->values[OPT_DB]));
    append_option(text, OPT_PROFILE, profile);
    sp_text_append(text, COMMAND_TEXT, words ? " --" : " -- YOUR_PROGRAM");
    for (; words && *words; words++)
        sp_text_append_word(text, COMMAND_TEXT, *words);
}
