/* Uses libswitchpoint in the environment's locale: api_user DATABASE.json [all]. With a second
 * argument it also validates, and tunes a plan and a workload. Exits 1 with the line of the first
 * expectation that fails, and otherwise prints the tuned result's JSON. */
#include <switchpoint/switchpoint.h>

#include <clblast_c.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, __LINE__)

static sp_error error;
static int polls, reports, cancel_after = 3;
static char point;

static void expect(int holds, int line) {
    if (holds)
        return;
    fprintf(stderr, "api_user.c:%d failed; the last error: %s\n", line, error.message);
    exit(1);
}

static int cancel(void *context) {
    EXPECT(context == &polls);
    return ++polls == cancel_after;
}

static void progress(void *context, const char *doing, double fraction) {
    EXPECT(context == &polls && *doing && fraction >= 0 && fraction <= 1);
    EXPECT(*localeconv()->decimal_point == point);
    reports++;
}

static int goes_direct(cl_command_queue queue, size_t size) {
    size_t bytes = 0;
    CLBlastSGemmTempBufferSize(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, size,
                               size, size, 1, size, 1, size, 1, size, &queue, &bytes);
    return bytes == 0;
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* The parameters in force, as a validation reads them. The caller frees the text. */
static char *parameters_in_force(cl_command_queue queue) {
    sp_validate_result checked;
    EXPECT(sp_validate(queue, &(sp_validate_options){.max_size = 1}, &checked, &error) == SP_OK);
    EXPECT(checked.checks > 0 && checked.wrong == 0 && checked.failed == 0);
    const char *start = strstr(checked.json, "library_parameters");
    EXPECT(start && strstr(start, "COPY_DIMX"));
    char *text = strdup(start);
    sp_validate_result_free(&checked);
    return text;
}

static void use_a_profile(cl_command_queue queue, sp_tune_options options) {
    sp_tune_result result;
    sp_database *database;
    write_file("own.csv", "m,n,k\n40,40,40\n");
    options.workload = "own.csv";
    options.profile = "own";
    EXPECT(sp_database_open_profile(options.database, "own", &database, &error) == SP_BAD_INPUT);
    EXPECT(sp_tune(queue, &options, &result, &error) == SP_OK);
    sp_tune_result_free(&result);
    EXPECT(sp_database_open_profile(options.database, "own", &database, &error) == SP_OK);
    sp_database_close(database);
}

/* Kernel parameters are put back after a plan is cancelled, and a workload starts from the saved T.
 */
static void use_the_rest(cl_command_queue queue, sp_tune_options options, size_t saved) {
    sp_tune_result result;
    write_file("plan.json",
               "[{\"kernel\": \"Copy\", \"sizes\": [64], \"parameters\": "
               "{\"COPY_DIMX\": 16, \"COPY_DIMY\": 8, \"COPY_VW\": 2, \"COPY_WPT\": 1}}]");
    char *before = parameters_in_force(queue);
    options.plan = "plan.json";
    cancel_after = polls + 3;
    EXPECT(sp_tune(queue, &options, &result, &error) == SP_INTERRUPTED &&
           strstr(result.json, "\"step\""));
    sp_tune_result_free(&result);
    char *after = parameters_in_force(queue);
    EXPECT(strcmp(before, after) == 0);
    free(before);
    free(after);

    write_file("calls.csv", "m,n,k\n8,8,8\n");
    options.plan = NULL;
    options.workload = "calls.csv";
    options.store = "api.sqlite";
    EXPECT(sp_tune(queue, &options, &result, &error) == SP_OK &&
           strstr(result.json, "\"workload\""));
    EXPECT(result.value == saved || result.value == 8);
    sp_tune_result_free(&result);
    sp_validate_result checked;
    EXPECT(sp_validate(queue, &(sp_validate_options){.routines = "herk"}, &checked, &error) ==
           SP_BAD_INPUT);
}

int main(int argc, char **argv) {
    EXPECT(argc >= 2 && setlocale(LC_ALL, ""));
    point = *localeconv()->decimal_point;
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_command_queue queue =
        clCreateCommandQueue(clCreateContext(NULL, 1, &device, NULL, NULL, NULL), device, 0, NULL);

    sp_database *database;
    sp_tune_result result;
    sp_tune_options options = {.from = 32,
                               .to = 160,
                               .step = 32,
                               .database = argv[1],
                               .progress = progress,
                               .cancel = cancel,
                               .context = &polls};
    EXPECT(sp_tune(queue, &(sp_tune_options){.precision = 33}, &result, &error) == SP_BAD_INPUT);
    EXPECT(sp_tune(queue, &options, &result, &error) == SP_INTERRUPTED && polls == cancel_after);
    EXPECT(goes_direct(queue, result.previous - 1) && !goes_direct(queue, result.previous));
    EXPECT(sp_database_open(argv[1], &database, &error) == SP_BAD_INPUT &&
           strstr(error.message, argv[1]));
    sp_tune_result_free(&result);

    EXPECT(sp_tune(queue, &options, &result, NULL) == SP_OK && reports > 0);
    EXPECT(goes_direct(queue, result.value - 1) && !goes_direct(queue, result.value));
    EXPECT(*localeconv()->decimal_point == point);

    sp_device_names names;
    sp_lookup found;
    size_t applied;
    EXPECT(sp_database_open(argv[1], &database, &error) == SP_OK &&
           sp_device_identify(device, &names, &error) == SP_OK);
    EXPECT(sp_database_lookup(database, &names, "GemmRoutine", 32, &found, &error) == SP_OK &&
           found.values[0] == result.value && !strcmp(found.level, "device"));
    EXPECT(sp_database_lookup(database, &names, "Xgemm", 32, &found, &error) == SP_BAD_INPUT);
    EXPECT(sp_database_apply(database, device, &applied, &error) == SP_OK && applied == 1 &&
           !goes_direct(queue, result.value));
    EXPECT(sp_device_mode_of(device, 32) == SP_MODE_DISPATCHED &&
           sp_device_mode_of(device, 64) == SP_MODE_STOCK);
    if (argc > 2)
        use_the_rest(queue, options, result.value);
    use_a_profile(queue, options);
    puts(result.json);
    sp_database_close(database);
    sp_tune_result_free(&result);
    return 0;
}
