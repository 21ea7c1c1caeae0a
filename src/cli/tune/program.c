/* What `tune` does for a program beside tuning: recording it, finding its device and its profile,
 * and saying what it gains. */
#include "base/text.h"
#include "clblast/library/loader.h"
#include "cli/terminal.h"
#include "cli/tune/tune.h"
#include "database/files/db_file.h"
#include "database/files/user_files.h"
#include "launch/recording.h"
#include "os/system.h"
#include "preload/environment.h"
#include "report/routines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double CLEAR_GAIN = 1.1, SHORT_MS = 1;
/* A prediction holds if the measured speed-up is within this factor of it. */
static const double AGREEING = 1.25;

static sp_status name_profile(tune_options *t, const char *wanted, sp_error *error) {
    char path[PATH_MAX];
    sp_db db;
    SP_TRY(database_load(t->args, path, &db, error));
    sp_db_name_profile(&db, t->program.identity, wanted, t->program.name);
    sp_db_free(&db);
    return SP_OK;
}

sp_status tune_program_choose_profile(tune_options *t, sp_error *error) {
    const arguments *args = t->args;
    const char *named = args->values[OPT_PROFILE], *file = args->values[OPT_WORKLOAD];
    char wanted[SP_LABEL_SIZE] = "shapes";
    if (args->operand_count) {
        /* Until the program has run, only the typed words are known. */
        if (*t->recording.program.name)
            t->program = t->recording.program;
        else
            program_identify(args->operands, &t->program, NULL);
        sp_text_copy(wanted, sizeof wanted, t->program.name);
    } else if (t->workload.program) {
        t->program = *t->workload.program;
        sp_program_name_after(t->program.identity, wanted);
    } else if (file) {
        sp_program_name_after(file, wanted);
    }
    if (named)
        SP_TRY(sp_profile_check_name(named, error));
    if (named)
        sp_text_copy(t->program.name, sizeof t->program.name, named);
    else
        SP_TRY(name_profile(t, wanted, error));
    if (args->operand_count)
        program_command(args, "tune", named, args->operands, t->command);
    t->profile = (sp_profile_label){t->program.name, t->program.identity, t->command,
                                    t->program.fingerprint};
    return SP_OK;
}

/* Beside the results if they have a folder, and otherwise among the user's files. */
static sp_status name_recording(tune_options *t, sp_error *error) {
    char name[SP_LABEL_SIZE + 32];
    sp_text_format(name, sizeof name, "%s%s.calls.csv", t->folder ? "" : "recordings/",
                   t->program.name);
    for (char *c = name + (t->folder ? 0 : strlen("recordings/")); *c; c++)
        if (strchr("/\\:", *c))
            *c = '_';
    if (t->folder)
        sp_text_format(t->recording_file, PATH_MAX, "%s/%s", t->folder, name);
    else
        SP_TRY(sp_user_file(NULL, name, t->recording_file, error));
    SP_TRY(sp_user_files_spare(t->recording_file, t->args->values[OPT_DB],
                               t->args->values[OPT_STORE], error));
    return sp_folder_prepare_for(t->recording_file, error);
}

/* Returns NULL if the program has left no such file. */
static char *read_word(const launch *l, const char *name) {
    char path[PATH_MAX], *text;
    return launch_file(l, name, path) && sp_file_read(path, PATH_MAX, &text, NULL) == SP_OK ? text
                                                                                            : NULL;
}

static sp_status refuse_without_calls(const tune_options *t, sp_error *error) {
    char *hidden = t->recording.count ? NULL : read_word(&t->launched, SP_HIDDEN_FILE);
    if (hidden)
        sp_error_set(
            error,
            "the CLBlast calls of %.200s cannot be seen, so nothing was tuned. Build the "
            "result into it:\n"
            "  1. switchpoint tune --kernel all\n"
            "  2. switchpoint db header --out switchpoint_db.h, for code that calls CLBlast,\n"
            "     or switchpoint db export --clblast TREE, for the CLBlast that it links\n"
            "  3. Rebuild it; docs/shipping.md has the details",
            hidden);
    else if (t->recording.refused && !t->recording.count)
        sp_error_set(error, "CLBlast refused every call of %.200s, so there is nothing to tune",
                     t->args->operands[0]);
    else
        sp_error_set(error, "%.200s made no CLBlast call%s, so there is nothing to tune",
                     t->args->operands[0], t->recording.count ? " that can be tuned" : "");
    free(hidden);
    return SP_FAILED;
}

/* A program may well fail because its calls did, and those are then the ones to tune for. */
static sp_status judge_ending(const tune_options *t, size_t saved, sp_error *error) {
    const launch *l = &t->launched;
    char how[128], next[SP_COMMAND_TEXT] = "";
    if (!launch_describe_failure(l, how, sizeof how))
        return saved ? SP_OK : refuse_without_calls(t, error);
    if (saved && !l->run.interrupted && sp_recording_failed(&t->recording)) {
        sp_note(&terminal, "switchpoint: %s %s; tuning for the calls that it made until then",
                t->args->operands[0], how);
        return SP_OK;
    }
    if (saved) {
        sp_text_format(
            next, sizeof next,
            ". Its calls so far are kept; to tune for them: switchpoint tune --kernel all "
            "--workload");
        sp_text_append_word(next, sizeof next, t->recording_file);
    }
    return sp_fail(error, l->run.interrupted ? SP_INTERRUPTED : SP_FAILED,
                   "%.200s %s, so nothing was tuned%s", t->args->operands[0], how, next);
}

/* The program runs on stock CLBlast, since that is what the gain is measured against. It is
 * recorded even when only its time is wanted, because the preloaded library changes the kernels'
 * source: without it, the driver would compile them again. */
static sp_status prepare_stock(launch *l, sp_error *error) {
    SP_TRY(launch_prepare(l, error));
    SP_TRY(launch_make_folder(l, error));
    SP_TRY(launch_set(l, SP_ENV_RECORD, l->folder, error));
    return launch_set(l, SP_ENV_DB, NULL, error);
}

/* The CLBlast to tune is the one that the program uses, unless the user has named one. */
static void adopt_library(const launch *l) {
    char name[PATH_MAX], copy[PATH_MAX],
        *library = sp_os_variable(SP_ENV_CLBLAST) ? NULL : read_word(l, SP_LIBRARY_FILE);
    if (!library)
        return;
    sp_text_format(name, sizeof name, SP_LIBRARY_COPY "%s", sp_file_name(library));
    sp_os_set_variable(SP_ENV_CLBLAST,
                       !sp_file_exists(library) && launch_file(l, name, copy) ? copy : library);
    sp_error cause;
    if (live_load(&cause) != SP_OK) {
        sp_note(&terminal, "switchpoint: %s; tuning the system's CLBlast instead", cause.message);
        sp_os_set_variable(SP_ENV_CLBLAST, NULL);
    }
    free(library);
}

sp_status tune_program_record(tune_options *t, sp_error *error) {
    launch *l = &t->launched;
    size_t saved = 0;
    l->run.output_to_errors = t->args->values[OPT_JSON] != NULL;
    /* A file that cannot be written is refused before the program runs. */
    SP_TRY(name_recording(t, error));
    sp_note(&terminal, "switchpoint: running %s once, to record its CLBlast calls",
            t->args->operands[0]);
    SP_TRY(prepare_stock(l, error));
    SP_TRY(recording_make(t->args, l, &t->recording, error));
    SP_TRY(tune_program_choose_profile(t, error));
    SP_TRY(name_recording(t, error));
    recording_show(&t->recording);
    if (t->recording.count)
        SP_TRY(recording_save(&t->recording, t->recording_file, &saved, error));
    /* The program may have found no device. */
    if (!t->recording.count && !l->run.interrupted)
        live_load(NULL);
    SP_TRY(judge_ending(t, saved, error));
    adopt_library(l);
    sp_os_launch_release();
    return SP_OK;
}

typedef struct finder {
    const sp_recording *recording;
    double most_ms;
    sp_device_info *found;
    bool any;
} finder;

static void consider(void *context, const sp_device_info *info) {
    finder *f = context;
    double ms = -1;
    for (size_t i = 0; i < f->recording->count; i++)
        if (sp_recorded_is_on(&f->recording->calls[i], info))
            ms = fmax(ms, 0) + sp_recorded_ms(&f->recording->calls[i]);
    if (ms < 0 || (f->any && ms <= f->most_ms))
        return;
    *f = (finder){f->recording, ms, f->found, true};
    *f->found = *info;
}

sp_status tune_program_find_device(const tune_options *t, sp_device_info *info, sp_error *error) {
    finder f = {&t->recording, 0, info, false};
    SP_TRY(live_each_device(consider, &f, error));
    if (f.any)
        return SP_OK;
    return sp_fail(error, SP_FAILED,
                   "the program used the device '%s', which 'switchpoint devices' does not list; "
                   "set the environment that the program finds its driver by",
                   t->recording.calls->key.device);
}

sp_status tune_program_take_calls(tune_options *t, const sp_device_info *info, sp_error *error) {
    SP_TRY(sp_recording_workload(&t->recording, info, &t->workload, &t->recorded, error));
    const sp_recorded *other = t->recording.calls, *end = other + t->recording.count;
    while (other < end && sp_recorded_is_on(other, info))
        other++;
    if (t->workload.count == 0)
        return sp_fail(error, SP_BAD_INPUT,
                       "the program made no call on %s that can be tuned; leave out --platform and "
                       "--device to tune the device that it used",
                       info->identity.name);
    if (other < end)
        sp_note(&terminal,
                "the program also uses %s; the same command with its --platform and --device adds "
                "that to the profile",
                other->key.device);
    return SP_OK;
}

/* Returns 0 if the program failed. */
static double time_run(const tune_options *t, bool tuned) {
    launch l = {.run.output_to_errors = t->args->values[OPT_JSON] != NULL};
    sp_error error;
    char how[128];
    sp_note(&terminal, "switchpoint: running %s %s", t->args->operands[0],
            tuned ? "with its profile" : "on stock CLBlast");
    sp_status status = tuned ? launch_prepare_tuned(&l, t->args, t->profile.name, &error)
                             : prepare_stock(&l, &error);
    if (status == SP_OK)
        status = launch_run(&l, t->args->operands, &error);
    bool failed = status != SP_OK || launch_describe_failure(&l, how, sizeof how);
    if (failed)
        sp_note(&terminal, "switchpoint: that run is not counted: %s%s",
                status == SP_OK ? "it " : "", status == SP_OK ? how : error.message);
    launch_clean(&l);
    return failed ? 0 : l.run.wall_ms;
}

static void add_pair(cJSON *object, const char *key, double before_ms, double after_ms) {
    if (before_ms <= 0 || after_ms <= 0)
        return;
    cJSON *pair = cJSON_AddObjectToObject(object, key);
    sp_json_add_rounded(pair, "stock_ms", before_ms, 3);
    sp_json_add_rounded(pair, "tuned_ms", after_ms, 3);
    sp_json_add_rounded(pair, "speedup", before_ms / after_ms, 4);
}

/* Adds the recorded calls that no tuning has totalled. */
static void add_left_on_stock(const tune_options *t, const sp_device_info *info, cJSON *rows) {
    for (size_t i = 0; i < t->recording.count; i++) {
        const sp_recorded *call = &t->recording.calls[i];
        uint32_t precision = call->key.problem.precision;
        if (sp_recorded_is_on(call, info) &&
            (sp_recorded_obstacle(call) || !selection_has(&t->chosen, SP_F_PRECISION, precision)))
            recording_add_row(call, rows);
    }
}

/* The program's own work and its waiting hide most of a short call, or add to it. */
static bool is_predictable(const sp_recording *recording) {
    double short_ms = 0;
    for (const sp_recorded *call = recording->calls; call < recording->calls + recording->count;
         call++)
        short_ms +=
            sp_recorded_ms(call) < SHORT_MS * (double)call->count ? sp_recorded_ms(call) : 0;
    return 4 * short_ms < sp_recording_ms(recording);
}

void tune_program_conclude(const tune_options *t, const sp_device_info *info,
                           const double load_ms[2], bool saved, cJSON *document) {
    cJSON *profile = cJSON_AddObjectToObject(document, "profile");
    const char *const members[][2] = {{"name", t->profile.name}, {"program", t->profile.program}};
    sp_json_add_texts(profile, members, SP_COUNT(members));
    if (t->recording.count)
        cJSON_AddStringToObject(profile, "recording", t->recording_file);
    if (sp_recording_failed(&t->recording))
        cJSON_AddNumberToObject(profile, "failed_calls",
                                (double)sp_recording_failed(&t->recording));
    cJSON *rows = sp_json_get(document, "routines");
    if (!t->for_calls || cJSON_GetArraySize(rows) == 0)
        return;
    add_left_on_stock(t, info, rows);
    sp_total sum = sp_routines_sum(rows);
    double rest_ms =
        fmax(t->recording.wall_ms - sum.stock_ms - sp_recording_compile_ms(&t->recording), 0);
    add_pair(profile, "clblast", sum.stock_ms, sum.tuned_ms);
    if (sum.host_ms > 0)
        sp_json_add_rounded(profile, "host_ms", sum.host_ms, 3);
    /* A server was stopped after a fixed time, and a program whose calls failed did not do its
     * work. So they have no time to predict. */
    if (!t->recording.count || t->args->values[OPT_RECORD_FOR] ||
        sp_recording_failed(&t->recording))
        return;
    if (is_predictable(&t->recording))
        add_pair(profile, "predicted", rest_ms + load_ms[0] + sum.stock_ms,
                 rest_ms + load_ms[1] + sum.tuned_ms);
    double before_ms = saved && t->args->values[OPT_RERUN] ? time_run(t, false) : 0;
    if (before_ms > 0)
        add_pair(profile, "measured", before_ms, time_run(t, true));
}

void tune_program_print(const cJSON *document) {
    static const char *const lines[][2] = {{"clblast", "Time in CLBlast:"},
                                           {"predicted", "Whole program, predicted:"},
                                           {"measured", "Whole program, measured:"}};
    for (size_t i = 0; i < SP_COUNT(lines); i++) {
        const cJSON *pair = sp_json_get(sp_json_get(document, "profile"), lines[i][0]);
        if (pair)
            printf("%-26s %.3f s on stock CLBlast, %.3f s tuned: %.2fx as fast\n", lines[i][1],
                   sp_json_number(pair, "stock_ms") / 1e3, sp_json_number(pair, "tuned_ms") / 1e3,
                   sp_json_number(pair, "speedup"));
    }
    const cJSON *profile = sp_json_get(document, "profile");
    double measured = sp_json_number(sp_json_get(profile, "measured"), "speedup"),
           predicted = sp_json_number(sp_json_get(profile, "predicted"), "speedup");
    if (measured > 0 && predicted > 0 &&
        (fabs(log(measured / predicted)) > log(AGREEING) ||
         (measured < 1 && predicted > CLEAR_GAIN)))
        puts("The measurement contradicts the prediction, and is the one to go by.");
    double host_ms = sp_json_number(profile, "host_ms"),
           tuned_ms = sp_json_number(sp_json_get(profile, "clblast"), "tuned_ms");
    if (host_ms > 0 && tuned_ms > CLEAR_GAIN * host_ms)
        printf("The host's BLAS would take %.3f s for the same calls: %.1fx as fast as the tuned "
               "device.\n",
               host_ms / 1e3, tuned_ms / host_ms);
    if (sp_json_get(profile, "failed_calls") && sp_json_true(document, "saved"))
        puts("Calls that failed on stock CLBlast work with the profile. If the program stopped at "
             "one, "
             "it may have others that need 'tune' again.");
}
