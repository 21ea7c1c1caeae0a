/* The whole program, which cli/front.c hands over to. */
#include "base/text.h"
#include "cli/commands.h"
#include "device/library.h"
#include "device/override.h"
#include "measure/worker.h"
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

const command command_table[] = {
    {"devices",
     "",
     0,
     0,
     command_devices,
     "List OpenCL devices, CLBlast's names for them and the T in force",
     "devices --json",
     {OPT_LIBRARY, OPT_DB, OPT_JSON}},
    {"tune",
     "[-- PROGRAM [ARGUMENT...]]",
     0,
     PROGRAM_OPERANDS,
     command_tune,
     "Make CLBlast faster for a program, or for a whole device",
     "tune -- ./my_program input.dat",
     {DEVICE,         CALL,
      OPT_FROM,       OPT_TO,
      OPT_STEP,       OPT_RUNS,
      OPT_EFFORT,     OPT_OBJECTIVE,
      OPT_HOST,       OPT_WORKLOAD,
      OPT_SHAPE,      OPT_M,
      OPT_N,          OPT_K,
      OPT_PLAN,       OPT_DRY_RUN,
      OPT_REPLAY,     OPT_TIME_LIMIT,
      OPT_TIMEOUT,    OPT_CALL_LIMIT,
      OPT_FRESH,      OPT_OUT_FOLDER,
      OPT_DB,         OPT_STORE,
      OPT_NO_SAVE,    OPT_SAVE_INCOMPLETE,
      OPT_NO_SURFACE, OPT_KERNEL,
      OPT_BUDGET,     OPT_SEED,
      OPT_PROFILE,    OPT_RECORD_FOR,
      OPT_RERUN,      OPT_LIKE,
      OPT_VERBOSE,    OPT_JSON}},
    {"score",
     "TABLE.csv",
     1,
     1,
     command_score,
     "Score a timing table, with no device",
     "score gemm_32.csv --objective regret",
     {OPT_OBJECTIVE, OPT_PRECISION, OPT_JSON}},
    {"validate",
     "",
     0,
     0,
     command_validate,
     "Check CLBlast's results on a device against the CPU",
     "validate --routine all --precision all",
     {DEVICE, CALL, OPT_SEED, OPT_MAX_SIZE, OPT_CASE, OPT_TIMEOUT, OPT_DB, OPT_STORE, OPT_NO_SAVE,
      OPT_JUNIT, OPT_JSON}},
    LAUNCH_COMMANDS,
    {"which",
     "MxNxK",
     1,
     1,
     command_which,
     "Say which path a call takes, now and under run",
     "which 4096x1x1024",
     {DEVICE, CALL, OPT_BETA, OPT_OFFSETS, OPT_PADDED_LD, OPT_PROFILE, OPT_DB, OPT_JSON}},
    {"history",
     "",
     0,
     0,
     command_history,
     "List the stored runs, or export one's samples",
     "history --export 1 --out samples.csv",
     {OPT_EXPORT, OPT_OUT_FILE, CALL, OPT_STORE, OPT_JSON}},
    {"compare",
     "OLD NEW",
     2,
     2,
     command_compare,
     "Say whether a run, stored or exported, is slower than another or newly wrong",
     "compare 1 2",
     {OPT_TOLERANCE, OPT_STORE, OPT_JUNIT, OPT_JSON}},
    {"report",
     "",
     0,
     0,
     command_report,
     "Make a page of charts from the store and database",
     "report --out report.html",
     {OPT_OUT_FILE, OPT_SVG, OPT_MARKDOWN, OPT_RUN, OPT_COMPARE, OPT_STORE, OPT_DB}},
    {"db add",
     "FILE|DIR...",
     1,
     ANY_OPERANDS,
     command_db_add,
     "Import tuner files, databases and Kernel Tuner's caches",
     "db add results",
     {OPT_KEEP_GOING, IDENTITY, OPT_PRECISION, OPT_DB, OPT_JSON}},
    {"db list",
     "",
     0,
     0,
     command_db_list,
     "List the database's sections and profiles",
     "db list --family xgemm",
     {IDENTITY, OPT_DEVICE_NAME, KERNEL, PROBLEM, OPT_PROFILE, OPT_DB, OPT_JSON}},
    {"db remove",
     "",
     0,
     0,
     command_db_remove,
     "Remove a profile, or sections by device, family, precision or problem",
     "db remove --device 'Mali-G78' --precision 16",
     {IDENTITY, OPT_DEVICE_NAME, KERNEL, PROBLEM, OPT_PROFILE, OPT_DB, OPT_JSON}},
    {"db add-parameter",
     "",
     0,
     0,
     command_db_add_parameter,
     "Give a kernel's existing rows a new parameter",
     "db add-parameter --kernel Xgemm --parameter UNROLL --default 1",
     {KERNEL, OPT_PARAMETER, OPT_PARAMETER_NAME, OPT_DEFAULT, OPT_VALUE, OPT_DB, OPT_JSON}},
    {"db prune",
     "",
     0,
     0,
     command_db_prune,
     "Keep only the configurations near each section's best",
     "db prune --top 5",
     {OPT_TOP, IDENTITY, OPT_DEVICE_NAME, KERNEL, PROBLEM, OPT_DB, OPT_JSON}},
    {"db lookup",
     "",
     0,
     0,
     command_db_lookup,
     "Print a named or live device's parameters, by CLBlast's fallback order",
     "db lookup --type GPU --vendor ARM --name Mali-G78 --kernel GemmRoutine",
     {IDENTITY, DEVICE, KERNEL, PROBLEM, OPT_PROFILE, OPT_DB, OPT_JSON}},
    {"db header",
     "",
     0,
     0,
     command_db_header,
     "Write the database as a C header",
     "db header --out switchpoint_db.h",
     {OPT_OUT_FILE, OPT_PROFILE, OPT_DB}},
    {"db export",
     "",
     0,
     0,
     command_db_export,
     "Update a CLBlast source tree, or write another tool's format",
     "db export --clblast ../CLBlast --dry-run",
     {OPT_CLBLAST, OPT_PROFILE, OPT_ROWS_ONLY, OPT_BEST_FOR, OPT_DRY_RUN, OPT_DATABASE_JSON,
      OPT_KERNEL_TUNER, KERNEL, OPT_TOP, OPT_DB, OPT_JSON}},
    {0},
};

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
