/* Uses the C library as programs do that make and release many contexts:
 *
 *     contexts DATABASE apply|dispatch|validate
 *
 * "apply" prints the status and the message of sp_database_apply. "validate" prints those of a
 * small validation. "dispatch" opens a dispatcher in each of 30 contexts, and prints the bytes that
 * the last 20 have left allocated, and how many copies of CLBlast are mapped. */
#include <switchpoint/switchpoint.h>

#include <clblast_c.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

static cl_device_id device;

static int multiply(const sp_database *database) {
    const size_t n = 128;
    const float one = 1;
    sp_dispatcher *dispatcher;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem a = clCreateBuffer(context, 0, n * n * sizeof one, NULL, NULL),
           c = clCreateBuffer(context, 0, n * n * sizeof one, NULL, NULL);
    sp_gemm_arguments x = {32, 101, 111, 111, n, n, n, &one, a, 0, n, a, 0, n, &one, c, 0, n};
    int failed = sp_dispatcher_open(database, device, &dispatcher, NULL) != SP_OK ||
                 strcmp(sp_dispatcher_path(dispatcher, &x), "indirect") != 0 ||
                 sp_dispatcher_gemm(dispatcher, &x, &queue, NULL) != 0 || clFinish(queue) != 0;
    sp_dispatcher_close(dispatcher);
    clReleaseMemObject(a);
    clReleaseMemObject(c);
    clReleaseCommandQueue(queue);
    CLBlastClearCache();
    clReleaseContext(context);
    return failed;
}

static int count_copies(void) {
    char line[1024];
    int count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (maps && fgets(line, sizeof line, maps))
        count += strstr(line, "libclblast") && strstr(line, "r-xp");
    return maps && fclose(maps) == 0 ? count : -1;
}

static long allocated(void) {
    struct mallinfo2 info = mallinfo2();
    return (long)(info.uordblks + info.hblkhd);
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    sp_database *database;
    sp_error error = {""};
    if (argc != 3 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS ||
        sp_database_open(argv[1], &database, NULL) != SP_OK)
        return 2;
    if (strcmp(argv[2], "dispatch") != 0) {
        sp_validate_result result;
        cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        sp_status status =
            strcmp(argv[2], "apply") == 0
                ? sp_database_apply(database, device, NULL, &error)
                : sp_validate(clCreateCommandQueue(context, device, 0, NULL),
                              &(sp_validate_options){.max_size = 1}, &result, &error);
        printf("%d %s\n", status, error.message);
        return 0;
    }
    long before = 0;
    for (int i = 0; i < 30; i++) {
        before = i == 10 ? allocated() : before;
        if (multiply(database))
            return 1;
    }
    printf("%ld %d\n", allocated() - before, count_copies());
    return 0;
}
