/* Prints the variants that tuning starts from on a GPU, one to a line: the path's name, and the
 * options with which its kernel is built. They are for a device with work-groups of up to 256 and
 * 32 kB of local memory, and for one with 64 and 16 kB. */
#include "clblast/variants.h"

#include <stdio.h>

static void print_starts(const sp_path_kind *path, const sp_processor *device) {
    uint32_t values[SP_VALUES];
    for (unsigned index = 0; sp_path_start(path, device, index, values); index++) {
        printf("%s -DNAME=%s -DPRECISION=%d", path->name, path->name,
               sp_precision_code(device->precision));
        for (size_t i = 0; path->parameters[i].name; i++)
            printf(" -D%s=%u", path->parameters[i].name, values[i]);
        putchar('\n');
    }
}

int main(void) {
    const sp_resources offers[] = {{256, {256, 256}, 32 << 10}, {64, {64, 64}, 16 << 10}};
    for (int path = 0; path < SP_PATH_KINDS; path++)
        for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
            for (int i = 0; i < 2 && sp_path_kinds[path]->uses == SP_OUR_KERNELS; i++)
                print_starts(sp_path_kinds[path],
                             &(sp_processor){false, precision, 1, offers[i], 16});
    return 0;
}
