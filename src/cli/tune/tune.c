#include "cli/tune/tune.h"

#include "base/part.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/live.h"
#include "cli/print.h"
#include "cli/terminal.h"
#include "database/files/user_files.h"
#include "report/gains.h"
#include "report/result_json.h"
#include "report/workload_json.h"

#include <math.h>
#include <string.h>

typedef struct tuning {
    tune_options options;
    live device;
    cJSON *document;
    cJSON *gains;       /* for the end of the text */
    sp_part part;       /* the current precision's share of the progress */
    double estimated_s; /* of a dry run */
    program_gain gain;
    double started_ms;
    bool json, wrong, unsolved, saved;
    bool cut_after_saving; /* the work ended in a precision whose complete result was saved */
    uint32_t precision;    /* the last that was begun */
} tuning;

static void print_verified(const sp_tuning *result) {
    if (!result->verified || !result->verified_calls)
        return;
    printf("  Verified on %zu call%s of", result->verified_calls,
           sp_plural(result->verified_calls));
    sp_routine_set left = result->verified_routines;
    for (size_t routine = 0; left; routine++, left >>= 1)
        if (left & 1)
            printf(" %s%s", sp_routine_names[routine], left > 1 ? "," : "");
    puts(result->verified_exact ? ", among them the program's own, as it made them." : ".");
    if (result->unverified_calls)
        printf("  %zu more failed, as listed above.\n", result->unverified_calls);
}

/* For a program, the gain of each kernel and call would only distract from the program's own. */
static void print_searched(const sp_tuning *result) {
    unsigned kernels = 0;
    char names[256];
    for (const sp_result *part = result->results.first; part; part = part->next)
        if (part->kind == SP_STEP_RESULT && part->step.winner_count &&
            !part->step.winners[0]->is_stock)
            kernels |= 1U << sp_kernel_index(sp_kernel_find(part->step.names.kernel));
    sp_kernels_format(kernels, names, sizeof names);
    printf("\nPrecision %s: %s%s.\n", sp_precision_names[result->precision],
           kernels ? "found better parameters for " : "CLBlast's own kernel parameters stay",
           names);
    print_verified(result);
}

static void print_tuning(const sp_tuning *result, bool verbose, cJSON *gains) {
    cJSON *document = cJSON_CreateObject(), *results = cJSON_AddArrayToObject(document, "results"),
          *joint = cJSON_AddArrayToObject(document, "joint"), *item;
    sp_tuning_json(result, document);
    cJSON_ArrayForEach(item, results) print_result(item, verbose);
    cJSON_ArrayForEach(item, joint) print_joint(item);
    print_verified(result);
    if (result->applied && verbose)
        printf("  Tried out: with this T, CLBlast does switch at %u.\n", result->threshold);
    if (verbose)
        print_comparison(sp_json_get(document, "comparison"));
    if (!result->unsolved)
        sp_gains_json(document, gains);
    cJSON_Delete(document);
}

static void list_file(void *files, const char *path) {
    const cJSON *file;
    cJSON_ArrayForEach(file, (cJSON *)files) if (strcmp(file->valuestring, path) == 0) return;
    cJSON_AddItemToArray(files, cJSON_CreateString(path));
}

/* Shows and writes what was found, even if `status` says that the work did not finish. */
static sp_status show(tuning *t, sp_tuned *tuned, bool writes, sp_status status, sp_error *error) {
    terminal_end_progress();
    const char *const *values = t->options.args->values;
    bool verbose = values[OPT_VERBOSE] || values[OPT_DRY_RUN] || values[OPT_REPLAY];
    if (t->json)
        sp_tuning_json(&tuned->tuning, t->document);
    else if (t->options.for_calls && !verbose && tuned->tuning.verified && status == SP_OK)
        print_searched(&tuned->tuning);
    else
        print_tuning(&tuned->tuning, verbose, t->gains);
    fflush(stdout);
    t->gain.host_ms += tuned->tuning.host_ms;
    for (size_t i = 0; i < SP_COUNT(t->gain.ms); i++) {
        t->gain.ms[i] += tuned->tuning.total_ms[i];
        t->gain.load_ms[i] += tuned->tuning.load_ms[i];
    }
    t->gain.precisions |= (unsigned)(tuned->tuning.total_ms[0] > 0) << tuned->tuning.precision;
    const char *before = "No faster than stock CLBlast, and so left to it:";
    for (size_t i = 0; i < SP_ROUTINES && !t->json; i++) {
        sp_routine_set left = tuned->tuning.not_faster >> i;
        if (!(left & 1))
            continue;
        printf("%s %s %s%s", before, sp_routine_names[i],
               sp_precision_names[tuned->tuning.precision], left > 1 ? "" : ".\n");
        before = ",";
    }
    t->estimated_s += tuned->tuning.estimated_s;
    t->wrong |= tuned->tuning.wrong;
    t->unsolved |= tuned->tuning.unsolved;
    t->saved |= tuned->tuning.saved;
    sp_listener files = {.note = list_file, .context = sp_json_get(t->document, "files")};
    sp_status written = SP_OK;
    if (writes && t->options.folder && (status == SP_OK || status == SP_INTERRUPTED))
        written = sp_pipeline_write(&t->device.pipeline, tuned, t->options.folder, &files, error);
    sp_tuned_free(tuned);
    return written == SP_OK ? status : written;
}

/* Everything that can refuse the run does so before the first sample. */
static sp_status check_precisions(tuning *t, bool dry_run, sp_error *error) {
    sp_problem patterns[PATTERNS_MAX];
    sp_tune_request request;
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++) {
        sp_tuned preview = {0};
        if (!tune_options_request(&t->options, precision, patterns, &request))
            continue;
        SP_TRY(sp_pipeline_check(&t->device.pipeline, &request, dry_run ? &preview : NULL, error));
        if (dry_run)
            SP_TRY(show(t, &preview, false, SP_OK, error));
    }
    return SP_OK;
}

/* The weight by which the precisions share the time. The square root leaves some time for a
 * precision that the program uses little. */
static double weight_of(const tuning *t, uint32_t precision) {
    const sp_workload *workload = &t->options.workload;
    double ms = 0, flops = 0;
    for (size_t i = 0; i < t->options.recording.count; i++) {
        const sp_recorded *call = &t->options.recording.calls[i];
        ms += call->key.problem.precision == precision ? sp_recorded_ms(call) : 0;
    }
    for (size_t i = 0; i < workload->count; i++)
        if (workload->calls[i].problem.precision == precision)
            flops += sp_call_flops(&workload->calls[i]);
    return t->options.for_calls
               ? sqrt(sp_recording_ms(&t->options.recording) > 0 ? ms : flops) + 1e-3
               : 1;
}

static sp_status tune_precisions(tuning *t, sp_error *error) {
    sp_problem patterns[PATTERNS_MAX];
    sp_tune_request request;
    double all = 0, end_ms = sp_clock_ms() + t->options.limit_s * 1e3;
    sp_part_open(&t->part, &terminal);
    t->part.to = 0;
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
        if (tune_options_request(&t->options, precision, patterns, &request))
            all += weight_of(t, precision);
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++) {
        sp_tuned tuned;
        if (!tune_options_request(&t->options, precision, patterns, &request))
            continue;
        t->part.from = t->part.to;
        t->part.to += weight_of(t, precision) / all;
        if (t->options.for_calls && t->options.limit_s > 0)
            request.seconds = fmax((end_ms - sp_clock_ms()) / 1e3 * (t->part.to - t->part.from) /
                                       (1 - t->part.from),
                                   1e-3);
        t->device.pipeline.listener = request.plan ? &t->part.listener : &terminal;
        sp_status status = sp_pipeline_tune(&t->device.pipeline, &request, &tuned, error);
        t->cut_after_saving = tuned.tuning.saved && *tuned.tuning.measured_at;
        t->precision = precision;
        SP_TRY(show(t, &tuned, true, status, error));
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
    SP_TRY(sp_pipeline_reserve(&t->device.pipeline, error));
    sp_note(&terminal, "tuning %s with CLBlast %s", info->identity.name,
            strcmp(info->clblast, SP_UNKNOWN_VERSION) != 0 ? info->clblast
                                                           : "of an unknown version");
    if (t->options.for_calls || t->options.kernels || args->values[OPT_PLAN])
        note_if_busy();
    return tune_precisions(t, error);
}

static sp_status tune_replay(tuning *t, sp_error *error) {
    if (t->options.folder)
        SP_TRY(sp_folder_prepare(t->options.folder, error));
    sp_problem patterns[PATTERNS_MAX];
    sp_tune_request request;
    sp_tuned tuned;
    tune_options_request(&t->options, t->options.grid.pattern.precision, patterns, &request);
    t->device.pipeline.listener = &terminal;
    t->device.pipeline.input = t->options.args->values[OPT_REPLAY];
    sp_status status = sp_pipeline_replay(&t->device.pipeline, &request, &tuned, error);
    return show(t, &tuned, status == SP_OK, status, error);
}

/* Shows the calls as they were understood. It opens no device, database or store. */
static sp_status show_calls(tuning *t, sp_error *error) {
    sp_workload_calls_json(&t->options.workload, t->document);
    sp_workload_notes_json(&t->options.workload, t->document);
    cJSON_AddFalseToObject(t->document, "saved");
    if (t->json)
        return sp_json_print(stdout, t->document, error);
    print_calls(t->document);
    return SP_OK;
}

static void print_ending(const tuning *t) {
    const cJSON *files = sp_json_get(t->document, "files"), *file, *gain;
    if (t->estimated_s > 0)
        printf("\nIn all, with verifying: roughly %.0f %s from a cold kernel cache\n",
               t->estimated_s < 100 ? t->estimated_s : t->estimated_s / 60,
               t->estimated_s < 100 ? "s" : "min");
    if (files->child || t->saved || t->gains->child)
        putchar('\n');
    cJSON_ArrayForEach(gain, t->gains)
        printf("%s: %.2fx as fast as %s\n", sp_json_text(gain, "label"),
               sp_json_number(gain, "speedup"), sp_json_text(gain, "over"));
    tune_program_print(t->document);
    cJSON_ArrayForEach(file, files) printf("Wrote %s\n", file->valuestring);
    double seconds = (sp_clock_ms() - t->started_ms) / 1e3;
    if (!t->saved) {
        if (t->device.pipeline.backend && !t->options.args->values[OPT_DRY_RUN])
            printf("Took %.0f s. No result was saved in the database.\n", seconds);
        return;
    }
    const tune_options *o = &t->options;
    char next[SP_COMMAND_TEXT];
    program_command(o->args, "run",
                    o->profile.name && !*o->profile.program ? o->profile.name : NULL,
                    o->args->operand_count ? o->args->operands : NULL, next);
    terminal_print(o->profile.name ? "Saved in %s, as the profile %s" : "Saved in %s",
                   t->device.database, o->profile.name);
    printf("\nTook %.0f s.%s\n", seconds,
           o->args->values[OPT_VERBOSE] ? "" : " --verbose shows every timing.");
    if (t->gain.ms[0] > 0 && t->gain.ms[1] >= t->gain.ms[0]) {
        puts("Nothing beat stock CLBlast on these calls, so the profile leaves them as they are.");
        return;
    }
    terminal_print("Next: %s%s\n", next,
                   o->args->operand_count ? "" : "   (speeds it up with no rebuild)");
}

static sp_status finish(tuning *t, sp_status status, sp_error *error) {
    if (status == SP_INTERRUPTED && !terminal_signalled()) {
        if (t->cut_after_saving)
            sp_note(&terminal,
                    "the time limit was reached after the result of precision %s was verified and "
                    "saved; "
                    "the same command goes on with the rest",
                    sp_precision_names[t->precision]);
        else
            sp_note(&terminal, "the time limit was reached, so the result is incomplete%s%s",
                    t->saved ? " in precision " : "",
                    t->saved ? sp_precision_names[t->precision] : "");
        status = SP_OK;
    }
    cJSON_AddBoolToObject(t->document, "saved", t->saved);
    if (t->options.profile.name)
        tune_program_conclude(&t->options, &t->device.supervisor.info, &t->gain,
                              t->saved && status == SP_OK, t->document);
    if (t->estimated_s > 0)
        sp_json_add_rounded(t->document, "estimated_s", t->estimated_s, 0);
    if (!t->json)
        print_ending(t);
    else if (status == SP_OK || status == SP_INTERRUPTED ||
             sp_json_get(t->document, "results")->child)
        SP_TRY(sp_json_print(stdout, t->document, error));
    if (status == SP_OK && t->wrong)
        return sp_fail(error, SP_WRONG_RESULT,
                       "a path computed a wrong result, as named above; 'switchpoint validate' "
                       "shows how far the fault goes");
    if (status == SP_OK && t->unsolved)
        return sp_fail(error, SP_FAILED,
                       "no value avoids all the failures above and on record, so none was saved%s; "
                       "--fresh checks those on record again",
                       t->saved ? " beside the other results" : "");
    return status;
}

sp_status command_tune(const arguments *args, sp_error *error) {
    if (args->values[OPT_LIKE])
        return tune_like(args, error);
    tuning t = {.options.args = args,
                .gains = cJSON_CreateArray(),
                .started_ms = sp_clock_ms(),
                .document = sp_json_document(),
                .json = args->values[OPT_JSON]};
    cJSON_AddArrayToObject(t.document, "results");
    cJSON_AddArrayToObject(t.document, "joint");
    cJSON_AddArrayToObject(t.document, "files");
    sp_status status = tune_options_parse(&t.options, error);
    if (status == SP_OK && args->operand_count)
        status = tune_program_record(&t.options, error);
    if (status == SP_OK && args->values[OPT_DRY_RUN] && t.options.workload.count) {
        status = show_calls(&t, error);
    } else if (status == SP_OK) {
        terminal_watch(t.options.for_calls ? 0 : t.options.limit_s);
        status = args->values[OPT_REPLAY] ? tune_replay(&t, error) : tune_device(&t, error);
        live_close(&t.device);
        status = finish(&t, status, error);
    }
    cJSON_Delete(t.document);
    cJSON_Delete(t.gains);
    tune_options_free(&t.options);
    return status;
}
