#include "cli/commands.h"
#include "cli/terminal.h"
#include "launch/launch.h"

/* The program replaces this process, so it gets every signal just as it would without us. With
 * --verbose we stay, to say at its end if no call was seen. */
sp_status command_run(const arguments *args, sp_error *error) {
    launch l = {0};
    sp_status status = launch_prepare_tuned(&l, args, args->values[OPT_PROFILE], error);
    if (status == SP_OK && !args->values[OPT_VERBOSE])
        launch_become(&l, args->operands);
    if (status != SP_OK || launch_make_folder(&l, error) != SP_OK) {
        sp_note(&terminal, "switchpoint: %s; the program runs untuned", error->message);
        launch_clean(&l);
        launch_become(&l, args->operands);
    }
    status = launch_run(&l, args->operands, error);
    if (status == SP_OK) {
        launch_note_unseen(&l);
        launch_exit(&l);
    }
    launch_clean(&l);
    return status;
}
