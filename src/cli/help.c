/* Help and the manual page, both from the tables of commands and options. */
#include "base/text.h"
#include "cli/commands.h"

#include <stdio.h>
#include <string.h>

static const char purpose[] = "make programs that use CLBlast faster, and check their results";
static const char jobs[] =
    "  Make this device fast    switchpoint tune\n"
    "    and from then on       switchpoint run -- ./my_program\n"
    "  Refine it for a program  switchpoint tune -- ./my_program\n"
    "  Tune a device for CLBlast's database\n"
    "                           switchpoint tune --kernel all\n"
    "  Validate a driver        switchpoint validate --routine all\n\n"
    "T is the switch point: CLBlast multiplies matrices with its direct kernel while\n"
    "m*n*k is below T cubed, and otherwise with its indirect one.\n\n";
static const char statuses[] =
    "0 done; 1 the device or a file operation failed; 2 bad usage or input;\n"
    "3 a path computed a wrong result; 4 compare found a slowdown; 130 interrupted.\n";

void help_overview(const char *prefix) {
    printf("switchpoint: %s\n\n%sUsage: switchpoint COMMAND [OPTIONS]\n\nCommands:\n", purpose,
           *prefix ? "" : jobs);
    for (const command *cmd = command_table; cmd->name; cmd++)
        if (strncmp(cmd->name, prefix, strlen(prefix)) == 0)
            printf("  %-18s%s\n", cmd->name, cmd->summary);
    printf("\nExample:\n  switchpoint %s\n\n'switchpoint COMMAND --help' lists a command's "
           "options; --version gives the versions.\n",
           *prefix ? "db list" : "devices");
    printf("Exit status: %s", statuses);
}

/* The options that mean something else in one command than in the others. */
static const struct {
    const char *command;
    option which;
    const char *argument, *help;
} meanings[] = {
    {"tune", OPT_SHAPE, "MxNxK", "a call to tune for; repeat it for several"},
    {"tune", OPT_KERNEL, "LIST",
     "search the parameters of these kernels, such as Xgemm, or of all"},
    {"tune", OPT_PROFILE, "NAME", "save under this name (default: the program's)"},
    {"tune", OPT_LIBRARY, "FILE", "the CLBlast to load (default: the program's, or the system's)"},
    {"run", OPT_PROFILE, "NAME", "the results to apply (default: the program's own)"},
    {"run", OPT_VERBOSE, NULL, "say what is applied, and if no call was seen"},
    {"validate", OPT_ROUTINE, "LIST",
     "gemm (default), any other of CLBlast's routines, such as syrk, gemv or axpy, or all"},
};

/* Gives the option as it is typed, and returns its help. */
static const char *spell(const command *cmd, option which, char text[64]) {
    option_info info = option_table[which];
    for (size_t i = 0; i < SP_COUNT(meanings); i++)
        if (meanings[i].which == which && strcmp(meanings[i].command, cmd->name) == 0)
            info = (option_info){info.name, meanings[i].argument, meanings[i].help};
    sp_text_format(text, 64, "%s%s%s%s", info.name[1] ? "--" : "-", info.name,
                   info.argument ? " " : "", info.argument ? info.argument : "");
    return info.help;
}

static void print_option(const char *typed, const char *help) {
    enum { INDENT = 26, ROOM = 100 - INDENT };
    while (*help) {
        size_t length = strnlen(help, ROOM);
        while (help[length] && help[length] != ' ')
            length--;
        printf("  %-*s%.*s\n", INDENT - 2, typed, (int)length, help);
        help += length + (help[length] == ' ');
        typed = "";
    }
}

void help_command(const command *cmd) {
    printf("Usage: switchpoint %s [OPTIONS] %s\n\n%s.\n\nExamples:\n", cmd->name, cmd->operands,
           cmd->summary);
    for (size_t i = 0; i < SP_COUNT(cmd->examples); i++)
        printf("  switchpoint %s\n", cmd->examples[i]);
    const struct option_group *group = cmd->groups;
    if (!group->title)
        puts("\nOptions:");
    for (const option *which = cmd->options; *which; which++) {
        char text[64];
        if (*which == group->first)
            printf("\n%s:\n", (group++)->title);
        print_option(text, spell(cmd, *which, text));
    }
}

static void put_roff(const char *text) {
    for (; *text; text++) {
        if (*text == '-')
            putchar('\\');
        if (*text == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

void help_manual(void) {
    printf(".TH SWITCHPOINT 1 \"\" \"switchpoint %s\" \"User Commands\"\n.SH NAME\nswitchpoint \\- "
           "%s\n",
           SP_VERSION, purpose);
    puts(".SH SYNOPSIS\n.B switchpoint\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n"
         "CLBlast runs GEMM with a direct kernel while m*n*k is below T cubed, and otherwise with "
         "an indirect one.\n"
         "switchpoint times both, checks them against OpenBLAS, and finds, applies and saves the "
         "best T for a device.\n"
         "A LIST is one or more values between commas.\n.SH COMMANDS");
    for (const command *cmd = command_table; cmd->name; cmd++) {
        printf(".SS %s %s\n%s.\n", cmd->name, cmd->operands, cmd->summary);
        for (const option *which = cmd->options; *which; which++) {
            char text[64];
            const char *help = spell(cmd, *which, text);
            fputs(".TP\n.B ", stdout);
            put_roff(text);
            put_roff(help);
        }
        for (size_t i = 0; i < SP_COUNT(cmd->examples); i++) {
            fputs(".PP\nExample:\n.B switchpoint ", stdout);
            put_roff(cmd->examples[i]);
        }
    }
    printf(".SH EXIT STATUS\n%s.SH ENVIRONMENT\nCLBLAST_PLATFORM, CLBLAST_DEVICE and "
           "CLBLAST_ARGUMENTS act as in CLBlast's tuners.\n"
           "XDG_DATA_HOME holds the database and the sample store.\n"
           "SWITCHPOINT_DB names the database where there is no \\-\\-db. NO_COLOR turns colour "
           "off.\n",
           statuses);
}
