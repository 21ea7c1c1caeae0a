#include "cli/commands.h"
#include "cli/launch.h"
#include "cli/terminal.h"
#include "cli/watcher.h"
#include "formats/user_files.h"
#include "preload/environment.h"

#include <stdlib.h>

sp_status command_run(const arguments *args, sp_error *error) {
    char path[PATH_MAX], absolute[PATH_MAX];
    launch l = {0};
    /* The program may change its folder or its environment before it calls CLBlast. */
    sp_status status = sp_database_path(args->values[OPT_DB], path, error);
    if (status == SP_OK)
        setenv(SP_ENV_DB, realpath(path, absolute) ? absolute : path, 1);
    if (args->values[OPT_VERBOSE])
        setenv(SP_ENV_VERBOSE, "1", 1);
    if (status != SP_OK || launch_prepare(&l, error) != SP_OK) {
        sp_note(&terminal, "switchpoint: %s; the program runs untuned", error->message);
        launch_clean(&l);
        launch_become(&l, args->operands);
    }
    /* As this very process, the program gets every signal just as it would without us. */
    if (watcher_start(&l))
        launch_become(&l, args->operands);
    status = launch_run(&l, args->operands, error);
    if (status == SP_OK) {
        launch_note_unseen(&l);
        launch_exit(&l);
    }
    launch_clean(&l);
    return status;
}
