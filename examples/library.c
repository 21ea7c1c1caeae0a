/* Applies the database to a device, tuning it first if the database does not know it.
 *
 *     cc library.c $(pkg-config --cflags --libs switchpoint) */
#include <switchpoint/switchpoint.h>

#include <stdio.h>
#include <string.h>

static void show_progress(void *context, const char *doing, double fraction) {
    fprintf(context, "%3.0f%% %s\n", 100 * fraction, doing);
}

static sp_status tune(cl_device_id device, const char *path, sp_error *error) {
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    sp_tune_options options = {
        .to = 512, .database = path, .progress = show_progress, .context = stderr};
    sp_tune_result result;
    sp_status status = sp_tune(queue, &options, &result, error);
    if (status == SP_OK)
        printf("tuned: T = %zu, previously %zu\n", result.value, result.previous);
    sp_tune_result_free(&result);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return status;
}

static sp_status apply(cl_device_id device, const char *path, sp_error *error) {
    sp_database *database = NULL;
    sp_device_names names;
    sp_lookup found;
    sp_status status = sp_device_identify(device, &names, error);
    if (status == SP_OK)
        status = sp_database_open(path, &database, error);
    if (status == SP_OK)
        status = sp_database_lookup(database, &names, "GemmRoutine", 32, &found, error);
    if (status == SP_OK && strcmp(found.level, "device") != 0)
        status = SP_BAD_INPUT;
    if (status == SP_OK)
        status = sp_database_apply(database, device, NULL, error);
    if (status == SP_OK)
        printf("applied: %s = %zu\n", found.names[0], found.values[0]);
    sp_database_close(database);
    return status;
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    cl_device_id device;
    if (argc != 2 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
        fputs("usage: library DATABASE.json, on a machine with an OpenCL device\n", stderr);
        return 2;
    }
    sp_error error;
    sp_status status = apply(device, argv[1], &error);
    if (status == SP_BAD_INPUT)
        status = tune(device, argv[1], &error);
    if (status != SP_OK)
        fprintf(stderr, "%s\n", error.message);
    return (int)status;
}
