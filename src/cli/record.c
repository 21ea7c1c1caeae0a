#include "base/text.h"
#include "cli/commands.h"
#include "cli/launch.h"
#include "cli/orphans.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "formats/workload_csv.h"
#include "preload/environment.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static sp_status add_process(const char *folder, const char *name, sp_workload *workload,
                             sp_error *error) {
    char path[PATH_MAX];
    sp_text_format(path, sizeof path, "%s/%s", folder, name);
    FILE *in = fopen(path, "rbe");
    if (!in)
        return sp_fail(error, SP_FAILED, "cannot read the recorded calls in %s", path);
    sp_status status = SP_OK;
    for (sp_call call; status == SP_OK && fread(&call, sizeof call, 1, in) == 1 && call.count;)
        status = sp_workload_add(workload, &call.problem, call.count, error);
    fclose(in);
    return status;
}

static sp_status collect(const char *folder, sp_workload *workload, sp_error *error) {
    DIR *entries = opendir(folder);
    if (!entries)
        return sp_fail(error, SP_FAILED, "the recorded calls in %s are gone", folder);
    sp_status status = SP_OK;
    for (const struct dirent *entry; status == SP_OK && (entry = readdir(entries));)
        if (strncmp(entry->d_name, SP_CALLS_FILE, strlen(SP_CALLS_FILE)) == 0)
            status = add_process(folder, entry->d_name, workload, error);
    closedir(entries);
    sp_workload_sort(workload);
    return status;
}

static sp_status save(const sp_workload *workload, const char *path, sp_error *error) {
    if (workload->count == 0 && sp_file_exists(path)) {
        sp_note(
            &terminal,
            "switchpoint: no call of a routine that switches was recorded, so %s is left as it was",
            path);
        return SP_OK;
    }
    sp_output output;
    SP_TRY(sp_output_open(&output, path, error));
    sp_workload_write(output.stream, workload);
    SP_TRY(sp_output_close(&output, SP_OK, error));
    char word[4 * PATH_MAX] = "";
    sp_text_append_word(word, sizeof word, path);
    if (workload->count)
        sp_note(&terminal,
                "switchpoint: recorded %zu distinct calls. Next: switchpoint tune --workload%s",
                workload->count, word);
    return SP_OK;
}

static sp_status run_to_end(launch *l, char **argv, sp_error *error) {
    orphans left;
    orphans_adopt(&left);
    SP_TRY(launch_run(l, argv, error));
    pid_t running = orphans_wait(&left);
    if (running)
        sp_note(&terminal,
                "switchpoint: the program has ended but left process %ld running in the "
                "background, whose later calls are not recorded; make the program wait for it, as "
                "'wait' does in a shell",
                (long)running);
    else
        launch_note_unseen(l);
    return SP_OK;
}

sp_status command_record(const arguments *args, sp_error *error) {
    const char *path = args->values[OPT_OUT_FILE] ? args->values[OPT_OUT_FILE] : "shapes.csv";
    /* A file that cannot be written is refused before the program runs. */
    sp_output probe;
    SP_TRY(output_check(args, path, error));
    SP_TRY(sp_output_open(&probe, path, error));
    sp_output_close(&probe, SP_INTERRUPTED, NULL);
    launch l;
    SP_TRY(launch_prepare(&l, error));
    setenv(SP_ENV_RECORD, l.folder, 1);
    sp_workload workload = {0};
    sp_status status = run_to_end(&l, args->operands, error);
    if (status == SP_OK)
        status = collect(l.folder, &workload, error);
    if (status == SP_OK)
        status = save(&workload, path, error);
    sp_workload_free(&workload);
    if (status == SP_OK)
        launch_exit(&l);
    launch_clean(&l);
    return status;
}
