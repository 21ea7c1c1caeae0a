/* Writes seeded tuner files for many made-up devices: make_results FOLDER DEVICES.
 * Each device has about 6,700 results, over four kernels and five precisions. */
#include "base/random.h"
#include "base/text.h"
#include "clblast/files/tuner_file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SPACE = 1100 };

/* A device tries a random `share` of the kernel's `space` of parameter sets. */
static const struct {
    const char *kernel;
    uint32_t space;
    double share;
} kernels[] = {{"Xgemm", LARGEST_SPACE, 0.9},
               {"XgemmDirect", 400, 0.5},
               {"Copy", 144, 1},
               {"GemmRoutine", 31, 1}};
static sp_parameters spaces[SP_COUNT(kernels)][LARGEST_SPACE];

/* Gives the set of that number. An export leaves out the rows that CLBlast miscomputes, and
 * database.py does not, so GEMMK stays 0. */
static sp_status make_set(const sp_kernel *kernel, uint32_t number, sp_parameters *parameters) {
    *parameters = (sp_parameters){0};
    for (uint32_t i = 0, rest = number; sp_kernel_parameter(kernel, i); i++) {
        const char *name = sp_kernel_parameter(kernel, i);
        uint32_t value = sp_kernel_parameter(kernel, 1) ? 1U << rest % 4 : 64 * (number + 1);
        if (strcmp(name, "GEMMK") == 0 || strcmp(name, "KREG") == 0)
            value = strcmp(name, "KREG") == 0;
        else
            rest /= 4;
        SP_TRY(sp_parameters_set(parameters, name, value, NULL));
    }
    return SP_OK;
}

/* Like a tuner's, a space has only the sets that keep the kernel's rules. */
static sp_status list_space(size_t which) {
    const sp_kernel *kernel = sp_kernel_find(kernels[which].kernel);
    char reason[SP_REASON_SIZE];
    for (uint32_t number = 0, count = 0; count < kernels[which].space; number++) {
        sp_parameters *set = &spaces[which][count];
        SP_TRY(make_set(kernel, number, set));
        count += !kernel->consistent || kernel->consistent(set, reason);
    }
    return SP_OK;
}

static sp_status fill(sp_section *section, size_t which, uint64_t *state) {
    for (uint32_t i = 0; i < kernels[which].space; i++)
        if (sp_random_between(state, 0, 1) <= kernels[which].share)
            SP_TRY(
                sp_section_add(section, &spaces[which][i], sp_random_between(state, 1, 50), NULL));
    return sp_section_seal(section, NULL);
}

static sp_device_info make_device(uint32_t number) {
    static const char *const vendors[] = {"AMD", "NVIDIA", "Intel", "ARM", "QUALCOMM"};
    sp_device_info info = {0};
    uint32_t vendor = number % 5;
    sp_text_copy(info.identity.vendor, SP_LABEL_SIZE, vendors[vendor]);
    sp_text_copy(info.identity.type, SP_LABEL_SIZE, vendor == 2 && number % 2 ? "CPU" : "GPU");
    sp_text_format(info.identity.name, SP_LABEL_SIZE, "Device %u", number);
    if (vendor != 2 && vendor != 3)
        sp_text_format(info.identity.architecture, SP_LABEL_SIZE, "A%u", number % 7);
    return info;
}

int main(int argc, char **argv) {
    uint32_t devices;
    uint64_t state = 1;
    if (argc != 3 || !sp_text_to_count(argv[2], &devices))
        return 2;
    for (size_t which = 0; which < SP_COUNT(kernels); which++)
        if (list_space(which) != SP_OK)
            return 1;
    for (uint32_t number = 0; number < devices; number++) {
        sp_device_info info = make_device(number);
        for (size_t i = 0; i < SP_COUNT(kernels) * SP_PRECISIONS; i++) {
            const sp_kernel *kernel = sp_kernel_find(kernels[i / SP_PRECISIONS].kernel);
            sp_section section = sp_section_start(&info, (uint32_t)(i % SP_PRECISIONS),
                                                  kernel->family, kernel->tuned);
            sp_map_put(&section.head, "arg_m", "1024");
            char path[PATH_MAX];
            sp_text_format(path, sizeof path, "%s/%04u_%s_%s.json", argv[1], number, kernel->family,
                           sp_precision_names[i % SP_PRECISIONS]);
            FILE *out = fopen(path, "w");
            bool written = out && fill(&section, i / SP_PRECISIONS, &state) == SP_OK &&
                           sp_tuner_file_write(out, &section, section.family, NULL) == SP_OK;
            sp_section_free(&section);
            if (!out || fclose(out) != 0 || !written)
                return 1;
        }
    }
    return 0;
}
