/* The parts of `tune`. */
#ifndef SP_CLI_TUNE_TUNE_H
#define SP_CLI_TUNE_TUNE_H

#include "cli/live.h"
#include "cli/selection.h"
#include "launch/launch.h"
#include "launch/program.h"
#include "pipeline/pipeline.h"
#include "workload/recording.h"

#include <cjson/cJSON.h>

/* What the command line asks for, checked and loaded before any long work. */
typedef struct tune_options {
    const arguments *args;
    selection chosen;
    sp_tune_request request; /* without what differs between precisions */
    sp_sweep grid;           /* with --replay, the table */
    sp_plan plans[SP_PRECISIONS];
    unsigned kernels;     /* the bit set that --kernel names */
    sp_space_table space; /* with --kernel and --replay */
    sp_workload workload;
    double limit_s;
    bool plain;         /* it names no routine, size, kernel, plan or call */
    const char *folder; /* NULL writes no files */
    /* Whether kernels are tuned on a program's calls, which takes `limit_s` as its budget. */
    bool for_calls;
    sp_profile_label profile; /* without a name if the result is the device's */
    sp_program program;
    char command[SP_COMMAND_TEXT];
    /* Of a program that was given. */
    sp_recording recording;
    sp_workload recorded;
    char recording_file[PATH_MAX];
    launch launched; /* whose folder may hold the program's CLBlast */
} tune_options;

/* In cli/tune/options.c. The caller must free the options, even after a failure. */
sp_status tune_options_parse(tune_options *t, sp_error *error);
/* Checks the precisions against the device, and reads the plan for its type. A workload, until now
 * in the order of its file, is sorted and loses the calls that the device cannot run. */
sp_status tune_options_fit(tune_options *t, const sp_device_info *info, sp_error *error);
/* Returns false if nothing is asked for in that precision. The request borrows `patterns`. */
bool tune_options_request(const tune_options *t, uint32_t precision,
                          sp_problem patterns[PATTERNS_MAX], sp_tune_request *request);
void tune_options_free(tune_options *t);

/* In cli/tune/kernels.c. Reads --kernel, --budget and --seed, and the space that is replayed. */
sp_status tune_options_kernels(tune_options *t, sp_error *error);
/* Makes the precision's plan for --kernel, or leaves out a precision that has none of the kernels.
 */
sp_status tune_options_kernel_plan(tune_options *t, uint32_t precision, sp_error *error);

/* In cli/tune/program.c. */
sp_status tune_program_choose_profile(tune_options *t, sp_error *error);
/* Runs the program, and keeps its calls in a file. Fails if it fails, or makes none. */
sp_status tune_program_record(tune_options *t, sp_error *error);
/* The device on which it spent the most time. */
sp_status tune_program_find_device(const tune_options *t, sp_device_info *info, sp_error *error);
/* Makes its calls on that device the workload. */
sp_status tune_program_take_calls(tune_options *t, const sp_device_info *info, sp_error *error);
/* Adds "profile" to the document, and to its "routines" the calls that were not tuned. `load_ms` is
 * for loading kernels, on stock CLBlast and tuned. With --rerun, it runs the program. */
void tune_program_conclude(const tune_options *t, const sp_device_info *info,
                           const double load_ms[2], bool saved, cJSON *document);
void tune_program_print(const cJSON *document);

/* In cli/tune/agenda.c. The stages of a command, in their order. Each goes through the precisions.
 */
typedef enum tune_stage { FIRST_LOOK, FOR_DEVICE, AS_ASKED, HOPEFUL_KERNELS, STAGES } tune_stage;

/* What the stages have found. A zeroed struct has nothing. */
typedef struct tune_findings {
    struct tune_finding {
        bool begun, finished;
        sp_tuned tuned;
    } of[STAGES][SP_PRECISIONS];
    bool out_of_time;
    char unreached[1024]; /* what the time limit has left undone, in words */
} tune_findings;

/* Runs the stages, and writes each one's files. The paths go to `files` as notes. */
sp_status tune_agenda_run(const tune_options *t, sp_pipeline *pipeline, const sp_listener *files,
                          tune_findings *findings, sp_error *error);

/* In cli/tune/summary.c. Fills in the document, which has the files already, and prints it. */
typedef struct tune_summary {
    const tune_options *options;
    const live *device;
    const tune_findings *findings;
    double started_ms;
    cJSON *document;
} tune_summary;
sp_status tune_summarize(const tune_summary *summary, sp_status status, sp_error *error);

/* In cli/tune/busy.c. It takes a fifth of a second. */
void note_if_busy(void);

/* In cli/tune/like.c: all of `tune --like`. */
sp_status tune_like(const arguments *args, sp_error *error);

/* In cli/tune/print_calls.c: the "calls" and "notes" of a dry run's document, as text. */
void print_calls(const cJSON *document);

#endif
