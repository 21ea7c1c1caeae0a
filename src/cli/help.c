/* Help and the manual page, both from the tables of commands and options. */
#include "base/text.h"
#include "cli/commands.h"

#include <stdio.h>
#include <string.h>

static const char purpose[] = "make programs that use CLBlast faster, and check their results";
static const char jobs[] =
    "  Speed up a program       switchpoint tune -- ./my_program\n"
    "    and from then on       switchpoint run -- ./my_program\n"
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

static void spell(const option_info *info, char text[64]) {
    sp_text_format(text, 64, "%s%s%s%s", info->name[1] ? "--" : "-", info->name,
                   info->argument ? " " : "", info->argument ? info->argument : "");
}

void help_command(const command *cmd) {
    printf("Usage: switchpoint %s [OPTIONS] %s\n\n%s.\n\nOptions:\n", cmd->name, cmd->operands,
           cmd->summary);
    for (const option *which = cmd->options; *which; which++) {
        char text[64];
        spell(&option_table[*which], text);
        printf("  %-22s%s\n", text, option_table[*which].help);
    }
    printf("\nExample:\n  switchpoint %s\n", cmd->example);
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
            spell(&option_table[*which], text);
            fputs(".TP\n.B ", stdout);
            put_roff(text);
            put_roff(option_table[*which].help);
        }
        fputs(".PP\nExample:\n.B switchpoint ", stdout);
        put_roff(cmd->example);
    }
    printf(".SH EXIT STATUS\n%s.SH ENVIRONMENT\nCLBLAST_PLATFORM, CLBLAST_DEVICE and "
           "CLBLAST_ARGUMENTS act as in CLBlast's tuners.\n"
           "XDG_DATA_HOME holds the database and the sample store.\n"
           "SWITCHPOINT_DB names the database where there is no \\-\\-db. NO_COLOR turns colour "
           "off.\n",
           statuses);
}
