#include "cli/tune/tune.h"

#include "base/text.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "database/files/user_files.h"
#include "report/result_json.h"
#include "report/workload_json.h"

#include <stdlib.h>
#include <string.h>

/* It is too large for the stack. */
typedef struct tuning {
    tune_options options;
    live device;
    tune_findings findings;
    cJSON *document;
    sp_listener files;
} tuning;

static void list_file(void *files, const char *path) {
    const cJSON *file;
    cJSON_ArrayForEach(file, (cJSON *)files) if (strcmp(file->valuestring, path) == 0) return;
    cJSON_AddItemToArray(files, cJSON_CreateString(path));
}

/* Everything that can refuse the run does so before the first sample. */
static sp_status check_precisions(tuning *t, bool dry_run, sp_error *error) {
    sp_problem patterns[PATTERNS_MAX];
    sp_tune_request request;
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++) {
        struct tune_finding *preview = &t->findings.of[AS_ASKED][precision];
        if (!tune_options_request(&t->options, precision, patterns, &request))
            continue;
        SP_TRY(sp_pipeline_check(&t->device.pipeline, &request, dry_run ? &preview->tuned : NULL,
                                 error));
        preview->begun = dry_run;
    }
    return SP_OK;
}

static sp_status tune_device(tuning *t, sp_error *error) {
    const arguments *args = t->options.args;
    sp_device_info *info = &t->device.supervisor.info;
    t->device.profile = t->options.profile.name ? &t->options.profile : NULL;
    if (t->options.recording.count && !args->values[OPT_PLATFORM] && !args->values[OPT_DEVICE]) {
        SP_TRY(tune_program_find_device(&t->options, info, error));
        t->device.platform_index = info->platform_index;
        t->device.device_index = info->device_index;
    }
    SP_TRY(live_open(args, &t->device, error));
    SP_TRY(tune_options_fit(&t->options, info, error));
    selection_left_out_json(&t->options.chosen, t->document);
    if (t->options.workload.count) {
        sp_workload_explain(&t->options.workload, &terminal);
        sp_workload_notes_json(&t->options.workload, t->document);
    }
    SP_TRY(check_precisions(t, args->values[OPT_DRY_RUN], error));
    sp_device_json(info, cJSON_AddObjectToObject(t->document, "device"));
    if (args->values[OPT_DRY_RUN])
        return SP_OK;
    SP_TRY(sp_store_path(args->values[OPT_STORE], t->device.store, error));
    if (t->options.folder)
        SP_TRY(sp_folder_prepare(t->options.folder, error));
    /* A program's profile is entered once the device's results are there. */
    if (t->options.for_calls)
        t->device.pipeline.profile = NULL;
    SP_TRY(sp_pipeline_reserve(&t->device.pipeline, error));
    sp_note(&terminal, "tuning %s with CLBlast %s", info->identity.name,
            strcmp(info->clblast, SP_UNKNOWN_VERSION) != 0 ? info->clblast
                                                           : "of an unknown version");
    if (t->options.for_calls || t->options.kernels || args->values[OPT_PLAN])
        note_if_busy();
    return tune_agenda_run(&t->options, &t->device.pipeline, &t->files, &t->findings, error);
}

static sp_status tune_replay(tuning *t, sp_error *error) {
    if (t->options.folder)
        SP_TRY(sp_folder_prepare(t->options.folder, error));
    sp_problem patterns[PATTERNS_MAX];
    sp_tune_request request;
    uint32_t precision = t->options.grid.pattern.precision;
    struct tune_finding *found = &t->findings.of[AS_ASKED][precision];
    tune_options_request(&t->options, precision, patterns, &request);
    t->device.pipeline.listener = &terminal;
    t->device.pipeline.input = t->options.args->values[OPT_REPLAY];
    found->begun = true;
    sp_status status = sp_pipeline_replay(&t->device.pipeline, &request, &found->tuned, error);
    terminal_end_progress();
    if ((t->findings.out_of_time = status == SP_INTERRUPTED && !terminal_signalled())) {
        sp_text_copy(t->findings.unreached, sizeof t->findings.unreached, "the replay");
        return SP_OK;
    }
    return status == SP_OK && t->options.folder
               ? sp_pipeline_write(&t->device.pipeline, &found->tuned, t->options.folder, &t->files,
                                   error)
               : status;
}

/* Shows the calls as they were understood. It opens no device, database or store. */
static sp_status show_calls(tuning *t, sp_error *error) {
    sp_workload_calls_json(&t->options.workload, t->document);
    sp_workload_notes_json(&t->options.workload, t->document);
    cJSON_AddFalseToObject(t->document, "saved");
    if (t->options.args->values[OPT_JSON])
        return sp_json_print(stdout, t->document, error);
    print_calls(t->document);
    return SP_OK;
}

static sp_status tune(tuning *t, sp_error *error) {
    const arguments *args = t->options.args;
    const tune_summary summary = {&t->options, &t->device, &t->findings, sp_clock_ms(),
                                  t->document};
    SP_TRY(tune_options_parse(&t->options, error));
    if (args->operand_count)
        SP_TRY(tune_program_record(&t->options, error));
    if (args->values[OPT_DRY_RUN] && t->options.workload.count)
        return show_calls(t, error);
    terminal_watch(args->values[OPT_REPLAY] ? t->options.limit_s : 0);
    sp_status status = args->values[OPT_REPLAY] ? tune_replay(t, error) : tune_device(t, error);
    live_close(&t->device);
    return tune_summarize(&summary, status, error);
}

sp_status command_tune(const arguments *args, sp_error *error) {
    if (args->values[OPT_LIKE])
        return tune_like(args, error);
    tuning *t = calloc(1, sizeof *t);
    if (!t)
        return sp_fail_memory(error);
    t->options.args = args;
    t->document = sp_json_document();
    cJSON_AddArrayToObject(t->document, "results");
    cJSON_AddArrayToObject(t->document, "joint");
    t->files =
        (sp_listener){.note = list_file, .context = cJSON_AddArrayToObject(t->document, "files")};
    sp_status status = tune(t, error);
    for (tune_stage stage = 0; stage < STAGES; stage++)
        for (size_t precision = 0; precision < SP_PRECISIONS; precision++)
            sp_tuned_free(&t->findings.of[stage][precision].tuned);
    cJSON_Delete(t->document);
    tune_options_free(&t->options);
    free(t);
    return status;
}
