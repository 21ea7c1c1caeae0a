/* The whole program, which cli/front.c hands over to. */
#include "base/text.h"
#include "clblast/library/library.h"
#include "clblast/library/override.h"
#include "cli/commands.h"
#include "measure/device/worker.h"
#include "os/library.h"
#include "os/system.h"

#include <cjson/cJSON.h>
#include <csv.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

#define DEVICE OPT_PLATFORM, OPT_DEVICE, OPT_LIBRARY
#define CALL                                                                                       \
    OPT_ROUTINE, OPT_PRECISION, OPT_BATCH, OPT_LAYOUT, OPT_TRANSA, OPT_TRANSB, OPT_SIDE, OPT_UPLO, \
        OPT_DIAG
#define IDENTITY OPT_TYPE, OPT_VENDOR, OPT_ARCHITECTURE, OPT_NAME
#define PROBLEM OPT_SHAPE, OPT_M, OPT_N, OPT_K
#define KERNEL OPT_KERNEL, OPT_FAMILY, OPT_PRECISION

// clang-format off
const command command_table[] = {
    {"devices", "", 0, 0, command_devices,
     "List OpenCL devices, CLBlast's names for them and the T in force",
     {"devices", "devices --json"},
     .options = {OPT_JSON, OPT_DB, OPT_LIBRARY}},
    {"tune", "[-- PROGRAM [ARGUMENT...]]", 0, PROGRAM_OPERANDS, command_tune,
     "Make CLBlast faster on a device, or for one program",
     {"tune", "tune -- ./my_program input.dat"},
     {OPT_PLATFORM, OPT_DEVICE, OPT_TIME_LIMIT, OPT_EFFORT, OPT_FRESH, OPT_VERBOSE, OPT_JSON,
      OPT_RERUN, OPT_RECORD_FOR, OPT_PROFILE, OPT_WORKLOAD, PROBLEM,
      OPT_KERNEL, OPT_BUDGET, OPT_SEED, OPT_PLAN, OPT_DRY_RUN,
      CALL,
      OPT_FROM, OPT_TO, OPT_STEP, OPT_OBJECTIVE, OPT_NO_SURFACE, OPT_HOST,
      OPT_RUNS, OPT_TIMEOUT, OPT_CALL_LIMIT, OPT_LIKE, OPT_REPLAY, OPT_LIBRARY,
      OPT_OUT_FOLDER, OPT_DB, OPT_STORE, OPT_NO_SAVE, OPT_SAVE_INCOMPLETE},
     {{OPT_PLATFORM, "Common options"}, {OPT_RERUN, "Tuning for a program, or for its calls"},
      {OPT_KERNEL, "Tuning kernels"}, {OPT_ROUTINE, "The calls to time, without a program"},
      {OPT_FROM, "Finding the switch point T"}, {OPT_RUNS, "Measuring"}, {OPT_OUT_FOLDER, "Files"}}},
    {"score", "TABLE.csv", 1, 1, command_score,
     "Score a timing table, with no device",
     {"score gemm_32.csv", "score gemm_64.csv --precision 64 --objective regret"},
     .options = {OPT_OBJECTIVE, OPT_PRECISION, OPT_JSON}},
    {"validate", "", 0, 0, command_validate,
     "Check CLBlast's results on a device against the CPU",
     {"validate", "validate --routine all --precision all"},
     {OPT_PLATFORM, OPT_DEVICE, OPT_MAX_SIZE, OPT_JSON, CALL, OPT_CASE, OPT_SEED, OPT_TIMEOUT, OPT_CALL_LIMIT,
      OPT_JUNIT, OPT_DB, OPT_STORE, OPT_NO_SAVE, OPT_LIBRARY},
     {{OPT_PLATFORM, "Common options"}, {OPT_ROUTINE, "The calls to check"}, {OPT_JUNIT, "Files"}}},
    LAUNCH_COMMANDS,
    {"which", "MxNxK", 1, 1, command_which,
     "Say which path a call takes, now and under run",
     {"which 4096x1x1024", "which 512x200x512 --layout col --transa T --profile my_program"},
     {OPT_PROFILE, DEVICE, OPT_DB, OPT_JSON, CALL, OPT_BETA, OPT_OFFSETS, OPT_PADDED_LD},
     {{OPT_PROFILE, "Common options"}, {OPT_ROUTINE, "The call"}}},
    {"history", "", 0, 0, command_history,
     "List the stored runs, or export one's samples",
     {"history", "history --export 1 --out samples.csv"},
     {OPT_EXPORT, OPT_OUT_FILE, OPT_STORE, OPT_JSON, CALL},
     {{OPT_EXPORT, "Common options"}, {OPT_ROUTINE, "The calls to export, from a run with several kinds"}}},
    {"compare", "OLD NEW", 2, 2, command_compare,
     "Say whether a run, stored or exported, is slower than another or newly wrong",
     {"compare 1 2", "compare before.json 2 --tolerance 5"},
     .options = {OPT_TOLERANCE, OPT_STORE, OPT_JUNIT, OPT_JSON}},
    {"report", "", 0, 0, command_report,
     "Make a page of charts from the store and database",
     {"report --out report.html", "report --markdown --compare 1,2"},
     .options = {OPT_OUT_FILE, OPT_SVG, OPT_MARKDOWN, OPT_RUN, OPT_COMPARE, OPT_STORE, OPT_DB}},
    {"db add", "FILE|DIR...", 1, ANY_OPERANDS, command_db_add,
     "Import tuner files, databases and Kernel Tuner's caches",
     {"db add results", "db add cache.json --vendor ARM"},
     .options = {OPT_KEEP_GOING, IDENTITY, OPT_PRECISION, OPT_DB, OPT_JSON}},
    {"db list", "", 0, 0, command_db_list,
     "List the database's sections and profiles",
     {"db list", "db list --family xgemm"},
     .options = {IDENTITY, OPT_DEVICE_NAME, KERNEL, PROBLEM, OPT_PROFILE, OPT_DB, OPT_JSON}},
    {"db remove", "", 0, 0, command_db_remove,
     "Remove a profile, or sections by device, family, precision or problem",
     {"db remove --profile my_program", "db remove --device 'Mali-G78' --precision 16"},
     .options = {OPT_PROFILE, IDENTITY, OPT_DEVICE_NAME, KERNEL, PROBLEM, OPT_DB, OPT_JSON}},
    {"db add-parameter", "", 0, 0, command_db_add_parameter,
     "Give a kernel's existing rows a new parameter",
     {"db add-parameter --kernel Xgemm --parameter UNROLL --default 1",
      "db add-parameter --kernel Xaxpy --precision 16 --parameter UNROLL --default 2"},
     .options = {KERNEL, OPT_PARAMETER, OPT_PARAMETER_NAME, OPT_DEFAULT, OPT_VALUE, OPT_DB, OPT_JSON}},
    {"db prune", "", 0, 0, command_db_prune,
     "Keep only the configurations near each section's best",
     {"db prune", "db prune --top 5 --kernel Xgemm"},
     .options = {OPT_TOP, IDENTITY, OPT_DEVICE_NAME, KERNEL, PROBLEM, OPT_DB, OPT_JSON}},
    {"db lookup", "", 0, 0, command_db_lookup,
     "Print a named or live device's parameters, by CLBlast's fallback order",
     {"db lookup --kernel Xgemm", "db lookup --type GPU --vendor ARM --name Mali-G78 --kernel GemmRoutine"},
     {KERNEL, PROBLEM, OPT_PROFILE, OPT_DB, OPT_JSON, IDENTITY, DEVICE},
     {{OPT_KERNEL, "What to look up"}, {OPT_TYPE, "A device by its names"}, {OPT_PLATFORM, "A device of this machine"}}},
    {"db header", "", 0, 0, command_db_header,
     "Write the database as a C header",
     {"db header --out switchpoint_db.h", "db header --profile my_program --out switchpoint_db.h"},
     .options = {OPT_OUT_FILE, OPT_PROFILE, OPT_DB}},
    {"db export", "", 0, 0, command_db_export,
     "Update a CLBlast source tree, or write another tool's format",
     {"db export --clblast ../CLBlast --dry-run", "db export --database-json database.json"},
     {OPT_CLBLAST, OPT_ROWS_ONLY, OPT_BEST_FOR, OPT_DRY_RUN, OPT_DATABASE_JSON, OPT_KERNEL_TUNER, KERNEL,
      OPT_TOP, OPT_PROFILE, OPT_DB, OPT_JSON},
     {{OPT_CLBLAST, "Into CLBlast's source"}, {OPT_DATABASE_JSON, "For other tools"}, {OPT_PROFILE, "For both"}}},
    {0},
};
// clang-format on

_Static_assert(SP_COUNT(command_table) <= COMMANDS_MAX, "raise COMMANDS_MAX");

static void print_version(void) {
    char clblast[32] = "not found";
    const char *(*openblas)(void);
    *(void **)&openblas = sp_os_global_symbol("openblas_get_config");
    if (sp_libraries_load(NULL) == SP_OK)
        sp_clblast_version(sp_clblast_address(), clblast, sizeof clblast);
    printf("switchpoint %s (%s)\nCLBlast %s\n%s\nSQLite %s\ncJSON %s\nlibcsv %d.%d.%d\n",
           SP_VERSION, SP_COMPILER, clblast, openblas ? openblas() : "CBLAS", sqlite3_libversion(),
           cJSON_Version(), CSV_MAJOR, CSV_MINOR, CSV_RELEASE);
}

int main(int argc, char **argv) {
    sp_os_start(&argc, &argv);
    if (argc == 2 && strcmp(argv[1], SP_WORKER_ARGUMENT) == 0)
        sp_worker_serve();
    if (argc < 2 ||
        sp_words_find((const char *[]){"--version", "-version", "version", NULL}, argv[1]) < 0)
        return cli_main(argc, argv);
    print_version();
    return 0;
}
