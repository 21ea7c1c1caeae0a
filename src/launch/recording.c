#include "launch/recording.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/formats/json.h"
#include "base/text.h"
#include "clblast/library/status.h"
#include "cli/terminal.h"
#include "input/workload_csv.h"
#include "launch/program.h"
#include "preload/environment.h"
#include "report/routines.h"
#include "report/tables.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CALLS_SHOWN = 10 };

static sp_status add_process(const char *folder, const char *name, sp_recording *recording,
                             sp_error *error) {
    char path[PATH_MAX];
    sp_text_format(path, sizeof path, "%s/%s", folder, name);
    FILE *in = sp_os_open(path, SP_OS_READ);
    if (!in)
        return sp_fail(error, SP_FAILED, "cannot read the recorded calls in %s", path);
    sp_status status = SP_OK;
    for (sp_recorded call;
         status == SP_OK && fread(&call, sizeof call, 1, in) == 1 && *call.key.routine;)
        status = sp_recording_add(recording, &call, error);
    fclose(in);
    return status;
}

/* Where several programs made calls, the profile is that of the command which ran them all. */
static void take_program(const launch *l, const sp_names *files, sp_recording *recording) {
    char path[PATH_MAX];
    size_t count = 0;
    for (size_t i = 0; i < files->count; i++)
        if (strncmp(files->names[i], SP_PROGRAM_FILE, strlen(SP_PROGRAM_FILE)) == 0)
            count += launch_file(l, files->names[i], path);
    FILE *in = count == 1 ? sp_os_open(path, SP_OS_READ) : NULL;
    sp_program *program = &recording->program;
    if (!in || fread(program, sizeof *program, 1, in) != 1 || !*program->name)
        program_identify(l->run.argv, program, NULL);
    if (in)
        fclose(in);
}

static sp_status collect(const launch *l, sp_recording *recording, sp_error *error) {
    const char *folder = l->folder;
    sp_names files;
    sp_status status = sp_folder_list(folder, &files)
                           ? SP_OK
                           : sp_fail(error, SP_FAILED, "the recorded calls in %s are gone", folder);
    for (size_t i = 0; i < files.count && status == SP_OK; i++)
        if (strncmp(files.names[i], SP_CALLS_FILE, strlen(SP_CALLS_FILE)) == 0)
            status = add_process(folder, files.names[i], recording, error);
    take_program(l, &files, recording);
    sp_names_free(&files);
    sp_recording_sort(recording);
    return status;
}

sp_status recording_make(const arguments *args, launch *l, sp_recording *recording,
                         sp_error *error) {
    SP_TRY(option_seconds(args, OPT_RECORD_FOR, &l->run.limit_s, error));
    SP_TRY(launch_make_folder(l, error));
    SP_TRY(launch_set(l, SP_ENV_RECORD, l->folder, error));
    char whole[PATH_MAX];
    FILE *mark = launch_file(l, SP_WHOLE_FILE, whole) ? sp_os_open(whole, SP_OS_KEEP) : NULL;
    if (!mark)
        return sp_fail_write(whole, error);
    fclose(mark);
    l->run.awaits_orphans = true;
    SP_TRY(launch_run(l, args->operands, error));
    recording->wall_ms = l->run.wall_ms;
    if (l->run.left_running)
        sp_note(&terminal,
                "switchpoint: the program has ended but left process %ld running in the "
                "background, whose later calls are not recorded; make the program wait for it, as "
                "'wait' does in a shell",
                l->run.left_running);
    else
        launch_note_unseen(l);
    SP_TRY(collect(l, recording, error));
    if (sp_file_exists(whole))
        return SP_OK;
    return sp_fail(error, SP_FAILED,
                   "calls were lost, so the recording is not saved; make room for temporary files, "
                   "or set TMPDIR");
}

static void show_call(const sp_recorded *call, double all_ms) {
    char label[SP_PROBLEM_TEXT];
    sp_problem_label(&call->key.problem, call->key.likeness != SP_UNLIKE, label);
    if (call->key.likeness == SP_UNLIKE)
        sp_text_append(label, sizeof label, " of order %u",
                       call->key.problem.m ? call->key.problem.m : call->key.problem.n);
    double ms = sp_recorded_ms(call);
    sp_note(&terminal, "%6.1f%% %9" PRIu64 " %10.3f  %s%s", 100 * ms / all_ms, call->count,
            ms / (double)call->count, call->key.routine, strchr(label, ' '));
}

static void show_obstacles(const sp_recording *recording, double all_ms) {
    const char *told[4] = {0};
    for (size_t i = 0, count = 0; i < recording->count && count < SP_COUNT(told); i++) {
        const char *obstacle = sp_recorded_obstacle(&recording->calls[i]);
        for (size_t j = 0; j < count; j++)
            obstacle = obstacle == told[j] ? NULL : obstacle;
        if (!obstacle)
            continue;
        told[count++] = obstacle;
        char routines[400] = "";
        double ms = 0;
        for (const sp_recorded *call = &recording->calls[i];
             call < recording->calls + recording->count; call++) {
            if (sp_recorded_obstacle(call) != obstacle)
                continue;
            ms += sp_recorded_ms(call);
            if (!strstr(routines, call->key.routine))
                sp_text_append(routines, sizeof routines, "%s%s", *routines ? ", " : "",
                               call->key.routine);
        }
        sp_note(&terminal, "Nothing can tune the calls of %s, with %.1f%% of that time: %s.",
                routines, 100 * ms / all_ms, obstacle);
    }
}

static void show_failures(const sp_recording *recording) {
    const sp_recorded *call = recording->calls;
    uint64_t failed = sp_recording_failed(recording);
    char label[SP_PROBLEM_TEXT];
    sp_error cause;
    while (failed && !call->failed)
        call++;
    sp_problem_label(&call->key.problem, true, label);
    if (failed && sp_device_check((int)call->status, label, &cause) != SP_OK)
        sp_note(&terminal, "%" PRIu64 " of the calls failed. %s.", failed, cause.message);
}

static void show_refused(const sp_recording *recording) {
    const sp_recorded *call = &recording->first_refused;
    char label[SP_PROBLEM_TEXT];
    sp_error cause;
    sp_text_format(label, sizeof label, "%s %s", call->key.routine,
                   sp_precision_names[call->key.problem.precision]);
    if (recording->refused && sp_device_check((int)call->status, label, &cause) != SP_OK)
        sp_note(&terminal, "switchpoint: CLBlast refused %" PRIu64 " call%s. %s.",
                recording->refused, sp_plural(recording->refused), cause.message);
}

void recording_add_row(const sp_recorded *call, cJSON *rows) {
    const sp_problem *problem = &call->key.problem;
    cJSON *row = sp_routines_add(
        rows,
        call->key.likeness == SP_UNLIKE ? call->key.routine : sp_routine_names[problem->routine],
        problem->precision,
        (sp_total){.calls = (double)call->count, .stock_ms = sp_recorded_ms(call)});
    if (sp_recorded_obstacle(call) && !sp_json_get(row, "tuned_ms"))
        sp_json_put(row, "left_to_stock", cJSON_CreateTrue());
}

static void show_routines(const sp_recording *recording) {
    cJSON *rows = cJSON_CreateArray();
    size_t widths[SP_TABLE_COLUMNS];
    for (size_t i = 0; i < recording->count; i++)
        recording_add_row(&recording->calls[i], rows);
    sp_routines_finish(rows, true);
    sp_routines_write(&(sp_page){stderr, SP_PLAIN_TEXT, widths}, rows);
    cJSON_Delete(rows);
}

void recording_show(const sp_recording *recording) {
    show_refused(recording);
    if (recording->count == 0)
        return;
    double all_ms = fmax(sp_recording_ms(recording), 1e-9), rest_ms = 0;
    uint64_t calls = 0;
    for (size_t i = 0; i < recording->count; i++)
        calls += recording->calls[i].count;
    if (sp_recording_ms(recording) == 0 && sp_recording_failed(recording) < calls)
        sp_note(&terminal, "switchpoint: the driver reports no ends of commands, so the calls are "
                           "only counted, and listed by their arithmetic");
    sp_note(&terminal,
            "switchpoint: the program ran for %.2f s. Its %" PRIu64
            " CLBlast call%s took %.2f s, and compiling kernels %.2f s.",
            recording->wall_ms / 1e3, calls, sp_plural(calls), all_ms / 1e3,
            sp_recording_compile_ms(recording) / 1e3);
    show_routines(recording);
    sp_note(&terminal, "%7s %9s %10s  %s", "share", "calls", "ms each",
            "routine, precision, shape");
    for (size_t i = 0; i < recording->count; i++)
        if (i < CALLS_SHOWN)
            show_call(&recording->calls[i], all_ms);
        else
            rest_ms += sp_recorded_ms(&recording->calls[i]);
    if (recording->count > CALLS_SHOWN)
        sp_note(&terminal, "%6.1f%% in %zu other kinds of call", 100 * rest_ms / all_ms,
                recording->count - CALLS_SHOWN);
    show_obstacles(recording, all_ms);
    show_failures(recording);
}

static sp_status write_workload(const sp_workload *workload, const char *path, sp_error *error) {
    sp_output output;
    SP_TRY(sp_output_open(&output, path, error));
    sp_workload_write(output.stream, workload);
    return sp_output_close(&output, SP_OK, error);
}

sp_status recording_save(const sp_recording *recording, const char *path, size_t *count,
                         sp_error *error) {
    sp_workload workload = {.program = malloc(sizeof *workload.program)};
    if (!workload.program)
        return sp_fail_memory(error);
    *workload.program = recording->program;
    sp_status status = sp_recording_workload(recording, NULL, &workload, NULL, error);
    sp_workload_sort(&workload);
    *count = workload.count;
    if (status == SP_OK && (workload.count || !sp_file_exists(path)))
        status = write_workload(&workload, path, error);
    else if (status == SP_OK)
        sp_note(&terminal,
                "switchpoint: no call that can be tuned was recorded, so %s is left as it was",
                path);
    sp_workload_free(&workload);
    return status;
}
