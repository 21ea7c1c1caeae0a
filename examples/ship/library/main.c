#include "../product.h"

#include <stdio.h>
#include <switchpoint/switchpoint.h>

int main(int argc, char **argv) {
    cl_device_id device;
    cl_command_queue queue = open_queue(&device);
    sp_database *database;
    sp_error error;
    /* After a failure, the application runs on stock CLBlast. */
    if (sp_database_open(argc > 1 ? argv[1] : NULL, &database, &error) != SP_OK ||
        sp_database_apply(database, device, NULL, &error) != SP_OK)
        fprintf(stderr, "%s\n", error.message);

    /* These three calls are optional. */
    if (sp_driver_differs(database, device, 32))
        puts("the tuning was not verified on this driver");
    sp_database_close(database);
    puts(sp_device_mode_of(device, 32) == SP_MODE_DISPATCHED ? "tuned" : "not tuned");
    if (sp_compile_variants(queue, 32) != CLBlastSuccess)
        return 1;
    return multiply(queue);
}
