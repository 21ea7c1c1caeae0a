/* Every option of every command, and a parsed command line. */
#ifndef SP_CLI_OPTIONS_H
#define SP_CLI_OPTIONS_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum {
    OPT_END,
    /* In the order of sp_field. */
    OPT_ROUTINE,
    OPT_PRECISION,
    OPT_M,
    OPT_N,
    OPT_K,
    OPT_BATCH,
    OPT_LAYOUT,
    OPT_TRANSA,
    OPT_TRANSB,
    OPT_SIDE,
    OPT_UPLO,
    OPT_DIAG,
    OPT_PLATFORM,
    OPT_DEVICE,
    OPT_LIBRARY,
    OPT_FROM,
    OPT_TO,
    OPT_STEP,
    OPT_RUNS,
    OPT_EFFORT,
    OPT_OBJECTIVE,
    OPT_TIME_LIMIT,
    OPT_TIMEOUT,
    OPT_CALL_LIMIT,
    OPT_HOST,
    OPT_NO_SURFACE,
    OPT_BETA,
    OPT_OFFSETS,
    OPT_PADDED_LD,
    OPT_REPLAY,
    OPT_WORKLOAD,
    OPT_SHAPE,
    OPT_PLAN,
    OPT_BUDGET,
    OPT_PROFILE,
    OPT_RECORD_FOR,
    OPT_RERUN,
    OPT_LIKE,
    OPT_TOLERANCE,
    OPT_JUNIT,
    OPT_DRY_RUN,
    OPT_FRESH,
    OPT_OUT_FOLDER,
    OPT_OUT_FILE,
    OPT_DB,
    OPT_STORE,
    OPT_NO_SAVE,
    OPT_SAVE_INCOMPLETE,
    OPT_SEED,
    OPT_MAX_SIZE,
    OPT_CASE,
    OPT_EXPORT,
    OPT_KEEP_GOING,
    OPT_TYPE,
    OPT_VENDOR,
    OPT_ARCHITECTURE,
    OPT_NAME,
    OPT_DEVICE_NAME,
    OPT_KERNEL,
    OPT_FAMILY,
    OPT_PARAMETER,
    OPT_PARAMETER_NAME,
    OPT_DEFAULT,
    OPT_VALUE,
    OPT_TOP,
    OPT_CLBLAST,
    OPT_ROWS_ONLY,
    OPT_BEST_FOR,
    OPT_DATABASE_JSON,
    OPT_KERNEL_TUNER,
    OPT_VERBOSE,
    OPT_RUN,
    OPT_COMPARE,
    OPT_SVG,
    OPT_MARKDOWN,
    OPT_JSON,
    OPT_HELP,
    OPTIONS
} option;

typedef struct option_info {
    const char *name;
    const char *argument; /* NULL for a flag */
    const char *help;
} option_info;
extern const option_info option_table[OPTIONS];

enum { SHAPES_MAX = 256 };

typedef struct arguments {
    const char *values[OPTIONS]; /* NULL if absent, "" for a flag */
    const char *shapes[SHAPES_MAX];
    size_t shape_count;
    char **operands;
    int operand_count;
} arguments;

typedef struct command {
    const char *name;
    const char *operands; /* for the usage line */
    int least, most;      /* operands; PROGRAM_OPERANDS ends the options at the first. If
                             it needs none, they must follow "--". */
    sp_status (*run)(const arguments *args, sp_error *error);
    const char *summary, *examples[2];
    option options[56]; /* in the order of the help */
    /* The headings in a long list of options, each with the option that it stands above. */
    struct option_group {
        option first;
        const char *title;
    } groups[8];
} command;
enum { ANY_OPERANDS = 1 << 30, PROGRAM_OPERANDS };

/* argv[0] is the command's last word. One dash does as well as two, as in CLBlast's tools. */
sp_status options_parse(const command *cmd, int argc, char **argv, arguments *args,
                        sp_error *error);

/* These leave the value as it is if the option is absent. */
sp_status option_count(const arguments *args, option which, uint32_t least, uint32_t most,
                       uint32_t *value, sp_error *error);
sp_status option_word(const arguments *args, option which, const char *const *words,
                      uint32_t *value, sp_error *error);
/* A number of seconds, or of minutes or hours with m or h. */
sp_status option_seconds(const arguments *args, option which, double *seconds, sp_error *error);
/* Fails if `given` is there together with any of the others, which end with OPT_END. */
sp_status option_excludes(const arguments *args, option given, const option *others,
                          sp_error *error);

/* These tell the user about options that will have no effect: a value that a repeated option
 * replaces, and options that other options make irrelevant. */
void option_note_repeat(const arguments *args, option which, const char *value);
void options_note_unused(const command *cmd, const arguments *args);

#endif
