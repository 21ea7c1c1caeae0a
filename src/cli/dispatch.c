/* From a command line to a command, its help, or a suggestion. */
#include "base/text.h"
#include "clblast/library/loader.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "os/file.h"
#include "os/system.h"

#include <errno.h>
#include <string.h>

static bool is_any(const char *word, const char *const *words) {
    return sp_words_find(words, word) >= 0;
}

/* A file in the working folder is meant as that file, and not as a name to search for. */
static const char *library_path(const char *named, char real[PATH_MAX]) {
    return sp_os_real_path(named, real) ? real : named;
}

static sp_status dispatch(int argc, char **argv, sp_error *error) {
    static const char *const helps[] = {"help", "--help", "-help", "-h", NULL};
    bool help = argc > 1 && is_any(argv[1], helps);
    argc -= 1 + help;
    argv += 1 + help;
    if (help && argc == 1 && strcmp(argv[0], "--man") == 0) {
        help_manual();
        return SP_OK;
    }
    bool db = argc > 0 && strcmp(argv[0], "db") == 0;
    if (argc == db || is_any(argv[db], helps)) {
        if (argc == db && !help)
            return sp_fail(error, SP_BAD_INPUT, "a command is needed; see 'switchpoint %s--help'",
                           db ? "db " : "");
        help_overview(db ? "db " : "");
        return SP_OK;
    }
    char typed[128];
    sp_text_format(typed, sizeof typed, "%s%s", db ? "db " : "", argv[db]);
    const char *names[COMMANDS_MAX + 2] = {0};
    size_t count = 0;
    for (; command_table[count].name; count++)
        names[count] = command_table[count].name;
    int found = sp_words_find(names, typed);
    names[count] = db ? NULL : "db";
    const char *near = found < 0 ? sp_words_nearest(names, typed) : NULL;
    if (near)
        return sp_fail(error, SP_BAD_INPUT,
                       "unknown command '%s'; did you mean '%s'? See 'switchpoint --help'", typed,
                       near);
    if (found < 0)
        return sp_fail(error, SP_BAD_INPUT, "unknown command '%s'; see 'switchpoint --help'",
                       typed);
    const command *cmd = &command_table[found];
    arguments args;
    char path[PATH_MAX];
    if (!help)
        SP_TRY(options_parse(cmd, argc - db, argv + db, &args, error));
    /* Every worker inherits it. */
    if (!help && args.values[OPT_LIBRARY])
        sp_os_set_variable(SP_ENV_CLBLAST, library_path(args.values[OPT_LIBRARY], path));
    if (!help && !args.values[OPT_HELP])
        return cmd->run(&args, error);
    help_command(cmd);
    return SP_OK;
}

int cli_main(int argc, char **argv) {
    sp_error error = {""};
    sp_status status = dispatch(argc, argv, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == SP_OK)
        status = sp_fail(&error, SP_FAILED, "cannot write to standard output: %s", strerror(errno));
    if (status != SP_OK)
        sp_note(&terminal, "switchpoint: %s", error.message);
    return (int)status;
}
