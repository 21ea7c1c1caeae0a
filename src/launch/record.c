#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "launch/recording.h"

static sp_status record(const arguments *args, launch *l, const char *path, sp_error *error) {
    sp_recording recording = {0};
    size_t count = 0;
    sp_status status = recording_make(args, l, &recording, error);
    if (status == SP_OK) {
        recording_show(&recording);
        status = recording_save(&recording, path, &count, error);
    }
    sp_recording_free(&recording);
    char word[4 * PATH_MAX] = "";
    sp_text_append_word(word, sizeof word, path);
    if (status == SP_OK && count)
        sp_note(&terminal,
                "switchpoint: recorded %zu distinct calls. Next: switchpoint tune --workload%s "
                "--kernel all",
                count, word);
    return status;
}

sp_status command_record(const arguments *args, sp_error *error) {
    const char *path = args->values[OPT_OUT_FILE] ? args->values[OPT_OUT_FILE] : "shapes.csv";
    /* A file that cannot be written is refused before the program runs. */
    sp_output probe;
    SP_TRY(output_check(args, path, error));
    SP_TRY(sp_output_open(&probe, path, error));
    sp_output_close(&probe, SP_INTERRUPTED, NULL);
    launch l = {0};
    sp_status status = launch_prepare(&l, error);
    if (status == SP_OK)
        status = record(args, &l, path, error);
    if (status == SP_OK && !l.run.timed_out)
        launch_exit(&l);
    launch_clean(&l);
    return status;
}
