/* The `switchpoint` on the PATH. Loading OpenBLAS and SQLite takes longer than `run` may
 * add to a program's start, so this links neither and hands every other command over. */
#include "cli/commands.h"
#include "cli/terminal.h"
#include "launch/launch.h"
#include "os/system.h"

#include <errno.h>
#include <string.h>

const command command_table[] = {LAUNCH_COMMANDS, {0}};

int main(int argc, char **argv) {
    sp_os_start(&argc, &argv);
    for (const command *cmd = command_table; argc > 1 && cmd->name; cmd++)
        if (strcmp(argv[1], cmd->name) == 0)
            return cli_main(argc, argv);
    char path[PATH_MAX];
    sp_error error;
    if (launch_find(SP_PROGRAM_NAME, path, &error) == SP_OK) {
        sp_os_hand_over(path, argv);
        sp_error_set(&error, "cannot run %s: %s", path, strerror(errno));
    }
    sp_note(&terminal, "switchpoint: %s", error.message);
    return SP_FAILED;
}
