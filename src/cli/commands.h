/* The commands, one file each. */
#ifndef SP_CLI_COMMANDS_H
#define SP_CLI_COMMANDS_H

#include "cli/options.h"

typedef sp_status command_function(const arguments *args, sp_error *error);
command_function command_devices, command_tune, command_score, command_validate, command_history,
    command_run, command_record, command_which, command_compare, command_report;
command_function command_db_add, command_db_list, command_db_remove, command_db_add_parameter,
    command_db_prune, command_db_lookup, command_db_header, command_db_export;

/* Ends with an entry without a name. */
extern const command command_table[];
enum { COMMANDS_MAX = 32 };

/* The rows that both programs have. */
// clang-format off
#define LAUNCH_COMMANDS \
    {"run", "-- PROGRAM [ARGUMENT...]", 1, PROGRAM_OPERANDS, command_run, \
     "Run a program with the database's parameters, with no rebuild", \
     {"run -- ./my_program input.dat", "run --profile other --verbose -- ./my_program"}, \
     .options = {OPT_PROFILE, OPT_VERBOSE, OPT_DB}}, \
    {"record", "-- PROGRAM [ARGUMENT...]", 1, PROGRAM_OPERANDS, command_record, \
     "Show where a program's time in CLBlast goes, and write its calls", \
     {"record --out shapes.csv -- ./my_program", "record --record-for 60 -- ./my_server"}, \
     .options = {OPT_OUT_FILE, OPT_RECORD_FOR}}
// clang-format on

/* In cli/dispatch.c. */
int cli_main(int argc, char **argv);

/* In cli/help.c. */
void help_overview(const char *prefix);
void help_command(const command *cmd);
void help_manual(void);

#endif
