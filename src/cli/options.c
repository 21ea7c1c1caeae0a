#include "cli/options.h"

#include "base/text.h"
#include "os/system.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

const option_info option_table[OPTIONS] = {
    [OPT_ROUTINE] = {"routine", "LIST",
                     "gemm (default), gemm-batched, gemm-strided-batched, symm, hemm, trmm, trsm, "
                     "all of those, or trsv, syrk, gemv and the like"},
    [OPT_PRECISION] =
        {"precision", "LIST",
         "16 or half, 32 or single, 64 or double, 3232 or complex-single (two 32-bit parts), 6464 "
         "or complex-double, or all. Without it, plain tune takes 32 and 64, a command that "
         "lists or edits results takes all, and any other takes 32"},
    [OPT_M] = {"m", "M", "with -n and -k, the same as --shape MxNxK"},
    [OPT_N] = {"n", "N", "see -m"},
    [OPT_K] = {"k", "K", "see -m"},
    [OPT_BATCH] = {"batch", "N", "matrices per batched call (default 8)"},
    [OPT_LAYOUT] = {"layout", "LIST", "row, col, or all"},
    [OPT_TRANSA] = {"transa", "LIST", "N, T, C, or all"},
    [OPT_TRANSB] = {"transb", "LIST", "N, T, C, or all"},
    [OPT_SIDE] = {"side", "LIST", "left, right, or all"},
    [OPT_UPLO] = {"uplo", "LIST", "upper, lower, or all"},
    [OPT_DIAG] = {"diag", "LIST", "non-unit, unit, or all"},
    [OPT_PLATFORM] = {"platform", "N", "OpenCL platform (default $CLBLAST_PLATFORM, or 0)"},
    [OPT_DEVICE] = {"device", "N", "device of that platform (default $CLBLAST_DEVICE, or 0)"},
    [OPT_LIBRARY] = {"clblast-library", "FILE", "the CLBlast to load (default: the system's)"},
    [OPT_FROM] = {"from", "N", "first size (default 64)"},
    [OPT_TO] = {"to", "N", "end of the sizes, excluded (default 2048)"},
    [OPT_STEP] = {"step", "N", "distance between sizes (default 64)"},
    [OPT_RUNS] = {"runs", "N", "most samples of a size and path (default 10)"},
    [OPT_EFFORT] = {"effort", "WORD", "quick, normal (default) or exhaustive"},
    [OPT_OBJECTIVE] = {"objective", "WORD",
                       "choose T by misclassified sizes (default) or by regret"},
    [OPT_TIME_LIMIT] =
        {"time-limit", "SECONDS",
         "stop then, and save what is finished (default 150 for a program); 5m works too"},
    [OPT_TIMEOUT] = {"timeout", "SECONDS",
                     "give up on one sample, compiling included (default: scales with it)"},
    [OPT_CALL_LIMIT] = {"call-limit", "SECONDS",
                        "make no call that would take longer (default: under a GPU's watchdog)"},
    [OPT_HOST] = {"host", NULL, "also find the size from which the device beats OpenBLAS"},
    [OPT_NO_SURFACE] = {"no-surface", NULL, "find T alone, and time no other shapes for it"},
    [OPT_BETA] = {"beta", "NUMBER", "the call's beta, of which only 0 matters (default 1)"},
    [OPT_OFFSETS] = {"has-offsets", NULL, "a matrix does not start its buffer"},
    [OPT_PADDED_LD] = {"padded-ld", NULL, "a leading dimension is longer than it must be"},
    [OPT_REPLAY] = {"replay", "TABLE.csv",
                    "search over a timing table, or with --kernel a measured space"},
    [OPT_WORKLOAD] = {"workload", "FILE.csv", "tune for these calls in place of a sweep"},
    [OPT_SHAPE] = {"shape", "MxNxK", "only the results for this size"},
    [OPT_PLAN] = {"plan", "PLAN", "tune in steps: quick, thorough, or a JSON file"},
    [OPT_BUDGET] = {"budget", "N", "the evaluations of each kernel's search"},
    [OPT_PROFILE] = {"profile", "NAME", "the results of that program, in place of the device's"},
    [OPT_RECORD_FOR] = {"record-for", "SECONDS", "stop the program then, as for a server"},
    [OPT_RERUN] = {"rerun", NULL, "run the program twice more, to measure what it gains"},
    [OPT_LIKE] = {"like", "RUN",
                  "measure the cases of that run or exported file again, to compare"},
    [OPT_TOLERANCE] = {"tolerance", "PERCENT", "a slowdown up to this is accepted (default 10)"},
    [OPT_JUNIT] = {"junit", "FILE", "also write the result as JUnit XML"},
    [OPT_DRY_RUN] = {"dry-run", NULL, "show what would be done, and change nothing"},
    [OPT_FRESH] = {"fresh", NULL, "measure again, and check the wrong results on record again"},
    [OPT_OUT_FOLDER] = {"out", "DIR", "where the result files go (default: the working folder)"},
    [OPT_OUT_FILE] = {"out", "FILE", "the file to write"},
    [OPT_DB] =
        {"db", "FILE",
         "the database (default $SWITCHPOINT_DB, or $XDG_DATA_HOME/switchpoint/database.json)"},
    [OPT_STORE] = {"store", "FILE",
                   "the sample store (default $XDG_DATA_HOME/switchpoint/samples.sqlite)"},
    [OPT_NO_SAVE] = {"no-save", NULL, "leave the database as it is"},
    [OPT_SAVE_INCOMPLETE] = {"save-incomplete", NULL, "save a result that was cut short too"},
    [OPT_SEED] = {"seed", "N", "of the random choices (default 1)"},
    [OPT_MAX_SIZE] = {"max-size", "N",
                      "leave out the cases with m, n or k above N, for a slow device"},
    [OPT_CASE] = {"case", "TEXT", "check just this case, as a failure printed it"},
    [OPT_EXPORT] = {"export", "RUN",
                    "write that run's samples as a timing table, or with --json whole"},
    [OPT_KEEP_GOING] = {"keep-going", NULL,
                        "skip and list bad files in place of importing nothing"},
    [OPT_TYPE] = {"type", "TYPE", "the device's type: GPU, CPU or accelerator"},
    [OPT_VENDOR] = {"vendor", "NAME", "its vendor, by CLBlast's name"},
    [OPT_ARCHITECTURE] = {"architecture", "NAME", "its architecture"},
    [OPT_NAME] = {"name", "NAME", "its name"},
    [OPT_DEVICE_NAME] = {"device", "NAME", "the same as --name"},
    [OPT_KERNEL] = {"kernel", "NAME", "a kernel, such as Xgemm"},
    [OPT_FAMILY] = {"family", "NAME", "the same by its family, such as gemm_routine"},
    [OPT_PARAMETER] = {"parameter", "NAME", "the new parameter"},
    [OPT_PARAMETER_NAME] = {"name", "NAME", "the same as --parameter"},
    [OPT_DEFAULT] = {"default", "N", "its value in the existing rows"},
    [OPT_VALUE] = {"value", "N", "the same as --default"},
    [OPT_TOP] = {"top", "PERCENT", "keep what is within this much of the best (default 3)"},
    [OPT_CLBLAST] = {"clblast", "DIR", "update this CLBlast source tree"},
    [OPT_ROWS_ONLY] = {"rows-only", NULL,
                       "leave the runtime out, as for a contribution to CLBlast"},
    [OPT_BEST_FOR] = {"best-for", "WORD",
                      "with --rows-only: the best T for cubes (default) or for all shapes"},
    [OPT_DATABASE_JSON] = {"database-json", "FILE", "write CLBlast's database.json"},
    [OPT_KERNEL_TUNER] = {"kernel-tuner", "FILE", "write one kernel's results for Kernel Tuner"},
    [OPT_VERBOSE] = {"verbose", NULL, "show every timing"},
    [OPT_RUN] = {"run", "RUN", "only this run (default: the latest of each kind)"},
    [OPT_COMPARE] = {"compare", "OLD,NEW", "also show the comparison of these runs or files"},
    [OPT_SVG] = {"svg", NULL, "write the main chart alone"},
    [OPT_MARKDOWN] = {"markdown", NULL, "write tables to paste into a bug report"},
    [OPT_JSON] = {"json", NULL, "print one JSON document"},
    [OPT_HELP] = {"help", NULL, "show this"},
};

/* Past the characters that getopt returns for itself. */
enum { FIRST_CODE = 256 };

static const char *const clblast_options[][2] = {
    {"fraction", "tries a random share of a kernel's parameters. 'switchpoint tune --kernel NAME' "
                 "chooses which to try, and --budget N says how many"},
    {"threads", "compiles on several threads. switchpoint compiles side by side on its own, so "
                "leave it out"},
};

static sp_status unknown_option(const command *cmd, const char *typed, sp_error *error) {
    const char *names[SP_COUNT(cmd->options) + 1] = {"help"};
    for (size_t i = 0; cmd->options[i]; i++)
        names[i + 1] = option_table[cmd->options[i]].name;
    char name[64];
    sp_text_copy(name, sizeof name, typed + strspn(typed, "-"));
    name[strcspn(name, "=")] = '\0';
    if (sp_words_find(names, name) >= 0 && strchr(typed, '='))
        return sp_fail(error, SP_BAD_INPUT, "--%s takes no value", name);
    for (size_t i = 0; i < SP_COUNT(clblast_options); i++)
        if (strcmp(name, clblast_options[i][0]) == 0)
            return sp_fail(error, SP_BAD_INPUT, "unknown option '%.60s': in CLBlast's tuners it %s",
                           typed, clblast_options[i][1]);
    const char *near = sp_words_nearest(names, name);
    return sp_fail(error, SP_BAD_INPUT, "unknown option '%.60s'; %s%s%s 'switchpoint %s --help'",
                   typed, near ? "did you mean --" : "", near ? near : "", near ? "? See" : "see",
                   cmd->name);
}

/* CLBlast's tools take their device from the environment, and more arguments from there too. */
static void add_environment(const command *cmd, arguments *args) {
    static const option shared[] = {OPT_PLATFORM, OPT_DEVICE, OPT_PRECISION, OPT_RUNS,
                                    OPT_M,        OPT_N,      OPT_K};
    static char extra[1024];
    const char *given = sp_os_variable("CLBLAST_ARGUMENTS"), *flag = "",
               *platform = sp_os_variable("CLBLAST_PLATFORM"),
               *device = sp_os_variable("CLBLAST_DEVICE");
    sp_text_copy(extra, sizeof extra, given && strcmp(cmd->name, "tune") == 0 ? given : "");
    char *rest;
    for (const char *word = strtok_r(extra, " ", &rest); word;
         flag = word, word = strtok_r(NULL, " ", &rest))
        for (size_t i = 0; i < SP_COUNT(shared); i++)
            if (*flag == '-' && !args->values[shared[i]] &&
                strcmp(flag + strspn(flag, "-"), option_table[shared[i]].name) == 0)
                args->values[shared[i]] = word;
    if (!args->values[OPT_PLATFORM] && platform && *platform)
        args->values[OPT_PLATFORM] = platform;
    if (!args->values[OPT_DEVICE] && device && *device)
        args->values[OPT_DEVICE] = device;
}

sp_status options_parse(const command *cmd, int argc, char **argv, arguments *args,
                        sp_error *error) {
    struct option known[SP_COUNT(cmd->options) + 2] = {
        {"help", no_argument, NULL, FIRST_CODE + OPT_HELP}};
    for (size_t i = 0; cmd->options[i]; i++) {
        const option_info *info = &option_table[cmd->options[i]];
        known[i + 1] = (struct option){info->name, info->argument ? required_argument : no_argument,
                                       NULL, FIRST_CODE + (int)cmd->options[i]};
    }
    memset(args, 0, sizeof *args);
    opterr = 0;
    for (int code; (code = getopt_long_only(argc, argv, cmd->most == PROGRAM_OPERANDS ? "+:" : ":",
                                            known, NULL)) != -1;) {
        if (code == ':')
            return sp_fail(error, SP_BAD_INPUT, "%s needs a value; see 'switchpoint %s --help'",
                           argv[optind - 1], cmd->name);
        if (code < FIRST_CODE)
            return unknown_option(cmd, argv[optind - 1], error);
        if (optarg && code - FIRST_CODE != OPT_SHAPE)
            option_note_repeat(args, (option)(code - FIRST_CODE), optarg);
        args->values[code - FIRST_CODE] = optarg ? optarg : "";
        if (code - FIRST_CODE != OPT_SHAPE)
            continue;
        if (args->shape_count == SHAPES_MAX)
            return sp_fail(error, SP_BAD_INPUT, "more than %d shapes; use --workload", SHAPES_MAX);
        args->shapes[args->shape_count++] = optarg;
    }
    args->operands = argv + optind;
    args->operand_count = argc - optind;
    options_note_unused(cmd, args);
    add_environment(cmd, args);
    if (args->values[OPT_HELP])
        return SP_OK;
    if (args->operand_count < cmd->least)
        return sp_fail(error, SP_BAD_INPUT, "%s needs %s; for example: switchpoint %s", cmd->name,
                       cmd->operands, *cmd->examples);
    if (args->operand_count && !cmd->least && strcmp(argv[optind - 1], "--") != 0)
        return sp_fail(
            error, SP_BAD_INPUT, "unexpected argument '%.80s'; %ssee 'switchpoint %s --help'",
            args->operands[0], cmd->most ? "put -- before a program, or " : "", cmd->name);
    if (args->operand_count > cmd->most)
        return sp_fail(error, SP_BAD_INPUT,
                       "unexpected argument '%.80s'; see 'switchpoint %s --help'",
                       args->operands[cmd->most], cmd->name);
    return SP_OK;
}

sp_status option_count(const arguments *args, option which, uint32_t least, uint32_t most,
                       uint32_t *value, sp_error *error) {
    const char *text = args->values[which];
    if (text && (!sp_text_to_count(text, value) || *value < least || *value > most))
        return sp_fail(error, SP_BAD_INPUT, "--%s is '%.40s'; use a whole number from %u to %u",
                       option_table[which].name, text, least, most);
    return SP_OK;
}

sp_status option_word(const arguments *args, option which, const char *const *words,
                      uint32_t *value, sp_error *error) {
    return args->values[which]
               ? sp_words_parse(words, option_table[which].name, args->values[which], value, error)
               : SP_OK;
}

sp_status option_seconds(const arguments *args, option which, double *seconds, sp_error *error) {
    if (!args->values[which])
        return SP_OK;
    char text[64];
    sp_text_copy(text, sizeof text, args->values[which]);
    char *unit = text + strcspn(text, "smh");
    double scale = *unit == 'h' ? 3600 : *unit == 'm' ? 60 : 1;
    if (*unit && !unit[1])
        *unit = '\0';
    if (!sp_text_to_real(text, seconds) || *seconds <= 0)
        return sp_fail(error, SP_BAD_INPUT,
                       "--%s is '%.40s'; use a time above zero, such as 30, 0.5 or 5m",
                       option_table[which].name, args->values[which]);
    *seconds *= scale;
    return SP_OK;
}

sp_status option_excludes(const arguments *args, option given, const option *others,
                          sp_error *error) {
    for (; args->values[given] && *others; others++)
        if (args->values[*others])
            return sp_fail(error, SP_BAD_INPUT, "--%s cannot be used with --%s; leave one out",
                           option_table[*others].name, option_table[given].name);
    return SP_OK;
}
